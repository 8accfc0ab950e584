from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analysis.data.scale import YES_NO
from analysis.data.study import StudyData
from analysis.render.files import dashboard_html, report_files
from analysis.report.build import build_report
from analysis.report.findings import findings
from analysis.report.methods import methods
from analysis.report.options import ReportOptions
from tests.analysis.judged import STARS, model_of, published
from tests.analysis.studies import STANCE, from_lists, report_of
from tests.shared_data import shared

TRUTH = np.random.default_rng(0).integers(1, 6, 120)


def noisy(seed, spread=0.5, offset=0):
    noise = np.random.default_rng(seed).normal(offset, spread, len(TRUTH))
    return np.clip(np.rint(TRUTH + noise), 1, 5).astype(int).tolist()


def panel(spread=0.5):
    return from_lists(*(noisy(seed, spread) for seed in range(4)), scale=STARS)


@pytest.mark.parametrize("name", ["cebab_stars", "mtbench", "summeval"])
def test_every_published_result_of_the_alt_test_is_reproduced(name):
    expected = pd.read_csv(shared("judges/alt_test.csv")).query("data == @name")
    report = build_report(published(name), ReportOptions(epsilon=expected.epsilon.iloc[0], resamples=0))
    both = expected.merge(report.models, on=["category", "model"], suffixes=("", "_ours"))
    assert len(both) == len(expected) == len(report.models)
    assert both.winning_rate_ours.to_numpy() == pytest.approx(both.winning_rate, abs=1e-6)
    assert both.advantage_probability_ours.to_numpy() == pytest.approx(both.advantage_probability, abs=1e-6)
    assert list(both.verdict) == ["passes" if rate >= 0.5 else "fails" for rate in both.winning_rate]


def test_models_change_no_figure_of_the_people():
    study = published("cebab_stars")
    with_models, without = build_report(study), build_report(replace(study, models=()))
    assert with_models.verdicts.alpha[0] == pytest.approx(0.678839, abs=1e-6)
    for name, table in without.tables.items():
        pd.testing.assert_frame_equal(with_models.tables[name], table)
    assert methods(with_models).startswith("10 annotators scored")
    assert "6 models or runs were tried" in methods(with_models)
    assert "model" not in dashboard_html(without).lower()


def test_a_person_is_tested_by_a_one_sided_t_test_on_root_mean_squared_differences():
    people, model = np.array([noisy(seed) for seed in range(4)]), np.array(noisy(9, 0.7))
    row = report_of(panel(), models=[model_of(model)]).alt_test.iloc[0]
    by_person, by_model = (np.sqrt(((people[1:] - one) ** 2).mean(axis=0)) for one in (people[0], model))
    lead = (by_person <= by_model).astype(int) - (by_model <= by_person)
    assert row.p_value == pytest.approx(stats.ttest_1samp(lead, 0.1, alternative="less").pvalue)
    assert row.model_wins == pytest.approx(np.mean(by_model <= by_person))


def test_a_lenient_model_fails_and_its_bias_and_worst_prompt_are_shown():
    lenient = np.minimum(TRUTH + 1, 5)
    worst = int(np.argmin(np.sum([noisy(seed) for seed in range(4)], axis=0)))
    lenient[worst] = 5
    report = report_of(panel(), models=[model_of(TRUTH, "good"), model_of(lenient, "lenient")])
    good, poor = report.models.to_dict("records")
    assert (good["verdict"], poor["verdict"]) == ("passes", "fails")
    assert good["bias_low"] < 0 < good["bias_high"] < poor["bias_low"] < 0.8 < poor["bias_high"]
    assert poor["alpha_high"] < poor["people_alpha_low"] < good["people_alpha"] < good["alpha_low"]
    furthest = report.model_disputes.query("model == 'lenient'").iloc[0]
    assert (furthest.prompt_id, furthest.model_label, furthest.people) == (f"p{worst + 1}", "5", "1, 1, 1, 1")
    assert "the model good passes the alt-test" in " ".join(findings(report))


