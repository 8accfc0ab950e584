"""Works out each category's scale, and which cells are no scores. Only two cases are plain."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from analysis import limits
from analysis.data.scale import PAPER_SCALE, YES_NO, Nominal, Ordered, Scale, plain_number
from analysis.errors import SHOWN_PROBLEMS, InputError
from analysis.plurals import counted
from analysis.reading import gordon_hobbs, names
from analysis.reading.cells import answer_key, named_number
from analysis.reading.options import ANY_LABELS, ANY_NUMBERS, declared_scale
from analysis.reading.proposal.ordered_words import in_usual_order
from analysis.reading.proposal.people_and_prompts import is_server_export
from analysis.reading.question import Choice, Doubt, Proposal, Question
from analysis.reading.ratings.gather import Answers, started_rows
from analysis.reading.ratings.layout import Layout
from analysis.reading.ratings.levels import (
    OFF_SCALE,
    counts_by_place,
    given_scale,
    level_of,
    own_scale,
    resolve_scale,
    scored_cells,
)
from analysis.reading.table import listed, quoted

_NO_ANSWER = {
    "na",
    "n/a",
    "nan",
    "null",
    "#n/a",
    "#ref!",
    "#value!",
    "#div/0!",
    "#name?",
    "<na>",
    "-",
    "--",
    "?",
    ".",
}
_YES_NO_SPELLINGS = ({"yes", "no", "true", "false"}, {"y", "n"}, {0.0, 1.0})
_STEPS = (1, 0.5, 0.25, 0.1)
_ENOUGH_ZEROS = 5


def propose_scales(layouts: Sequence[Layout], answers: Answers, proposal: Proposal) -> dict[str, Scale]:
    """By category. One in which nothing is scored has no scale."""
    _check_named_categories(answers, proposal)
    _propose_ticks(answers, proposal)
    plain = _plain_scales(layouts, answers, proposal)
    cells = _scored(answers, proposal)
    unknown = [
        name for name in cells if name not in plain and _needs_scale(name, cells[name], answers, proposal)
    ]
    _propose_missing(answers, unknown, [name for name in cells if name not in plain], proposal)
    cells = _scored(answers, proposal)
    _propose_for(answers, {name: cells[name] for name in unknown if name in cells}, proposal)
    scales = dict(plain)
    for name in answers.cells:
        given = given_scale(name, proposal.options)
        if name not in plain and given and (name in cells or declared_scale(given)):
            scales[name] = resolve_scale(name, given, _with_unvoted(cells.get(name, []), answers, proposal))
    _propose_blank(layouts, scales, proposal)
    return scales


def _check_named_categories(answers: Answers, proposal: Proposal) -> None:
    known = set(map(names.name_key, answers.categories))
    if strangers := [name for name in proposal.options.scales if names.name_key(name) not in known]:
        raise InputError(f"{listed(strangers)} has a scale, but the categories are {listed(answers.cells)}.")


def _propose_ticks(answers: Answers, proposal: Proposal) -> None:
    """A sheet in which the only mark is a tick leaves a cell empty for no."""
    options = proposal.options
    marks = {answer_key(cell): cell for cells in answers.cells.values() for cell in cells}
    if len(marks) != 1 or options.blank or options.count_columns or options.scales:
        return
    [mark] = marks.values()
    is_yes = level_of(mark, YES_NO) == 1
    is_tick = is_yes or (len(mark) == 1 and not mark.isdigit())
    if is_tick and any(not origin.score.column.filled.all() for origin in answers.origins):
        proposal.guess(
            f"The only answer is {quoted(mark)}, so we would read an empty cell as no.",
            Choice("an empty cell was not rated", {"blank": "missing"}),
            blank="zero",
            scale=options.scale or str(YES_NO if is_yes else Nominal(("0", mark))),
        )


def _scored(answers: Answers, proposal: Proposal) -> dict[str, list[str]]:
    """By category, its different cells that are meant as scores."""
    cells = {name: scored_cells(cells, proposal.options) for name, cells in answers.cells.items()}
    return {
        name: own + ["0"] * ("" in answers.cells[name])
        for name, own in cells.items()
        if own or "" in answers.cells[name]
    }


def _vote_labels(answers: Answers) -> list[str]:
    return list(dict.fromkeys(origin.score.label for origin in answers.origins if origin.score.label))


def _with_unvoted(cells: list[str], answers: Answers, proposal: Proposal) -> list[str]:
    return scored_cells(_vote_labels(answers), proposal.options) or cells


def _plain_scales(layouts: Sequence[Layout], answers: Answers, proposal: Proposal) -> dict[str, Scale]:
    """Those that nobody needs to give: the boxes of a checklist, votes, the paper's 0-5, and yes or no."""
    options = proposal.options
    boxes = {name for layout in layouts for name in layout.table.export.checklists}
    plain: dict[str, Scale] = {name: YES_NO for name in boxes if not own_scale(name, options)}
    cells = _scored(answers, proposal)
    open_cells = {
        name: own for name, own in cells.items() if name not in plain and not given_scale(name, options)
    }
    keys = {name: set(map(answer_key, own)) for name, own in open_cells.items()}
    every_key = set().union(*keys.values())
    if options.count_columns:
        labels = _with_unvoted([], answers, proposal)
        return plain | {name: resolve_scale(name, ANY_LABELS, labels) for name in open_cells}
    is_ours = all(is_server_export(layout.table) for layout in layouts) or gordon_hobbs.are_the_eight(
        answers.cells
    )
    if is_ours and {0.0, 5.0} <= every_key <= set(PAPER_SCALE.values):
        return plain | dict.fromkeys(open_cells, PAPER_SCALE)
    for spellings in _YES_NO_SPELLINGS:
        # Beside other numbers, 0 and 1 may be the low end of a longer scale.
        fitting = [name for name in keys if keys[name] <= spellings]
        seen = set().union(*(keys[name] for name in fitting))
        if len(seen) > 1 and not any(isinstance(key, float) for key in every_key - seen if 0.0 in spellings):
            plain |= dict.fromkeys(fitting, YES_NO)
    return plain


