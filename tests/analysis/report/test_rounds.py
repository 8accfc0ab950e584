from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from analysis.data.scale import Relevance
from analysis.data.simulation import simulate_ratings
from analysis.render.rounds import rounds_html
from analysis.report.change import MEAN
from analysis.report.options import ReportOptions
from analysis.report.rounds import round_table
from analysis.statistics.alpha import alpha, alpha_without, coincidences
from analysis.statistics.counts import compact_counts
from analysis.statistics.teams import alpha_influence
from tests.analysis.studies import STANCE, report_of


def numbered_from(start, ratings):
    return replace(ratings, prompts=tuple(f"p{start + n}" for n in range(len(ratings.prompts))))


@pytest.fixture(scope="module")
def rounds():
    return {
        "Calibration": simulate_ratings(prompts=20, categories=3, agreement=0.2),
        "Calibration 2": numbered_from(21, simulate_ratings(prompts=20, categories=1, agreement=0.9, seed=1)),
        "Main round": simulate_ratings(categories=3, agreement=0.9, seed=2),
    }


def test_a_category_is_compared_with_the_last_round_that_had_it(rounds):
    table = round_table(rounds, ReportOptions())
    later = table[table.compared_with != ""]
    assert later[["round", "category", "compared_with", "verdict"]].to_numpy().tolist() == [
        ["Calibration 2", "Category 1", "Calibration", "higher"],
        ["Main round", "Category 1", "Calibration 2", "no clear change"],
        ["Main round", "Category 2", "Calibration", "higher"],
        ["Main round", "Category 3", "Calibration", "higher"],
        ["Main round", MEAN, "Calibration", "higher"],
    ]


def test_each_earlier_round_keeps_its_mean_and_the_sentence_names_its_categories():
    rounds = {
        "Calibration": simulate_ratings(prompts=20, categories=4),
        "Calibration 2": numbered_from(21, simulate_ratings(prompts=20, categories=2, seed=1)),
        "Main round": simulate_ratings(categories=4, seed=2),
    }
    table = round_table(rounds, ReportOptions())
    means = table[(table["round"] == "Main round") & (table.category == MEAN)]
    assert means.compared_with.tolist() == ["Calibration 2", "Calibration"]
    page = rounds_html(table)
    assert "Calibration 2 to Main round, mean alpha on <bdi>Category 1 and Category 2</bdi>" in page
    assert "Calibration to Main round, mean alpha on <bdi>Category 3 and Category 4</bdi>" in page

    table.loc[table.category == "Category 4", "p_holm"] = np.nan
    assert "Calibration to Main round, alpha on <bdi>Category 3</bdi>" in rounds_html(table)


def test_the_main_round_stands_in_the_chart_without_its_calibration_prompts(rounds):
    *earlier, (_, main) = rounds.items()
    report = report_of(main, calibrations=dict(earlier), guideline_versions={"Main round": [2, 3]})
    points = report.rounds.query("round == 'Main round'").dropna(subset="alpha")
    assert points.alpha.tolist() == pytest.approx(report.undiscussed.alpha.tolist())
    assert set(points.prompts) == {160}
    assert "version 2–3" in rounds_html(report.rounds)


def test_one_round_or_an_empty_one_gives_no_chart(rounds):
    first = rounds["Calibration"]
    assert not rounds_html(round_table({"Calibration": first, "Again": first.only([])}, ReportOptions()))
    assert not rounds_html(round_table({"Calibration": first.only([])}, ReportOptions()))


@pytest.mark.parametrize("metric", ["nominal", "ordinal", "interval"])
@pytest.mark.parametrize(("annotators", "raters"), [(3, 2), (12, 2), (12, 3)])
def test_alpha_without_an_annotator_is_that_of_the_rest_on_sparse_counts(metric, annotators, raters):
    ratings = simulate_ratings(
        annotators=annotators, raters_per_prompt=raters, categories=1, scale=Relevance.between(0, 100)
    )
    counts, own = compact_counts(ratings, 0), ratings.annotator == 1
    assert sparse.issparse(counts)
    without = alpha_without(counts, coincidences(counts), ratings.prompt[own], ratings.levels[own, 0], metric)
    assert without == pytest.approx(alpha(coincidences(ratings.of_rows(~own).value_counts(0)), metric))


@pytest.mark.parametrize("settings", [{}, {"scale": STANCE}])
def test_an_annotators_influence_is_what_leaving_them_out_changes(settings):
    ratings = simulate_ratings(annotators=40, categories=1, offset_spread=0.4, **settings).canonical()
    counts, metric = ratings.value_counts(0), ratings.scales[0].metric
    without = np.array(
        [
            alpha_without(counts, coincidences(counts), ratings.prompt[own], ratings.levels[own, 0], metric)
            for own in ratings.rows_by_annotator()
        ]
    )
    influence = np.bincount(ratings.annotator, alpha_influence(ratings, 0, counts, metric))
    assert influence * 40 / 38 == pytest.approx(without.mean() - without, abs=0.1 * without.std())


def test_only_a_large_team_gets_an_interval_for_another_and_it_is_wider_where_people_differ():
    small, alike, unlike = (
        report_of(
            simulate_ratings(categories=1, prompts=600, annotators=n, offset_spread=spread)
        ).verdicts.iloc[0]
        for n, spread in ((9, 0.5), (12, 0), (12, 0.5))
    )
    assert np.isnan(small.team_low)
    assert alike.team_high - alike.team_low < 1.5 * (alike.ci_high - alike.ci_low)
    assert unlike.team_high - unlike.team_low > 2 * (unlike.ci_high - unlike.ci_low)
