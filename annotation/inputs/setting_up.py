"""A new study as the set-up page asks for it: columns that are picked, and categories that are built."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rest_framework import serializers

from analysis import limits
from analysis.data.category import CategoryRow
from analysis.errors import InputError
from analysis.reading.names import name_key
from annotation.inputs.fields import Line, Text, Uploads
from annotation.inputs.new_studies import NewStudy
from annotation.inputs.scales import ANSWERS, CHECKLIST, NUMBERS, BuiltScale
from annotation.inputs.study_templates import label_meant_by


def _lines(text: str) -> list[str]:
    return [" ".join(line.split()) for line in text.splitlines()]


class PromptFiles(serializers.Serializer):
    prompts = Uploads(allow_empty=False)


class BuiltRow(BuiltScale):
    """One row at the desk: a category, or a whole checklist."""

    name = Line()
    answer = serializers.ChoiceField(
        list((dict(ANSWERS) | {CHECKLIST: "A checklist: any number of boxes"}).items()),
        label="The answer is",
        default=NUMBERS,
    )
    definition = Text(rows=3, default="", help_text="Annotators read it beside the controls.")
    examples = Text(rows=2, default="", help_text="Optional, one a line.")
    meanings = Text(
        label="What each means", rows=4, default="", help_text="Optional, a line for each choice."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        name, choices = attrs["name"], list(filter(None, _lines(attrs["choices"])))
        meanings = _lines(attrs["meanings"]) if attrs["answer"] != NUMBERS else []
        if meanings and len(meanings) != len(choices):
            problem = (
                f"Give a line for each of the {len(choices)} choices, or none. There are {len(meanings)}."
            )
            raise serializers.ValidationError({"meanings": problem})
        _refuse_leftover_meanings(choices, meanings)
        built = super().validate(attrs | {"checklist": name})
        row = CategoryRow(name, scale=built["scale"], allows_cannot_tell=built["allows_cannot_tell"])
        if attrs["answer"] == CHECKLIST:
            return {"rows": _boxes(row, choices, meanings or [""] * len(choices))}
        scale = replace(built["scale"], names=tuple(meanings)) if meanings else built["scale"]
        examples = tuple(filter(None, _lines(attrs["examples"])))
        return {"rows": [replace(row, scale=scale, definition=attrs["definition"], examples=examples)]}


def _refuse_leftover_meanings(choices: Sequence[str], meanings: Sequence[str]) -> None:
    for choice, meaning in zip(choices, meanings, strict=False):
        if (label := label_meant_by(meaning)) and name_key(label) != name_key(choice):
            problem = (
                f"“{meaning}” is the template's wording for {label}, not for {choice}."
                " Say what your own choices mean, or empty this box."
            )
            raise serializers.ValidationError({"meanings": problem})


def _boxes(checklist: CategoryRow, names: Sequence[str], definitions: Sequence[str]) -> list[CategoryRow]:
    if not names or max(map(len, names)) > limits.NAME_LENGTH:
        problem = f"List the boxes, each on a line of at most {limits.NAME_LENGTH} characters."
        raise serializers.ValidationError({"choices": problem})
    return [
        replace(checklist, name=name, definition=definition, checklist=checklist.name)
        for name, definition in zip(names, definitions, strict=True)
    ]


class StudyOnPage(NewStudy):
    title = Line(label="Title of the study")
    fields = serializers.ListField(  # type: ignore[assignment]
        child=serializers.CharField(allow_blank=True), default=list
    )
    headings = serializers.ListField(child=Line(allow_blank=True), default=list)  # type: ignore[assignment]
    categories_from = serializers.ChoiceField(
        [
            ("built", "Build them here"),
            ("list", "A list of names, all on one scale"),
            ("file", "A file of categories"),
        ],
        label="Categories come from",
        default="list",
    )
    calibration = serializers.ChoiceField(
        [("enforced", "Calibrate first (recommended)"), ("none", "No calibration")],
        default="enforced",
        help_text="Everyone scores the same few prompts, and reviews them, before the main round opens.",
    )
    preview = None  # type: ignore[assignment]

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        headings = attrs["headings"] or [""] * len(attrs["fields"])
        picked = [
            (column, heading) for column, heading in zip(attrs["fields"], headings, strict=False) if column
        ]
        if attrs["fields"] and not picked:
            raise serializers.ValidationError("Choose at least one column for annotators to see.")
        attrs["fields"] = [column for column, _ in picked]
        attrs["headings"] = [heading for _, heading in picked]
        attrs["is_side_by_side"] = attrs["is_side_by_side"] and len(picked) > 1
        if attrs["categories_from"] == "file" and not attrs["categories_file"]:
            raise serializers.ValidationError({"categories_file": "Choose a file."})
        if attrs["calibration"] == "none":
            attrs["calibration_size"] = 0
        return attrs


def built_categories(built: Sequence[Sequence[CategoryRow]]) -> list[CategoryRow]:
    """The categories of all the rows that were built."""
    categories = [category for row in built for category in row]
    if not categories:
        raise InputError("Add at least one category.")
    checklists = [row[0].checklist for row in built if row[0].checklist]
    for names in ([category.name for category in categories], checklists):
        seen = set()
        for name in names:
            if name_key(name) in seen:
                raise InputError(f"Two categories, boxes or checklists are called {name}. Rename one.")
            seen.add(name_key(name))
    return categories
