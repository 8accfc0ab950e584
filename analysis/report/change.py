"""Whether alpha changed between two rounds: on the same prompts or fresh ones, by one team or two."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtrit

from analysis.data.ratings import Ratings
from analysis.plurals import counted
from analysis.report.measures import Measure, measures_of
from analysis.report.options import ReportOptions
from analysis.report.sufficiency import TOO_LITTLE, away_from_commonest
from analysis.statistics.alpha import resampled_alpha
from analysis.statistics.arrays import Floats, Indexes
from analysis.statistics.resampling import (
    TAIL,
    Resamples,
    Variance,
    draw_resamples,
    jackknife_variance,
    standard_error,
)
from analysis.statistics.significance import LEVEL, holm, two_sided_p
from analysis.statistics.teams import SMALLEST_TEAM, alpha_influence, team_variance

COLUMNS = [
    *("category", "first", "second", "change", "ci_low", "ci_high", "p_value", "p_holm", "n", "note"),
    *("verdict", "n_first", "more_prompts", "prompts_each"),
]
MEAN = "Mean of the categories"
NO_CLEAR_CHANGE = "no clear change"
# Lower than the floors for one alpha's interval, so that calibration rounds can be compared.
FEWEST_GROUPS, FEWEST_AWAY = 12, 4
POWER = 0.8
MOST_PROMPTS = 5000  # a change that needs more than this is too small to chase


@dataclass(frozen=True, eq=False)
class Rounds:
    """Two sets of ratings that list the same prompts and categories, though each may score only some."""

    first: Ratings
    second: Ratings
    group: Indexes  # of each prompt
    is_paired: bool  # if so, a category rests on the prompts that were scored twice in both
    is_one_team: bool  # if not, the test allows for the choice of people too

    @property
    def reach(self) -> str:
        """What a finding generalises to."""
        if self.is_one_team:
            return "other such prompts, scored by these same annotators"
        return "other such prompts, scored by other teams like these two"

    @classmethod
    def of(
        cls, first: Ratings, second: Ratings, prompts: Sequence[str], group: Indexes, *, is_one_team: bool
    ) -> Rounds:
        """`prompts` holds every prompt of both, which must be canonical."""
        place = {prompt: number for number, prompt in enumerate(prompts)}

        def relisted(ratings: Ratings) -> Ratings:
            numbers = np.array([place[prompt] for prompt in ratings.prompts], dtype=np.int32)
            return replace(ratings, prompts=tuple(prompts), prompt=numbers[ratings.prompt])

        is_paired = len(prompts) < len(first.prompts) + len(second.prompts)
        return cls(relisted(first), relisted(second), group, is_paired, is_one_team)


@dataclass(frozen=True, eq=False)
class _Side:
    alpha: float
    n: int
    left_out: Floats | None = None  # alpha without each unit of prompts; None if it cannot be tested
    influence: Floats | None = None  # of each row, where teams differ


@dataclass(frozen=True, eq=False)
class _Change:
    category: str
    first: _Side
    second: _Side
    note: str = ""

    @property
    def is_tested(self) -> bool:
        return self.first.left_out is not None


def same_people(first: Ratings, second: Ratings) -> list[str]:
    """Those who scored in both, if they are most of each team. Otherwise nobody: these are two teams."""
    theirs = set(second.annotators)
    both = [name for name in first.annotators if name in theirs]
    is_named = not (first.is_anonymous or second.is_anonymous)
    is_most = 2 * len(both) > max(len(first.annotators), len(second.annotators), 2)
    return both if is_named and is_most else []


def alpha_changes(rounds: Rounds, options: ReportOptions) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each category, and one for their mean, with COLUMNS. `change` is second minus first.

    The test is Student's, on a jackknife over groups of prompts. Where it finds no clear change,
    `more_prompts` in the second round, or `prompts_each` in two new ones, would show a change of that size.
    """
    jackknife = draw_resamples(rounds.group, count=0, seed=options.seed)
    metric = ReportOptions(metric=options.metric)
    measures = zip(measures_of(rounds.first, metric), measures_of(rounds.second, metric), strict=True)
    changes = [_change(rounds, category, pair, jackknife, options) for category, pair in enumerate(measures)]
    return _table(changes, rounds), _table([_mean_change(changes)], rounds)


