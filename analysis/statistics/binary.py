"""Statistics of two annotators' yes-or-no choices, from their 2 x 2 table, for many tables at once."""

from typing import NamedTuple

import numpy as np
from scipy.special import betainc, stdtr

from analysis.statistics.arrays import Floats, Indexes, ratio


class Cells(NamedTuple):
    """How many shared prompts each of them put in the category."""

    neither: Floats
    other_only: Floats
    gold_only: Floats
    both: Floats

    @property
    def n(self) -> Floats:
        return self.neither + self.other_only + self.gold_only + self.both

    @property
    def gold_yes(self) -> Floats:
        return self.gold_only + self.both

    @property
    def gold_no(self) -> Floats:
        return self.neither + self.other_only

    @property
    def swapped(self) -> Cells:
        return Cells(self.neither, self.gold_only, self.other_only, self.both)

    @property
    def determinant(self) -> Floats:
        return self.both * self.neither - self.gold_only * self.other_only


def cut(tables: Floats, levels: Indexes) -> Floats:
    """The four cells of (..., K, K) count tables, with yes from (..., cuts) `levels`: (4, ..., cuts)."""
    yes = (np.arange(tables.shape[-1]) >= levels[..., None]).astype(np.float64)
    by_gold = [side @ tables for side in (1 - yes, yes)]
    return np.stack([np.sum(rows * side, axis=-1) for rows in by_gold for side in (1 - yes, yes)])


def accuracy(cells: Cells) -> Floats:
    """The share of shared prompts on which the two say the same."""
    return ratio(cells.both + cells.neither, cells.n)


def balanced_accuracy(cells: Cells) -> Floats:
    """The mean of the two recalls. Undefined unless the gold annotator used both labels."""
    return (ratio(cells.both, cells.gold_yes) + ratio(cells.neither, cells.gold_no)) / 2


def cohen_kappa(cells: Cells) -> Floats:
    """(observed - chance) / (1 - chance), with chance from each one's own share of yes (Cohen 1960).

    On a 2 x 2 table that is 2 (ad - bc) / (yes1 no2 + yes2 no1). Undefined if both gave one label throughout.
    """
    other = cells.swapped
    return ratio(2 * cells.determinant, cells.gold_yes * other.gold_no + other.gold_yes * cells.gold_no)


def kendall_tau(cells: Cells) -> Floats:
    """Tau-b, which on two labels is the phi coefficient."""
    other = cells.swapped
    return ratio(cells.determinant, np.sqrt(cells.gold_yes * cells.gold_no * other.gold_yes * other.gold_no))


def t_test(cells: Cells) -> Floats:
    """The paper's two-sided p-value: do the two use the category equally often? It ignores the pairing."""
    other, n = cells.swapped, cells.n
    spread = cells.gold_yes * cells.gold_no + other.gold_yes * other.gold_no
    with np.errstate(divide="ignore", invalid="ignore"):
        t = np.abs(cells.gold_only - cells.other_only) * np.sqrt((n - 1) / spread)
    return 2 * stdtr(2 * n - 2, -t)


def mcnemar(cells: Cells) -> Floats:
    """The exact two-sided p-value for the same question, from the prompts on which they differ."""
    fewer, more = np.minimum(cells.gold_only, cells.other_only), np.maximum(cells.gold_only, cells.other_only)
    binomial_tail = betainc(np.maximum(more, 1), fewer + 1, 0.5)
    return np.where(cells.n > 0, np.minimum(2 * binomial_tail, 1), np.nan)
