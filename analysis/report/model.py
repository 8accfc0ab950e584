from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from analysis.data.prompt import PromptFields
from analysis.report.measures import Measure
from analysis.report.options import ReportOptions
from analysis.report.tables import TABLES
from analysis.report.wording import listed

SIMULATED = "These scores are simulated. They say nothing about real annotators."


@dataclass(frozen=True)
class Design:
    """What the headline figures rest on."""

    measures: tuple[Measure, ...]  # one for each category
    checklists: dict[str, str]  # by category: the checklist that it is in
    annotators: tuple[str, ...]  # empty where the scores name none
    is_anonymous: bool
    prompts: int
    groups: int  # independent groups of prompts
    scores: int
    examples: int  # prompts left out because they are now in the guidelines
    min_overlap: int  # prompts that a pair must share to be listed; 0 in a small panel
    pairs: int
    eligible_pairs: int
    guideline_versions: dict[str, list[int]]
    amendments: Sequence[str]
    reading_notes: Sequence[str]
    models: dict[str, str]  # by name: how its answers were made, where that is known
    runs_tried: int  # models and runs, those that were removed included

    @property
    def categories(self) -> tuple[str, ...]:
        return tuple(measure.category for measure in self.measures)

    @property
    def cut(self) -> list[Measure]:
        """The categories that a threshold cuts into yes and no."""
        return [measure for measure in self.measures if measure.thresholds]

    @property
    def uncut(self) -> list[Measure]:
        return [measure for measure in self.measures if not measure.thresholds]

    @property
    def ordered(self) -> list[Measure]:
        return [measure for measure in self.measures if measure.scale.is_ordered]

    @property
    def alpha_name(self) -> str:
        """“Ordinal alpha”, or plain “Alpha” where categories differ in their metric."""
        metric, *others = {measure.metric for measure in self.measures}
        return "Alpha" if others else f"{metric.capitalize()} alpha"


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """Every table of a report. One that does not apply is empty, and an undefined value is NaN.

    `analysis.report.tables` says what each holds, and lists its columns.
    """

    title: str
    simulated: bool
    credit: str
    design: Design
    options: ReportOptions
    version: str
    data_hash: str
    fields: PromptFields

    verdicts: pd.DataFrame
    advice: pd.DataFrame
    dividing_scores: pd.DataFrame
    averages: pd.DataFrame
    panel: pd.DataFrame
    summary: pd.DataFrame
    differences: pd.DataFrame
    with_excluded: pd.DataFrame
    label_agreement: pd.DataFrame
    confusion: pd.DataFrame
    cannot_tell: pd.DataFrame
    checklists: pd.DataFrame
    pairwise: pd.DataFrame
    pairwise_scores: pd.DataFrame
    annotators: pd.DataFrame
    annotator_categories: pd.DataFrame
    identical_annotators: pd.DataFrame
    disputes: pd.DataFrame
    disputed_scores: pd.DataFrame
    dispute_predictors: pd.DataFrame
    substitutions: pd.DataFrame
    rounds: pd.DataFrame
    calibration: pd.DataFrame
    self_consistency: pd.DataFrame
    undiscussed: pd.DataFrame
    order_effects: pd.DataFrame
    labels: pd.DataFrame
    consensus: pd.DataFrame
    consensus_counts: pd.DataFrame
    comments: pd.DataFrame
    models: pd.DataFrame
    alt_test: pd.DataFrame
    model_disputes: pd.DataFrame
    following: pd.DataFrame
    rest: pd.DataFrame
    sample: pd.DataFrame
    by: pd.DataFrame
    by_differences: pd.DataFrame

    def __repr__(self) -> str:
        return f"{self.title}\n{self.verdicts[['category', 'alpha', 'ci_low', 'ci_high', 'verdict']]}"

    @property
    def threshold(self) -> int | None:
        """The threshold, if there is one that every cut category shares."""
        chosen = {measure.threshold for measure in self.design.cut}
        return chosen.pop() if len(chosen) == 1 else None

    @property
    def thresholds(self) -> tuple[int, ...]:
        """Every threshold that was tried in any category."""
        return tuple(sorted({threshold for measure in self.design.cut for threshold in measure.thresholds}))

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """The tables that have rows, by name. `summary` and `pairwise` are always there."""
        tables = {name: getattr(self, name) for name in TABLES}
        return {
            name: table for name, table in tables.items() if len(table) or name in ("summary", "pairwise")
        }

    @property
    def exclusion(self) -> str:
        names = self.options.exclude
        return f"These figures leave out the scores of {listed(names)}." if names else ""

    @property
    def notices(self) -> list[str]:
        """What has to travel with the numbers, into every file."""
        return list(filter(None, [SIMULATED if self.simulated else "", self.exclusion, self.credit]))
