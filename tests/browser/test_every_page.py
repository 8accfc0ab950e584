"""Every page and state is accessible and no wider than the screen, and awkward text in it stays text.

With SCREENSHOTS set to a folder, it also leaves a picture of each there.
"""

import csv
import os
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from django.urls import resolve
from playwright.sync_api import expect

from annotation.models import Report
from tests.annotation.access.url_table import all_uses
from tests.browser import enrolment, model_pages
from tests.browser.desk import Desk
from tests.browser.owner import csv_of, new_link
from tests.harness.browser import LAPTOP, PHONE, follow, press, sees, send, text_file

# If it were ever read as markup, a page would hold an element of the class "planted".
AWKWARD = """<b class="planted">x</b>"'><img class=planted src=x>{{7}}&amp;"""
UNBROKEN = "Donaudampfschifffahrtsgesellschaftskapitaenswitwenrente"
TEXT = f"{AWKWARD} {UNBROKEN}"
LOOKS = {
    "narrow-light": (PHONE, "light"),
    "narrow-dark": (PHONE, "dark"),
    "wide-dark": (LAPTOP, "dark"),
    "wide-light": (LAPTOP, "light"),
}
VIOLATIONS = """async () => {
    const { violations } = await axe.run({ resultTypes: ["violations"], preload: false });
    return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 150)}`));
}"""


class Inspector:
    def __init__(self):
        self.faults, self.url_names = [], set()

    def look(self, page, state):
        page.evaluate(AXE_SCRIPT)
        for look, (viewport, scheme) in LOOKS.items():
            page.set_viewport_size(viewport)
            page.emulate_media(color_scheme=scheme)
            found = page.evaluate(VIOLATIONS)
            if excess := page.evaluate(f"document.documentElement.scrollWidth - {viewport['width']}"):
                found.append(f"the page scrolls sideways by {excess} px")
            self.faults += [f"{state}, {look}: {fault}" for fault in found]
            if folder := os.environ.get("SCREENSHOTS"):
                page.screenshot(path=Path(folder) / f"{look}-{state}.png")
        if page.locator(".planted").count():
            self.faults.append(f"{state}: text became markup")

    def visit(self, page, url, shows=None):
        page.goto(url)
        if shows:
            sees(page, shows)
        match = resolve(urlsplit(url).path)
        self.url_names.add(match.url_name)
        self.look(page, match.kwargs.get("kind", match.url_name))


@pytest.fixture
def inspector():
    yield (inspector := Inspector())
    assert not inspector.faults, "\n".join(inspector.faults)


@pytest.fixture
def study(owner):
    return owner.new_study(
        title=TEXT,
        prompts=[TEXT, "השמש זורחת בבוקר.", "A plain one."],
        categories=f"{AWKWARD}: {TEXT}\n{UNBROKEN}\nBlue",
        people=[TEXT, f"Second {UNBROKEN}@example.org"],
    )


def test_the_annotators_states(study, visitors, inspector):
    visitors.expect_failed_requests("ERR_INTERNET_DISCONNECTED", 403, 404, 409)
    study.coordinator.patch("", json={"consent_text": TEXT}).raise_for_status()
    page = visitors.at(study, "A")
    inspector.look(page, "consent")
    send(page, "I agree to take part")
    send(page, "Start scoring")
    desk = Desk(page)
    expect(page.locator("#prompt")).to_have_text(TEXT)
    stale = desk.second_tab()
    desk.rate("1")
    inspector.look(page, "unset")
    for key, dialog in (("o", "overview"), ("?", "keys")):
        desk.keyboard.type(key)
        inspector.look(page, dialog)
        desk.keyboard.press("Escape")
    page.get_by_label("Note").fill(TEXT)
    press(page, "Rest to 0")
    press(page, "Submit")
    desk.says("All saved")
    stale.rate("555")
    expect(stale.refused).to_contain_text(f"Note: {TEXT}")
    inspector.look(stale.page, "conflict")
    press(stale.page, "Discard mine")
    stale.says("All saved")
    stale.page.close()

    page.context.set_offline(True)
    desk.rate("123", "123")
    sees(page, "The server cannot be reached")
    inspector.look(page, "offline")
    page.context.set_offline(False)
    desk.says("All saved")
    page.goto("about:blank")
    study.api["B"].post("consent/").raise_for_status()
    study.score("B", "calibration")
    study.move("review", "main", "closed")
    page.goto(study.url + "score/")
    sees(page, "The study is closed")
    inspector.look(page, "closed")
    page.goto(study.url + "nowhere/")
    inspector.look(page, "not-found")
    page.goto(study.url + "people/")
    inspector.look(page, "forbidden")