def test_the_bias_of_labels_is_the_share_that_a_model_distorts_most():
    people = ["favour", "against", "neutral"] * 20
    timid = [3 if place % 2 else STANCE.levels[label] + 1 for place, label in enumerate(people)]
    row = report_of(from_lists(people, people, people, scale=STANCE), models=[model_of(timid)]).models.iloc[0]
    assert (row.bias_label, row.bias) == ("neutral", pytest.approx(1 / 3))


def test_a_pass_against_people_who_disagree_comes_with_a_warning():
    report = report_of(panel(spread=2), models=[model_of(TRUTH)])
    assert report.models.verdict[0] == "passes"
    assert "A pass on Time means little" in " ".join(findings(report))
    assert "means little" not in " ".join(findings(report_of(panel(), models=[model_of(TRUTH)])))


def test_examples_in_the_guidelines_are_left_out_so_that_too_few_prompts_may_remain():
    examples = frozenset(f"p{number}" for number in range(1, 92))
    row = report_of(panel(), models=[model_of(TRUTH)], examples=examples).models.iloc[0]
    assert (row.n, row.verdict) == (29, "too little data")
    assert np.isnan(row.winning_rate)


def test_a_model_that_skips_prompts_is_tested_on_the_others_and_that_is_said():
    row = report_of(panel(), models=[model_of([*TRUTH[:80], *[None] * 40])]).models.iloc[0]
    assert (row.n, row.unanswered) == (80, 40)
    assert "no answer to 40" in row.note


def test_a_metric_in_its_own_units_gets_correlations_and_no_verdict():
    rouge = TRUTH / 10 + np.random.default_rng(1).normal(0, 0.05, len(TRUTH))
    report = report_of(panel(), models=[model_of(rouge, "ROUGE"), model_of(TRUTH * 0.9 + 0.3, "decimal")])
    assert list(report.models.model) == ["decimal"]
    mean = np.mean([noisy(seed) for seed in range(4)], axis=0)
    assert report.following.kendall_tau[0] == pytest.approx(stats.kendalltau(mean, rouge).statistic)


@pytest.mark.parametrize(
    "ratings",
    [
        replace(panel(), is_anonymous=True),
        from_lists(noisy(0), scale=STARS),
        from_lists([None] * 120, scale=STARS),
        from_lists([3], [3], scale=STARS),
    ],
    ids=["unnamed people", "one person", "no person", "one prompt"],
)
def test_a_model_that_cannot_be_tested_gets_no_verdict_and_every_file_is_still_made(ratings):
    report = report_of(ratings, models=[model_of(TRUTH, "<b>=judge")])
    assert list(report.models.verdict) == ["too little data"]
    files = report_files(report)
    assert b"<b>=judge" not in files["report.html"]
    assert b"too little data" in files["models.csv"]


def test_a_warning_about_people_who_disagree_names_its_model_and_prompts():
    careless = np.random.default_rng(0).integers(1, 6, (4, 35))
    people = from_lists(*([*start, *TRUTH[35:].tolist()] for start in careless.tolist()), scale=STARS)
    mean = careless.mean(axis=0).round()
    report = report_of(people, models=[model_of(mean, "early"), model_of([*mean, *TRUTH[35:]], "whole")])
    assert list(report.models.verdict) == ["passes", "passes"]
    [warning] = [sentence for sentence in findings(report) if "means little" in sentence]
    assert "for the model early: on the 35 prompts" in warning


@pytest.mark.parametrize(("scale", "levels"), [(STARS, ["prompt"]), (YES_NO, [])])
def test_correlations_over_two_systems_are_left_out(scale, levels):
    given = TRUTH % scale.size
    people = from_lists(*[[scale.points[level] for level in given]] * 3, scale=scale)
    systems = {"system": {prompt: "xy"[place % 2] for place, prompt in enumerate(people.prompts)}}
    study = StudyData(people, models=[model_of(np.array(scale.values)[given])], attributes=systems)
    report = build_report(study, ReportOptions(resamples=0, by=("system",)))
    assert len(report.by)
    assert list(report.following.level) == levels