def _needs_scale(category: str, cells: Collection[str], answers: Answers, proposal: Proposal) -> bool:
    """True also where the scale of every category fits none of this one's cells, but fits another's."""
    options = proposal.options
    given = given_scale(category, options)
    if not given:
        return True
    if own_scale(category, options) or len(answers.cells) == 1 or given == ANY_LABELS:
        return False
    scale = declared_scale(given)
    if scale is None:
        return not any(map(named_number, cells))
    fits = {
        name: any(level_of(cell, scale) != OFF_SCALE for cell in own) for name, own in answers.cells.items()
    }
    return not fits[category] and any(fits.values())


def _propose_missing(
    answers: Answers, unknown: Sequence[str], open: Sequence[str], proposal: Proposal
) -> None:
    """Codes such as NA or 99, and a 0 that does not behave like the lowest score."""
    options, codes = proposal.options, Counter[str]()
    for name in open:
        cells = {cell: answers.cells[name][cell] for cell in scored_cells(answers.cells[name], options)}
        given = None if name in unknown else given_scale(name, options)
        scale = declared_scale(given) if given else None
        if scale and counts_by_place(_vote_labels(answers), scale, options):
            continue
        for cell in _likely_codes(cells, are_numbers=given != ANY_LABELS):
            is_on_scale = (
                level_of(cell, scale) != OFF_SCALE if scale else given == ANY_NUMBERS and named_number(cell)
            )
            if not is_on_scale:
                codes[cell] += cells[cell]
        if scale and scale.is_numeric and scale.values[0] == 1:
            codes.update({cell: times for cell, times in cells.items() if answer_key(cell) == 0})
    if codes:
        proposal.guess(
            f"{listed(codes)} in {counted(codes.total(), 'cell')} may stand for no score, "
            f"and would be left out. The first is in {_place_of(answers, next(iter(codes)))}.",
            Choice(
                "it means “cannot tell”",
                {"missing": options.missing, "cannot_tell": (*options.cannot_tell, *codes)},
            ),
            missing=(*options.missing, *codes),
        )


