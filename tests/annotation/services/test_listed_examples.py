"""A script edits the guidelines page around the examples in it."""

import pytest

from analysis.data.category import CategoryRow
from analysis.data.prompt import PromptRow
from analysis.errors import InputError
from annotation.models import Example
from annotation.services import meeting
from annotation.services.guidelines import publish_document
from tests.annotation.studies import Trial, text_of
from tests.annotation.views.pages import STUDY

RULINGS = ["Length is not merit.", "Both are (about) right."]


def with_examples(fields, **options):
    """The two prompts are nearly alike, as those of a pair are."""
    rows = [PromptRow(f"p{n}", {name: text.format(n) for name, text in fields.items()}) for n in range(2)]
    categories = [CategoryRow(name, "How it reads.") for name in ("Merit", "Tone")]
    trial = Trial(rows=rows, categories=categories, calibration=2, **options)
    trial.score("AB", "calibration")
    trial.move("review")
    for prompt, ruling in zip(trial.study.prompts.order_by("source_id"), RULINGS, strict=True):
        meeting.decide(trial.coordinator, "calibration", prompt.pk, ruling, example_of="merit")
    return trial


@pytest.fixture(params=[["text"], ["text", "reply"]], ids=["one field", "two"])
def trial(request):
    fields = {"text": "Is a_{0} * 2 more than the sum of its parts?", "reply": "It is, when a_{0} > 0."}
    return with_examples({name: fields[name] for name in request.param})


def page_text(trial):
    return trial.study.guidelines.latest().text


def stored(trial):
    definitions = list(trial.study.categories.values_list("definition", flat=True))
    return list(Example.objects.values_list("prompt__source_id", "ruling")), definitions


@pytest.mark.parametrize(
    ("typed", "ruling"), [("Length is no merit.", "Length is no merit."), (r"a\_0 (only)", "a_0 (only)")]
)
def test_a_reworded_ruling_stays_with_its_example(trial, typed, ruling):
    publish_document(trial.coordinator, page_text(trial).replace(RULINGS[0], typed))
    assert stored(trial) == ([("p0", ruling), ("p1", RULINGS[1])], ["How it reads."] * 2)


def test_a_ruling_can_be_taken_off_an_example():
    trial = with_examples({"text": "Is {} odd?"})
    publish_document(trial.coordinator, page_text(trial).replace(f" ({RULINGS[0]})", ""))
    assert stored(trial) == ([("p0", ""), ("p1", RULINGS[1])], ["How it reads."] * 2)


def test_one_of_two_alike_examples_can_be_taken_out(trial):
    lines = [line for line in page_text(trial).splitlines() if r"a\_0" not in line and RULINGS[0] not in line]
    publish_document(trial.coordinator, "\n".join([*lines, "", "- Go by your first impression."]))
    assert stored(trial)[0] == [("p1", RULINGS[1])]


def test_a_page_that_is_published_again_brings_its_examples_back(trial):
    before, text = stored(trial), page_text(trial)
    trial.move("main")
    dropped = publish_document(trial.coordinator, trial.study.guidelines.earliest("version").text)
    assert (stored(trial)[0], dropped.summary) == ([], "Some examples have been removed or moved.")
    publish_document(trial.coordinator, text)
    assert stored(trial) == before


def test_a_definitions_own_list_makes_no_example():
    trial = Trial(rows=[PromptRow(word, {"text": word}) for word in ("dry", "wet")], calibration=2)
    publish_document(trial.coordinator, page_text(trial) + "\n- dry (without feeling)\n")
    assert not Example.objects.exclude(prompt=None).exists()


def test_examples_can_be_moved_to_another_category(trial):
    before, text = stored(trial), page_text(trial)
    opening, examples = text.partition("## Tone")[0].split("Examples:")
    publish_document(trial.coordinator, f"{opening}## Tone\n\nHow it reads.\n\nExamples:{examples}")
    assert stored(trial) == before
    assert {example.category.key for example in Example.objects.all()} == {"tone"}


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.replace("the sum of", "all of"),
        lambda text: text.replace("- ", "* "),
        lambda text: text.replace("## Merit", "").replace("## Tone", "## Merit\n\n## Tone"),
    ],
    ids=["its prompt reworded", "other bullets", "among the instructions"],
)
def test_an_example_that_can_still_be_read_is_not_dropped(trial, edit):
    before, text = stored(trial), page_text(trial)
    with pytest.raises(InputError, match="Change only its ruling, or take all of its lines out"):
        publish_document(trial.coordinator, edit(text))
    assert (stored(trial), page_text(trial)) == (before, text)


@pytest.mark.parametrize(
    ("is_markdown", "shown"), [(True, "<pre><code>if a &lt; 0:\n"), (False, "if a &lt; 0:\n    b()")]
)
def test_annotators_can_read_a_long_example_whole(is_markdown, shown):
    reply = "```\nif a < {}:\n    b()\n```\n\n" + "And so on. " * 300 + "The end."
    trial = with_examples({"text": reply}, is_markdown=is_markdown)
    page = text_of(trial.browser("A").get(f"{STUDY}guidelines/"))
    assert shown in page and page.count("The end.") == 2
    assert "The end." not in text_of(trial.browser("A").get(f"{STUDY}guidelines/?version=1"))


def test_a_short_example_is_not_shown_twice():
    page = text_of(with_examples({"text": "Is {} odd?"}).browser("A").get(f"{STUDY}guidelines/"))
    assert "Is 0 odd?" in page and "The examples in full" not in page
