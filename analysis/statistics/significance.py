import numpy as np
from scipy.special import stdtr

from analysis.statistics.arrays import Floats

LEVEL = 0.05


def holm(p_values: Floats, weights: Floats | float = 1) -> Floats:
    """Holm's step-down correction, with the first axis as the family. Undefined tests do not count.

    With weights, each test gets that part of the error rate.
    """
    scaled = p_values / np.where(np.isfinite(p_values), weights, 1)
    order = np.argsort(scaled, axis=0)  # NaN sorts last
    ranked = np.take_along_axis(scaled, order, axis=0)
    remaining = np.take_along_axis(np.isfinite(scaled) * weights, order, axis=0)[::-1].cumsum(axis=0)[::-1]
    adjusted = np.empty_like(ranked)
    np.put_along_axis(adjusted, order, np.minimum(np.maximum.accumulate(ranked * remaining), 1), axis=0)
    return adjusted


def two_sided_p(effect: Floats, error: Floats | float, freedom: Floats | float) -> Floats:
    """Student's test of an effect against its standard error. No effect gives 1, even with no error."""
    with np.errstate(divide="ignore", invalid="ignore"):
        t = np.where(np.abs(effect) < 1e-9, 0, np.abs(effect) / error)
    return 2 * stdtr(freedom, -t)