def _place_of(answers: Answers, cell: str) -> str:
    is_cell = np.array([value == cell for value in answers.values])
    return answers.place(int(np.argmax(is_cell[answers.value])))


def _likely_codes(cells: Mapping[str, int], *, are_numbers: bool) -> list[str]:
    numbers = {cell: score[0] for cell in cells if (score := named_number(cell))}
    if not are_numbers or 2 * sum(cells[cell] for cell in numbers) <= sum(cells.values()):
        return [cell for cell in cells if answer_key(cell) in _NO_ANSWER and len(cells) > 2]
    words = [cell for cell in cells if cell not in numbers and not any(map(str.isdigit, cell))]
    # Many different words are someone's answers, and are refused by name.
    codes = words if len(words) <= 2 else [cell for cell in words if answer_key(cell) in _NO_ANSWER]
    far = [cell for cell, number in numbers.items() if abs(number) in (9, 77, 88, 97, 98, 99, 888, 999, 9999)]
    near = [number for cell, number in numbers.items() if cell not in far and number != -1]
    if near:
        low, high = min(near), max(near)
        codes += [cell for cell in far if not low - 3 <= numbers[cell] <= high + max(2, (high - low) / 2)]
        codes += [cell for cell, number in numbers.items() if number == -1 and low >= 0 and high > 1]
    return codes


def _propose_for(answers: Answers, cells: Mapping[str, list[str]], proposal: Proposal) -> None:
    numeric = {name: numbers for name, own in cells.items() if (numbers := _numbers(own))}
    groups: list[list[str]] = []
    for name in numeric:
        span = max(numeric[name]) - min(numeric[name])
        alike = (g for g in groups if abs(max(numeric[g[0]]) - max(numeric[name])) <= max(span, 2) / 2)
        if group := next(alike, None):
            group.append(name)
        else:
            groups.append([name])
    labels: dict[frozenset[float | str], list[str]] = {}
    for name in cells:
        if name not in numeric:
            labels.setdefault(frozenset(map(answer_key, cells[name])), []).append(name)
    is_general = (
        len(groups) + len(labels) == 1 and len(cells) == len(answers.cells) and not proposal.options.scale
    )
    for group in groups:
        used = sorted({number for name in group for number in numeric[name]})
        _propose_numbers(answers, group, used, proposal, is_general=is_general)
    for group in labels.values():
        _propose_labels(group, cells[group[0]], proposal, is_general=is_general)


def _numbers(cells: Collection[str]) -> set[float]:
    """Empty unless most are numbers, each under one name: `1 day` and `1 week` are labels."""
    scores = {(score[0], score[1].casefold()) for score in map(named_number, cells) if score}
    named = [number for number, name in scores if name]
    if 2 * len(scores) <= len(set(map(answer_key, cells))) or len(set(named)) < len(named):
        return set()
    return {number for number, _ in scores}


def _as_option(group: Sequence[str], scale: Scale | str, *, is_general: bool) -> dict[str, Any]:
    return {"scale": str(scale)} if is_general else {"scales": dict.fromkeys(group, str(scale))}


def _subject(group: Sequence[str], *, is_general: bool) -> str:
    return "The answers" if is_general else f"The answers for {listed(group)}"


def span_of(numbers: Sequence[float]) -> Scale | str:
    """The plainest scale that holds these numbers, which are in order."""
    low, high = math.floor(numbers[0]), math.ceil(numbers[-1])
    high = max(high, low + 1)
    for step in _STEPS:
        if (
            all(abs(n / step - round(n / step)) < 1e-6 for n in numbers)
            and (high - low) / step < limits.SCALE_POINTS
        ):
            return Ordered.between(low, high, step) if max(abs(low), abs(high)) < 1e6 else ANY_NUMBERS
    return ANY_NUMBERS


