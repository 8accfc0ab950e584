"""How much of the scores' variance is due to prompts, to annotators and to neither, whatever is missing.

The model is score = mean + prompt + annotator + residual, with all three random. The estimator is that of
moments (Henderson's method I). With N scores, I prompts, J annotators and n scores in each of those,

    E[squares within prompts]    = (N - I) (annotator + residual)
    E[squares within annotators] = (N - J) (prompt + residual)
    E[squares about the mean]    = (N - Σ n²/N) prompt + (N - Σ n²/N) annotator + (N - 1) residual

On a complete table this is the two-way ANOVA, and so equals REML wherever no component is negative. It takes
one pass, and an annotator counts by their number of scores.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from analysis.statistics.arrays import Floats, Indexes, ratio
from analysis.statistics.resampling import TAIL
from analysis.statistics.scores import Scores

RELIABLE = 0.8
MOST_LEFT_OUT = 100_000  # single scores that the jackknife leaves out; past this, an even sample of them
TINY = 1e-10


class Components(NamedTuple):
    """Variances, in squared points of the scale. Being unbiased, a small one can come out negative."""

    prompt: Floats
    annotator: Floats
    residual: Floats

    def agreement(self, k: float = 1) -> Floats:
        """ICC(2,k): the reliability of the mean of k annotators, whose offsets count as error."""
        return self._share((self.annotator + self.residual) / k)

    def consistency(self, k: float = 1) -> Floats:
        """ICC(3,k): the same, with offsets forgiven."""
        return self._share(np.maximum(self.residual, 0) / k)

    def _share(self, error: Floats) -> Floats:
        total = self.prompt + error
        return np.where(total > TINY, np.minimum(ratio(self.prompt, total), 1), np.nan)


class Intervals(NamedTuple):
    """95% intervals for ICC(2,1)."""

    these_annotators: Floats  # (2,) on other prompts
    another_team: Floats  # (2,) on other prompts, scored by other annotators of the same kind


class _Sums(NamedTuple):
    """All that the estimator needs. A field is one number, or one for each part that is left out."""

    scores: Floats
    total: Floats
    squares: Floats
    prompts: Floats
    within_prompts: Floats
    prompt_pairs: Floats  # Σ n²
    annotators: Floats
    within_annotators: Floats
    annotator_pairs: Floats


def variance_components(scores: Scores) -> Components:
    return _solve(_sums(scores))


def reliability_of_mean(one: Floats, k: Floats | float) -> Floats:
    """Spearman and Brown's step from one annotator to the mean of k. Below 0 there is nothing to average."""
    one = np.clip(one, 0, 1)
    return k * one / (1 + (k - 1) * one)


def annotators_needed(one: float, target: float = RELIABLE) -> int | None:
    """The fewest annotators whose mean reaches the target; None if no number would."""
    if not one > TINY:
        return None
    return max(1, math.ceil(target * (1 - one) / (one * (1 - target)) - TINY))


def agreement_intervals(scores: Scores, group: Indexes) -> Intervals:
    """Jackknife intervals on Fisher's z. Every prompt must have two scores or more.

    Leaving out each prompt gives the variance over prompts, with a group's prompts added up. Leaving out each
    annotator gives the variance over teams. Both hold the residual's part, so their sum is reduced by the
    variance from leaving out each single score.
    """
    sums, values = _sums(scores), _values(scores)
    in_prompt, in_annotator = _removal(scores.prompt, values), _removal(scores.annotator, values)
    of_score = _Sums(np.ones(len(scores)), values, values**2, *in_prompt, *in_annotator)
    k = float(sums.scores / sums.prompts)
    estimate = _fisher_z(sums, k)

    def influence(left_out: _Sums) -> Floats:
        z = _fisher_z(_Sums(*(whole - part for whole, part in zip(sums, left_out, strict=True))), k)
        return np.nan_to_num(estimate - z)

    # A whole prompt takes with it all its squares, and one score from each of its annotators; and conversely.
    prompts = _Sums(*map(scores.by_prompt, of_score))
    count, within, pairs = _whole(prompts)
    by_prompt = influence(prompts._replace(prompts=count, within_prompts=within, prompt_pairs=pairs))
    by_group = np.bincount(group, by_prompt).astype(float)[np.bincount(group, count) > 0]

    people = _Sums(*map(scores.by_annotator, of_score))
    count, within, pairs = _whole(people)
    by_annotator = influence(
        people._replace(annotators=count, within_annotators=within, annotator_pairs=pairs)
    )

    step = math.ceil(len(scores) / MOST_LEFT_OUT)
    of_scores = step * _jackknife_variance(influence(_Sums(*(field[::step] for field in of_score))))
    of_prompts = _jackknife_variance(by_group)
    of_team = max(_jackknife_variance(by_annotator[count > 0]) - of_scores, 0)

    def interval(*parts: tuple[float, float]) -> Floats:
        """From variances and their degrees of freedom, which combine as Satterthwaite's."""
        variance = sum(part for part, _ in parts)
        freedom = variance**2 / sum(part**2 / degrees for part, degrees in parts) if variance > TINY else 1
        odds = np.exp(estimate + stdtrit(freedom, np.array([TAIL, 1 - TAIL])) * np.sqrt(variance))
        return (odds - 1) / (odds - 1 + k)

    over_prompts = (of_prompts, _freedom(by_group))
    return Intervals(
        interval(over_prompts), interval(over_prompts, (of_team, _freedom(by_annotator[count > 0])))
    )


