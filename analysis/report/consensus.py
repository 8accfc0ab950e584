"""The team's answer for each prompt: the majority at a threshold, the median, or the commonest label."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from analysis.data.ratings import Ratings
from analysis.data.scale import CANNOT_TELL, Scale, plain_number
from analysis.report.measures import Measure
from analysis.report.tables import TABLES
from analysis.statistics.arrays import Floats, Indexes, ratio, row_numbers
from analysis.statistics.chance import binarized
from analysis.statistics.counts import Counts, compact_counts, dense, raters_of

TIE = "tie"


class Decision(NamedTuple):
    """One category's consensus. Each array is (prompts,)."""

    outcomes: list[tuple[str, str]]  # a label, and the answers that are tied if there is no winner
    outcome: Indexes  # into `outcomes`
    behind: Floats  # how many scores are behind the label, or behind each tied answer
    votes: Floats  # the scores that say yes, where a scale does; otherwise as `behind`


def consensus_labels(ratings: Ratings, measures: Sequence[Measure]) -> pd.DataFrame:
    """A row for each prompt and category that anyone answered. `support` is the share behind the label.

    A tie between labels leaves `label` empty and lists them in `tied`, since a label may itself be "tie".
    """
    shape = (len(ratings.prompts), len(measures))
    n, behind, votes, median, mean = np.full((5, *shape), np.nan)
    outcome, unsure = np.zeros((2, *shape), np.int32)
    outcomes = [(CANNOT_TELL, "")]  # where nobody could
    for category, measure in enumerate(measures):
        counts = compact_counts(ratings, category)
        n[:, category] = raters_of(counts)
        decision = decide(counts, measure)
        behind[:, category], votes[:, category] = decision.behind, decision.votes
        outcome[:, category] = np.where(n[:, category] > 0, len(outcomes) + decision.outcome, 0)
        outcomes += decision.outcomes
        if measure.scale.is_ordered and measure.scale.is_numeric:
            values = np.array(measure.scale.values)
            mean[:, category] = ratio(counts @ values, n[:, category])
            median[:, category] = np.where(
                n[:, category] > 0, values[_middle(counts)[0]].mean(axis=0), np.nan
            )
        if ratings.cannot_tell is not None:
            unsure[:, category] = np.bincount(
                ratings.prompt[ratings.cannot_tell[:, category]], None, shape[0]
            )
    answered = n + unsure > 0
    prompt, category_of = np.nonzero(answered)
    labels, tied = (pd.Categorical(texts)[outcome[answered]] for texts in zip(*outcomes, strict=True))
    return pd.DataFrame(
        {
            "prompt_id": pd.Categorical.from_codes(prompt, pd.Index(ratings.prompts)),
            "category": pd.Categorical.from_codes(category_of, pd.Index(ratings.categories)),
            "threshold": pd.array([measure.threshold for measure in measures], dtype="Int64")[category_of],
            "label": labels,
            "support": ratio(behind, n)[answered],
            "votes": votes[answered].astype(np.int32),
            "n": n[answered].astype(np.int32),
            "median": median[answered],
            "mean": mean[answered],
            "tied": tied,
            "cannot_tell": unsure[answered],
        }
    )


def consensus_counts(ratings: Ratings, measures: Sequence[Measure]) -> pd.DataFrame:
    """A row for each category, threshold and answer that some prompt has. Ties have an empty label."""
    rows = []
    for category, measure in enumerate(measures):
        counts = compact_counts(ratings, category)
        counts = counts[np.flatnonzero(raters_of(counts))]
        n = raters_of(counts)
        for threshold in measure.thresholds or (None,):
            decision = decide(counts, replace(measure, threshold=threshold))
            labels = ["" if label == TIE and tied else label for label, tied in decision.outcomes]
            place = {label: at for at, label in enumerate(dict.fromkeys([*filter(None, labels), ""]))}
            outcome = np.array([place[label] for label in labels], dtype=np.intp)[decision.outcome]
            prompts, unanimous, alone, support = (
                np.bincount(outcome, weights, minlength=len(place))
                for weights in (None, (decision.behind == n) & (n > 1), n == 1, decision.behind / n)
            )
            rows += [
                (
                    measure.category,
                    threshold,
                    label,
                    prompts[at],
                    unanimous[at],
                    alone[at],
                    support[at] / prompts[at],
                )
                for label, at in place.items()
                if prompts[at]
            ]
    table = pd.DataFrame(rows, columns=TABLES["consensus_counts"].columns)
    return table.astype({"threshold": "Int64", "unanimous": int, "alone": int})


def consensus_rule(measure: Measure) -> str:
    if measure.yes is not None:
        return "the majority's yes or no"
    return "the median" if measure.scale.is_ordered else "the commonest label"


def decide(counts: Counts, measure: Measure) -> Decision:
    if measure.yes is not None:
        return majority(counts, measure.yes)
    return (
        _median(counts, measure.scale)
        if measure.scale.is_ordered
        else _plurality(dense(counts), measure.scale)
    )


def majority(counts: Counts, yes: NDArray[np.bool_]) -> Decision:
    against, votes = binarized(counts, yes).T
    outcome = np.sign(votes - against).astype(np.intp) + 1
    return Decision([("no", ""), (TIE, "no;yes"), ("yes", "")], outcome, np.maximum(votes, against), votes)


def _median(counts: Counts, scale: Scale) -> Decision:
    """Where the two middle scores differ, numbers meet halfway, and words are tied."""
    (lower, upper), given = _middle(counts)
    middles, outcome = np.unique(lower * scale.size + upper, return_inverse=True)
    outcomes = []
    for low, high in zip(*np.divmod(middles, scale.size), strict=True):
        tied = "" if low == high else f"{scale.points[low]};{scale.points[high]}"
        if scale.is_numeric:
            outcomes.append((str(plain_number((scale.values[low] + scale.values[high]) / 2)), tied))
        else:
            outcomes.append(("" if tied else str(scale.points[low]), tied))
    behind = given.min(axis=0)
    return Decision(outcomes, outcome, behind, behind)


def _plurality(counts: Floats, scale: Scale) -> Decision:
    behind = counts.max(axis=1)
    leads = counts == behind[:, None]
    outcome = row_numbers(leads)
    outcomes = []
    for row in np.unique(outcome, return_index=True)[1]:
        labels = [str(scale.points[level]) for level in np.flatnonzero(leads[row])]
        outcomes.append((labels[0], "") if len(labels) == 1 else ("", ";".join(labels)))
    return Decision(outcomes, outcome, behind, behind)


def _middle(counts: Counts) -> tuple[Indexes, Floats]:
    """The levels of each prompt's two middle scores, and how many gave each of them: both (2, prompts).

    With an odd number of scores the two are one. A prompt without any gets its neighbour's.
    """
    cells, n = sparse.csr_array(counts), raters_of(counts)
    before = n.cumsum() - n  # all scores in one row, by prompt and then by level
    cell = np.searchsorted(cells.data.cumsum(), [before + (n - 1) // 2, before + n // 2], side="right")
    return np.pad(cells.indices, (0, 1))[cell], np.pad(cells.data, (0, 1))[cell]