def test_the_states_of_setting_up(owner, visitors, inspector):
    visitors.expect_failed_requests(400)
    empty = owner.new_study(people=())
    page = visitors.at(empty, "coordinator")
    inspector.look(page, "empty-board")
    for tab, words in (("Review", "No scores yet"), ("Dashboard", "No scores in this round yet")):
        follow(page, tab)
        sees(page, words)
        inspector.look(page, f"empty-{tab}")
    follow(page, "People")
    page.get_by_label("People", exact=True).fill(f"{TEXT}\nsecond@example.org")
    send(page, "Create links")
    inspector.look(page, "links")

    page.goto(f"{owner.site.url}/new/prompts/")
    page.get_by_label("Title").fill(TEXT)
    page.get_by_label("Categories", exact=True).fill(f"{TEXT}\nBlue")
    page.get_by_label("Main scale").fill(AWKWARD)
    file = text_file("prompts.csv", csv_of([{"text": TEXT, AWKWARD: TEXT}]))
    page.get_by_label("Prompts", exact=True).set_input_files(file)
    sees(page, "What annotators see")
    press(page, "Preview the desk")
    expect(page.get_by_label("Main scale")).to_have_attribute("aria-invalid", "true")
    inspector.look(page, "errors")
    page.get_by_label("Main scale").clear()
    press(page, "Preview the desk")
    sees(page, "Create the study")
    inspector.look(page, "preview")
    page.goto(f"{owner.site.url}/new/prompts/?template=codebook")
    inspector.look(page, "builder")


def test_the_desk_with_every_control_and_a_long_prompt(owner, desk_of, visitors, inspector):
    visitors.expect_failed_requests(409)
    categories = [
        {"name": TEXT, "scale": f"{UNBROKEN},b", "cannot_tell": "yes"},
        {"name": AWKWARD, "checklist": TEXT, "definition": TEXT},
        {"name": "Force", "scale": "1-3", "point_names": f"{UNBROKEN}|{AWKWARD}|high", "cannot_tell": "yes"},
        {"name": "Share", "scale": "0-100"},
    ]
    prompts = [{"first": f"# {TEXT}\n\n" * 30, "second": f"    {TEXT}"}] * 2
    layout = {"fields": "first,second", "is_markdown": True, "is_side_by_side": True, "calibration_size": 0}
    study = owner.new_study(prompts=prompts, categories=categories, **layout)
    desk = desk_of(study)
    desk.keyboard.type("x1 9")
    inspector.look(desk.page, "reading")
    desk.keyboard.press("Backspace")
    study.move("closed")
    desk.page.route(f"**/api/v1/studies/{study.slug}/", lambda route: None)  # or the page would move on
    desk.rate("250")
    sees(desk.page, "Scoring has stopped")
    inspector.look(desk.page, "stopped")


def test_the_guidelines_with_an_example_in_full(owner, visitors, inspector):
    reply = f"**Yes:**\n\n- {TEXT}\n\n```\nfor row in rows:\n    print({UNBROKEN * 2})\n```"
    layout = {"fields": "question,first,second", "is_markdown": True, "is_side_by_side": True}
    prompts = [{"question": "Why?", "first": reply, "second": "No."}] * 2
    study = owner.new_study(prompts=prompts, categories=[{"name": "Merit"}], **layout)
    for name in study.annotators:
        study.score(name, "calibration")
    study.move("review")
    study.coordinator.get("rounds/calibration/scores.csv").raise_for_status()  # or the page asks first
    review = visitors.at(study, "coordinator", "rounds/calibration/review/")
    review.locator("[name=decision]").fill("The first gives its reasons.")
    review.locator("[name=example_of]").select_option("merit")
    press(review, "Save the decision and notes")
    expect(review.get_by_label("Stop using it as an example")).to_be_visible()
    page = visitors.at(study, "C", "guidelines/")
    page.get_by_text("Merit: The first gives its reasons.").click()
    expect(page.locator(".whole-examples pre")).to_be_visible()
    inspector.look(page, "whole-examples")


