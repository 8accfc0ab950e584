"""The rows of summary.csv: every coefficient of every category."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from analysis.data.ratings import Ratings
from analysis.report.measures import Measure, yes_no_ratings
from analysis.report.pairwise import PairCounts
from analysis.report.sufficiency import NO_NAMES, pair_shortfall, shortfall
from analysis.report.tables import TABLES
from analysis.statistics import binary
from analysis.statistics.alpha import METRICS, Metric, Values, alpha, coincidences, resampled_alpha
from analysis.statistics.arrays import Floats, defined_mean
from analysis.statistics.chance import Agreement, binarized
from analysis.statistics.counts import Counts, compact_counts, raters_of
from analysis.statistics.icc import one_way_icc, two_way_icc
from analysis.statistics.pairs import resampled_means
from analysis.statistics.resampling import Resamples, interval

COLUMNS = TABLES["summary"].columns
RESAMPLED_MEANS = ("mean_cohen_kappa", "mean_balanced_accuracy")


@dataclass(frozen=True, eq=False)
class Estimate:
    category: str
    statistic: str
    threshold: int | None
    value: float
    n: int  # prompts
    note: str = ""
    ci_low: float = np.nan
    ci_high: float = np.nan
    draws: Floats | None = field(default=None, repr=False)  # its value in each resample

    def with_interval(self, values: Floats, resamples: Resamples) -> Estimate:
        low, high = interval(self.value, values, resamples)
        return replace(self, ci_low=low, ci_high=high, draws=values[: resamples.count])

    def noting(self, note: str) -> Estimate:
        return replace(self, note="; ".join(filter(None, [self.note, note])))


def summarize(ratings: Ratings, pairs: PairCounts, resamples: Resamples) -> list[Estimate]:
    estimates: list[Estimate] = []
    wanted: dict[int, list[int]] = {}  # by category: where its means that can carry an interval stand
    for category, measure in enumerate(pairs.measures):
        counts, scale = compact_counts(ratings, category), measure.scale
        metrics = METRICS if scale.is_ordered else (measure.metric,)
        estimates += alpha_estimates(measure.category, counts, resamples, metrics, scale.values)
        estimates += _coefficients(ratings, category, counts, measure)
        for mean in _pair_means(category, pairs, _paired_prompts(counts), ratings.is_anonymous):
            if resamples.count and measure.yes is not None and _is_headline(mean, measure):
                cut = 0 if measure.threshold is None else measure.thresholds.index(measure.threshold)
                cells = binary.Cells(*(cell[:, category, cut] for cell in pairs.cells))
                if reason := shortfall(binarized(counts, measure.yes), resamples.group) or pair_shortfall(
                    cells
                ):
                    mean = mean.noting(reason)
                else:
                    wanted.setdefault(category, []).append(len(estimates))
            estimates.append(mean)
    if wanted:
        labels = yes_no_ratings(ratings, [pairs.measures[category] for category in wanted])
        values = resampled_means(labels, pairs.pairs, resamples)
        for column, places in enumerate(wanted.values()):
            for place in places:
                mean = estimates[place]
                drawn = values[RESAMPLED_MEANS.index(mean.statistic), column]
                estimates[place] = mean.with_interval(drawn, resamples)
    return estimates


def summary_table(estimates: list[Estimate]) -> pd.DataFrame:
    rows = [[getattr(estimate, column) for column in COLUMNS] for estimate in estimates]
    return pd.DataFrame(rows, columns=COLUMNS).astype({"threshold": "Int64"})


def alpha_estimates(
    category: str,
    counts: Counts,
    resamples: Resamples,
    metrics: tuple[Metric, ...] = METRICS,
    values: Values = None,
) -> list[Estimate]:
    matrix, n = coincidences(counts), _paired_prompts(counts)
    estimates = [
        _estimate(category, f"alpha_{metric}", None, float(alpha(matrix, metric, values)), n)
        for metric in metrics
    ]
    if not resamples.count or np.isnan(estimates[0].value):
        return estimates
    if reason := shortfall(counts, resamples.group):
        return [estimate.noting(reason) for estimate in estimates]
    drawn = resampled_alpha(counts, resamples, metrics, values)
    return [estimate.with_interval(row, resamples) for estimate, row in zip(estimates, drawn, strict=True)]


def headline_estimate(measure: Measure, counts: Counts, resamples: Resamples) -> Estimate:
    return alpha_estimates(measure.category, counts, resamples, (measure.metric,), measure.scale.values)[0]


def _is_headline(mean: Estimate, measure: Measure) -> bool:
    return (
        mean.statistic in RESAMPLED_MEANS
        and mean.threshold == measure.threshold
        and math.isfinite(mean.value)
    )


def _paired_prompts(counts: Counts) -> int:
    return int(np.count_nonzero(raters_of(counts) > 1))


def _estimate(
    category: str, statistic: str, threshold: int | None, value: float, n: int, reason: str = ""
) -> Estimate:
    if np.isfinite(value):
        return Estimate(category, statistic, threshold, value, n)
    if not reason and n == 0:
        reason = "no prompt was scored by two annotators"
    elif not reason:
        reason = (
            "every score is the same" if threshold is None else "every score is on one side of the threshold"
        )
    return Estimate(category, statistic, threshold, np.nan, n, f"undefined: {reason}")


def _coefficients(ratings: Ratings, category: int, counts: Counts, measure: Measure) -> Iterator[Estimate]:
    name, n = measure.category, _paired_prompts(counts)
    scores = Agreement(counts, measure.scale.values)
    for statistic, value in _unweighted(scores).items():
        yield _estimate(name, statistic, None, value, n)
    if measure.scale.is_ordered:
        yield _estimate(name, "gwet_ac2_linear", None, scores.gwet(1), n)
        yield _estimate(name, "gwet_ac2_quadratic", None, scores.gwet(2), n)
        yield from _intraclass(ratings, category, counts)

    scored = int(np.count_nonzero(raters_of(counts)))
    if measure.yes is not None and not measure.thresholds:
        yield _estimate(
            name, "prevalence", None, float(scores.level_shares @ measure.yes), scored, "no scores"
        )
    for threshold in measure.thresholds:
        labels = binarized(counts, measure.at_least(threshold))
        agreement = Agreement(labels)
        yield _estimate(name, "prevalence", threshold, float(agreement.level_shares[1]), scored, "no scores")
        yield _estimate(name, "alpha_binary", threshold, float(alpha(coincidences(labels), "nominal")), n)
        for statistic, value in _unweighted(agreement).items():
            yield _estimate(name, statistic, threshold, value, n)


def _intraclass(ratings: Ratings, category: int, counts: Counts) -> Iterator[Estimate]:
    name, n = ratings.categories[category], _paired_prompts(counts)
    reason = "fewer than two prompts were scored by two annotators" if n < 2 else "the prompts do not differ"
    two_way, _ = two_way_icc(ratings, category, counts)
    for statistic, value in (one_way_icc(counts, ratings.scales[category].values) | two_way).items():
        if ratings.is_anonymous and statistic in two_way:
            yield _estimate(name, statistic, None, np.nan, n, NO_NAMES)
        else:
            yield _estimate(name, statistic, None, value, n, reason)


def _unweighted(agreement: Agreement) -> dict[str, float]:
    return {
        "raw_agreement": agreement.raw(),
        "fleiss_kappa": agreement.fleiss_kappa(),
        "gwet_ac1": agreement.gwet(),
    }


def _pair_means(category: int, counts: PairCounts, n: int, is_anonymous: bool) -> Iterator[Estimate]:
    measure, listed = counts.measures[category], counts.shared[:, category] >= counts.pairs.min_overlap

    def mean(statistic: str, threshold: int | None, values: Floats, kind: str = "pairs") -> Estimate:
        defined = np.count_nonzero(np.isfinite(values))
        if defined:
            note = f"mean of {defined:,} of {len(values):,} {kind}"
        elif len(values):
            note = f"undefined: defined for 0 of {len(values):,} {kind}"
        else:
            note = f"undefined: {NO_NAMES if is_anonymous else 'no two annotators share enough prompts'}"
        return Estimate(
            measure.category, f"mean_{statistic}", threshold, float(defined_mean(values)), n, note
        )

    on_scores = {name: values[listed, category] for name, values in counts.on_scores.items()}
    if measure.scale.is_ordered:
        for statistic in ("linear_kappa", "quadratic_kappa", "score_tau"):
            yield mean(statistic, None, on_scores[statistic])
    if not measure.thresholds:
        recalls = np.append(on_scores["recall"], on_scores["recall_back"])
        yield mean("balanced_accuracy", None, recalls, "ordered pairs")
        yield mean("accuracy", None, on_scores["exact_agreement"])
        yield mean("cohen_kappa", None, on_scores["cohen_kappa"])
    cells = binary.Cells(*(cell[listed, category] for cell in counts.cells))
    both_ways = np.concatenate([binary.balanced_accuracy(cells), binary.balanced_accuracy(cells.swapped)])
    symmetric = {f.__name__: f(cells) for f in (binary.accuracy, binary.cohen_kappa, binary.kendall_tau)}
    for place, threshold in enumerate(measure.thresholds):
        yield mean("balanced_accuracy", threshold, both_ways[:, place], "ordered pairs")
        for statistic, values in symmetric.items():
            yield mean(statistic, threshold, values[:, place])