def outlook(row: Mapping[str, Any]) -> str:
    """What would settle a row's question, or why it was not tested. Nothing, for a clear change."""
    if row["verdict"] == "not tested":
        return f"{row['note'][:1].upper()}{row['note'][1:]}."
    if row["verdict"] != NO_CLEAR_CHANGE:
        return ""
    if pd.notna(row["more_prompts"]):
        return f"About {counted(row['more_prompts'], 'more prompt')} would decide."
    if pd.notna(row["prompts_each"]):
        return f"It would take about {row['prompts_each']:,} prompts in each round to decide."
    return "No realistic number of prompts would show a change this small."


def _change(
    rounds: Rounds, category: int, measures: Sequence[Measure], jackknife: Resamples, options: ReportOptions
) -> _Change:
    both = rounds.first, rounds.second
    counts = [ratings.value_counts(category) for ratings in both]
    twice = np.array([side.sum(axis=1) > 1 for side in counts])
    if rounds.is_paired:
        twice[:] = twice.all(axis=0)
    counts = [side * kept[:, None] for side, kept in zip(counts, twice, strict=True)]
    sides = [
        _Side(m.alpha(side), int(kept.sum())) for m, side, kept in zip(measures, counts, twice, strict=True)
    ]
    name = measures[0].category
    if measures[0].metric != measures[1].metric:
        return _Change(
            name, sides[0], replace(sides[1], alpha=np.nan), "undefined: its kind of scale changed"
        )
    if note := _why_untested(sides, counts, rounds.group, options):
        return _Change(name, sides[0], sides[1], note)

    def tested(side: int) -> _Side:
        metric, values = measures[side].metric, measures[side].scale.values
        [left_out] = resampled_alpha(counts[side], jackknife, (metric,), values)
        influence = (
            None if rounds.is_one_team else alpha_influence(both[side], category, counts[side], metric)
        )
        return replace(sides[side], left_out=left_out, influence=influence)

    return _Change(name, tested(0), tested(1))


def _why_untested(sides: list[_Side], counts: list[Floats], group: Indexes, options: ReportOptions) -> str:
    if not all(side.n for side in sides):
        return "undefined: no prompt was scored by two annotators in both studies"
    if any(np.isnan(side.alpha) for side in sides):
        return "undefined: every score in one study is the same"
    if not options.resamples:
        return "no intervals were asked for"
    groups = min(len(np.unique(group[side.any(axis=1)])) for side in counts)
    if groups < FEWEST_GROUPS:
        return f"{TOO_LITTLE}: a test needs {FEWEST_GROUPS} independent prompts a side, and has {groups}"
    if min(map(away_from_commonest, counts)) < FEWEST_AWAY:
        return f"{TOO_LITTLE}: a test needs {FEWEST_AWAY} prompts a side away from the commonest answer"
    return ""


def _mean_change(changes: list[_Change]) -> _Change:
    """Over the categories that can be tested or, if none can, over those that are defined."""
    defined = [change for change in changes if np.isfinite(change.second.alpha - change.first.alpha)]
    kept = [change for change in defined if change.is_tested] or defined
    if not kept:
        return _Change(MEAN, _Side(np.nan, 0), _Side(np.nan, 0), "undefined for every category")

    def mean(sides: list[_Side]) -> _Side:
        left_out = [side.left_out for side in sides if side.left_out is not None]
        influence = [side.influence for side in sides if side.influence is not None]
        return _Side(
            float(np.mean([side.alpha for side in sides])),
            max(side.n for side in sides),
            np.mean(left_out, axis=0) if left_out else None,
            np.mean(influence, axis=0) if influence else None,
        )

    note = f"mean of {len(kept)} of {len(changes)} categories" if len(kept) < len(changes) else ""
    first, second = mean([change.first for change in kept]), mean([change.second for change in kept])
    return _Change(MEAN, first, second, kept[0].note or note)


