"""Changes to a study's prompts and categories."""

from typing import Any

from rest_framework import serializers

from analysis import limits
from analysis.data.category import CategoryRow
from analysis.data.scale_text import with_point_names
from annotation.inputs.fields import Line, ScaleField, Text, Uploads


def _changes_meaning() -> serializers.BooleanField:
    return serializers.BooleanField(
        default=False, help_text="False is a correction, which keeps the scores. True sends screens back."
    )


def _summary() -> Text:
    return Text(label="What changed, and why", rows=2, default="", help_text="Annotators see this first.")


def _based_on(what: str) -> serializers.IntegerField:
    return serializers.IntegerField(
        default=None, help_text=f"Refuse if {what} is at another version.", style={"input_type": "hidden"}
    )


class PromptEdit(serializers.Serializer):
    fields = serializers.DictField(  # type: ignore[assignment]
        child=Text(max_length=limits.FIELD_LENGTH), help_text="New texts, by heading or column."
    )
    changes_meaning = _changes_meaning()
    based_on = _based_on("the prompt")


class MorePrompts(serializers.Serializer):
    prompts = Uploads(
        label="Files of prompts", allow_empty=False, help_text="With the same columns as before."
    )


class Headings(serializers.Serializer):
    headings = serializers.DictField(child=Line())


class Instructions(serializers.Serializer):
    text = Text(
        label="Instructions",
        rows=14,
        max_length=limits.CATEGORIES * limits.TEXT_LENGTH,
        help_text="Markdown. The guidelines open with it.",
    )
    summary = _summary()
    based_on = _based_on("the guidelines")


class CategoryEdit(serializers.Serializer):
    name = Line(required=False)
    definition = Text(required=False, rows=6, help_text="Markdown. The desk shows it beside the controls.")
    point_names = serializers.ListField(
        child=Line(allow_blank=True),
        required=False,
        max_length=limits.SCALE_POINTS,
        help_text="One for each point.",
    )
    changes_meaning = _changes_meaning()
    summary = _summary()
    based_on = _based_on("the guidelines")

    def validate_point_names(self, names: list[str]) -> tuple[str, ...]:
        return tuple(names)


class NewScale(serializers.Serializer):
    scale = ScaleField(help_text="Such as 1-5, poor<fair<good or favour,against,neutral.")
    point_names = Text(rows=2, default="", help_text="Such as poor|fair|good, or 1=poor|5=good.")
    checklist = Line(default="", help_text="The row that it is a box in. Its scale is then no,yes.")
    allows_cannot_tell = serializers.BooleanField(label="Allow “cannot tell”", default=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        attrs["scale"] = with_point_names(attrs["scale"], attrs.pop("point_names"))
        return attrs


class NewCategory(NewScale):
    name = Line()
    definition = Text(default="")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        return {"row": CategoryRow(**super().validate(attrs))}


class NewExample(serializers.Serializer):
    text = Text(label="Example", rows=2, allow_blank=False)
    ruling = Text(rows=1, default="", help_text="Optional: the right answer, and why.")
