"""Prompts as numbers: by their wording and, with an encoder, by their meaning."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.sparse import csr_matrix

from analysis.further.tagging.terms import Counts, TfIdf, Vocabulary
from analysis.statistics.arrays import Floats, Indexes

Encoder = Callable[[Sequence[str]], Floats]

WORDING, EMBEDDINGS, DEFINITIONS = "wording", "embeddings", "definitions"
WORDING_DIMENSIONS = 500  # up to this many training prompts, nothing is lost
# Beside the mean of a Gram matrix's diagonal. It keeps prompts with the same text from making it singular.
JITTER = 1e-4
DENSE_SHARE = 0.1


@dataclass(frozen=True, eq=False)
class Texts:
    """Prompts, with the features that depend on no other prompt and so can be computed before any split."""

    vocabulary: Vocabulary
    counts: Counts
    fixed: dict[str, Floats]

    @classmethod
    def encoded(
        cls,
        texts: Sequence[str],
        encoder: Encoder | None,
        definitions: Sequence[str],
        vocabulary: Vocabulary | None = None,
    ) -> Texts:
        """Prompts that are to be tagged need the `vocabulary` of the prompts that the tagger learned from."""
        fixed: dict[str, np.ndarray] = {}
        if encoder:
            fixed[EMBEDDINGS] = encoder(texts).astype(np.float32)
        if encoder and definitions:
            fixed[DEFINITIONS] = fixed[EMBEDDINGS] @ encoder(definitions).astype(np.float32).T
        if vocabulary:
            return cls(vocabulary, vocabulary.count(texts), fixed)
        vocabulary = Vocabulary()
        return cls(vocabulary, vocabulary.learn_and_count(texts), fixed)

    def __getitem__(self, rows: Indexes) -> Texts:
        words, runs = self.counts
        fixed = {kind: values[rows] for kind, values in self.fixed.items()}
        return Texts(self.vocabulary, (words[rows], runs[rows]), fixed)


class Features:
    """Fitted on training prompts alone. Each kind is centred and has a total variance of 1."""

    def __init__(self, training: Texts) -> None:
        self.vocabulary = training.vocabulary
        self.terms = TfIdf(training.counts)
        self.axes = MainAxes(self.terms.of(training.counts))
        raw = {WORDING: self.axes.training} | training.fixed
        self.means = {kind: values.mean(axis=0) for kind, values in raw.items()}
        self.spreads = {kind: max(np.sqrt(values.var(axis=0).sum()), 1e-6) for kind, values in raw.items()}
        self.training = self._standardized(raw)

    def of(self, texts: Texts) -> dict[str, Floats]:
        assert texts.vocabulary is self.vocabulary
        return self._standardized({WORDING: self.axes.of(self.terms.of(texts.counts))} | texts.fixed)

    def _standardized(self, raw: dict[str, Floats]) -> dict[str, Floats]:
        return {kind: (values - self.means[kind]) / self.spreads[kind] for kind, values in raw.items()}


class MainAxes:
    """Coordinates on orthonormal axes that span nearly the leading right singular vectors of `terms`.

    It is the randomized range finder of Halko, Martinsson and Tropp (2011), with one power iteration. The
    axes are `directions @ whitener`. Multiplying that out would cost more than all the rest.
    """

    def __init__(self, terms: csr_matrix) -> None:
        if terms.shape[0] <= WORDING_DIMENSIONS:
            self.directions = terms.toarray().T
            projected = gram = self.directions.T @ self.directions
        else:
            sketch = _product(terms, (_random_sums(terms.shape[0]) @ terms).T.toarray(order="C"))
            mixtures = sketch @ _whitener(sketch.T @ sketch)
            self.directions = _product(terms.T.tocsr(), mixtures)
            projected = _product(terms, self.directions)
            gram = mixtures.T @ projected
        self.whitener = _whitener(gram)
        self.training = projected @ self.whitener

    def of(self, terms: csr_matrix) -> Floats:
        return _product(terms, self.directions) @ self.whitener


def _product(terms: csr_matrix, right: Floats) -> Floats:
    """Long prompts fill so much of the matrix that dense arithmetic is several times faster."""
    is_dense = terms.nnz > DENSE_SHARE * terms.shape[0] * terms.shape[1]
    return (terms.toarray() if is_dense else terms) @ right


def _random_sums(prompts: int) -> csr_matrix:
    """(dimensions, prompts): adds each prompt to one sum, with a random sign."""
    random = np.random.default_rng(0)
    signs = random.choice(np.array([-1, 1], dtype=np.float32), prompts)
    return csr_matrix((signs, (random.permutation(prompts) % WORDING_DIMENSIONS, np.arange(prompts))))


def _whitener(gram: Floats) -> Floats:
    """W such that A @ W has orthonormal columns, where `gram` is A.T @ A."""
    identity = np.eye(len(gram))
    upper = cholesky(gram + JITTER * gram.diagonal().mean() * identity)
    return solve_triangular(upper, identity).astype(np.float32)
