"""The paper's table of every ordered pair at every threshold, and the same pairs on their raw scores."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.data.ratings import Ratings
from analysis.report.measures import Measure
from analysis.statistics import binary, ordered
from analysis.statistics.arrays import Floats, Indexes
from analysis.statistics.chance import distances
from analysis.statistics.pairs import Pairs, choose_pairs, pair_tables
from analysis.statistics.significance import holm

NO_OVERLAP = "undefined: no prompt was scored by both"

BINARY_STATISTICS = {
    "accuracy": binary.accuracy,
    "balanced_accuracy": binary.balanced_accuracy,
    "p_value": binary.t_test,
    "cohen_kappa": binary.cohen_kappa,
    "kendall_tau": binary.kendall_tau,
}
SCORE_STATISTICS = ("exact_agreement", "linear_kappa", "quadratic_kappa", "score_tau")
KAPPA_POWERS = {"cohen_kappa": 0, "linear_kappa": 1, "quadratic_kappa": 2}


@dataclass(frozen=True, eq=False)
class PairCounts:
    """All that the report keeps from the pairs' count tables."""

    pairs: Pairs
    measures: Sequence[Measure]
    # Each (pairs, categories, cuts), with the first of the pair as gold. A category's cuts are its
    # thresholds, in order. One without any is cut after its first level, which loses nothing if it has two.
    cells: binary.Cells
    on_scores: dict[str, Floats]  # each (pairs, categories)

    @property
    def shared(self) -> Floats:
        return self.cells.n[..., 0]


def count_pairs(ratings: Ratings, measures: Sequence[Measure]) -> PairCounts:
    pairs, cuts = choose_pairs(ratings), _cut_levels(measures)
    shape = (len(pairs), len(measures))
    cells = np.empty((4, *shape, cuts.shape[1]))
    apart = {name: _distances(measures, power) for name, power in KAPPA_POWERS.items()}
    on_scores = {
        name: np.empty(shape) for name in (*SCORE_STATISTICS, "cohen_kappa", "recall", "recall_back")
    }
    for pair, tables in enumerate(pair_tables(ratings, pairs)):
        cells[:, pair] = binary.cut(tables, cuts)
        for name in KAPPA_POWERS:
            on_scores[name][pair] = ordered.weighted_kappa(tables, apart[name])
        on_scores["exact_agreement"][pair] = ordered.exact_agreement(tables)
        on_scores["score_tau"][pair] = ordered.tau_b(tables)
        on_scores["recall"][pair] = ordered.mean_recall(tables)
        on_scores["recall_back"][pair] = ordered.mean_recall(tables.swapaxes(1, 2))
    on_scores["score_tau"][:, [not measure.scale.is_ordered for measure in measures]] = np.nan
    return PairCounts(pairs, measures, binary.Cells(*cells), on_scores)


def pairwise_table(ratings: Ratings, counts: PairCounts) -> pd.DataFrame:
    """A category without thresholds has one row for each ordered pair, on its scores as given."""
    pairs, measures = counts.pairs, counts.measures
    gold, other = np.append(pairs.first, pairs.second), np.append(pairs.second, pairs.first)
    order = np.lexsort((other, gold))
    thresholds = np.full(counts.cells.n.shape[1:], np.nan)
    for row, measure in zip(thresholds, measures, strict=True):
        row[: len(measure.thresholds)] = measure.thresholds
    category, cut, place = np.indices((*thresholds.shape, len(order))).reshape(3, -1)
    listed = counts.shared[order[place] % len(pairs), category] >= pairs.min_overlap
    listed &= (cut == 0) | np.isfinite(thresholds[category, cut])
    category, cut, pair = category[listed], cut[listed], order[place[listed]]

    def rows(forward: Floats, backward: Floats) -> Floats:
        return np.concatenate([forward, backward])[pair, category, cut]

    cells = binary.Cells(*map(rows, counts.cells, counts.cells.swapped, strict=True))
    mcnemar = binary.mcnemar(counts.cells)
    adjusted = holm(mcnemar)
    columns = {name: statistic(cells) for name, statistic in BINARY_STATISTICS.items()}
    columns |= {"mcnemar_p": rows(mcnemar, mcnemar), "mcnemar_p_holm": rows(adjusted, adjusted)}
    notes = _reasons(cells)

    has_many = np.array([not measure.thresholds and measure.scale.size > 2 for measure in measures])[category]
    uncut = {name: values[pair[has_many], category[has_many]] for name, values in _as_given(counts).items()}
    for name, values in columns.items():
        values[has_many] = uncut.get(name, np.nan)
    notes[has_many] = _reasons_as_given(uncut)
    return pd.DataFrame(
        {
            "category": _names(ratings.categories, category),
            "threshold": pd.array(thresholds[category, cut], dtype="Int64"),
            "gold": _names(ratings.annotators, gold[pair]),
            "other": _names(ratings.annotators, other[pair]),
            "n": cells.n.astype(np.int64),
            **columns,
            "note": notes,
        }
    )


