import re
from dataclasses import replace

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe

from analysis.data.scale import YES_NO, Relevance
from analysis.data.simulation import simulate_ratings
from analysis.data.study import Presentation
from analysis.render.files import dashboard_html, live_files
from analysis.render.pages import standalone
from analysis.report.build import build_report
from analysis.report.options import ReportOptions
from tests.analysis.studies import STANCE, mixed_study, on_scales, paper_study, report_of
from tests.harness import browser

RATINGS = simulate_ratings(prompts=80, annotators=3, categories=3, agreement=[0, 0.7, 0.98])
A4_TEXT_WIDTH = 688  # pixels, between margins of 14 mm


@pytest.fixture(scope="module")
def report():
    random = np.random.default_rng(0)
    return report_of(
        RATINGS,
        ReportOptions(threshold=2),
        texts={prompt: f"Prompt {prompt}" for prompt in RATINGS.prompts},
        calibrations={"calibration": simulate_ratings(prompts=20, seed=1)},
        confidence=random.integers(1, 6, size=240).astype(float),
        comments={"S1": "Hard."},
        presentation=Presentation(random.integers(80, size=(240, 3)), random.integers(3, size=(240, 3))),
        simulated=True,
    )


@pytest.fixture(scope="module")
def mixed_report():
    return build_report(mixed_study())


@pytest.fixture(scope="module")
def chromium():
    with browser.chromium() as running:
        yield running


def opened(chromium, report, **settings):
    page = chromium.new_page(**settings)
    page.set_content(standalone(report.title, dashboard_html(report)))
    return page


def test_the_fragment_has_every_section_and_nothing_that_a_strict_csp_blocks(report):
    html = dashboard_html(report)
    assert html.count("<h2>") == 13
    assert not re.search(r"<script|<style| style=|<h1", html)


@pytest.mark.slow
def test_the_switches_choose_the_values_without_javascript(chromium, report):
    page = opened(chromium, report, java_script_enabled=False)
    page.get_by_role("heading", name="Pairs of annotators").click()
    first_value = page.locator(".explorer td[class]:visible").first
    rows = report.pairwise.query("category == 'Category 1' and gold == 'S1' and other == 'S2'").set_index(
        "threshold"
    )
    assert first_value.inner_text().rstrip("*") == f"{rows.balanced_accuracy[2]:.2f}"
    page.get_by_role("radio", name="5").check()
    page.get_by_role("radio", name="Accuracy", exact=True).check()
    assert first_value.inner_text() == f"{rows.accuracy[5]:.2f}"
    page.get_by_role("radio", name="The paper's tables").check()
    assert page.locator(".explorer caption:visible").inner_text().startswith("Table 1.")
    assert first_value.inner_text() == f"{rows.accuracy[5]:.2f}"


@pytest.mark.slow
def test_a_chosen_threshold_holds_in_the_coefficients_and_the_consensus(chromium, report):
    page = opened(chromium, report, java_script_enabled=False)
    page.get_by_role("radio", name="4").check()
    for heading in ("Coefficients", "Consensus"):
        page.get_by_role("heading", name=heading).click()
    at_four = report_of(RATINGS, ReportOptions(threshold=4, resamples=0))
    kappa = page.locator("#report-coefficients tbody tr:visible").nth(1).locator("td").nth(1)
    yes = page.locator("#report-consensus tbody tr:visible").nth(1).locator("td").nth(1)
    assert kappa.inner_text() == f"{at_four.verdicts.mean_cohen_kappa[1]:.2f}"
    assert int(yes.inner_text()) == len(
        at_four.consensus.query("category == 'Category 2' and label == 'yes'")
    )


@pytest.mark.slow
def test_the_first_screen_answers_for_each_of_the_papers_categories(chromium):
    page = opened(chromium, build_report(paper_study()), viewport={"width": 1280, "height": 800})
    rows = page.locator(".overview .answers")
    last = rows.last.bounding_box()
    assert (rows.count(), last["y"] + last["height"] <= 800) == (8, True)
    assert page.evaluate("document.documentElement.scrollHeight") < 1600
    time, sets = (rows.filter(has_text=name) for name in ("Time", "Sets"))
    assert time.locator(".badge").all_inner_texts() == ["Inconclusive", "Reliable"]
    assert sets.locator(".badge").all_inner_texts() == ["Unreliable", "Unreliable"]
    assert "Ask M" in sets.inner_text()

    assert not page.locator(".evidence:visible").count()
    sets.get_by_text("Sets", exact=True).click()
    evidence = page.locator(".evidence:visible")
    assert "In hindsight, without M, alpha would be 0.17" in evidence.inner_text()
    assert evidence.locator(".dividing").first.locator(".chip.named").count() == 5


