"""The report's first screen: for each category, what can be relied on, why not, and what to do next."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from analysis.data.scale import Scale
from analysis.render.heat import Cell
from analysis.render.pages import records
from analysis.render.scored_prompts import score_cell
from analysis.report.model import Report
from analysis.statistics.pairs import LARGEST_PANEL

MOST_SHOWN_PROMPTS = 150  # on the whole page
PANEL_SIZES = (1, 2, 3, 5, 10, 20)
SURE = 0.9  # a label's confidence


@dataclass(frozen=True)
class DividingPrompt:
    prompt_id: str
    text: str
    scores: list[tuple[str, Cell]]  # by annotator, with those whom the finding names first
    more: int  # scores that are not shown


@dataclass(frozen=True)
class Cause:
    finding: dict[str, Any]  # a row of `advice`
    people: list[str]
    prompts: list[DividingPrompt]

    @property
    def next_step(self) -> str:
        """The advice's first sentence. A name may hold a full stop, so it is looked for after the names."""
        advice = self.finding["advice"]
        start = max((advice.find(name) + len(name) for name in self.people if name in advice), default=0)
        end = advice.find(". ", start)
        return advice if end < 0 else advice[: end + 1]


@dataclass(frozen=True)
class OverviewRow:
    alpha: dict[str, Any]  # a row of `verdicts`
    average: dict[str, Any] | None  # a row of `averages`, on an ordered scale
    panel: list[dict[str, Any]]  # some rows of `panel`
    confidence: float | None  # the mean of the best labels', where there is no average
    sure: float | None  # the share of those labels that are at least SURE
    causes: list[Cause]  # the weightiest first


def overview(report: Report) -> list[OverviewRow]:
    averages = {row["category"]: row for row in records(report.averages)}
    panels = defaultdict(list)
    for row in records(report.panel):
        if row["annotators"] in (*PANEL_SIZES, averages[row["category"]]["needed"]):
            panels[row["category"]].append(row)
    nominal = [measure.category for measure in report.design.measures if not measure.scale.is_ordered]
    by_people = report.labels.category.isin(nominal) & (report.labels.source != "model")
    labels = report.labels[by_people].dropna(subset="confidence")
    confidence = labels.confidence.groupby(labels.category, observed=True).mean().to_dict()
    sure = (labels.confidence >= SURE).groupby(labels.category, observed=True).mean().to_dict()
    causes = _causes(report)
    return [
        OverviewRow(
            alpha, averages.get(name), panels[name], confidence.get(name), sure.get(name), causes[name]
        )
        for name, alpha in zip(report.design.categories, records(report.verdicts), strict=True)
    ]


def _causes(report: Report) -> dict[str, list[Cause]]:
    """Where the page has no room for every finding's prompts, each category's weightiest gets them first."""
    scales = {measure.category: measure.scale for measure in report.design.measures}
    shown = report.disputes[report.disputes.prompt_id.isin(report.dividing_scores.prompt_id)]
    texts = dict(zip(shown.prompt_id, shown.text, strict=True))
    scores: dict[tuple[str, str], dict[str, dict[str, Any]]] = defaultdict(dict)
    for category, cause, prompt, annotator, score in report.dividing_scores.itertuples(index=False):
        scores[category, cause].setdefault(prompt, {})[annotator] = score

    causes: dict[str, list[Cause]] = defaultdict(list)
    room = MOST_SHOWN_PROMPTS
    rank = report.advice.groupby("category").cumcount()
    for finding in records(report.advice.iloc[rank.argsort(kind="stable")]):
        category, people = finding["category"], list(filter(None, finding["annotators"].split(";")))
        prompts = [
            _dividing(prompt, texts.get(prompt, ""), given, people, scales[category])
            for prompt, given in scores[category, finding["cause"]].items()
            if room > 0 and f";{prompt};" in f";{finding['prompts']};"
        ]
        room -= len(prompts)
        causes[category].append(Cause(finding, people, prompts))
    return causes


def _dividing(
    prompt: str, text: str, given: dict[str, Any], people: list[str], scale: Scale
) -> DividingPrompt:
    names = sorted(given, key=lambda name: name not in people)[:LARGEST_PANEL]
    cells = [(name, score_cell(given[name], scale)) for name in names]
    return DividingPrompt(prompt, text, cells, len(given) - len(names))
