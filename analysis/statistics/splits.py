"""How badly the annotators of each prompt are split, on a footing that all kinds of scale share."""

import numpy as np
from numpy.typing import NDArray

from analysis.data.ratings import Ratings
from analysis.statistics.arrays import Floats, ratio


def split_sizes(ratings: Ratings) -> Floats:
    """The mean distance between two answers to a prompt: (prompts, categories), NaN under two answers.

    On an ordered scale the distance is the share of the scale's steps that lie between them. Two different
    labels are 1 apart, and so are a score and "cannot tell".
    """
    sizes = np.empty((len(ratings.prompts), len(ratings.categories)))
    for category, scale in enumerate(ratings.scales):
        counts = ratings.value_counts(category)
        scored = counts.sum(axis=1)
        if scale.is_ordered:
            below = counts.cumsum(axis=1)
            apart = np.sum(below * (scored[:, None] - below), axis=1) / (scale.size - 1)
        else:
            apart = (scored**2 - np.sum(counts**2, axis=1)) / 2
        unsure = np.zeros(len(counts), dtype=np.intp)
        if ratings.cannot_tell is not None:
            unsure = np.bincount(ratings.prompt[ratings.cannot_tell[:, category]], minlength=len(counts))
        answers = scored + unsure
        sizes[:, category] = ratio(apart + scored * unsure, answers * (answers - 1) / 2)
    return sizes


def most_cannot_tell(ratings: Ratings) -> NDArray[np.bool_]:
    """Where more than half of the answers are "cannot tell": (prompts, categories)."""
    most = np.zeros((len(ratings.prompts), len(ratings.categories)), dtype=bool)
    if ratings.cannot_tell is not None:
        answered = ratings.answered
        for category in np.flatnonzero(ratings.cannot_tell.any(axis=0)):
            unsure = np.bincount(ratings.prompt[ratings.cannot_tell[:, category]], minlength=len(most))
            answers = np.bincount(ratings.prompt[answered[:, category]], minlength=len(most))
            most[:, category] = 2 * unsure > answers
    return most
