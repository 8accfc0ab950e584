"""Arithmetic in which undefined is NaN, never 0 and never a warning."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]
Numbers = NDArray[np.floating | np.integer | np.bool_] | np.floating | np.integer | float


def ratio(numerator: Numbers, denominator: Numbers) -> Floats:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(np.not_equal(denominator, 0), np.divide(numerator, denominator), np.nan)


def defined_mean(values: Floats, axis: int = 0) -> Floats:
    return ratio(np.nansum(values, axis=axis), np.isfinite(values).sum(axis=axis))


def row_numbers(marks: NDArray[np.bool_]) -> Indexes:
    """Numbers the distinct rows from 0: equal rows get the same number."""
    packed = np.ascontiguousarray(np.packbits(marks, axis=1))
    return np.unique(packed.view(f"S{packed.shape[1]}").ravel(), return_inverse=True)[1]
