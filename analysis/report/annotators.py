"""How each annotator compares with the rest, in all and in each category."""

import numpy as np
import pandas as pd

from analysis.data.ratings import MISSING, Ratings
from analysis.data.study import StudyData
from analysis.report.diagnosis.model import Diagnosis
from analysis.report.diagnosis.standing import standings
from analysis.report.sufficiency import FEWEST_GROUPS, TOO_LITTLE
from analysis.statistics.alpha import alpha_without
from analysis.statistics.arrays import Floats, defined_mean, ratio
from analysis.statistics.counts import compact_counts, raters_of

NOTHING_LEFT = "undefined: without them there are no two different scores to compare"


def annotator_tables(
    study: StudyData, ratings: Ratings, diagnosis: Diagnosis
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each annotator, and one for each annotator and category.

    `offset` is the mean of their score less the others' mean on the same prompt, on ordered scales.
    `alpha_change` is what alpha would gain without them; an annotator's own row has its mean over categories.
    """
    rows, measures = ratings.rows_by_annotator(), [case.measure for case in diagnosis.cases]
    standing = standings(diagnosis, len(rows))
    shape = (len(ratings.categories), len(rows))
    scores, offset, without, change = np.empty((4, *shape))
    row_gaps, row_scores = np.zeros((2, len(ratings.prompt)))
    # Offsets on scales of different lengths are put on the longest before they are averaged.
    longest = max((np.ptp(m.scale.values) for m in measures if m.scale.is_ordered), default=1)
    for category, case in enumerate(diagnosis.cases if rows else ()):
        measure, matrix = case.measure, case.matrix
        counts, levels = compact_counts(ratings, category), ratings.levels[:, category].astype(np.intp)
        scored, values = levels != MISSING, np.array(measure.scale.values)
        totals, raters = (counts @ values)[ratings.prompt], raters_of(counts)[ratings.prompt]
        gaps = values[levels] - ratio(totals - values[levels], raters - 1)
        gaps[~(scored & measure.scale.is_ordered)] = np.nan
        row_gaps += np.nan_to_num(gaps) * (longest / np.ptp(values))
        row_scores += np.isfinite(gaps)
        for annotator, own in enumerate(rows):
            given = scored[own]
            scores[category, annotator] = np.count_nonzero(given)
            offset[category, annotator] = defined_mean(gaps[own])
            without[category, annotator] = (
                alpha_without(
                    counts,
                    matrix,
                    ratings.prompt[own][given],
                    levels[own][given],
                    measure.metric,
                    measure.scale.values,
                )
                if given.any()
                else np.nan
            )
        change[category] = without[category] - case.alpha

    by_category = pd.DataFrame(
        {"scores": scores.T.ravel().astype(int), "offset": offset.T.ravel()}
        | {"alpha_without": without.T.ravel(), "alpha_change": change.T.ravel()},
        index=pd.MultiIndex.from_product(
            [ratings.annotators, ratings.categories], names=["annotator", "category"]
        ),
    )
    is_shared = np.bincount(ratings.prompt)[ratings.prompt] > 1
    has_enough = np.bincount(ratings.annotator, is_shared) >= FEWEST_GROUPS
    table = pd.DataFrame(
        {
            "annotator": pd.Series(ratings.annotators, dtype=str),
            "prompts": np.bincount(ratings.annotator),
            "scores": scores.sum(axis=0).astype(int),
            "offset": pd.Series(ratio(row_gaps, row_scores)).groupby(ratings.annotator).mean(),
            "tendency": standing.tendency,
            "alpha_change": defined_mean(change),
            "odd_one_out": standing.is_odd_one_out,
            "note": np.where(has_enough, "", TOO_LITTLE),
            "finding": standing.summary,
        }
    )
    if study.confidence is not None:
        confidence = mean_confidence(study.confidence, study.ratings.annotator, study.ratings.annotators)
        table["confidence"] = table.annotator.map(confidence)
    by_category["note"] = np.where(by_category.alpha_without.isna(), NOTHING_LEFT, "")
    by_category["correlation"] = standing.correlation.T.ravel()
    by_category["finding"] = standing.habits.T.ravel()
    return table, by_category[by_category.scores > 0].reset_index()


def mean_confidence(confidence: Floats, index: np.ndarray, names: tuple[str, ...]) -> pd.Series:
    """By annotator or by prompt. Summed in rising order, so that the order of the rows cannot matter."""
    rising = np.argsort(confidence)
    return pd.Series(confidence[rising]).groupby(index[rising]).mean().rename(names.__getitem__)
