"""Which prompts fall under which category, for the analyses that need a yes or a no."""

from dataclasses import dataclass, replace

import numpy as np

from analysis.data.ratings import MISSING, Ratings
from analysis.data.scale import YES_NO
from analysis.errors import InputError
from analysis.report.measures import Measure, headline_alphas, measures_of, yes_no_ratings
from analysis.report.options import ReportOptions
from analysis.report.wording import listed
from analysis.statistics.arrays import Floats, ratio

# Below this, a majority of a few annotators is too much a matter of who was asked to build on.
LEAST_ALPHA = 0.4


@dataclass(frozen=True, eq=False)
class Memberships:
    """A yes-or-no category for each one that has a yes, and for each label of any other nominal one."""

    ratings: Ratings  # canonical
    measures: tuple[Measure, ...]
    threshold: int | None  # if there is one that every cut category shares
    rule: str  # what makes a yes, in a sentence
    left_out: list[str]  # ordered categories that no threshold cuts

    @classmethod
    def of(cls, ratings: Ratings, options: ReportOptions) -> Memberships:
        ratings, measures = ratings.canonical(), measures_of(ratings, options)
        columns: dict[Measure, np.ndarray] = {}
        for measure, levels in zip(measures, ratings.levels.T, strict=True):
            if measure.yes is not None:
                columns[measure] = levels
            elif not measure.scale.is_ordered:
                for level, label in enumerate(measure.scale.points):
                    one_label = Measure(f"{measure.category}: {label}", YES_NO, YES_NO.metric)
                    columns[one_label] = np.where(levels == MISSING, MISSING, levels == level)
        left_out = [m.category for m in measures if m.yes is None and m.scale.is_ordered]
        if not columns:
            raise InputError(
                f"This needs a yes or no for each prompt, but the scores on {listed(left_out)} are degrees. "
                "On whole numbers, give a threshold: the lowest score that counts as yes."
            )
        split = replace(
            ratings,
            categories=tuple(measure.category for measure in columns),
            scales=tuple(measure.scale for measure in columns),
            levels=np.column_stack(list(columns.values())).astype(np.int16),
            cannot_tell=None,
        )
        thresholds = {measure.threshold for measure in columns if measure.thresholds}
        threshold = next(iter(thresholds)) if len(thresholds) == 1 else None
        return cls(split, tuple(columns), threshold, _rule(tuple(columns), threshold), left_out)

    def yes_or_no(self) -> Ratings:
        return yes_no_ratings(self.ratings, self.measures)

    def labels(self) -> Floats:
        """1 where a majority says yes, else 0, as at a tie: (prompts, categories), NaN if unscored."""
        answers = self.yes_or_no()
        no, yes = np.transpose([answers.value_counts(place) for place in range(len(self.measures))])
        return np.where(no + yes > 0, yes > no, np.nan)

    def mean_scores(self) -> Floats:
        """Shaped like `labels`. For a category without scores to average, the share who say yes."""
        means = []
        for place, measure in enumerate(self.measures):
            counts = self.ratings.value_counts(place)
            values = np.array(measure.scale.values if measure.thresholds else measure.yes, dtype=float)
            means.append(ratio(counts @ values, counts.sum(axis=1)))
        return np.column_stack(means)

    def alphas(self) -> Floats:
        return headline_alphas(self.ratings)


def _rule(measures: tuple[Measure, ...], threshold: int | None) -> str:
    cut = f"scored it {'the middle of the scale' if threshold is None else threshold} or higher"
    acts = dict.fromkeys(cut if measure.thresholds else "chose it" for measure in measures)
    return f"A prompt falls under a category where more than half of its annotators {' or '.join(acts)}."