@pytest.mark.slow
def test_on_a4_every_section_shows_and_no_column_is_cut_off(chromium, mixed_report):
    page = opened(chromium, mixed_report, viewport={"width": A4_TEXT_WIDTH, "height": 800})
    page.emulate_media(media="print")
    assert page.locator("#report-methods blockquote").is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == A4_TEXT_WIDTH


def test_a_dashboard_offers_every_file_that_it_sends_readers_to(mixed_report):
    crowd = simulate_ratings(annotators=20, raters_per_prompt=8, categories=40, prompts=80)
    for report in (mixed_report, report_of(crowd, ReportOptions(resamples=0))):
        named = set(re.findall(r"\w+\.csv", dashboard_html(report)))
        assert named - set(live_files(report)) == {
            "consensus.csv",
            "labels.csv",
        }  # said to be in a full report


def test_a_long_prompt_keeps_its_last_paragraph_and_a_direction_for_each(mixed_report):
    html = dashboard_html(mixed_report)
    assert re.search('An article[^<]{200,320}…</p><p dir="auto">نص عربي', html)


@pytest.mark.slow
@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_the_page_fits_and_has_no_axe_violation(chromium, report, mixed_report, scheme, width):
    report = report if scheme == "light" else mixed_report
    page = opened(chromium, report, color_scheme=scheme, viewport={"width": width, "height": 800})
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_snapshot()
    assert page.evaluate("document.documentElement.scrollWidth") == width


@pytest.mark.parametrize(
    "design",
    [
        {"annotators": 50, "prompts": 30},
        {"annotators": 1000, "raters_per_prompt": 5, "categories": 2},
        {"annotators": 12, "categories": 48, "prompts": 30, "scale": Relevance.between(0, 100)},
    ],
)
def test_the_page_stays_small(design):
    assert len(dashboard_html(report_of(simulate_ratings(**design), ReportOptions(resamples=0)))) < 1_500_000


def test_a_codebooks_report_has_no_empty_columns_or_repeated_rows_and_explains_both_bars():
    scales = {"Stance": STANCE, "Cost": YES_NO}
    report = report_of(
        on_scales(scales, prompts=50, annotators=3),
        ReportOptions(resamples=0),
        checklists={"Cost": "Topics"},
        calibrations={"calibration": on_scales(scales, prompts=10, annotators=3, seed=1)},
    )
    html = dashboard_html(report)
    assert "Unchanged" in html and not re.search("Tau with self|Mean move|need an ordered scale", html)
    assert re.findall(r"Cost</bdi></th><td><bdi>(\w+)", html) == ["yes"]
    assert "<b>tentative</b> if above 0.667" in html


def test_order_effects_that_cannot_be_tested_are_not_listed(report):
    effects = report.order_effects.assign(effect=[0.1, np.nan, np.nan, np.nan])
    assert dashboard_html(replace(report, order_effects=effects)).count("first slider to last") == 1
    untested = replace(report, order_effects=effects.assign(effect=np.nan))
    assert 'id="report-order"' not in dashboard_html(untested)


@pytest.mark.parametrize(("agreement", "needs_more"), [(0.5, True), (0.8, False), (0.98, False)])
def test_more_people_are_asked_for_only_where_a_prompt_has_too_few(agreement, needs_more):
    html = dashboard_html(
        report_of(simulate_ratings(prompts=80, annotators=3, categories=1, agreement=agreement))
    )
    assert bool(re.search(r"needs \d+ pe|Reaching 0.80 takes", html)) == needs_more
    assert ("that is enough people" in html) != needs_more


def test_exclusion_is_the_last_resort_for_someone_who_does_not_follow_the_rest():
    ratings = simulate_ratings(prompts=120, annotators=4, categories=1, agreement=0.9)
    levels, is_careless = ratings.levels.copy(), ratings.annotator == 0
    levels[is_careless] = np.random.default_rng(0).permutation(levels[is_careless])
    html = dashboard_html(report_of(replace(ratings, levels=levels)))
    assert re.search("Ask S1 to talk.*As a last resort.*Exclude their scores.*--exclude", html)
    assert "by <bdi>S1</bdi>:" in html