def _as_given(counts: PairCounts) -> dict[str, Floats]:
    """The paper's statistics on uncut scores: (2 x pairs, categories), with the pairs reversed below."""
    both_ways = {
        "accuracy": ("exact_agreement", "exact_agreement"),
        "balanced_accuracy": ("recall", "recall_back"),
        "cohen_kappa": ("cohen_kappa", "cohen_kappa"),
        "kendall_tau": ("score_tau", "score_tau"),
    }
    return {name: np.concatenate([counts.on_scores[way] for way in ways]) for name, ways in both_ways.items()}


def score_pair_table(ratings: Ratings, counts: PairCounts) -> pd.DataFrame:
    is_ordered = np.array([scale.is_ordered for scale in ratings.scales])
    category, pair = np.nonzero(((counts.shared >= counts.pairs.min_overlap) & is_ordered).T)
    values = {name: counts.on_scores[name][pair, category] for name in SCORE_STATISTICS}
    shared = counts.shared[pair, category]
    reasons = {
        NO_OVERLAP: shared == 0,
        "kappa and tau undefined: both gave the same score throughout": np.isnan(values["linear_kappa"]),
        "tau undefined: one of them gave one score throughout": np.isnan(values["score_tau"]),
    }
    return pd.DataFrame(
        {
            "category": _names(ratings.categories, category),
            "first": _names(ratings.annotators, counts.pairs.first[pair]),
            "second": _names(ratings.annotators, counts.pairs.second[pair]),
            "n": shared.astype(np.int64),
            **values,
            "note": _first_that_holds(reasons),
        }
    )


def _cut_levels(measures: Sequence[Measure]) -> Indexes:
    """The lowest level that is yes: (categories, cuts). Cuts that a category lacks are at level 1."""
    levels = np.ones((len(measures), max(len(measure.thresholds) or 1 for measure in measures)), np.intp)
    for row, measure in zip(levels, measures, strict=True):
        row[: len(measure.thresholds)] = [measure.scale.levels[threshold] for threshold in measure.thresholds]
    return levels


def _distances(measures: Sequence[Measure], power: int) -> Floats:
    """Shaped like a pair's tables."""
    size = max(measure.scale.size for measure in measures)
    scales = [measure.scale for measure in measures]
    return np.array([np.pad(distances(scale.values, power), (0, size - scale.size)) for scale in scales])


def _reasons_as_given(values: dict[str, Floats]) -> NDArray[np.object_]:
    return _first_that_holds(
        {
            NO_OVERLAP: np.isnan(values["accuracy"]),
            "undefined but for accuracy: both gave the same answer throughout": np.isnan(
                values["cohen_kappa"]
            ),
            "balanced accuracy undefined: the gold annotator gave one answer throughout": np.isnan(
                values["balanced_accuracy"]
            ),
            "the tests need two labels, and tau needs ordered scores that vary": np.isnan(
                values["kendall_tau"]
            ),
            "the tests need two labels": np.isfinite(values["kendall_tau"]),
        }
    )


def _reasons(cells: binary.Cells) -> NDArray[np.object_]:
    gold_fixed, other_fixed = (side.gold_yes * side.gold_no == 0 for side in (cells, cells.swapped))
    alike = cells.gold_only + cells.other_only == 0
    return _first_that_holds(
        {
            NO_OVERLAP: cells.n == 0,
            "balanced accuracy, p-value, kappa and tau undefined: both gave the same label throughout": (
                gold_fixed & alike
            ),
            "balanced accuracy, p-value and tau undefined: only one prompt was scored by both": cells.n == 1,
            "balanced accuracy and tau undefined: the gold annotator gave one label throughout": gold_fixed,
            "tau undefined: the other annotator gave one label throughout": other_fixed,
        }
    )


def _first_that_holds(reasons: dict[str, NDArray[np.bool_]]) -> NDArray[np.object_]:
    return _names((*reasons, ""), np.select(list(reasons.values()), list(range(len(reasons))), len(reasons)))


def _names(names: tuple[str, ...], index: Indexes) -> NDArray[np.object_]:
    return np.array(names, dtype=object)[index]
