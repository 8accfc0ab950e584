"""What others read of a study in which two replies are compared."""

import io
import re
import zipfile

import pandas as pd
import pytest
from django.urls import reverse
from django.utils.html import strip_tags

from analysis.data.category import CategoryRow
from analysis.data.prompt import PromptRow
from analysis.data.scale_text import parse_scale
from analysis.render.dashboard import dashboard_html
from analysis.render.pages import markdown
from analysis.report.build import build_report
from annotation.models import Role
from annotation.queries.prompts import text_start
from annotation.queries.study_data import study_data
from annotation.release.building import Choices, release_zip
from annotation.services import meeting
from annotation.services.guidelines import publish_document
from annotation.services.members import Invitee, invite
from annotation.services.pseudonyms import was_issued
from tests.annotation.studies import Trial, text_of
from tests.annotation.views.pages import STUDY

BETTER = CategoryRow("Better", scale=parse_scale("A,B,tie"))
ROWS = [PromptRow(f"p{n}", {"text": f"Why {n}?", "first": "poor", "second": "**good**"}) for n in range(2)]


def disputed(calibration=0, **options):
    """Both always choose the left side, and note what they saw there."""
    trial = Trial(rows=ROWS, categories=[BETTER], calibration=calibration, is_side_by_side=True, **options)
    round = "calibration" if calibration else "main"
    for name in "AB":
        for entry in trial.queue(name, round):
            trial.save(name, round, entry, "A", note=f"Left is {entry['fields'][1]['text'].strip('*')}.")
    trial.move("review" if calibration else "closed")
    return trial


def page(trial, path):
    client = trial.browser("Coordinator")
    if first_look := client.get(STUDY + path).get("Location"):
        client.post(first_look)
    return text_of(client.get(STUDY + path))


def settling_page(trial):
    return page(trial, re.search(rf'href="{STUDY}(labels/\d[^"]+)"', page(trial, "labels/"))[1])


def released(trial, texts=True):
    choices = Choices(texts=texts, attributes=False, notes=True, comments=False)
    return zipfile.ZipFile(io.BytesIO(release_zip(trial.rounds["main"], choices)))


def marked_notes(html):
    return set(re.findall(r"Left is (\w+)\.(?:<[^>]+>|\s)*Sides swapped", html))


def test_the_review_marks_the_notes_that_were_written_with_the_sides_swapped():
    trial = disputed(calibration=2)
    for path in ("review/", "remarks/"):
        html = page(trial, f"rounds/calibration/{path}")
        assert "Left is poor" in html and marked_notes(html) == {"good"}
    listed = trial.api("Coordinator", "GET", "rounds/calibration/remarks/").json()["results"]
    assert {(each["note"], each["sides_swapped"]) for each in listed} == {
        ("Left is good.", True),
        ("Left is poor.", False),
    }


def test_adjudication_and_the_release_mark_them_too():
    trial = disputed()
    assert marked_notes(settling_page(trial)) == {"good"}
    notes = pd.read_csv(released(trial).open("notes.csv"))
    assert len(notes) == 4 and notes.sides_swapped.equals(notes.note == "Left is good.")


def test_so_does_the_export_of_details():
    details = pd.read_csv(
        io.StringIO(text_of(disputed().api("Coordinator", "GET", "rounds/main/details.csv")))
    )
    assert len(details) == 4 and details.sides_swapped.equals(details.note == "Left is good.")


def test_a_heading_gives_a_markdown_prompt_without_its_markup():
    trial = Trial(
        rows=[PromptRow.plain("p", "# Is **2 < 3** & [true](https://example.org)?")], is_markdown=True
    )
    trial.score("A", "calibration", flagged=True)
    assert ">Is 2 &lt; 3 &amp; true?</h2>" in page(trial, "rounds/calibration/remarks/")


def test_the_items_of_a_list_stay_apart_on_one_line():
    assert text_start("Do:\n\n- this\n- that", 50, is_markdown=True) == "Do: • this • that"


def test_an_example_gives_each_field_under_its_heading():
    trial = disputed(
        calibration=2, is_markdown=True, headings={"text": "Question", "first": "A", "second": "B"}
    )
    prompt = trial.study.prompts.get(source_id="p0")
    meeting.decide(trial.coordinator, "calibration", prompt.pk, "B is better.", example_of="better")
    trial.move("main")
    for path in ("guidelines/", "category/better/"):
        assert "B is better. Question: Why 0? A: poor B: good" in " ".join(
            strip_tags(page(trial, path)).split()
        )
    client = trial.browser("A")
    client.post(reverse("confirm-guidelines", args=[trial.slug]), {"version": 2})
    desk = text_of(client.get(f"{STUDY}score/"))
    assert ">Question: Why 0?</bdi>" in desk and "you may get them the other way round" in desk