def _table(changes: list[_Change], rounds: Rounds) -> pd.DataFrame:
    level = LEVEL / max(sum(change.is_tested for change in changes), 1)  # the first step of Holm's
    table = pd.DataFrame(_row(change, rounds, level) for change in changes).reindex(columns=COLUMNS)
    table["p_holm"] = holm(table["p_value"].to_numpy(float))
    is_clear = table["p_holm"] < LEVEL
    table["verdict"] = np.select(
        [table["p_holm"].isna(), is_clear & (table["change"] > 0), is_clear],
        ["not tested", "higher", "lower"],
        NO_CLEAR_CHANGE,
    )
    table.loc[is_clear, ["more_prompts", "prompts_each"]] = np.nan
    return table.astype({"more_prompts": "Int64", "prompts_each": "Int64"})


def _row(change: _Change, rounds: Rounds, level: float) -> dict[str, Any]:
    first, second = change.first, change.second
    difference = second.alpha - first.alpha
    row = {"category": change.category, "first": first.alpha, "second": second.alpha, "change": difference}
    row |= {"n": second.n, "n_first": first.n, "note": change.note}
    if first.left_out is None or second.left_out is None:
        return row
    of_teams = [
        team_variance(ratings, side.influence, rounds.group)
        for ratings, side in ((rounds.first, first), (rounds.second, second))
        if side.influence is not None
    ]
    if any(np.isnan(part.value) for part in of_teams):
        return row | {
            "note": f"{TOO_LITTLE}: it takes {SMALLEST_TEAM} annotators in each team to tell a change "
            "from a difference between people"
        }
    of_prompts = jackknife_variance(second.left_out - first.left_out)
    if not rounds.is_paired:
        # A small round that happens to agree perfectly shows no variance of its own, so it borrows some.
        own = [jackknife_variance(left_out).value for left_out in (first.left_out, second.left_out)]
        of_one_prompt = (own[0] * first.n**2 + own[1] * second.n**2) / (first.n + second.n)
        pooled = max(of_prompts.value, of_one_prompt * (1 / first.n + 1 / second.n))
        of_prompts = Variance(pooled, of_prompts.freedom, pooled)
    error, freedom = standard_error(of_prompts, *of_teams)
    margin = stdtrit(freedom, 1 - TAIL) * error
    p_value = float(two_sided_p(np.asarray(difference), np.asarray(error), freedom))
    row |= {"ci_low": difference - margin, "ci_high": difference + margin, "p_value": p_value}
    room = (difference / (ndtri(1 - level / 2) + ndtri(POWER))) ** 2 - sum(part.value for part in of_teams)
    return row | _prompts_to_decide(change, of_prompts.value, room, is_paired=rounds.is_paired)


def _prompts_to_decide(change: _Change, variance: float, room: float, *, is_paired: bool) -> dict[str, int]:
    """The sizes at which the prompts' `variance` shrinks to `room`. It falls as 1 / n on each side."""
    first, second = change.first.n, change.second.n
    of_one_prompt = variance / (1 / first + 1 / second)
    sizes = {}
    if 2 * of_one_prompt < room * MOST_PROMPTS:
        sizes["prompts_each"] = max(2 * of_one_prompt / room, min(first, second) + 1)
    if not is_paired and of_one_prompt < (left := room - of_one_prompt / first) * MOST_PROMPTS:
        sizes["more_prompts"] = max(of_one_prompt / left - second, 1)
    return {name: 10 * int(np.ceil(size / 10)) for name, size in sizes.items()}
