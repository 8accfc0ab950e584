"""A mean over many model-labelled prompts, corrected by people's scores on a random sample of them."""

import numpy as np

from analysis.statistics.arrays import Floats
from analysis.statistics.proportions import Z, share_interval

FEWEST_SAMPLED = 50
FEWEST_OF_A_LABEL = 10


def powered_mean(people: Floats, model: Floats, model_on_rest: Floats) -> tuple[float, float, float]:
    """The mean that people would give, and its 95% interval: PPI++ (Angelopoulos, Duchi and Zrnic 2023).

    `people` and `model` are (n,), on the sample; `model_on_rest` is (N,). The estimate is
    w mean(model_on_rest) + mean(people - w model), and its variance is the sum of those two means' variances.
    The weight w = cov(people, model) / ((1 + n / N) var(all the model's answers)), kept from 0 to 1, makes
    that smallest. So a useless model costs nothing, and no model's bias gets through.
    """
    return _interval(people, model, model_on_rest, _weight(people, model, model_on_rest))


def _weight(people: Floats, model: Floats, model_on_rest: Floats) -> float:
    """With a column for each label, the covariances and the variances are summed over the labels."""
    spread = np.var(np.concatenate([model, model_on_rest]), axis=0, ddof=1).sum()
    covariance = np.mean((people - people.mean(axis=0)) * (model - model.mean(axis=0)), axis=0).sum()
    scaled = (1 + len(people) / len(model_on_rest)) * spread
    return float(np.clip(covariance / scaled, 0, 1)) if spread else 0.0


def _interval(
    people: Floats, model: Floats, model_on_rest: Floats, weight: float
) -> tuple[float, float, float]:
    errors = people - weight * model
    estimate = float(weight * model_on_rest.mean() + errors.mean())
    variance = weight**2 * model_on_rest.var() / len(model_on_rest) + errors.var() / len(people)
    margin = Z * float(np.sqrt(variance))
    return estimate, estimate - margin, estimate + margin


def _is_lopsided(people: Floats) -> bool:
    return bool(min(people.sum(), (1 - people).sum()) < FEWEST_OF_A_LABEL)


def powered_share(people: Floats, model: Floats, model_on_rest: Floats) -> tuple[float, float, float]:
    """The same for values from 0 to 1.

    The normal approximation fails for a label that the sample hardly holds, or hardly lacks. That gets
    Wilson's interval from the sample alone.
    """
    if _is_lopsided(people):
        return share_interval(people, np.arange(len(people)))
    share, low, high = np.clip(powered_mean(people, model, model_on_rest), 0, 1).tolist()
    return share, low, high


def powered_shares(people: Floats, model: Floats, model_on_rest: Floats) -> Floats:
    """The same for labels that exclude each other, so that the shares add up to 1: (labels, 3).

    `people` and `model` are (n, labels), `model_on_rest` is (N, labels), and rows add up to 1. The labels
    share one weight, which makes the sum of their variances smallest. A rare label keeps its share of the
    sample, and where the model gives it, that counts in equal parts for the labels that are corrected. So
    the corrections cancel out. It adds no bias, since the estimate holds for any prediction.
    """
    shares = np.array([share_interval(label, np.arange(len(people))) for label in people.T])
    common = np.flatnonzero([not _is_lopsided(label) for label in people.T])
    if not len(common):
        return shares
    on_sample, on_rest = (
        given[:, common] + (1 - given[:, common].sum(axis=1, keepdims=True)) / len(common)
        for given in (model, model_on_rest)
    )
    weight = _weight(people[:, common], on_sample, on_rest)
    for place, label in enumerate(common):
        shares[label] = _interval(people[:, label], on_sample[:, place], on_rest[:, place], weight)
    return np.clip(shares, 0, 1)
