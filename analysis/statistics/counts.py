"""Value counts, (prompts, levels), that stay small on a long scale.

Five scores on 0-100 fill a twentieth of a prompt's row, so there the table is kept sparse. Functions that
take `Counts` use only what works on both forms: products, and sums along an axis.
"""

import numpy as np
from scipy import sparse

from analysis.data.ratings import MISSING, Ratings
from analysis.statistics.arrays import Floats

type Counts = Floats | sparse.csr_array

CELLS_FOR_EACH_SCORE = 8  # past this, sparse is quicker


def compact_counts(ratings: Ratings, category: int) -> Counts:
    shape = (len(ratings.prompts), ratings.scales[category].size)
    if shape[0] * shape[1] <= CELLS_FOR_EACH_SCORE * len(ratings.prompt):
        return ratings.value_counts(category)
    scored = ratings.levels[:, category] != MISSING
    cells = ratings.prompt[scored], ratings.levels[scored, category].astype(np.int32)
    return sparse.csr_array((np.ones(len(cells[0])), cells), shape=shape)


def dense(table: Counts) -> Floats:
    return table.toarray() if sparse.issparse(table) else table  # type: ignore[union-attr]


def raters_of(counts: Counts) -> Floats:
    """How many scores each prompt has."""
    return counts @ np.ones(counts.shape[1])


def level_products(counts: Counts, weights: Floats) -> Floats:
    """The sum over prompts of weight times the outer product of its counts: (levels, levels)."""
    return dense((counts * weights[:, None]).T @ counts)
