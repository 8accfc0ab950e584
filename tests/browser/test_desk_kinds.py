"""A control for each kind of category, and prompts of any length."""

import pytest
from playwright.sync_api import expect

from tests.browser.desk import answers
from tests.harness.browser import PHONE, press, sees

TOUCH = {"viewport": PHONE, "has_touch": True, "is_mobile": True}
CODEBOOK = [
    {"name": "Stance", "scale": "favour,against,neutral", "cannot_tell": "yes", "examples": "Build it!"},
    {"name": "Cost", "checklist": "Topics", "definition": "Prices and bills."},
    {"name": "Health", "checklist": "Topics"},
    {"name": "Style", "scale": "poor<fair<good"},
    {"name": "Force", "scale": "1-3", "point_names": "mild|firm: it insists|fierce", "cannot_tell": "yes"},
]
PARAGRAPH = "The council met to discuss the tram line, which would cost more than first planned. " * 6
WHERE_TEXT_STARTS = """(field, text) => {
    const walker = document.createTreeWalker(field, NodeFilter.SHOW_TEXT);
    while (!walker.nextNode().data.includes(text));
    const [range, at] = [document.createRange(), walker.currentNode.data.indexOf(text)];
    range.setStart(walker.currentNode, at);
    range.setEnd(walker.currentNode, at + 1);
    const [letter, box] = [range.getBoundingClientRect(), field.getBoundingClientRect()];
    return (letter.left - box.left) / box.width;
}"""


def codes(*scores):
    return dict(zip(["stance", "cost", "health", "style", "force"], scores, strict=True))


def articles(count, paragraphs):
    return [
        {"article": f"Start {number}.\n\n" + "\n\n".join([PARAGRAPH] * paragraphs), "summary": "Trams."}
        for number in range(1, count + 1)
    ]


def test_each_kind_takes_one_key_an_answer_and_shows_on_the_page_of_own_ratings(owner, desk_of):
    study = owner.new_study(categories=CODEBOOK)
    desk = desk_of(study)
    expect(desk.page.get_by_role("note")).to_contain_text("Build it!")
    desk.keyboard.type("2")
    expect(desk.page.get_by_role("note")).to_contain_text("Prices and bills.")
    desk.keyboard.type("12 3")
    expect(desk.page.get_by_role("note")).to_contain_text("2, firm: it insists")
    desk.rate("2", "x01x")
    desk.says("All saved")
    assert answers(study)[:2] == [
        codes("against", "yes", "yes", "good", 2),
        codes("cannot_tell", "no", "no", "poor", "cannot_tell"),
    ]
    desk.reload()
    desk.go_back()
    desk.has_chosen("Cannot tell", "None of these", "poor", "Cannot tell")

    desk.page.goto(study.url + "rounds/calibration/mine/")
    expect(desk.page.locator("td[data-label]")).to_have_text(
        ["against", "Cost, Health", "good", "2", "Cannot tell", "None of these", "poor", "Cannot tell"]
        + ["–"] * 8
    )


def test_an_untouched_checklist_is_unset_and_so_is_one_whose_ticks_were_taken_back(owner, desk_of):
    study = owner.new_study(categories=CODEBOOK)
    desk = desk_of(study, **TOUCH)
    for name in ("neutral", "fair"):
        desk.page.get_by_role("radio", name=name).tap()
    desk.page.touchscreen.tap(*desk.point(0, 0.5))
    expect(desk.sliders).to_have_attribute("aria-valuetext", "2, firm")
    for _ in range(2):
        press(desk.page, "Submit")
        desk.complains("Topics is not set.")
        for _ in range(2):
            desk.page.get_by_role("checkbox", name="Cost").tap()
    for name in ("None of these", "Health"):
        desk.page.get_by_role("checkbox", name=name).tap()
    desk.has_chosen("neutral", "Health", "fair")
    press(desk.page, "Submit")
    desk.says("All saved")
    assert answers(study)[0] == codes("neutral", "no", "yes", "fair", 2)


def test_a_scale_that_the_instructions_describe_stands_beside_the_definition(owner, desk_of):
    instructions = "Work alone.\n\n## The scale\n\nGive 7 only to a perfect text.\n\n## Breaks\n\nRest often."
    desk = desk_of(owner.new_study(calibration_scale="1-7", instructions=instructions))
    expect(desk.page.locator(".scale-help:visible")).to_have_text("The scaleGive 7 only to a perfect text.")


