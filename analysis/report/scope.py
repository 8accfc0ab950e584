"""Whose scores count towards agreement, and on which prompts."""

from collections.abc import Iterable, Mapping, Set
from dataclasses import replace

import numpy as np

from analysis.data.ratings import Ratings
from analysis.data.study import Presentation, StudyData
from analysis.errors import InputError
from analysis.report.options import ReportOptions
from analysis.report.wording import listed


def with_own_exclusions(study: StudyData, options: ReportOptions) -> ReportOptions:
    """Adds those whom the study excludes, unless nobody else has scored yet."""
    names = study.ratings.annotators
    ruled_out = [name for name in names if name in study.excluded and name not in options.exclude]
    if set(names) <= {*ruled_out, *options.exclude}:
        return options
    return replace(options, exclude=(*options.exclude, *ruled_out))


def without_excluded(study: StudyData, options: ReportOptions) -> StudyData:
    """The study as if the excluded annotators had never taken part."""
    options = with_own_exclusions(study, options)
    if not options.exclude:
        return study
    ratings = study.ratings
    if ratings.is_anonymous:
        raise InputError("These scores name no annotators, so none can be excluded.")
    if unknown := [name for name in options.exclude if name not in ratings.annotators]:
        raise InputError(
            f"There is no annotator {unknown[0]!r} to exclude. The names are {listed(ratings.annotators)}."
        )
    if set(ratings.annotators) <= set(options.exclude):
        raise InputError("That excludes every annotator. Keep at least two to measure their agreement.")
    kept, shown = _rows_kept(ratings, options), study.presentation
    return replace(
        study,
        ratings=ratings.of_rows(kept),
        calibrations={
            name: earlier.of_rows(_rows_kept(earlier, options))
            for name, earlier in study.calibrations.items()
        },
        confidence=None if study.confidence is None else study.confidence[kept],
        presentation=shown and Presentation(shown.sequence[kept], shown.position[kept]),
    )


def without_examples(study: StudyData, ratings: Ratings) -> Ratings:
    """Everyone has read the ruling on a prompt in the guidelines. `ratings` are canonical, and stay so."""
    if study.examples.isdisjoint(ratings.prompts):
        return ratings
    return ratings.only(set(ratings.prompts) - study.examples).canonical()


def untouched_prompts(prompts: Iterable[str], seen: Set[str], groups: Mapping[str, str]) -> set[str]:
    """Those that were not seen before, even through another prompt of their group."""
    touched = {groups.get(prompt) for prompt in seen} - {None, ""}
    return {prompt for prompt in prompts if prompt not in seen and groups.get(prompt) not in touched}


def _rows_kept(ratings: Ratings, options: ReportOptions) -> np.ndarray:
    return np.array([name not in options.exclude for name in ratings.annotators], dtype=bool)[
        ratings.annotator
    ]
