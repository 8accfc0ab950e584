"""Each category's scale, and each answer's level on it."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from analysis import limits
from analysis.data.ratings import MISSING
from analysis.data.scale import CANNOT_TELL, YES_NO, Nominal, Ordered, Scale, plain_number
from analysis.errors import InputError
from analysis.reading import gordon_hobbs, names
from analysis.reading.cells import answer_key, named_number
from analysis.reading.options import ANY_LABELS, ReadOptions, declared_scale
from analysis.reading.ratings.gather import Answers
from analysis.reading.table import UNSTORABLE, listed, quoted

UNSURE = MISSING - 1  # "cannot tell"
OFF_SCALE = MISSING - 2


def given_scale(category: str, options: ReadOptions) -> Scale | str | None:
    """Its own, or else the one in a file of categories, or else that of every category."""
    return own_scale(category, options) or options.scale


def own_scale(category: str, options: ReadOptions) -> Scale | str | None:
    own = {names.name_key(row.name): row.scale for row in options.described}
    own_by_option = {names.name_key(name): scale for name, scale in options.scales.items()}
    return own_by_option.get(names.name_key(category)) or own.get(names.name_key(category))


def reserved_levels(options: ReadOptions) -> dict[float | str, int]:
    """By `answer_key`, the cells that are no point of any scale."""
    unsure = dict.fromkeys(map(answer_key, (CANNOT_TELL, *options.cannot_tell)), UNSURE)
    return unsure | dict.fromkeys(map(answer_key, options.missing), MISSING)


def scored_cells(cells: Iterable[str], options: ReadOptions) -> list[str]:
    reserved = reserved_levels(options)
    return [cell for cell in cells if cell and answer_key(cell) not in reserved]


def resolve_scale(category: str, given: Scale | str, cells: Collection[str]) -> Scale:
    """The scale that is meant, for a category whose scored cells are these."""
    if isinstance(given, Scale):
        return given
    scale = declared_scale(given)
    if scale is None:
        scale = (
            _labels_that_occur(category, cells)
            if given == ANY_LABELS
            else _numbers_that_occur(category, cells)
        )
    if isinstance(scale, Nominal) and set(scale.points) == set(YES_NO.points):
        return YES_NO
    return gordon_hobbs.scale_for(category, _with_names(scale, cells))


def _labels_that_occur(category: str, cells: Collection[str]) -> Scale:
    spellings: dict[float | str, str] = {}
    for cell in cells:
        key = answer_key(cell)
        spellings.setdefault(key, str(plain_number(key)) if isinstance(key, float) else cell)
    _check_size(category, spellings.values(), "labels", "If this is free text, leave the column out.")
    if unfit := [label for label in cells if len(label) > limits.NAME_LENGTH or UNSTORABLE.search(label)]:
        raise InputError(f"{quoted(unfit[0])} is too long for a label, or holds a broken character.")
    return Nominal(tuple(spellings[key] for key in sorted(spellings, key=lambda k: (isinstance(k, str), k))))


def _numbers_that_occur(category: str, cells: Collection[str]) -> Scale:
    numbers = sorted({plain_number(score[0]) for score in map(named_number, cells) if score})
    _check_size(category, list(map(str, numbers)), "numbers", "Round them to fewer steps first.")
    return Ordered(tuple(numbers))


def _check_size(category: str, points: Collection[str], things: str, advice: str) -> None:
    if len(points) > limits.SCALE_POINTS:
        raise InputError(
            f"{quoted(category)} has {len(points):,} different {things}, such as {listed(list(points)[:3])}, "
            f"and a scale has at most {limits.SCALE_POINTS} points. {advice}"
        )
    if len(points) < 2:
        raise InputError(
            f"{quoted(category)} has fewer than two different {things}, so they do not show its scale. "
            "Give its whole scale, or leave it out."
        )


def _with_names(scale: Scale, cells: Iterable[str]) -> Scale:
    """Takes the names of points from cells such as `5 (Great)`."""
    if not scale.is_numeric:
        return scale
    point_names = {score[0]: score[1] for score in map(named_number, cells) if score and score[1]}
    if not point_names or UNSTORABLE.search("".join(point_names.values())):
        return scale
    return replace(scale, names=tuple(point_names.get(value, "") for value in scale.values))


def level_of(cell: str, scale: Scale) -> int:
    """A blank comes here only where it means zero."""
    levels = _levels_by_key(scale)
    key = answer_key(cell or "0")
    if key not in levels and (score := named_number(cell)):
        key = score[0] if scale.is_numeric or score[0] in levels else answer_key(score[1])
    return levels.get(round(key, 9) if isinstance(key, float) else key, OFF_SCALE)


@lru_cache(maxsize=limits.CATEGORIES)
def _levels_by_key(scale: Scale) -> dict[float | str, int]:
    levels = {answer_key(name): level for level, name in enumerate(scale.names) if name}
    points = {answer_key(str(point)): level for level, point in enumerate(scale.points)}
    for no, yes in (("no", "yes"), ("false", "true"), (0.0, 1.0)):
        if points.keys() == {no, yes}:
            levels |= dict.fromkeys(map(answer_key, names.NO), points[no])
            levels |= dict.fromkeys(map(answer_key, names.YES), points[yes])
    return levels | points


def read_levels(answers: Answers, scales: dict[str, Scale], options: ReadOptions) -> NDArray[np.int16]:
    """For each answer: its level, MISSING, UNSURE or OFF_SCALE."""
    reserved, (kinds, kind) = reserved_levels(options), answers.kinds
    votes = list(dict.fromkeys(origin.score.label for origin in answers.origins if origin.score.label))
    levels = []
    for category, cell in kinds:
        scale = scales.get(answers.categories[category])
        if scale is None:  # nothing in this category is a score
            levels.append(MISSING)
        elif cell and answer_key(cell) in reserved:
            levels.append(reserved[answer_key(cell)])
        elif counts_by_place(votes, scale, options):
            levels.append(scored_cells(votes, options).index(cell))
        else:
            levels.append(level_of(cell, scale))
    return np.array(levels, np.int16)[kind]


def counts_by_place(labels: Sequence[str], scale: Scale, options: ReadOptions) -> bool:
    """Whether columns of votes stand for the scale's points in order, as they are not named for them."""
    scored = scored_cells(labels, options)
    return len(scored) == scale.size and all(level_of(label, scale) == OFF_SCALE for label in scored)