def test_ten_labels_take_a_key_each_and_cannot_tell_needs_allowing(owner, desk_of):
    study = owner.new_study(categories=[{"name": "Letter", "scale": ",".join("abcdefghij")}])
    desk = desk_of(study)
    desk.rate("1", "0", "34", "x")
    desk.complains("Letter has no answer X")
    desk.says("All saved")
    assert answers(study) == [{"letter": "a"}, {"letter": "j"}, {"letter": "d"}, None]


@pytest.mark.parametrize(
    "device", [{"viewport": {"width": 1280, "height": 800}}, TOUCH], ids=["wide", "phone"]
)
def test_a_long_prompt_opens_at_its_start_beside_controls_that_stay_in_view(owner, desk_of, device):
    desk = desk_of(owner.new_study(prompts=articles(2, 12), fields="article,summary"), **device)
    prompt = desk.page.get_by_role("region", name="The prompt")
    expect(prompt.get_by_role("heading")).to_have_text(["article", "summary"])
    expect(prompt.get_by_text("Start 1.")).to_have_css("font-weight", "400")
    assert prompt.bounding_box()["height"] > 300

    if device is TOUCH:
        press(desk.page, "summary")
        expect(prompt.get_by_text("Trams.")).to_be_in_viewport()
        press(desk.page, "article")
        expect(prompt.get_by_text("Trams.")).not_to_be_in_viewport()
    desk.keyboard.type("1")
    for key in ("ArrowDown", "PageDown", "End"):
        desk.keyboard.press(key)
    expect(prompt.get_by_text("Trams.")).to_be_in_viewport()
    desk.shows(1, None, None)
    for part in (".row.current", ".help:visible", "#submit", "#count"):
        expect(desk.page.locator(part)).to_be_in_viewport(ratio=0.99)

    desk.rate("23")
    desk.is_at(2)
    assert prompt.evaluate("prompt => prompt.scrollTop + scrollY") == 0
    expect(desk.page.locator("#save-state")).to_be_in_viewport()
    expect(desk.page.locator(".row").first).to_be_in_viewport(ratio=0.99)


def test_long_prompts_are_fetched_a_few_at_a_time_and_stay_out_of_the_browsers_storage(
    owner, visitors, desk_of
):
    visitors.expect_failed_requests("ERR_FAILED")
    study = owner.new_study(prompts=articles(8, 190), fields="article,summary")
    desk = desk_of(study)
    assert len(desk.page.request.get(desk.page.url).text()) < 150_000
    desk.page.route("**/ratings/*/", lambda route: route.abort())
    for number in range(1, 5):
        desk.is_at(number)
        desk.rate("123")
    desk.is_at(5)
    desk.keyboard.type("1o")
    desk.says("4 waiting")
    fetched = desk.page.evaluate("performance.getEntriesByType('resource').map(({ name }) => name)")
    assert {url.split("limit=")[1] for url in fetched if "limit=" in url} == {"1"}
    assert not any("offset=7" in url for url in fetched)
    assert desk.page.evaluate("JSON.stringify({ ...localStorage }).length") < 5_000


@pytest.mark.parametrize("is_markdown", [False, True], ids=["plain", "markdown"])
def test_two_replies_stand_side_by_side_as_text_with_a_direction_for_each_paragraph(
    owner, desk_of, is_markdown
):
    replies = {"question": "Why?", "A": "**Bold** <img src=x>", "B": "English first.\n\nثم فقرة عربية."}
    study = owner.new_study(
        prompts=[replies], fields="question,A,B", is_side_by_side=True, is_markdown=is_markdown
    )
    page = desk_of(study).page
    question, first, second = page.locator(".prompt-field").all()
    assert question.bounding_box()["y"] < first.bounding_box()["y"] == second.bounding_box()["y"]
    sees(page, "<img src=x>")
    expect(first.locator("strong")).to_have_count(1 if is_markdown else 0)
    assert second.evaluate(WHERE_TEXT_STARTS, "English") < 0.1
    assert second.evaluate(WHERE_TEXT_STARTS, "ثم") > 0.85


def test_a_tab_left_open_past_the_lock_names_the_prompt_in_plain_words_and_offers_no_retry(
    owner, desk_of, visitors
):
    visitors.expect_failed_requests(403)
    study = owner.new_study(prompts=["A **bold** claim", "A **bold** claim again"], is_markdown=True)
    study.coordinator.post("annotate/").raise_for_status()
    desk = desk_of(study, "coordinator")
    study.score("coordinator", "calibration")
    study.coordinator.post("rounds/calibration/lock/").raise_for_status()
    desk.rate("555")
    expect(desk.refused).to_contain_text("A bold claim")
    expect(desk.refused.get_by_role("button")).to_have_text(["Discard mine"])
