"""How closely a model or a metric follows the people's mean: prompt by prompt, and system by system."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import scipy

from analysis.data.ratings import Ratings
from analysis.data.study import StudyData
from analysis.report.judges.verdicts import Pairing, pairings
from analysis.report.measures import Measure
from analysis.report.outcomes import outcomes_of
from analysis.report.systems import Contest
from analysis.report.tables import TABLES
from analysis.statistics.arrays import Floats

FEWEST_POINTS = 3


def following_table(
    study: StudyData, ratings: Ratings, measures: Sequence[Measure], contest: Contest | None
) -> pd.DataFrame:
    rows = []
    for pairing in pairings(study, ratings, measures):
        scale, shared = pairing.measure.scale, pairing.shared
        if scale.is_ordered:
            people = outcomes_of(scale)[0].of_people(pairing.people)
            rows.append(_row(pairing, "prompt", people[shared], pairing.answers[shared]))
        if contest and (outcome := contest.ranked_outcome(pairing.measure)):
            people, model = outcome.of_people(pairing.people), outcome.of_model(pairing.answers, scale)
            rows.append(_row(pairing, "system", contest.means(people), contest.means(model)))
    # Two systems, for one, give no model a correlation. Rows that all lack one would say nothing.
    defined = {(row["category"], row["level"]) for row in rows if "kendall_tau" in row}
    rows = [row for row in rows if (row["category"], row["level"]) in defined]
    return pd.DataFrame(rows, columns=TABLES["following"].columns)


def _row(pairing: Pairing, level: str, people: Floats, model: Floats) -> dict[str, Any]:
    row: dict[str, Any] = pairing.names | {"level": level, "n": len(people)}
    people, model = np.round(people, 9), np.round(model, 9)  # so that equal means are ties
    if len(people) < FEWEST_POINTS or np.ptp(people) == 0 or np.ptp(model) == 0:
        return row
    return row | {
        "kendall_tau": scipy.stats.kendalltau(people, model).statistic,
        "spearman": scipy.stats.spearmanr(people, model).statistic,
        "pearson": np.corrcoef(people, model)[0, 1],
    }
