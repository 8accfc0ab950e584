"""Why each category's annotators disagree. A pure function of the ratings, quick enough for a page."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from analysis.data.ratings import Ratings
from analysis.report.diagnosis import definitions, people
from analysis.report.diagnosis.model import Case, Diagnosis, Finding, Swaps
from analysis.report.diagnosis.team import examine
from analysis.report.measures import Measure, measures_of, yes_no_ratings
from analysis.report.options import ReportOptions
from analysis.report.sufficiency import FEWEST_GROUPS
from analysis.statistics.alpha import alpha, coincidences
from analysis.statistics.arrays import Indexes, ratio
from analysis.statistics.counts import compact_counts, raters_of
from analysis.statistics.habits.swaps import category_swaps
from analysis.statistics.scores import Scores

NOISE_WEIGHT = 0.05  # noise comes before any cause whose cure would add less than this to alpha


def diagnose(
    ratings: Ratings, group: Indexes | None = None, measures: Sequence[Measure] | None = None
) -> Diagnosis:
    """`group` numbers the prompts that belong together, and `measures` default to a plain report's."""
    group = np.arange(len(ratings.prompts)) if group is None else group
    measures = measures or measures_of(ratings, ReportOptions())
    cases = tuple(_case(ratings, category, measure, group) for category, measure in enumerate(measures))
    swaps = _swaps(ratings, measures, group)
    return Diagnosis(
        ratings, cases, swaps, tuple(found for case in cases for found in _findings(case, swaps))
    )


def _case(ratings: Ratings, category: int, measure: Measure, group: Indexes) -> Case:
    scores = Scores.of(ratings, category).paired()
    counts = compact_counts(ratings, category)
    counts = counts[np.flatnonzero(raters_of(counts) > 1)]
    matrix, totals = coincidences(counts), counts.sum(axis=0)
    if measure.yes is None:
        is_rarer = np.arange(len(totals)) != np.argmax(totals)
    else:
        is_rarer = measure.yes if 2 * totals @ measure.yes <= len(scores) else ~measure.yes
    return Case(
        ratings,
        measure,
        matrix,
        alpha=float(alpha(matrix, measure.metric, measure.scale.values)),
        prompts=counts.shape[0],
        raters=float(ratio(len(scores), counts.shape[0])),
        rarer_share=float(ratio(totals @ is_rarer, len(scores))),
        rarer_prompts=int(np.count_nonzero(counts @ np.where(is_rarer, 1.0, -1.0) >= 0)),
        is_rarer=is_rarer,
        team=examine(scores, group),
    )


def _swaps(ratings: Ratings, measures: Sequence[Measure], group: Indexes) -> Swaps:
    """Without names, nothing says that a row's scores in two categories are one person's."""
    answers = yes_no_ratings(ratings, () if ratings.is_anonymous or not ratings.prompts else measures)
    pairs = category_swaps(answers, group)
    return Swaps(answers, pairs, is_small_round=bool(pairs.groups.max(initial=0) < FEWEST_GROUPS))


def _findings(case: Case, swaps: Swaps) -> list[Finding]:
    found = [*definitions.rare(case), *definitions.overlapping_categories(case, swaps)]
    if team := case.team:
        for cause in (
            people.unrelated,
            people.readings,
            people.thresholds,
            definitions.overlapping_labels,
            definitions.noise,
        ):
            found += cause(case, team)
    found.sort(key=lambda finding: -_weight(case, finding))
    share = _applies_share(case)
    return [
        replace(
            finding,
            is_suspected=case.is_small_round and finding.cause != "none",
            alpha=case.alpha,
            differs_on="" if np.isnan(share) else "whether it applies" if share >= 0.5 else "how much",
            applies_share=share,
        )
        for finding in found or [definitions.nothing_found(case)]
    ]


def _weight(case: Case, finding: Finding) -> float:
    """What alpha would gain. Rarity comes first, since it makes every other figure unsure."""
    if finding.cause == "rare":
        return np.inf
    return (
        NOISE_WEIGHT if finding.cause == "noise" else float(np.nan_to_num(finding.what_if_alpha - case.alpha))
    )


def _applies_share(case: Case) -> float:
    """The share of the squared disagreement that lies between "not at all" and any other score."""
    if case.measure.threshold is None or case.measure.scale.size == 2:
        return np.nan
    values = np.array(case.measure.scale.values)
    squares = case.matrix * (values - values[:, None]) ** 2
    return float(ratio(2 * squares[0].sum(), squares.sum()))