def _values(scores: Scores) -> Floats:
    values = np.array(scores.scale.values)[scores.level]
    return values - ratio(values.sum(), len(values))


def _sums(scores: Scores) -> _Sums:
    values = _values(scores)
    squares = values @ values

    def within(sizes: Floats, totals: Floats) -> tuple[Floats, Floats, Floats]:
        return (
            np.sum(sizes > 0, dtype=float),
            squares - np.sum(totals**2 / np.maximum(sizes, 1)),
            sizes @ sizes,
        )

    return _Sums(
        np.array(len(values), dtype=float),
        np.array(values.sum()),
        squares,
        *within(scores.by_prompt(), scores.by_prompt(values)),
        *within(scores.by_annotator(), scores.by_annotator(values)),
    )


def _solve(sums: _Sums) -> Components:
    n = sums.scores
    about_mean = sums.squares - ratio(sums.total**2, n)
    not_prompt = ratio(sums.within_prompts, n - sums.prompts)
    not_annotator = ratio(sums.within_annotators, n - sums.annotators)
    across_prompts, across_annotators = n - ratio(sums.prompt_pairs, n), n - ratio(sums.annotator_pairs, n)
    residual = ratio(
        across_prompts * not_annotator + across_annotators * not_prompt - about_mean,
        across_prompts + across_annotators - (n - 1),
    )
    # Where nobody gave two scores, or nobody is named, offsets are noise, and this is the one-way ANOVA.
    is_one_way = (sums.annotators == n) | (sums.annotators == 1)
    residual = np.where(is_one_way, not_prompt, residual)
    one_way_prompt = ratio(about_mean - (n - 1) * not_prompt, across_prompts)
    prompt = np.where(is_one_way, one_way_prompt, not_annotator - residual)
    return Components(prompt, not_prompt - residual, residual)


def _removal(index: Indexes, values: Floats) -> tuple[Floats, Floats, Floats]:
    """What taking out each score takes from the number of sets, the squares within them, and Σ n²."""
    sizes = np.bincount(index)
    size, mean = sizes[index], (np.bincount(index, values) / np.maximum(sizes, 1))[index]
    return (size == 1).astype(float), (values - mean) ** 2 * size / np.maximum(size - 1, 1), 2.0 * size - 1


def _whole(sets: _Sums) -> tuple[Floats, Floats, Floats]:
    """The same for taking out a whole prompt, or a whole annotator."""
    within = sets.squares - sets.total**2 / np.maximum(sets.scores, 1)
    return (sets.scores > 0).astype(float), within, sets.scores**2


def _fisher_z(sums: _Sums, k: float) -> Floats:
    one = np.minimum(_solve(sums).agreement(), 1 - TINY)
    return np.log(np.maximum(1 + k * one / (1 - one), TINY))


def _jackknife_variance(influence: Floats) -> float:
    return float((len(influence) - 1) * influence.var())


def _freedom(influence: Floats) -> float:
    """Fewer than the parts where a few of them carry most of the variance, as in `resampling.interval`."""
    squares = (influence - influence.mean()) ** 2
    by_spread = ratio(2 * squares.sum() ** 2, len(squares) * squares.var())
    return max(float(np.fmin(len(squares) - 1, by_spread)), 1)
