"""The report as one HTML fragment. However large the study, the page stays small: the files hold the rest."""

from typing import Any

import pandas as pd

from analysis.render.figures import alpha_forest, confusion_maps, threshold_maps
from analysis.render.overview import overview
from analysis.render.pages import environment
from analysis.render.pair_grids import STARS, STATISTICS, PairGrids, kappa_maps, kappa_name, paper_tables
from analysis.render.rounds import rounds_html
from analysis.render.scored_prompts import with_scores
from analysis.render.systems import system_forests
from analysis.report import findings
from analysis.report.consensus import consensus_rule
from analysis.report.disputes import extremes
from analysis.report.judges.sentences import answer_on_models, leaders, named_like_models
from analysis.report.methods import methods, pair_rule
from analysis.report.model import SIMULATED, Report
from analysis.report.sufficiency import FEWEST_FOR_ANOTHER_TEAM
from analysis.statistics.disagreement import gaps_are_points

MOST_CELLS = 30_000
MOST_ROWS = 15
MOST_TABLED_ANNOTATORS = 8
MOST_TABLED_CATEGORIES = 12


def dashboard_html(report: Report, *, shows_ids: bool = True) -> str:
    """Without `shows_ids`, it names people's prompts by their texts alone."""
    grids, scales = PairGrids(report), [measure.scale for measure in report.design.measures]
    tabled = (
        len(grids.annotators) <= MOST_TABLED_ANNOTATORS and len(grids.categories) <= MOST_TABLED_CATEGORIES
    )
    most, least = extremes(report.disputes)
    return environment.get_template("report/dashboard.html").render(
        report=report,
        shows_ids=shows_ids,
        design=report.design,
        simulated=SIMULATED,
        findings=findings.findings(report),
        answer_on_models=answer_on_models(report),
        named_like_models=list(named_like_models(report)),
        warnings=findings.warnings(report),
        with_excluded=findings.with_excluded(report),
        overview=overview(report),
        fewest_for_another_team=FEWEST_FOR_ANOTHER_TEAM,
        forest=alpha_forest(report).html(),
        coefficients=_coefficients(report),
        higher_than=_higher_than(report),
        threshold_maps=threshold_maps(report),
        confusion_maps=confusion_maps(report),
        kappa_maps=kappa_maps(report),
        kappa_name=kappa_name(report),
        rounds=rounds_html(report.rounds),
        leaders=leaders(report),
        system_forests=system_forests(report),
        order_effects=_tested_order_effects(report),
        label_agreement=_distinct_labels(report),
        grids=grids,
        statistics=STATISTICS,
        stars=STARS,
        thresholds=_thresholds_that_fit(report, grids, views=1 + tabled),
        paper_tables=paper_tables if tabled else None,
        pair_rule=pair_rule(report.design),
        annotators=_notable_annotators(report),
        gaps_are_points=gaps_are_points(scales),
        most_disputed=with_scores(report, most),
        least_disputed=with_scores(report, least),
        consensus=_consensus_counts(report),
        consensus_rule=consensus_rule,
        methods=methods(report),
        most_rows=MOST_ROWS,
    )


def _thresholds_that_fit(report: Report, grids: PairGrids, views: int) -> list[int | None]:
    """Those that a reader can switch between. None stands for each category's own."""
    chosen = report.threshold
    if chosen is None or any(measure.thresholds != report.thresholds for measure in report.design.cut):
        return [None]
    cells = len(grids.categories) * (views * len(STATISTICS) * len(grids.annotators) ** 2 + 16)
    nearest = sorted(report.thresholds, key=lambda threshold: abs(threshold - chosen))
    return [*sorted(nearest[: max(MOST_CELLS // cells, 1)])]


def _coefficients(report: Report) -> dict[tuple[str, str, int | None], Any]:
    """The rows of the summary, by category, statistic and threshold."""
    rows = report.summary.to_dict("records")
    return {(row["category"], row["statistic"], row["threshold"]): row for row in rows}


def _higher_than(report: Report) -> dict[str, list[str]]:
    tests = report.differences
    clear = tests[tests.differs & tests.statistic.str.startswith("alpha")]
    return {str(higher): list(lower) for higher, lower in clear.groupby("higher", sort=False).lower}


def _tested_order_effects(report: Report) -> pd.DataFrame:
    table = report.order_effects
    return table.dropna(subset="effect") if len(table) else table


def _distinct_labels(report: Report) -> pd.DataFrame:
    """A box's "no" has the alpha of its "yes"."""
    table = report.label_agreement
    return table[~(table.category.isin(list(report.design.checklists)) & (table.label == "no"))]


def _notable_annotators(report: Report) -> pd.DataFrame:
    table = report.annotators
    if len(table) <= MOST_ROWS:
        return table
    ranked = table.assign(flagged=table.finding != "")
    return ranked.sort_values(["odd_one_out", "flagged", "alpha_change"], ascending=False).head(MOST_ROWS)


def _consensus_counts(report: Report) -> dict[tuple[str, int | None], dict[str, Any]]:
    """By category and threshold: the prompts with each answer, and totals over them."""
    totals: dict[tuple[str, int | None], dict[str, Any]] = {}
    for row in report.consensus_counts.to_dict("records"):
        total = totals.setdefault(
            (row["category"], row["threshold"]), {"answers": {}, "unanimous": 0, "alone": 0, "behind": 0}
        )
        total["answers"][row["label"]] = row["prompts"]
        total["unanimous"] += row["unanimous"]
        total["alone"] += row["alone"]
        total["behind"] += row["support"] * row["prompts"]
    return totals
