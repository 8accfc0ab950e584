"""One category's scores as three parallel arrays, which is how the models of annotators read them."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from analysis.data.ratings import MISSING, Ratings
from analysis.data.scale import Scale
from analysis.statistics.arrays import Floats, Indexes, Numbers, ratio

Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Scores:
    scale: Scale
    prompts: int
    annotators: int
    prompt: Indexes  # (scores,)
    annotator: Indexes  # (scores,)
    level: Indexes  # (scores,), never MISSING

    @classmethod
    def of(cls, ratings: Ratings, category: int) -> Self:
        """Unnamed annotators count as one person. Their slots mean nothing, and may be in order of score."""
        levels = ratings.levels[:, category]
        given = levels != MISSING
        annotator = np.zeros_like(ratings.annotator) if ratings.is_anonymous else ratings.annotator
        return cls(
            ratings.scales[category],
            len(ratings.prompts),
            1 if ratings.is_anonymous else len(ratings.annotators),
            ratings.prompt[given].astype(np.intp),
            annotator[given].astype(np.intp),
            levels[given].astype(np.intp),
        )

    def __len__(self) -> int:
        return len(self.level)

    def where(self, kept: Mask) -> Self:
        """Some of the scores. Every index keeps its meaning."""
        return replace(self, prompt=self.prompt[kept], annotator=self.annotator[kept], level=self.level[kept])

    def paired(self) -> Self:
        """The scores of prompts that two annotators or more scored."""
        return self.where(self.by_prompt()[self.prompt] > 1)

    def renumbered(self) -> tuple[Self, Indexes]:
        """The same without prompts that have no score, and the old number of each that stays."""
        is_scored = self.by_prompt() > 0
        prompt = (np.cumsum(is_scored) - 1)[self.prompt]
        return replace(self, prompts=int(is_scored.sum()), prompt=prompt), np.flatnonzero(is_scored)

    def by_prompt(self, values: Numbers | None = None) -> Floats:
        """Each prompt's sum of a value for each score; with none, its number of scores."""
        return np.bincount(self.prompt, values, self.prompts).astype(np.float64, copy=False)

    def by_annotator(self, values: Numbers | None = None) -> Floats:
        return np.bincount(self.annotator, values, self.annotators).astype(np.float64, copy=False)

    def mean_by_prompt(self, values: Floats) -> Floats:
        return ratio(self.by_prompt(values), self.by_prompt())

    def mean_by_annotator(self, values: Floats) -> Floats:
        return ratio(self.by_annotator(values), self.by_annotator())

    def commonest_levels(self, most: int) -> Indexes:
        """The levels that occur, commonest first."""
        counts = np.bincount(self.level)
        return np.argsort(-counts, kind="stable")[: min(most, np.count_nonzero(counts))]

    def ranked_levels(self) -> Indexes:
        """Each prompt's lowest level, its two middle ones and its highest: (4, prompts). Any, if unscored."""
        ordered = np.sort(self.prompt * self.scale.size + self.level) % self.scale.size
        raters = np.bincount(self.prompt, minlength=self.prompts)
        places = np.array([np.zeros_like(raters), (raters - 1) // 2, raters // 2, raters - 1])
        return ordered.take(np.cumsum(raters) - raters + places, mode="clip")

    def prompt_counts(self) -> Floats:
        """How often each prompt got each level: (prompts, levels)."""
        return self._counts(self.prompt, self.prompts)

    def annotator_counts(self) -> Floats:
        """How often each annotator gave each level: (annotators, levels)."""
        return self._counts(self.annotator, self.annotators)

    def _counts(self, index: Indexes, size: int) -> Floats:
        levels = self.scale.size
        counts = np.bincount(index * levels + self.level, minlength=size * levels)
        return counts.reshape(size, levels).astype(np.float64)
