"""Whether scores depend on where a slider stood, or on how long its annotator had been working.

Each test is one slope, with the annotators as the independent units of its standard error.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import stdtrit

from analysis.data.ratings import MISSING
from analysis.data.study import StudyData
from analysis.report.tables import TABLES
from analysis.statistics.arrays import Floats, Indexes
from analysis.statistics.resampling import TAIL
from analysis.statistics.significance import holm, two_sided_p

COLUMNS = TABLES["order_effects"].columns
LABELS = {
    ("position", "score"): "Change in score, first slider to last",
    ("position", "disagreement"): "Change in distance from the others, first slider to last",
    ("fatigue", "score"): "Change in score, first screen to last",
    ("fatigue", "disagreement"): "Change in distance from the others, first screen to last",
}
FEWEST_ANNOTATORS = 3
# Independent orders put at least half of a factor's variance between the people who scored the same thing.
LEAST_VARIANCE_BETWEEN_PEOPLE = 0.2
ROUNDING = 1e-9


def order_effects(study: StudyData) -> pd.DataFrame:
    """One row for each factor (position, fatigue) and outcome (score, disagreement), with COLUMNS.

    `effect` is in steps of the scale, from the first slider or screen to the last, with a 95% interval.
    Disagreement is a score's distance from the mean of the other scores for its prompt and category.
    Where the design cannot tell, the figures are NaN and `note` says why.
    """
    scores = _SharedScores.of(study)
    results: dict[tuple[str, str], dict[str, float | str]] = {}
    for factor, order in _orders(study, scores).items():
        if reason := _why_untestable(scores, order):
            results[factor, "score"] = results[factor, "disagreement"] = {"note": reason}
        elif order is not None:
            results[factor, "score"] = _slope(scores, scores.level, order, scores.cell, scores.cell_size)
            # A cell's distances mirror each other, so the baseline here is the category, not the cell.
            results[factor, "disagreement"] = _slope(
                scores, scores.distance(), order, scores.category, scores.category_size
            )
    table = pd.DataFrame(
        {"factor": factor, "outcome": outcome, "label": label, "note": ""} | results[factor, outcome]
        for (factor, outcome), label in LABELS.items()
    ).reindex(columns=COLUMNS)
    return table.assign(
        p_holm=holm(table["p_value"].to_numpy(float)), annotators=scores.annotators, n=len(scores.level)
    )


@dataclass(frozen=True, eq=False)
class _SharedScores:
    """The ordered scores whose cell, a prompt and category, someone else scored too. An entry for each."""

    kept: NDArray[np.bool_]  # shaped like `Ratings.levels`
    level: Floats
    annotator: Indexes
    category: Indexes
    cell: Indexes
    cell_size: Indexes  # annotators who scored this score's cell
    category_size: Indexes  # annotators who scored this score's category
    annotators: int

    @classmethod
    def of(cls, study: StudyData) -> _SharedScores:
        ratings = study.ratings
        width = len(ratings.categories)
        kept = (ratings.levels != MISSING) & [scale.is_ordered for scale in ratings.scales]
        row, category = np.nonzero(kept)
        cell = ratings.prompt[row].astype(np.intp) * width + category
        cell_size = np.bincount(cell)[cell]
        kept[row, category] = shared = cell_size > 1
        annotator, category = ratings.annotator[row[shared]].astype(np.intp), category[shared]
        took_part = np.zeros((len(ratings.annotators), width), dtype=bool)
        took_part[annotator, category] = True
        return cls(
            kept=kept,
            level=ratings.levels[kept].astype(float),
            annotator=annotator,
            category=category,
            cell=cell[shared],
            cell_size=cell_size[shared],
            category_size=took_part.sum(axis=0)[category],
            annotators=int(took_part.any(axis=1).sum()),
        )

    def distance(self) -> Floats:
        return np.abs(_centred(self.level, self.cell)) * self.cell_size / (self.cell_size - 1)


def _orders(study: StudyData, scores: _SharedScores) -> dict[str, Floats | None]:
    """Each factor from 0, the first slider or screen, to 1, the last."""
    if (shown := study.presentation) is None:
        return {"position": None, "fatigue": None}
    position, sequence = shown.position[scores.kept], shown.sequence[scores.kept]
    return {"position": position / position.max(initial=1), "fatigue": sequence / sequence.max(initial=1)}


def _why_untestable(scores: _SharedScores, order: Floats | None) -> str:
    if order is None:
        return "The order in which scores were given was not recorded."
    if scores.annotators < FEWEST_ANNOTATORS:
        return f"This needs at least {FEWEST_ANNOTATORS} annotators who share prompts."
    if _centred(order, scores.annotator).var() < ROUNDING:
        return "Each annotator had only one slider on a screen, or only one screen."
    between_people = _centred(_centred(order, scores.cell), scores.annotator)
    if between_people.var() < LEAST_VARIANCE_BETWEEN_PEOPLE * order.var():
        return "Everyone had much the same order, so its effect cannot be told from that of what was scored."
    return ""


def _slope(
    scores: _SharedScores, outcome: Floats, order: Floats, baseline: Indexes, sharers: Indexes
) -> dict[str, float | str]:
    """The slope of `outcome` on `order`, net of each baseline's mean and each annotator's."""
    x, y = (_centred(_centred(values, baseline), scores.annotator) for values in (order, outcome))
    effect = x @ y / (x @ x)
    # Each of n people is part of the baseline that they are held against. The factor n / (n - 1) restores
    # what leaving them out would change, as a jackknife does; without it the interval is too narrow.
    influence = np.bincount(scores.annotator, x * (y - effect * x) * sharers / (sharers - 1)) / (x @ x)
    freedom = scores.annotators - 1
    error = np.sqrt(influence @ influence * scores.annotators / freedom)
    if error < ROUNDING:
        return {"note": "The annotators do not differ, so there is no variation to test against."}
    margin = stdtrit(freedom, 1 - TAIL) * error
    p_value = float(two_sided_p(effect, error, freedom))
    return {"effect": effect, "ci_low": effect - margin, "ci_high": effect + margin, "p_value": p_value}


def _centred(values: Floats, group: Indexes) -> Floats:
    return values - (np.bincount(group, values) / np.maximum(np.bincount(group), 1))[group]
