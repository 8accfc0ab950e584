"""The best estimate of each prompt's label, with annotators weighed by how well they do."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis.data.ratings import Ratings
from analysis.report.measures import Measure, measures_of
from analysis.report.options import ReportOptions
from analysis.statistics.arrays import Floats, Indexes
from analysis.statistics.dawid_skene import label_probabilities
from analysis.statistics.graded import fit_graded
from analysis.statistics.scores import Scores
from analysis.statistics.splits import most_cannot_tell

ESTIMATED, AMBIGUOUS = "estimated", "ambiguous"
FEWEST_PAIRED = 10  # prompts with two scores or more, without which nothing says how sure a label is


def label_table(ratings: Ratings, measures: Sequence[Measure] | None = None) -> pd.DataFrame:
    """A row for each prompt and category that has an answer. Where most could not tell, it has no label.

    `confidence` is the probability that `label` is what very many such annotators would settle on. On a
    scale of relevance, `belongs` is the probability that this lies at or above the threshold.
    """
    measures = measures or measures_of(ratings, ReportOptions())
    shape = (len(ratings.prompts), len(ratings.categories))
    label = np.full(shape, None, dtype=object)
    confidence, belongs = np.full((2, *shape), np.nan)
    is_scored = np.zeros(shape, dtype=bool)
    for category, measure in enumerate(measures):
        scores = Scores.of(ratings, category)
        if not len(scores):
            continue
        cut = None if measure.threshold is None else measure.scale.levels[measure.threshold]
        level, confidence[:, category], belongs[:, category] = best_labels(scores, cut)
        label[:, category] = np.array(measure.scale.points, dtype=object)[level]
        is_scored[:, category] = scores.by_prompt() > 0

    # The models see only scores, and would be sure of the one person who ventured an answer.
    is_ambiguous = most_cannot_tell(ratings)
    label[is_ambiguous], confidence[is_ambiguous], belongs[is_ambiguous] = None, np.nan, np.nan
    has_row = is_scored | is_ambiguous
    prompt, category_of = np.nonzero(has_row)
    table = pd.DataFrame(
        {
            "prompt_id": pd.Categorical.from_codes(prompt, pd.Index(ratings.prompts)),
            "category": pd.Categorical.from_codes(category_of, pd.Index(ratings.categories)),
            "label": pd.Series(label[has_row], dtype=object),
            "confidence": confidence[has_row].round(4),
            "source": pd.Categorical.from_codes(
                is_ambiguous[has_row].astype(int), pd.Index([ESTIMATED, AMBIGUOUS])
            ),
        }
    )
    if any(measure.threshold is not None for measure in measures):
        table["belongs"] = belongs[has_row].round(4)
    return table


def best_labels(scores: Scores, cut: int | None = None) -> tuple[Indexes, Floats, Floats]:
    """Each prompt's level, that level's probability, and the probability of level `cut` or a higher one.

    A label never lies beyond the scores that the prompt was given.
    """
    above_cut = np.full(scores.prompts, np.nan)
    if scores.scale.is_ordered or scores.scale.size == 2:  # two labels are always in some order
        model = fit_graded(scores)
        lowest, _, _, highest = scores.ranked_levels()
        level = np.clip(model.median_level(), lowest, highest)
        confidence = model.at_least(level) - model.at_least(level + 1)
        if cut is not None:
            above_cut = model.at_least(cut)
    else:
        probabilities = label_probabilities(scores) * (scores.prompt_counts() > 0)
        level, confidence = probabilities.argmax(axis=1), probabilities.max(axis=1)
    if np.count_nonzero(scores.by_prompt() > 1) < FEWEST_PAIRED:
        confidence = above_cut = np.full(scores.prompts, np.nan)
    return level, confidence, above_cut