def test_every_address(owner, study, visitors, inspector):
    for name in study.annotators:
        study.score(
            name, "calibration", lambda entry, category, name=name: (ord(name) * len(entry["text"])) % 6
        )
    first = study.queue("A", "calibration")[0]
    remarked = {"scores": first["scores"], "note": TEXT, "flagged": True, "seconds": 12}
    study.api["A"].put(f"rounds/calibration/ratings/{first['id']}/", json=remarked).raise_for_status()
    study.move("review")
    text = study.coordinator.get("guidelines/").json()["results"][-1]["text"]
    edit = {"text": f"{text}\n{TEXT} [a link](javascript:void(0))", "summary": TEXT}
    study.coordinator.post("guidelines/", json=edit).raise_for_status()
    report = study.request_report("calibration", resamples=100)
    study.finished(report)

    site, round = f"{study.site.url}/", f"{study.url}rounds/calibration/"
    stranger, annotator = visitors.new(study.site), visitors.at(study, "A")
    for url in (f"{site}sign-in/", f"{site}sign-in/recover/", new_link(study, "B")):
        inspector.visit(stranger, url)
    for url in (f"{study.url}score/", f"{round}mine/", f"{round}review/you/", f"{study.url}guidelines/"):
        inspector.visit(annotator, url)
    sees(annotator, "What changed")
    assert not annotator.locator("a[href^=javascript]").count()
    annotator.close()

    page = visitors.at(study, "coordinator")
    for path in (
        "",
        "account/",
        "sign-out/",
        "api/docs/",
        "new/prompts/",
        "new/cycic3/",
        "new/scores/",
        "new/paper/",
    ):
        inspector.visit(page, site + path)
    person = f"people/{study.keys['A']['id']}/"
    for path in ("", "guidelines/edit/", "people/", person, "reports/", "settings/", "audit/"):
        inspector.visit(page, study.url + path)
    for path in ("prompts/", f"prompts/{first['id'].partition('-')[0]}/", "categories/", "category/blue/"):
        inspector.visit(page, study.url + path)
    for url in (f"{study.url}open-main/", f"{study.url}calibrate-again/", f"{round}look/"):
        inspector.visit(page, url)
    send(page, "Show the scores")
    for path in ("review/", "review/categories/", "review/rounds/", "remarks/"):
        inspector.visit(page, round + path)
    for kind in Report.Kind.values:
        inspector.visit(page, f"{round}new/{kind}/")
    inspector.visit(page, f"{round}dashboard/", shows="Up to date")
    inspector.visit(page, report.replace("/api/v1", ""), shows="Download all")

    inspector.visit(page, f"{site}colleagues/")
    study.move("main")
    for name in study.annotators:
        study.score(name, "main", lambda entry, category, name=name: ord(name) % 6)
    study.move("closed")
    for path in (f"labels/{first['id'].partition('-')[0]}/blue/", "labels/", "release/"):
        inspector.visit(page, study.url + path)

    enrolment.visit_every_page(owner, visitors, inspector, TEXT)
    model_pages.visit_every_page(owner, visitors, inspector, TEXT)

    page.goto(f"{site}new/scores/")
    cell = '"' + TEXT.replace('"', '""') + '"'
    sheet = f"id,{cell},other,note\n1,{cell},fair,{cell}\n2,good,good,\n3,fair,fair,\n4,fair,good,\n"
    page.get_by_label("Ratings").set_input_files(text_file("sheet.csv", sheet))
    send(page, "Continue")
    inspector.visit(page, page.url)
    send(page, "Confirm and analyze")
    follow(page, "Uploaded files")
    inspector.visit(page, page.url)

    pages = {use.name for use in all_uses() if use.method == "GET" and not use.name.startswith("api:")}
    assert pages - inspector.url_names == {"healthz", "busy"}


def test_the_further_reports_from_their_forms(owner, visitors, inspector):
    demo = owner.api.post("new/demo/").raise_for_status().json()["slug"]
    slug = demo.replace("score-it-yourself", "a-finished-study")
    page = visitors.new(owner.site, owner.keys["cookies"])
    scores = owner.api.get(f"studies/{slug}/rounds/main/scores.csv").text
    ids = sorted({row["prompt_id"] for row in csv.DictReader(scores.splitlines())})

    def answers(name, period):
        rows = "".join(f"{id},{number % period > 0}\n" for number, id in enumerate(ids))
        return text_file(name, f"id,answer\n{rows}")

    def fill_in_answers():
        page.get_by_label("Right answers").set_input_files(answers("right.csv", 2))
        page.get_by_label("Models' answers").set_input_files([answers("one.csv", 3), answers("two.csv", 4)])

    forms = {
        "comparison": lambda: page.get_by_label("Compare with").select_option(f"{slug}/calibration"),
        "plan": lambda: page.get_by_label("Assumed alpha").fill("0.6"),
        "classifier": lambda: page.get_by_label("Threshold").fill("3"),
        "reasoners": fill_in_answers,
    }
    for kind, fill_in in forms.items():
        page.goto(f"{owner.site.url}/studies/{slug}/rounds/main/new/{kind}/")
        fill_in()
        send(page, "Make the report")
        sees(page, "It will not change")
        page.locator("summary", has_text="Download").click()
        inspector.look(page, f"{kind}-report")
