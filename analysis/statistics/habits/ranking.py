"""How alike annotators rank the prompts, wherever each of them draws the line.

Someone who says yes to 5% of prompts cannot correlate well with someone who says yes to 40%, even if they
see the prompts in the same order. So scores are taken as cuts of normal impressions, at each person's own
thresholds. The correlation of those impressions is a polychoric correlation, here pooled over pairs.

If x and y are step functions of normals with correlation r, Mehler's formula gives their covariance as
Σₘ hₘ(x) hₘ(y) rᵐ, where hₘ is a function's m-th Hermite coefficient. Summed over any set of pairs of scores,
that is still one polynomial in r, which is then solved for the covariance that was observed.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.polynomial.hermite_e import hermevander
from scipy import sparse
from scipy.special import factorial, ndtri

from analysis.statistics.arrays import Floats, Indexes, ratio
from analysis.statistics.habits.effects import Clusters
from analysis.statistics.scores import Mask, Scores

POWERS = np.arange(1, 17)
GRID = np.linspace(-1, 1, 101)
PRIOR_SCORES = 5  # an annotator's thresholds start as the team's, with the weight of this many scores
MOST_LABELS = 6  # of a nominal scale, each taken as a yes or no

Weights = Mask | Floats  # (annotators,) who counts, or how much


class Correlation(NamedTuple):
    value: float
    influence: Floats  # (groups,) each group's part in the estimate's error

    @property
    def error(self) -> float:
        return float(np.sqrt(self.influence @ self.influence))


class Ranking:
    """A category's scores as ranks among each annotator's own. Groups are numbered without gaps."""

    def __init__(self, scores: Scores, group: Indexes) -> None:
        self.scores, self.group = scores, group
        self.clusters = Clusters(scores, group)
        counts = scores.annotator_counts()
        shares = counts + PRIOR_SCORES * counts.sum(axis=0) / len(scores)
        shares /= shares.sum(axis=1, keepdims=True)
        level = scores.level[:, None]
        if scores.scale.is_ordered or scores.scale.size == 2:
            shares = shares[:, None, :]
        else:
            labels = scores.commonest_levels(MOST_LABELS)
            shares = np.stack([1 - shares[:, labels], shares[:, labels]], axis=-1)
            level = (level == labels).astype(np.intp)

        # `shares` is now (annotators, features, levels), with one feature for each nominal label.
        ranks = shares.cumsum(axis=-1) - shares / 2 - 0.5
        self.ranks = ranks[scores.annotator[:, None], np.arange(level.shape[1]), level]  # (scores, features)
        self.variances = np.sum(shares * ranks**2, axis=(1, 2))  # (annotators,)
        self.hermite = _hermite_coefficients(shares, ranks)  # (annotators, features, powers)
        self._scored = sparse.csr_array(
            (np.ones(len(scores)), (scores.prompt, scores.annotator)),
            shape=(scores.prompts, scores.annotators),
        )

    def correlation(
        self, team: Weights, others: Weights | None = None, prompts: Mask | None = None
    ) -> Correlation:
        """Over all pairs within a team; or, given other annotators, over the pairs between the two."""
        scores, partners = self.scores, team if others is None else others
        counted = team[scores.annotator] * (1.0 if prompts is None else prompts[scores.prompt])
        products = scores.by_prompt(counted * np.sum(self.ranks * self.partner_ranks(partners), axis=1))
        pairs = scores.by_prompt(counted * self.partner_counts(partners))
        if not pairs.any():
            return Correlation(np.nan, np.full(self.group.max() + 1, np.nan))
        polynomial = team @ self.polynomials(partners, prompts)
        value = solve(polynomial, products.sum())
        deviations = np.bincount(self.group, products - pairs * products.sum() / pairs.sum())
        return Correlation(float(value), ratio(deviations, slope(polynomial, value)))

    def partner_ranks(self, partners: Weights) -> Floats:
        """For each score, the sum of the partners' other ranks on its prompt: (scores, features)."""
        theirs = self.ranks * partners[self.scores.annotator, None]
        totals = np.column_stack([self.scores.by_prompt(feature) for feature in theirs.T])
        return totals[self.scores.prompt] - theirs

    def partner_counts(self, partners: Weights) -> Floats:
        is_partner = partners[self.scores.annotator]
        return self.scores.by_prompt(is_partner)[self.scores.prompt] - is_partner

    def polynomials(self, partners: Weights, prompts: Mask | None = None) -> Floats:
        """Each one's expected sum of products with the partners, by power of r: (annotators, powers)."""
        used = np.ones(self.scores.prompts) if prompts is None else prompts.astype(float)
        theirs = (self.hermite * partners[:, None, None]).reshape(len(partners), -1)
        met = self._scored.T @ (used[:, None] * (self._scored @ theirs))
        met -= (self._scored.T @ used)[:, None] * theirs
        return np.sum(self.hermite * met.reshape(self.hermite.shape), axis=1)


def alpha_if_aligned(ranking: Ranking) -> float:
    """The alpha of annotators who rank the prompts as these do, and all draw the team's lines."""
    scores = ranking.scores
    pooled = Ranking(replace(scores, annotators=1, annotator=np.zeros_like(scores.annotator)), ranking.group)
    polynomial = np.sum(pooled.hermite[0] ** 2, axis=0) / pooled.variances[0]
    correlation = ranking.correlation(np.ones(scores.annotators, dtype=bool)).value
    beyond = (1 - polynomial.sum()) * correlation ** (
        2 * len(POWERS)
    )  # the higher powers, which matter near 1
    return float(expected(polynomial, np.array(correlation)) + beyond)


def expected(polynomial: Floats, correlation: Floats) -> Floats:
    return np.sum(polynomial * correlation[..., None] ** POWERS, axis=-1)


def slope(polynomial: Floats, correlation: Floats) -> Floats:
    """Never below half the slope at 0: the curve flattens where it reaches what the thresholds allow."""
    at_point = np.sum(polynomial * POWERS * correlation[..., None] ** (POWERS - 1), axis=-1)
    return np.maximum(at_point, polynomial[..., 0] / 2)


def solve(polynomial: Floats, observed: Floats | float) -> Floats:
    """The correlation, from -1 to 1, at which the observed sum is expected. NaN where there are no pairs."""
    curve = np.maximum.accumulate(polynomial @ GRID ** POWERS[:, None], axis=-1)
    steps = ratio(np.asarray(observed)[..., None] - curve[..., :-1], np.diff(curve) + 1e-12)
    correlation = -1 + (GRID[1] - GRID[0]) * np.clip(steps, 0, 1).sum(axis=-1)
    return np.where(polynomial[..., 0] > 1e-9, correlation, np.nan)


def _hermite_coefficients(shares: Floats, ranks: Floats) -> Floats:
    """A step of height d at the cut c adds d φ(c) Heₘ₋₁(c) / √m! to hₘ."""
    cuts = ndtri(np.clip(shares.cumsum(axis=-1)[..., :-1], 1e-12, 1 - 1e-12))
    steps = np.diff(ranks) * np.exp(-(cuts**2) / 2) / np.sqrt(2 * np.pi)
    return np.einsum("afc,afcm->afm", steps, hermevander(cuts, len(POWERS) - 1)) / np.sqrt(factorial(POWERS))
