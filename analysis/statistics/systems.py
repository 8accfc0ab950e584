"""Systems' mean scores and their differences, where documents and annotators are both samples.

The same document is often given to every system, and the same annotator scores many of them. So a
difference has two sources of error: which documents were chosen, and whose tastes judged them.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import stdtrit

from analysis.statistics.arrays import Floats, Indexes, ratio
from analysis.statistics.resampling import TAIL
from analysis.statistics.significance import two_sided_p

FEWEST_DOCUMENTS = 5


@dataclass(frozen=True, eq=False)
class SystemScores:
    """Parallel arrays with an entry for each score. Systems count from 0, and each has a score."""

    value: Floats
    prompt: Indexes
    system: Indexes
    document: Indexes
    annotator: Indexes | None  # None where the scores name no annotators


class Estimate(NamedTuple):
    value: float
    variance: float  # NaN on too few documents
    freedom: float

    @property
    def interval(self) -> tuple[float, float]:
        margin = float(stdtrit(self.freedom, 1 - TAIL) * np.sqrt(self.variance))
        return self.value - margin, self.value + margin

    @property
    def p_value(self) -> float:
        if np.isnan(self.variance):
            return np.nan
        return float(two_sided_p(np.array(self.value), np.sqrt(self.variance), self.freedom))

    def widened(self, variance: float, freedom: float) -> Estimate:
        """With a further source of error, and Satterthwaite's degrees of freedom for the two."""
        if not variance > 0:
            return self
        total = self.variance + variance
        return Estimate(
            self.value, total, total**2 / (self.variance**2 / self.freedom + variance**2 / freedom)
        )


class _Documents(NamedTuple):
    """One system's documents, in rising order."""

    number: Indexes
    total: Floats  # of its prompts' mean scores
    prompts: Floats

    def at(self, places: Indexes) -> _Documents:
        return _Documents(self.number[places], self.total[places], self.prompts[places])

    @property
    def mean(self) -> float:
        return float(self.total.sum() / self.prompts.sum())

    @property
    def influence(self) -> Floats:
        """How far each document moves the mean. The squares add up to its cluster-robust variance."""
        unbiased = np.sqrt(len(self.number) / max(len(self.number) - 1, 1))
        return unbiased * (self.total - self.mean * self.prompts) / self.prompts.sum()

    @property
    def estimate(self) -> Estimate:
        return _over_documents(self.mean, float(np.sum(self.influence**2)), len(self.number))


class Systems:
    """Every prompt counts once towards its system's mean, however many people scored it."""

    def __init__(self, scores: SystemScores) -> None:
        weight = 1 / np.bincount(scores.prompt)[scores.prompt]
        totals = _sums(weight * scores.value, scores.system, scores.document)
        prompts = _sums(weight, scores.system, scores.document)
        self.documents = [
            _Documents(prompts.indices[start:stop], totals.data[start:stop], prompts.data[start:stop])
            for start, stop in zip(prompts.indptr[:-1], prompts.indptr[1:], strict=True)
        ]
        means = np.array([documents.mean for documents in self.documents])
        share = weight / prompts.sum(axis=1)[scores.system]
        self.tastes, self.annotators = _tastes(scores, share, scores.value - means[scores.system])

    def mean(self, system: int) -> Estimate:
        """For other such documents, scored by these annotators."""
        return self.documents[system].estimate

    def mean_for_another_team(self, system: int) -> Estimate:
        return self.mean(system).widened(self.tastes[system, system], self.annotators - 1)

    def difference(self, first: int, second: int) -> tuple[Estimate, int]:
        """First minus second, for other documents and other annotators; and the documents that are paired.

        Where the two share most of the smaller one's documents, only those count: a system must not win
        because it was spared the hard ones. The annotators' part is pooled over all systems, so it has
        (systems - 1)(annotators - 1) degrees of freedom, as the interaction has in an analysis of variance.
        """
        one, other = self.documents[first], self.documents[second]
        _, in_one, in_other = np.intersect1d(
            one.number, other.number, assume_unique=True, return_indices=True
        )
        is_paired = 2 * len(in_one) > min(len(one.number), len(other.number))
        if is_paired:
            one, other = one.at(in_one), other.at(in_other)
            in_one = in_other = np.arange(len(in_one))
        pull, other_pull = one.influence, other.influence
        variance = pull @ pull + other_pull @ other_pull - 2 * pull[in_one] @ other_pull[in_other]
        estimate = _over_documents(
            one.mean - other.mean, max(float(variance), 0), min(len(pull), len(other_pull))
        )

        tastes = self.tastes[first, first] + self.tastes[second, second] - 2 * self.tastes[first, second]
        freedom = (len(self.documents) - 1) * (self.annotators - 1)
        return estimate.widened(tastes, freedom), len(in_one) if is_paired else 0


def mean_over_documents(values: Floats, document: Indexes) -> Estimate:
    """The mean of a value for each prompt, with a cluster-robust variance."""
    number, place = np.unique(document, return_inverse=True)
    totals, prompts = np.bincount(place, values), np.bincount(place)
    return _Documents(number, totals.astype(float), prompts.astype(float)).estimate


def _over_documents(value: float, variance: float, documents: int) -> Estimate:
    return Estimate(value, variance if documents >= FEWEST_DOCUMENTS else np.nan, max(documents - 1, 1))


def _tastes(scores: SystemScores, share: Floats, residual: Floats) -> tuple[Floats, float]:
    """What the choice of annotators adds to the covariance of the means, (systems, systems); and how many
    annotators carry a mean, in effect.

    A taste shows where two scores of different documents are more alike when one person gave both. That
    excess is estimated once within systems and once between them, by the method of moments.
    """
    systems = int(scores.system.max()) + 1
    annotator = scores.annotator
    if annotator is None:
        return np.zeros((systems, systems)), 1
    cell = np.unique(scores.document * (annotator.max() + 1) + annotator, return_inverse=True)[1]

    def across_documents(values: Floats) -> tuple[Floats, Floats]:
        """Sums of products over pairs of scores on different documents: by one person, and by two."""
        anywhere, one_person, one_document, both = (
            _products(values, scores.system, cluster)
            for cluster in (np.zeros_like(cell), annotator, scores.document, cell)
        )
        return one_person - both, anywhere - one_person - one_document + both

    alike, unlike = across_documents(share * residual)
    one_person, two_people = (np.round(pairs, 12) for pairs in across_documents(share))

    def excess(where: np.ndarray) -> float:
        by_one = ratio(alike[where].sum(), one_person[where].sum())
        return float(np.nan_to_num(by_one - ratio(unlike[where].sum(), two_people[where].sum())))

    is_same = np.eye(systems, dtype=bool)
    within, between = excess(is_same), excess(~is_same)
    leniency = max(between, 0)  # a person's offset on every system, which cancels where they score both
    liking = max(within - between, 0)  # their offset on one system
    annotators = 1 / np.diag(_products(share, scores.system, annotator)).mean()
    return one_person * (leniency + liking * is_same), max(annotators, 2)


def _sums(values: Floats, system: Indexes, cluster: Indexes) -> sparse.csr_array:
    return sparse.coo_array((values, (system, cluster))).tocsr()


def _products(values: Floats, system: Indexes, cluster: Indexes) -> Floats:
    """For each two systems, the sum of values[i] values[j] over their scores i and j in one cluster."""
    sums = _sums(values, system, cluster)
    return (sums @ sums.T).toarray()
