"""A ridge regression for each category, with every choice made by cross-validation on its training data."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.special import expit, logit
from sklearn.model_selection import GroupKFold

from analysis.further.tagging.features import DEFINITIONS, EMBEDDINGS, WORDING, Features, Texts
from analysis.statistics.arrays import Floats, Indexes, defined_mean, ratio

LABELS, SCORES = "majority labels", "mean scores"
FEATURE_SETS = (
    (WORDING,),
    (EMBEDDINGS,),
    (EMBEDDINGS, DEFINITIONS),
    (WORDING, EMBEDDINGS),
    (WORDING, EMBEDDINGS, DEFINITIONS),
)
PENALTIES = (0.3, 1, 3, 10)
FOLDS = 5


class Method(NamedTuple):
    features: tuple[str, ...]
    target: str

    def __str__(self) -> str:
        return f"{' + '.join(self.features)}, fitted to {self.target}"


METHODS = tuple(Method(*choice) for choice in product(FEATURE_SETS, (LABELS, SCORES)))


@dataclass(frozen=True, eq=False)
class Examples:
    texts: Texts
    targets: Mapping[str, Floats]  # LABELS and SCORES, each (prompts, categories) and NaN where unscored
    group: Indexes

    def __getitem__(self, rows: Indexes) -> Examples:
        targets = {name: values[rows] for name, values in self.targets.items()}
        return Examples(self.texts[rows], targets, self.group[rows])

    def folds(self, seed: int) -> Iterator[tuple[Indexes, Indexes]]:
        """Training rows and held-out rows. No group is ever split between them."""
        return GroupKFold(FOLDS, shuffle=True, random_state=seed).split(self.group, groups=self.group)


class Tagger:
    """One method and penalty serve all categories: a few hundred prompts cannot support a choice for each."""

    def __init__(self, examples: Examples, seed: int, methods: Sequence[Method] = METHODS) -> None:
        self.features = Features(examples.texts)
        kinds, labels = self.features.training, examples.targets[LABELS]
        held_out = _held_out_scores(
            kinds, examples, [m for m in methods if set(m.features) <= set(kinds)], seed
        )
        self.method, penalty = max(held_out, key=lambda choice: _separation(held_out[choice], labels))
        ridge = _Ridge(_stacked(kinds, self.method.features))
        (self.weights,) = ridge.weights(examples.targets[self.method.target], [penalty])

        # Probabilities come from a linear discriminant on the held-out scores.
        yes, no, variance = _class_moments(held_out[self.method, penalty], labels)
        self.base_rate = defined_mean(labels)
        self.middle = np.nan_to_num((yes + no) / 2)
        self.slope = np.nan_to_num(ratio(yes - no, variance + 1e-12)).clip(min=0)

    def tag(self, texts: Texts) -> tuple[Floats, Floats]:
        """Probabilities and labels, each (prompts, categories).

        A label is 1 where the prompt scores nearer the category's members than the rest. That is where its
        probability passes the category's base rate, the cut that gives the best balanced accuracy.
        """
        margin = _stacked(self.features.of(texts), self.method.features) @ self.weights - self.middle
        saw_both = (self.base_rate > 0) & (self.base_rate < 1)
        labels = np.where(saw_both, margin > 0, self.base_rate)
        return expit(logit(self.base_rate) + self.slope * margin), labels


def likeliest(probabilities: Floats) -> Floats:
    """1 for the likeliest prompts, as many as their probabilities add up to, so that tags count coverage."""
    ranks = np.argsort(np.argsort(-probabilities, kind="stable"))
    return np.where(np.isnan(probabilities), np.nan, ranks < round(np.nansum(probabilities)))


class _Ridge:
    """Solved through the smaller of the two Gram matrices, which serves every target and penalty."""

    def __init__(self, features: Floats) -> None:
        self.features = features = features - features.mean(axis=0)
        self.is_wide = features.shape[0] < features.shape[1]
        self.gram = features @ features.T if self.is_wide else features.T @ features

    def weights(self, targets: Floats, penalties: Sequence[float]) -> list[Floats]:
        """For each penalty, (features, targets)."""
        centred = np.nan_to_num(targets - defined_mean(targets))  # an unscored prompt pulls neither way
        right = centred.astype(self.features.dtype)
        if self.is_wide:
            return [self.features.T @ self._solve(right, penalty) for penalty in penalties]
        right = self.features.T @ right
        return [self._solve(right, penalty) for penalty in penalties]

    def _solve(self, right: Floats, penalty: float) -> Floats:
        penalised = self.gram.copy()
        penalised[np.diag_indices_from(penalised)] += penalty
        return cho_solve(
            cho_factor(penalised, overwrite_a=True, check_finite=False), right, check_finite=False
        )


def _held_out_scores(
    kinds: Mapping[str, Floats], examples: Examples, methods: Sequence[Method], seed: int
) -> dict[tuple[Method, float], Floats]:
    scores: dict[tuple[Method, float], Floats] = {}
    folds = list(examples.folds(seed))
    for feature_set in dict.fromkeys(method.features for method in methods):
        features = _stacked(kinds, feature_set)
        sharing = [method for method in methods if method.features == feature_set]
        targets = np.hstack([examples.targets[method.target] for method in sharing])
        predicted = np.empty((len(PENALTIES), *targets.shape))
        for training, held_out in folds:
            weights = _Ridge(features[training]).weights(targets[training], PENALTIES)
            predicted[:, held_out] = features[held_out] @ np.stack(weights)
        for method, by_penalty in zip(sharing, np.split(predicted, len(sharing), axis=2), strict=True):
            scores |= {(method, penalty): each for penalty, each in zip(PENALTIES, by_penalty, strict=True)}
    return scores


def _stacked(kinds: Mapping[str, Floats], feature_set: Sequence[str]) -> Floats:
    return np.hstack([kinds[kind] for kind in feature_set]) / math.sqrt(len(feature_set))


def _class_moments(scores: Floats, labels: Floats) -> tuple[Floats, Floats, Floats]:
    """The mean score of each category's members and of the rest, and the variance around those two."""
    yes, no = (defined_mean(np.where(labels == label, scores, np.nan)) for label in (1, 0))
    return yes, no, defined_mean((scores - labels * yes - (1 - labels) * no) ** 2)


def _separation(scores: Floats, labels: Floats) -> float:
    """The correlation of scores with labels, summed over categories."""
    yes, no, within = _class_moments(scores, labels)
    share = defined_mean(labels)
    between = (yes - no) * np.sqrt(share * (1 - share))
    return float(np.nansum(ratio(between, np.sqrt(within + between**2))))
