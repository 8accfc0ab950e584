"""Whether the annotators' average can be relied on, and how many annotators it would take."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.data.ratings import Ratings
from analysis.plurals import counted
from analysis.report.sufficiency import FEWEST_FOR_ANOTHER_TEAM, TOO_LITTLE, shortfall
from analysis.report.tables import TABLES
from analysis.report.wording import number
from analysis.statistics.arrays import Floats, Indexes
from analysis.statistics.scores import Scores
from analysis.statistics.variance import (
    RELIABLE,
    Components,
    agreement_intervals,
    annotators_needed,
    reliability_of_mean,
    variance_components,
)

LARGEST_REALISTIC_PANEL = 20
FEWEST_LISTED, MOST_LISTED = 20, 100  # panel sizes in panel.csv


@dataclass(frozen=True, eq=False)
class _Panel:
    category: str
    size: float  # the mean number of annotators on a prompt
    components: Components
    of_one: Floats  # a single annotator's reliability, and the limits of its two intervals
    note: str

    @property
    def needed(self) -> int | None:
        return annotators_needed(self.of_one[0])

    @property
    def is_realistic(self) -> bool:
        return self.needed is not None and self.needed <= LARGEST_REALISTIC_PANEL


def panel_tables(ratings: Ratings, group: Indexes | None = None) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each ordered category's average as it was scored, and one for each size of panel.

    `ci_low` and `ci_high` are about other prompts scored by these annotators. `team_low` and `team_high`
    are about other prompts scored by another team of the same kind.
    """
    group = np.arange(len(ratings.prompts)) if group is None else group
    ordered = [category for category, scale in enumerate(ratings.scales) if scale.is_ordered]
    panels = [panel for category in ordered if (panel := _panel(ratings, category, group))]
    averages = pd.DataFrame(map(_average_row, panels), columns=TABLES["averages"].columns)
    by_size = [
        (panel.category, size, *reliability_of_mean(panel.of_one, size))
        for panel in panels
        for size in range(1, _largest_listed(panel) + 1)
    ]
    return averages.astype({"needed": "Int64"}), pd.DataFrame(by_size, columns=TABLES["panel"].columns)


def _panel(ratings: Ratings, category: int, group: Indexes) -> _Panel | None:
    scores = Scores.of(ratings, category).paired()
    components = variance_components(scores)
    if np.isnan(one := components.agreement()):
        return None
    is_commonest, limits = scores.level == scores.commonest_levels(1), np.full(4, np.nan)
    counts = np.column_stack([scores.by_prompt(is_commonest), scores.by_prompt(~is_commonest)])
    if not (note := shortfall(counts, group)):
        intervals = agreement_intervals(scores, group)
        limits[:2] = intervals.these_annotators
        if _team_size(scores) >= FEWEST_FOR_ANOTHER_TEAM:
            limits[2:] = intervals.another_team
    size = len(scores) / np.count_nonzero(scores.by_prompt())
    return _Panel(ratings.categories[category], size, components, np.append(one, limits), note)


def _team_size(scores: Scores) -> int:
    """How many annotators with equal shares of the work this team is worth."""
    work = scores.by_annotator()
    return round(work.sum() ** 2 / (work @ work))


def _largest_listed(panel: _Panel) -> int:
    return min(max(FEWEST_LISTED, round(panel.size), panel.needed or 0), MOST_LISTED)


def _average_row(panel: _Panel) -> tuple[object, ...]:
    figures = reliability_of_mean(panel.of_one, panel.size)
    reliability, low, high = figures[:3]
    return (
        *(panel.category, panel.size, panel.of_one[0], *figures, panel.needed, panel.is_realistic),
        *(_verdict(low, high), _answer(panel, reliability), *map(float, panel.components), panel.note),
    )


def _verdict(low: float, high: float) -> str:
    if np.isnan(low):
        return TOO_LITTLE
    if low >= RELIABLE:
        return "reliable"
    return "unreliable" if high < RELIABLE else "inconclusive"


def _answer(panel: _Panel, reliability: float) -> str:
    measured = f"The mean of {round(panel.size, 1):g} annotators has a reliability of {number(reliability)}."
    if panel.note:
        return f"{measured} There is too little data to say how many reach {number(RELIABLE)}."
    if panel.needed is None or panel.needed > MOST_LISTED:
        return f"{measured} No realistic panel reaches {number(RELIABLE)}."
    if not panel.is_realistic:
        return f"{measured} No realistic panel reaches {number(RELIABLE)}: it would take {panel.needed}."
    if panel.needed <= panel.size:
        # Whether one person will do is for alpha to say, which is stricter.
        fewer = f", and {panel.needed} would do" if 1 < panel.needed < round(panel.size) else ""
        return f"{measured} By this estimate, that is enough people to reach {number(RELIABLE)}{fewer}."
    return f"{measured} Reaching {number(RELIABLE)} takes {counted(panel.needed, 'annotator')}."
