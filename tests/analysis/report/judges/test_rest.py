import numpy as np
import pytest

from analysis.render.files import dashboard_html
from analysis.render.overview import overview
from analysis.report.findings import findings
from analysis.report.methods import methods
from tests.analysis.judged import SIDES, STARS, model_of
from tests.analysis.studies import from_lists, report_of

TRUTH = np.random.default_rng(0).integers(1, 6, 2000)
LENIENT = model_of(np.minimum(TRUTH + 1, 5))
SAMPLE = frozenset(f"p{number}" for number in range(1, 201))


def people(scored=200, **scale):
    scores = TRUTH[:scored].tolist()
    return from_lists(scores, scores, **scale or {"scale": STARS})


def test_a_random_sample_corrects_the_bias_of_a_model():
    report = report_of(people(), models=[LENIENT], sample=SAMPLE)
    [row] = report.rest.itertuples()
    assert (row.source, row.n, row.sampled) == ("prediction-powered", 2000, 200)
    assert row.ci_low < TRUTH.mean() < row.ci_high < row.model_alone
    assert row.ci_high - row.ci_low < 0.5 * 2 * 1.96 * TRUTH.std() / np.sqrt(200)
    assert "simple random sample of 200" in methods(report)
    assert "Corrected" in dashboard_html(report)


def test_relevance_also_gets_the_share_that_belongs():
    report = report_of(from_lists(TRUTH[:200].tolist()), models=[LENIENT], sample=SAMPLE)
    row = report.rest.set_index("label").loc["3 or more"]
    assert row.ci_low < np.mean(TRUTH >= 3) < row.ci_high < row.model_alone


def test_without_a_sample_the_figure_is_the_models_own_and_a_sample_is_offered():
    report = report_of(people(), models=[LENIENT])
    [row] = report.rest.itertuples()
    assert (row.source, row.n) == ("model-labelled", 1800)
    assert row.mean == pytest.approx(LENIENT.values[200:].mean())
    assert np.isnan(row.ci_low)
    assert "the model's own" in findings(report)[-1]
    assert len(set(report.sample.prompt_id) - SAMPLE) == 200


def test_a_sample_that_people_have_only_begun_corrects_nothing():
    [row] = report_of(people(scored=150), models=[LENIENT], sample=SAMPLE).rest.itertuples()
    assert row.source == "model-labelled"
    assert "yet to score 50 of the 200" in row.note


def test_prompts_that_people_chose_to_score_play_no_part_in_the_correction():
    chosen = from_lists([*TRUTH[:200].tolist(), *[1] * 300], scale=STARS)
    rest = frozenset(f"p{number}" for number in range(501, 2001))
    with_them, without = (
        report_of(ratings, models=[LENIENT], sample=SAMPLE, rest=rest).rest for ratings in (chosen, people())
    )
    assert with_them[["mean", "ci_low", "n"]].equals(without[["mean", "ci_low", "n"]])


def test_prompts_that_no_person_scored_get_the_best_models_labels_marked_as_such():
    panel = from_lists(*[TRUTH[:200].tolist()] * 3, scale=STARS)
    labels = report_of(panel, models=[LENIENT, model_of(TRUTH, "exact")]).labels.set_index("prompt_id")
    assert labels.source.value_counts().to_dict() == {"model": 1800, "estimated": 200}
    assert labels.loc["p2000", ["label", "confidence", "model"]].tolist() == [TRUTH[-1], 1, "exact"]


def test_the_corrected_shares_of_a_categorys_labels_add_up_to_one():
    levels = np.array([0, 0, 1, 1, 2])[TRUTH - 1]
    timid = model_of(np.array(SIDES.values)[np.where(np.arange(len(levels)) % 4, levels, 2)])
    ratings = from_lists([SIDES.points[level] for level in levels[:200]], scale=SIDES)
    rest = report_of(ratings, models=[timid], sample=SAMPLE).rest
    assert rest["mean"].sum() == pytest.approx(1)
    assert rest["mean"].tolist() == pytest.approx([0.4, 0.4, 0.2], abs=0.06)


def test_a_models_labels_do_not_count_in_how_sure_the_team_is():
    scores = [SIDES.points[int(score > 2)] for score in TRUTH[:200]]
    ratings = from_lists(scores, scores, scores, scale=SIDES)
    with_model = report_of(ratings, models=[model_of(np.take(SIDES.values, TRUTH % 2))])
    assert (with_model.labels.source == "model").sum() == 1_800
    [alone], [beside] = overview(report_of(ratings)), overview(with_model)
    assert (beside.confidence, beside.sure) == (alone.confidence, alone.sure)
