"""When there is too little data for an interval. benchmarks/interval_coverage.py tests these floors."""

import numpy as np

from analysis import limits
from analysis.statistics.arrays import Indexes
from analysis.statistics.binary import Cells
from analysis.statistics.counts import Counts, raters_of

TOO_LITTLE = "too little data"
NO_NAMES = "the scores name no annotators"
FEWEST_GROUPS = limits.FEWEST_PROMPTS_FOR_A_VERDICT
FEWEST_POSITIVES = 12
FEWEST_POSITIVE_SCORES = 40
FEWEST_FOR_ANOTHER_TEAM = 10  # annotators


def fewest_positives(raters: float) -> int:
    """How many prompts must lie away from the commonest answer, with so many annotators on each."""
    return max(FEWEST_POSITIVES, round(FEWEST_POSITIVE_SCORES / raters))


def away_from_commonest(counts: Counts) -> int:
    """The scores that are not the commonest answer, counted in prompts. Only those scored twice count."""
    raters = raters_of(counts)
    by_level = np.divide(1, raters, out=np.zeros_like(raters), where=raters > 1) @ counts
    return int(by_level.sum() - by_level.max() + 1e-6)


def shortfall(counts: Counts, group: Indexes) -> str:
    """Why these value counts cannot carry an interval; empty if they can."""
    raters = raters_of(counts)
    paired = raters > 1
    groups = len(np.unique(group[paired]))
    if groups < FEWEST_GROUPS:
        return f"{TOO_LITTLE}: an interval needs {FEWEST_GROUPS} independent prompts, and has {groups}"
    positives = away_from_commonest(counts)
    needed = fewest_positives(raters[paired].mean())
    if positives < needed:
        return (
            f"{TOO_LITTLE}: an interval needs {needed} prompts away from the commonest answer, "
            f"and has {positives}"
        )
    return ""


def pair_shortfall(cells: Cells) -> str:
    """The same for a mean over pairs, each of which sees only the prompts that the two share."""
    shared = cells.n > 0
    yes = (cells.gold_yes + cells.swapped.gold_yes)[shared] / 2
    rarer = np.minimum(yes, cells.n[shared] - yes)
    if cells.n[shared].mean() < FEWEST_GROUPS or rarer.mean() < FEWEST_POSITIVES:
        return (
            f"{TOO_LITTLE}: an interval needs the average pair to share {FEWEST_GROUPS} prompts, "
            f"{FEWEST_POSITIVES} of them with the rarer label"
        )
    return ""
