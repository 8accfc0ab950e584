"""The set-up page's answers, on the manual's own example files."""

import textwrap

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from analysis.reading.prompts import PromptColumn
from annotation.inputs.setting_up import BuiltRow
from annotation.inputs.study_templates import GENERATED_TEXT, TEMPLATES
from annotation.models import Member, Study
from annotation.services import accounts
from tests.annotation.studies import browser
from tests.harness.site import CHECKOUT

pytestmark = pytest.mark.django_db


def example_in(page):
    paragraphs = (CHECKOUT / "docs" / "studies" / f"{page}.md").read_text().split("\n\n")
    example = next(paragraph for paragraph in paragraphs if paragraph.startswith("    id,"))
    return SimpleUploadedFile("prompts.csv", textwrap.dedent(example).encode())


@pytest.mark.parametrize(
    ("page", "template", "shown", "rows"),
    [
        ("rating-text", "rating", ["article", "summary"], 4),
        ("codebook", "codebook", ["text"], 2),
        ("two-replies", "comparison", ["question", "reply_a", "reply_b"], 1),
        ("relevance", "relevance", ["text"], 8),
    ],
)
def test_each_template_previews_the_manuals_file_and_stores_nothing(page, template, shown, rows):
    client = browser(accounts.create_user(is_owner=True))
    columns = client.post(f"/new/prompts/columns/?template={template}", {"prompts": example_in(page)})
    fields, headings = zip(*columns.context["picked"], strict=True)
    assert list(fields) == shown

    typed = {"title": "Mine", "fields": fields, "headings": headings, **TEMPLATES[template].initial}
    for number, category in enumerate(TEMPLATES[template].categories):
        typed["row"] = [*typed.get("row", []), f"row{number}"]
        typed |= {f"row{number}-{name}": value for name, value in category.items()}
    preview = client.post("/new/prompts/preview/", typed | {"prompts": example_in(page)})
    screen = preview.context["screen"]
    assert len(screen["blocks"][0]) == rows
    assert tuple(field["name"] for field in screen["entries"][0]["fields"]) == headings
    assert not Study.objects.exists() and not Member.objects.exists()


@pytest.mark.parametrize(
    ("columns", "guess"),
    [
        ({"Summary": "a b", "text": "a b"}, ["text", "Summary"]),
        ({"model": "gpt", "paper": "a b", "abstract": "a b"}, ["paper", "abstract"]),
        ({"model": "gpt", "poem": "a b"}, ["", "poem"]),
        ({"model": "gpt"}, ["", ""]),
    ],
)
def test_fields_are_guessed_by_name_and_then_by_holding_sentences(columns, guess):
    found = [PromptColumn(name, (sample,), "") for name, sample in columns.items()]
    assert GENERATED_TEXT.guess_fields(found) == guess


@pytest.mark.parametrize(
    ("typed", "field", "words"),
    [
        ({"answer": "labels", "choices": "a\nb\nc", "meanings": "one\ntwo"}, "meanings", "each of the 3"),
        ({"answer": "checklist"}, "choices", "List the boxes"),
        ({"answer": "labels", "choices": "yes\nYes"}, "answer", "twice"),
        ({"high": 7, "point_names": "a\nb\nc\nd\ne"}, "answer", "7 points, but 5 names"),
    ],
)
def test_a_category_that_cannot_be_built_is_refused_at_its_field(typed, field, words):
    row = BuiltRow(data={"name": "Tone", **typed})
    assert not row.is_valid()
    assert words in row.errors[field][0]


@pytest.mark.parametrize("answer", ["labels", "words", "checklist"])
def test_a_templates_meaning_is_refused_beside_another_label(answer):
    topics = TEMPLATES["codebook"].categories[1] | {"answer": answer}
    assert BuiltRow(data=topics | {"choices": "cost\nhealth\nfairness"}).is_valid()
    row = BuiltRow(data=topics | {"choices": "Cost\nParking\nFairness"})
    assert not row.is_valid() and "for Health, not for Parking" in row.errors["meanings"][0]


def warnings_on_summaries(**typed):
    lines = [f"{system},d{n},Article {n}.,Summary {system}{n}." for system in "xyz" for n in range(20)]
    file = SimpleUploadedFile("p.csv", "\n".join(["system,paper,article,summary", *lines]).encode())
    usual = {"title": "Mine", "prompts": file, "fields": ["article", "summary"], "group_column": ""}
    usual |= {f"row0-{name}": value for name, value in GENERATED_TEXT.categories[0].items()}
    client = browser(accounts.create_user(is_owner=True))
    sent = usual | {"row": "row0", "categories_from": "built"} | typed
    return client.post("/new/prompts/preview/?template=rating", sent).context["warnings"]


def test_the_preview_points_out_a_repeated_column_and_a_calibration_on_one_system():
    repeated, lopsided = warnings_on_summaries()
    assert "only 20 different values of “article”" in repeated and "“x” as its “system”" in lopsided
    [hidden] = warnings_on_summaries(fields=["summary"], calibration="none")
    assert "values of “paper”" in hidden
    assert warnings_on_summaries(group_column="paper", calibration_choice="random") == []


def test_the_preview_points_out_the_templates_wording_on_a_renamed_category():
    [warning] = warnings_on_summaries(group_column="paper", calibration="none", **{"row0-name": "Toxicity"})
    assert warning.startswith("Toxicity still has the template's definition") and "Very poor" in warning