def _propose_numbers(
    answers: Answers, group: Sequence[str], numbers: list[float], proposal: Proposal, *, is_general: bool
) -> None:
    missing, whole = proposal.options.missing, span_of(numbers)
    scale, subject = whole, _subject(group, is_general=is_general)
    has_doubtful_zero = (
        numbers[0] == 0
        and len(numbers) > 2
        and numbers[1] == 1
        and not any("" in c for c in answers.cells.values())
    )
    if has_doubtful_zero:
        without_zero = span_of(numbers[1:])
        if is_general and _zero_is_unlike_one(answers):
            scale = without_zero
            proposal.guess(
                "Is 0 a score? Where one person gave 0, the others did not score low, "
                "so we would read it as no score.",
                Choice(
                    "0 is the lowest score", {"missing": missing, **_as_option(group, whole, is_general=True)}
                ),
                missing=(*missing, "0"),
            )
        elif is_general:
            other = {"missing": (*missing, "0"), **_as_option(group, without_zero, is_general=True)}
            proposal.guess(
                "Is 0 a score? We would read it as the lowest one.", Choice("0 means no score", other)
            )
    choices = []
    if all(number.is_integer() for number in numbers):
        choices.append(
            Choice(
                "they are codes for labels in no order", _as_option(group, ANY_LABELS, is_general=is_general)
            )
        )
    if numbers[0] == 1 and is_general and not proposal.options.blank and _has_blanks_in_ratings(answers):
        from_zero = {"blank": "zero", "scale": str(span_of([0.0, *numbers]))}
        choices.append(Choice("a blank cell means 0", from_zero))
    low = numbers[0] if scale is whole else numbers[1]
    proposed = "ordered numbers" if scale == ANY_NUMBERS else f"the ordered scale {scale}"
    proposal.guess(
        f"{subject} run from {plain_number(low)} to {plain_number(numbers[-1])}. "
        f"We would read them as {proposed}. If the scale had points that nobody used, give its true ends.",
        *choices,
        **_as_option(group, scale, is_general=is_general),
    )


def _has_blanks_in_ratings(answers: Answers) -> bool:
    rated = [origin for origin in answers.origins if origin.layout.row_is_rating]
    return any(len(origin.rows) < started_rows(origin.layout).sum() for origin in rated)


def _zero_is_unlike_one(answers: Answers) -> bool:
    """Beside a true 0, others' scores are lower than beside a 1. Beside a skipped prompt, they are not."""
    value = np.array([(named_number(cell) or (np.nan,))[0] for cell in answers.values])[answers.value]
    _, unit = np.unique(
        answers.prompt * np.int64(len(answers.categories)) + answers.category, return_inverse=True
    )
    is_above = (value > 0) & (value < 77)
    own = np.where(is_above, value, 0)
    others = np.bincount(unit, is_above)[unit] - is_above
    their_mean = (np.bincount(unit, own)[unit] - own) / np.maximum(others, 1)
    beside_zero, beside_one = (their_mean[(value == score) & (others > 0)] for score in (0, 1))
    return bool(
        min(len(beside_zero), len(beside_one)) >= _ENOUGH_ZEROS
        and beside_zero.mean() > beside_one.mean() + 0.5
    )


