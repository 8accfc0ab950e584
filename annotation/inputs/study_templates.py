"""What the set-up page starts from. The wording is model-written, and a coordinator edits all of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from analysis.reading.prompts import PromptColumn
from annotation.inputs.scales import CHECKLIST, LABELS, NUMBERS


@dataclass(frozen=True)
class Slot:
    """A field that a template expects. Its heading is neutral: a column's name may give a system away."""

    heading: str
    usual_names: tuple[str, ...]


@dataclass(frozen=True)
class StudyTemplate:
    name: str
    about: str
    file_advice: str
    slots: Sequence[Slot]
    initial: Mapping[str, Any]  # for `StudyOnPage`
    categories: Sequence[Mapping[str, Any]] = field(default_factory=lambda: [{}])  # for `BuiltRow`

    def guess_fields(self, columns: Sequence[PromptColumn]) -> list[str]:
        """A column for each slot: by its name, or else the next that holds sentences. "" if there is none."""
        free = {each.name.casefold(): each for each in columns if each.usual_role not in ("id", "group")}
        chosen = []
        for slot in self.slots:
            usual = next((name for name in slot.usual_names if name in free), None)
            chosen.append(free.pop(usual).name if usual else "")
        prose = [each.name for each in free.values() if any(" " in sample for sample in each.samples)]
        empty = [place for place, column in enumerate(chosen) if not column]
        # With too few columns the first slots stay empty, since they hold only context.
        for place, column in zip(empty[max(0, len(empty) - len(prose)) :], prose, strict=False):
            chosen[place] = column
        return chosen


def _quality(name: str, definition: str) -> dict[str, Any]:
    names = "Very poor\nPoor\nFair\nGood\nExcellent"
    return {"name": name, "definition": definition, "answer": NUMBERS, "point_names": names}


_TEXT = Slot("Text", ("text", "question", "prompt", "sentence", "post", "tweet", "comment"))

GENERATED_TEXT = StudyTemplate(
    name="Rate generated text",
    about="Summaries, translations or replies, each on named scales from 1 to 5.",
    file_advice="a column for the text to rate and, if it has one, another for its source",
    slots=[
        Slot("Source", ("source", "article", "document", "context", "input", "prompt", "question")),
        Slot("Text to rate", ("summary", "output", "response", "reply", "translation", "answer", "text")),
    ],
    initial={
        "categories_from": "built",
        "is_side_by_side": True,
        "instructions": "Read the source first, and then the text to rate. Score each quality on its own:"
        " a text can read well and still be wrong. Work alone.",
    },
    categories=[
        _quality("Coherence", "The text holds together, and each sentence follows from those before it."),
        _quality("Consistency", "The source supports all that the text states. Nothing is invented."),
        _quality("Fluency", "Each sentence is grammatical and easy to read, whatever it says."),
        _quality("Relevance", "The text keeps what matters most in the source, and leaves out the rest."),
    ],
)
CODEBOOK = StudyTemplate(
    name="Apply a codebook",
    about="Labels such as stance, a checklist of topics, and “cannot tell”.",
    file_advice="a column for the text to code",
    slots=[_TEXT],
    initial={
        "categories_from": "built",
        "instructions": "Code what the text says, not what you suppose that its author thinks. Work alone.",
    },
    categories=[
        {
            "name": "Stance",
            "definition": "The position that the author takes on the subject.",
            "answer": LABELS,
            "choices": "favour\nagainst\nneutral",
            "meanings": "The author supports it.\nThe author opposes it.\nThe author takes no side.",
            "allows_cannot_tell": True,
        },
        {
            "name": "Topics",
            "answer": CHECKLIST,
            "choices": "Cost\nHealth\nFairness",
            "meanings": "Prices, taxes or jobs.\nIllness, safety or well-being.\nWho gains and who loses.",
        },
    ],
)
TWO_REPLIES = StudyTemplate(
    name="Compare two replies",
    about="Two texts side by side, and a choice of A, B or tie.",
    file_advice="a column for the question and one for each reply",
    slots=[
        Slot("Question", ("question", "prompt", "instruction", "input", "text")),
        Slot("Reply A", ("reply_a", "response_a", "answer_a", "output_a", "a")),
        Slot("Reply B", ("reply_b", "response_b", "answer_b", "output_b", "b")),
    ],
    initial={
        "categories_from": "built",
        "is_side_by_side": True,
        "is_markdown": True,
        "instructions": "Read the question and both replies to the end before you choose."
        " A reply is not better for being longer, or for standing first. Work alone.",
    },
    categories=[
        {
            "name": "Better reply",
            "definition": "Which reply is more use to the person who asked? Being right comes first.",
            "answer": LABELS,
            "choices": "A\nB\ntie",
            "meanings": "Reply A is better.\nReply B is better.\nThey are as good, or as bad, as each other.",
        }
    ],
)
RELEVANCE = StudyTemplate(
    name="Score relevance",
    about="The design of the CycIC3 study, on your own prompts or categories.",
    file_advice="a column for the text to score",
    slots=[_TEXT],
    initial={"categories_from": "list"},
)
TEMPLATES = {
    "rating": GENERATED_TEXT,
    "codebook": CODEBOOK,
    "comparison": TWO_REPLIES,
    "relevance": RELEVANCE,
}


def label_meant_by(meaning: str) -> str | None:
    """The label that a template explains in just these words."""
    for category in (each for template in TEMPLATES.values() for each in template.categories):
        meanings = category.get("meanings", "").splitlines()
        if meaning in meanings:
            return category["choices"].splitlines()[meanings.index(meaning)]
    return None