def test_the_guidelines_page_can_be_sent_back_with_or_without_such_an_example():
    trial = disputed(calibration=2, is_markdown=True)
    meeting.decide(
        trial.coordinator, "calibration", trial.study.prompts.first().pk, "B.", example_of="better"
    )
    text, category = trial.study.guidelines.latest().text, trial.study.categories.get()
    publish_document(trial.coordinator, f"Read both.\n\n{text}")
    assert category.examples.count() == 1 and trial.study.categories.get().definition == category.definition
    publish_document(trial.coordinator, text.partition("Examples:")[0])
    assert not category.examples.exists()


@pytest.mark.parametrize("is_markdown", [False, True])
@pytest.mark.parametrize("columns", [["text"], ["text", "first", "second"]])
@pytest.mark.parametrize("repeats", [1, 200])
def test_a_release_without_texts_quotes_no_example(is_markdown, columns, repeats):
    reply = "An **unlicensed** reply_{}:\n\n- one   thing\n- and another\n\n"
    rows = [
        PromptRow(f"p{n}", {each: reply.format(f"{each}{n}") * repeats for each in columns}) for n in (0, 1)
    ]
    trial = Trial(rows=rows, categories=[BETTER], calibration=2, is_markdown=is_markdown)
    for name in "AB":
        for entry in trial.queue(name, "calibration"):
            trial.save(name, "calibration", entry, "A")
    trial.move("review")
    meeting.decide(
        trial.coordinator, "calibration", trial.study.prompts.first().pk, "B.", example_of="better"
    )
    trial.move("main")
    trial.save("A", "main", trial.queue("A", "main")[0], "A")
    trial.move("closed")
    for texts in (True, False):
        assert (b"unlicensed" in released(trial, texts).read("guidelines/version-2.md")) == texts


def test_nobody_is_given_the_name_of_a_side():
    trial = Trial(rows=ROWS, categories=[BETTER], annotators="", is_side_by_side=True)
    invited = [each.member for each in invite(trial.coordinator, [Invitee()] * 3)]
    assert [member.pseudonym for member in invited] == ["C", "D", "E"]
    assert all(was_issued(member, Role.ANNOTATOR) for member in invited)


def test_a_report_shows_each_field_under_its_heading():
    trial = disputed(is_markdown=True)
    headings = [field["heading"] for field in trial.study.prompt_fields]
    on_the_server = dashboard_html(build_report(study_data(trial.rounds["main"])))
    release = released(trial)
    for html in (on_the_server, release.read("report/report.html").decode()):
        assert re.findall(r'class="part-name"[^>]*>([^<]+)', html)[:3] == headings
        assert "<strong>good</strong>" in html
    assert pd.read_csv(release.open("prompts.csv")).text[0] == "Why 0?\n\npoor\n\n**good**"
    without_texts = released(trial, texts=False)
    assert b'class="part"' not in without_texts.read("report/report.html")
    assert b"second" not in without_texts.read("release.json")


def test_markdown_in_a_report_runs_and_fetches_nothing():
    html = markdown("<script>x</script> ![a](b.png) [c](d.html) <http://e.test>", 200)
    assert re.findall(r"<(\w+)", html) == ["p"]


def test_the_only_field_of_a_prompt_is_released_once():
    trial = Trial(rows=[PromptRow(f"p{n}", {"Text": f"Note {n}."}) for n in range(2)], calibration=0)
    trial.score("AB", "main")
    trial.move("closed")
    assert released(trial).read("prompts.csv").count(b"Note 1.") == 1


def test_an_annotator_called_a_is_told_from_the_answer_a():
    trial = disputed()
    assert re.search(r"by [AB]\b", strip_tags(settling_page(trial)))
    assert "Given by" in dashboard_html(build_report(study_data(trial.rounds["main"])))


@pytest.mark.parametrize("is_review", [True, False], ids=["a decision", "a reason"])
def test_a_box_whose_text_is_always_released_says_so(is_review):
    html = (
        page(disputed(calibration=2), "rounds/calibration/review/")
        if is_review
        else settling_page(disputed())
    )
    assert "A release publishes this, in decisions.csv." in html
