"""Krippendorff's alpha (Krippendorff 2011, "Computing Krippendorff's Alpha-Reliability").

`counts` is (prompts, levels). A coincidence matrix is (levels, levels), or a stack of them.
`values` are the levels as numbers, which only the interval metric reads. Left out, they are evenly spaced.
"""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analysis.statistics.arrays import Floats, Indexes, ratio
from analysis.statistics.counts import Counts, dense, level_products, raters_of
from analysis.statistics.resampling import Resamples

Metric = Literal["nominal", "ordinal", "interval"]
METRICS: tuple[Metric, ...] = ("nominal", "ordinal", "interval")
Values = Sequence[float] | None

CELLS_AT_ONCE = 1_000_000
LEVEL_PAIRS_AT_ONCE = 256


def coincidences(counts: Counts) -> Floats:
    """Every ordered pair of scores within a prompt, weighted so that each score counts once in all."""
    weights = _pair_weights(counts)
    return level_products(counts, weights) - np.diag(weights @ counts)


def alpha(matrix: Floats, metric: Metric = "ordinal", values: Values = None) -> Floats:
    """1 - observed / expected disagreement. Undefined unless two different scores were paired.

    With coincidences o, totals n and distances d: 1 - (N - 1) sum(o[c, k] d[c, k]) / sum(n[c] n[k] d[c, k]).
    d is 0 or 1 (nominal), or the squared difference of mid-ranks (ordinal) or of values (interval).
    """
    totals = matrix.sum(axis=-1)
    if metric == "nominal":
        return _alpha(totals.sum(axis=-1) - np.trace(matrix, axis1=-2, axis2=-1), totals, None)
    place = places(totals, metric, values)
    observed = (totals * place**2).sum(axis=-1) - np.einsum("...c,...ck,...k->...", place, matrix, place)
    return _alpha(observed, totals, place)


def resampled_alpha(
    counts: Counts, resamples: Resamples, metrics: tuple[Metric, ...] = METRICS, values: Values = None
) -> Floats:
    """Alpha under each row of the resamples' weights: (metrics, rows)."""
    weights, in_unit = resamples.weights, _by_unit(resamples, _pair_weights(counts))
    raters = raters_of(counts)
    totals = weights @ dense(_by_unit(resamples, raters > 1) @ counts)
    results = []
    for metric in metrics:
        place = None if metric == "nominal" else places(totals, metric, values)
        if place is None:
            observed = weights @ (in_unit @ (raters**2 - raters_of(counts * counts)))
        elif metric == "interval":
            points = place[-1]  # every row has the same differences
            observed = weights @ (in_unit @ (raters * (counts @ points**2) - (counts @ points) ** 2))
        else:
            observed = _observed_in_ranks(counts, resamples, place)
        results.append(_alpha(observed, totals, place))
    return np.array(results)


def alpha_without(
    counts: Counts,
    matrix: Floats,
    prompts: NDArray[np.integer],
    levels: Indexes,
    metric: Metric = "ordinal",
    values: Values = None,
) -> float:
    """Alpha once one annotator's scores, `levels` on `prompts`, are taken out of `matrix`.

    Only those prompts' disagreement changes, which takes two sums over each and no new matrix.
    """
    if 3 * len(prompts) > counts.shape[0]:  # Copying their rows would cost more than going through all.
        table, theirs = counts, prompts
    else:
        table, theirs = counts[prompts], np.arange(len(prompts))

    raters = raters_of(table)[theirs]
    before, after = (np.divide(1, n, out=np.zeros_like(n), where=n > 0) for n in (raters - 1, raters - 2))
    # A prompt with just one other score loses that too, since it is no longer paired.
    lost = np.bincount(levels[raters > 2], minlength=len(matrix)).astype(float)
    if (raters == 2).any():
        lost += table[theirs[raters == 2]].sum(axis=0)
    all_totals = matrix.sum(axis=-1)
    totals = all_totals - lost
    if metric == "nominal":
        place, observed = None, all_totals.sum() - np.trace(matrix)
        unlike = raters**2 - raters_of(table * table)[theirs]
        own_part = 2 * (raters - table[theirs, levels])
    else:
        place = places(totals, metric, values)
        observed = all_totals @ place**2 - place @ matrix @ place
        sums, squares = (table @ np.column_stack([place, place**2]))[theirs].T
        unlike = raters * squares - sums**2
        own_part = squares - 2 * place[levels] * sums + raters * place[levels] ** 2
    return float(_alpha(observed - before @ unlike + after @ (unlike - own_part), totals, place))


