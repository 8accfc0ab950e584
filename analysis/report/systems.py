"""Which system is better? People's scores, compared by an attribute of the prompts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Self

import numpy as np
import pandas as pd

from analysis import limits
from analysis.data.ratings import Ratings
from analysis.data.sides import FIRST, NEITHER, SECOND, first_side_wins
from analysis.data.study import StudyData
from analysis.errors import InputError
from analysis.report.measures import Measure
from analysis.report.outcomes import Outcome, outcomes_of
from analysis.report.tables import TABLES
from analysis.report.wording import listed
from analysis.statistics.arrays import Floats, Indexes
from analysis.statistics.proportions import share_interval
from analysis.statistics.scores import Scores
from analysis.statistics.significance import LEVEL, holm
from analysis.statistics.systems import Systems, SystemScores

WIN_RATE = "win rate"
RESULTS = {"win": FIRST, "tie": NEITHER, "loss": SECOND}
NO_SYSTEM = -1


@dataclass(frozen=True, eq=False)
class Contest:
    """Which system each prompt shows or, where two stand side by side, which two."""

    names: tuple[str, ...]
    system: Indexes  # (sides, prompts): an index into `names`, or NO_SYSTEM

    @classmethod
    def of(cls, study: StudyData, ratings: Ratings, measures: Sequence[Measure], by: Sequence[str]) -> Self:
        cells = np.array([_column(study, ratings, name) for name in by], dtype=object)
        names = tuple(sorted(set(cells.ravel()) - {""}))
        if len(names) > limits.SYSTEMS:
            raise InputError(
                f"{listed(by)} has {len(names):,} values, and at most {limits.SYSTEMS} can be compared."
            )
        if len(by) == 2 and not any(first_side_wins(measure.scale) for measure in measures):
            raise InputError(
                "Two columns name the systems on each side, but no category has labels such as A, B and tie."
            )
        system = pd.Index(names).get_indexer(pd.Index(cells.ravel())).reshape(cells.shape)
        if len(by) == 2:
            system[:, (system == NO_SYSTEM).any(axis=0) | (system[0] == system[1])] = NO_SYSTEM
        return cls(names, system)

    @property
    def is_two_sided(self) -> bool:
        return len(self.system) == 2

    def ranked_outcome(self, measure: Measure) -> Outcome | None:
        """The one figure by which a category puts systems in order, where it has one."""
        if self.is_two_sided:
            wins = first_side_wins(measure.scale)
            return Outcome(WIN_RATE, np.array(wins)) if wins else None
        outcomes = outcomes_of(measure.scale)
        if measure.scale.is_ordered:
            return outcomes[0]
        return None if measure.yes is None else outcomes[int(measure.yes.argmax())]

    def for_each_side(self, values: Floats) -> Floats:
        """Values for the first side, and then for the second, which wins what the first loses."""
        return np.concatenate([values, 1 - values]) if self.is_two_sided else values

    def means(self, of_prompts: Floats) -> Floats:
        """The mean for each system that has a value. NaN counts for nothing."""
        values, system = self.for_each_side(of_prompts), self.system.ravel()
        counted = np.isfinite(values) & (system != NO_SYSTEM)
        return pd.Series(values[counted]).groupby(system[counted]).mean().to_numpy().astype(np.float64)


def _column(study: StudyData, ratings: Ratings, name: str) -> list[str]:
    spelled = {column.casefold(): column for column in study.attributes}
    values = study.attributes.get(name, study.attributes.get(spelled.get(name.casefold(), "")))
    if values is None:
        known = f"They have {listed(study.attributes)}." if study.attributes else "They have none."
        raise InputError(f"The prompts have no attribute {name!r} to compare by. {known}")
    return [values.get(prompt, "").strip() for prompt in ratings.prompts]


def system_tables(
    contest: Contest, ratings: Ratings, measures: Sequence[Measure], group: Indexes
) -> dict[str, pd.DataFrame]:
    """`by` and `by_differences`."""
    means: list[dict[str, Any]] = []
    differences: list[dict[str, Any]] = []
    for category, measure in enumerate(measures):
        people = Scores.of(ratings, category)
        people = people.where(contest.system[0, people.prompt] != NO_SYSTEM)
        if not len(people):
            continue
        sides = len(contest.system)
        present, system = np.unique(contest.system[:, people.prompt].ravel(), return_inverse=True)
        names = [contest.names[each] for each in present]
        # A prompt counts once for each side.
        prompt = np.concatenate([people.prompt + side * people.prompts for side in range(sides)])
        document = np.tile(group[people.prompt], sides)
        annotator = None if ratings.is_anonymous else np.tile(people.annotator, sides)
        for label, values in _compared(contest, measure, people):
            scores = SystemScores(values, prompt, system, document, annotator)
            systems, about = Systems(scores), {"category": measure.category, "label": label}
            rows = _means(systems, scores, names, is_share=bool(label))
            if label == WIN_RATE or not contest.is_two_sided:
                tests = _differences(systems, names)
                rows = _ranked(rows, tests)
                differences += [about | test for test in tests]
            means += [about | row for row in rows]
    whole = dict.fromkeys(("rank", "best_rank", "worst_rank"), "Int64")
    return {
        "by": pd.DataFrame(means, columns=TABLES["by"].columns).astype(whole),
        "by_differences": pd.DataFrame(differences, columns=TABLES["by_differences"].columns),
    }


def _compared(contest: Contest, measure: Measure, people: Scores) -> Iterator[tuple[str, Floats]]:
    """Each label of by.csv, with its value for every score and side."""
    if not contest.is_two_sided:
        for outcome in outcomes_of(measure.scale):
            yield outcome.label, outcome.of_level[people.level]
    elif wins := contest.ranked_outcome(measure):
        results = contest.for_each_side(wins.of_level[people.level])
        yield WIN_RATE, results
        for label, result in RESULTS.items():
            yield label, (results == result).astype(float)


def _means(
    systems: Systems, scores: SystemScores, names: Sequence[str], *, is_share: bool
) -> list[dict[str, Any]]:
    by_prompt = pd.DataFrame({"value": scores.value, "system": scores.system, "document": scores.document})
    by_prompt = by_prompt.groupby(scores.prompt).mean()
    rows = []
    for system, (_, prompts) in enumerate(by_prompt.groupby("system")):
        mean = systems.mean(system)
        low, high = mean.interval
        if is_share:
            _, low, high = share_interval(prompts.value.to_numpy(), prompts.document.to_numpy(np.intp))
        team_low, team_high = systems.mean_for_another_team(system).interval
        if is_share:
            team_low, team_high = np.clip([np.minimum(team_low, low), np.maximum(team_high, high)], 0, 1)
        rows.append(
            {"value": names[system], "mean": mean.value, "ci_low": low, "ci_high": high, "n": len(prompts)}
            | {"team_low": team_low, "team_high": team_high}
        )
    return rows


def _differences(systems: Systems, names: Sequence[str]) -> list[dict[str, Any]]:
    rows = []
    for first, second in combinations(range(len(names)), 2):
        difference, paired = systems.difference(first, second)
        if difference.value < 0:
            first, second, difference = second, first, difference._replace(value=-difference.value)
        low, high = difference.interval
        rows.append(
            {"higher": names[first], "lower": names[second], "difference": difference.value}
            | {"ci_low": low, "ci_high": high, "paired_on": paired, "p_value": difference.p_value}
        )
    corrected = holm(np.array([row["p_value"] for row in rows]))
    return [row | {"p_holm": p, "differs": bool(p <= LEVEL)} for row, p in zip(rows, corrected, strict=True)]


def _ranked(rows: list[dict[str, Any]], tests: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Highest first. A system could hold any place that no clearly better or worse one rules out."""
    clear = [test for test in tests if test["differs"]]
    return [
        row
        | {
            "rank": 1 + sum(other["mean"] > row["mean"] + 1e-9 for other in rows),
            "best_rank": 1 + sum(test["lower"] == row["value"] for test in clear),
            "worst_rank": len(rows) - sum(test["higher"] == row["value"] for test in clear),
        }
        for row in sorted(rows, key=lambda row: -row["mean"])
    ]