def _propose_labels(group: Sequence[str], cells: list[str], proposal: Proposal, *, is_general: bool) -> None:
    subject = _subject(group, is_general=is_general)
    if set(map(answer_key, cells)) <= _YES_NO_SPELLINGS[0]:
        proposal.guess(f"{subject} seem to be yes or no.", **_as_option(group, YES_NO, is_general=is_general))
        return
    scale = resolve_scale(group[0], ANY_LABELS, cells)
    if points := in_usual_order(list(map(str, scale.points))):
        proposal.guess(
            f"{subject} are {listed(points)}. We would read them as ordered, from lowest to highest.",
            Choice("they are labels in no order", _as_option(group, ANY_LABELS, is_general=is_general)),
            **_as_option(group, Ordered(points), is_general=is_general),
        )
        return
    choices = []
    if isinstance(scale, Nominal) and 2 < scale.size <= 11:
        ordered = _as_option(group, Ordered(scale.points), is_general=is_general)
        choices.append(Choice("they are ordered (put them from lowest to highest)", ordered))
    text = f"{subject} are {listed(map(str, scale.points))}. We would read them as labels in no order."
    proposal.guess(text, *choices, **_as_option(group, ANY_LABELS, is_general=is_general))


def _propose_blank(layouts: Sequence[Layout], scales: Mapping[str, Scale], proposal: Proposal) -> None:
    """Where a scale has a 0 or a no, people often leave the cell empty for it."""
    if proposal.options.blank:
        return
    by_key = {names.name_key(name): scale for name, scale in scales.items()}
    first, blanks, cells = "", 0, 0
    for layout in layouts:
        started = started_rows(layout)
        for score in layout.scores if layout.row_is_rating else ():
            scale = by_key.get(names.name_key(score.column.name)) or next(iter(by_key.values()), None)
            if scale and level_of("0", scale) != OFF_SCALE:
                blank = started & ~score.column.filled
                blanks, cells = blanks + int(blank.sum()), cells + int(started.sum())
                if blank.any():
                    first = first or layout.table.at(int(np.argmax(blank)), score.column)
    if blanks:
        meanings = {"zero": "0", "missing": "no score"}
        guess, other = ("zero", "missing") if 4 * blanks > cells else ("missing", "zero")
        proposal.guess(
            f"{first}: a blank cell in a partly filled row may mean 0 or a missing score. "
            f"We would read the {counted(blanks, 'such cell')} as {meanings[guess]}.",
            Choice(f"a blank means {meanings[other]}", {"blank": other}),
            blank=guess,
        )


def refuse_off_scale(
    answers: Answers, levels: np.ndarray, scales: Mapping[str, Scale], proposal: Proposal
) -> None:
    faulty = np.flatnonzero(levels == OFF_SCALE)
    if not len(faulty):
        return
    options, problems = proposal.options, []
    for answer in faulty[: SHOWN_PROBLEMS // 4].tolist():
        cell, scale = (
            answers.values[answers.value[answer]],
            scales[answers.categories[answers.category[answer]]],
        )
        if not cell:
            problem = f"a blank cannot mean 0 on the scale {scale}"
        elif scale.is_numeric and named_number(cell) is None:
            problem = f"{quoted(cell)} is not a number"
        else:
            problem = f"{quoted(cell)} is off the scale {scale}"
        problems.append(f"{answers.place(answer)}: {problem}.")
    if len(faulty) > len(problems):
        problems.append(f"The same goes for {counted(len(faulty) - len(problems), 'more cell')}.")
    strays = [answers.values[value] for value in np.unique(answers.value[faulty])[:5].tolist()]
    choices = []
    if all(strays):
        meaning = f"{listed(strays)} {'stands' if len(strays) == 1 else 'stand'} for no score"
        choices.append(Choice(meaning, {"missing": (*options.missing, *strays)}))
        name = answers.categories[answers.category[faulty[0]]]
        cells = scored_cells(answers.cells[name], options)
        numbers = sorted(_numbers(cells)) if all(map(named_number, cells)) else []
        wider = (
            span_of(sorted({*numbers, *(scales[name].values if scales[name].is_numeric else ())}))
            if numbers
            else ANY_LABELS
        )
        condition = "the scale is another" if numbers else "the answers are labels in no order"
        choices.append(Choice(condition, _as_option([name], wider, is_general=not own_scale(name, options))))
    raise Question(options, [Doubt("\n".join(problems), choices)])