def _alpha(observed: Floats, totals: Floats, place: Floats | None) -> Floats:
    """With places, both disagreements are halved: squared differences sum to twice a spread."""
    n = totals.sum(axis=-1)
    expected = n**2 - (totals**2).sum(axis=-1) if place is None else n * (totals * place**2).sum(axis=-1)
    varies = (totals > 1e-6).sum(axis=-1) > 1  # totals are whole numbers, up to rounding
    return np.where(varies, np.minimum(1 - ratio((n - 1) * observed, expected), 1), np.nan)


def places(totals: Floats, metric: Metric, values: Values) -> Floats:
    """Each level's mid-rank or value, less the mean over all paired scores."""
    if metric == "ordinal":
        place = totals.cumsum(axis=-1) - totals / 2
    else:
        place = np.arange(totals.shape[-1], dtype=float) if values is None else np.array(values)
    return place - np.nan_to_num(ratio((totals * place).sum(axis=-1), totals.sum(axis=-1)))[..., None]


def _pair_weights(counts: Counts) -> Floats:
    """For each prompt, 1 / (its scores - 1), or 0 if it has no pair."""
    others = raters_of(counts) - 1
    return np.divide(1, others, out=np.zeros_like(others), where=others > 0)


def _by_unit(resamples: Resamples, weights: Floats | NDArray[np.bool_]) -> sparse.csr_array:
    """Multiplied with an array that has a row for each prompt, gives its weighted sums in each unit."""
    places = (resamples.unit, np.arange(len(weights)))
    return sparse.csr_array((weights, places), shape=(resamples.units, len(weights)), dtype=float)


def _observed_in_ranks(counts: Counts, resamples: Resamples, place: Floats) -> Floats:
    """Ranks move with each resample, so no sum over prompts can be made beforehand.

    Only the coincidences of each two levels can. So each unit gets those, unless the prompts are so few, for
    the length of the scale, that it is less work to go through them one by one.
    """
    prompts, size = counts.shape
    is_pooled = prompts > resamples.units * size / 4
    return (_observed_by_unit if is_pooled else _observed_by_prompt)(counts, resamples, place)


def _observed_by_unit(counts: Counts, resamples: Resamples, place: Floats) -> Floats:
    size = counts.shape[1]
    lower, higher = np.triu_indices(size, 1)
    by_unit = _unit_products(counts, resamples.unit, resamples.units)[:, lower * size + higher]
    # The last rows of the weights each leave out one unit, which takes no product.
    drawn = resamples.weights[: resamples.count]
    pieces = (
        slice(start, start + LEVEL_PAIRS_AT_ONCE) for start in range(0, len(lower), LEVEL_PAIRS_AT_ONCE)
    )
    observed = np.zeros(len(place))
    for piece in pieces:
        of_units = by_unit[:, piece]
        together = np.vstack([drawn @ of_units, of_units.sum(axis=0) - of_units])
        apart = place[:, higher[piece]] - place[:, lower[piece]]
        observed += np.einsum("rk,rk,rk->r", together, apart, apart)
    return observed


def _observed_by_prompt(counts: Counts, resamples: Resamples, place: Floats) -> Floats:
    pair_weights = _pair_weights(counts)
    squares = dense(_by_unit(resamples, raters_of(counts) * pair_weights) @ counts)
    observed = np.einsum("rc,rc->r", resamples.weights @ squares, place**2)
    step = max(CELLS_AT_ONCE // counts.shape[0], 1)
    for rows in (slice(start, start + step) for start in range(0, len(place), step)):
        sums = (counts @ place[rows].T).T
        observed[rows] -= (resamples.weights[rows][:, resamples.unit] * sums**2) @ pair_weights
    return observed


def _unit_products(counts: Counts, unit: Indexes, units: int) -> Floats:
    """For each unit, the weighted outer products of its prompts' counts, flattened: (units, levels ** 2)."""
    prompts, size = counts.shape
    cells = sparse.coo_array(counts)
    weighted = cells.data * _pair_weights(counts)[cells.row]
    spread = sparse.csr_array(
        (weighted, (unit[cells.row] * size + cells.col, cells.row)), (units * size, prompts)
    )
    return dense(spread @ counts).reshape(units, size * size)
