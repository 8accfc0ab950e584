"""A scale as a page asks for it: by choosing and listing, with no syntax to know."""

from typing import Any

from rest_framework import serializers

from analysis.data.category import CategoryRow
from analysis.data.scale import YES_NO, Nominal, Ordered, Scale
from analysis.data.scale_text import ordered_scale, with_point_names
from analysis.errors import InputError
from annotation.inputs.fields import Line, Text

NUMBERS, WORDS, LABELS, CHECKLIST = "numbers", "words", "labels", "checklist"
ANSWERS = [
    (NUMBERS, "A number, such as 1 to 5"),
    (WORDS, "Words in order, such as poor, fair, good"),
    (LABELS, "One of several labels, in no order"),
    (CHECKLIST, "A box to tick in a checklist"),
]
LARGEST_NUMBER = 999_999


def _number(label: str, default: int) -> serializers.FloatField:
    return serializers.FloatField(
        label=label, default=default, min_value=-LARGEST_NUMBER, max_value=LARGEST_NUMBER
    )


class BuiltScale(serializers.Serializer):
    answer = serializers.ChoiceField(ANSWERS, label="The answer is", default=NUMBERS)
    low = _number("From", 1)
    high = _number("To", 5)
    step = _number("In steps of", 1)
    point_names = Text(
        label="Names for the numbers",
        rows=3,
        default="",
        help_text="Optional, one a line: a name for each number, or just for the lowest and the highest.",
    )
    choices = Text(rows=4, default="", help_text="One a line. Words in order run from lowest to highest.")
    checklist = Line(default="", help_text="Its name. Boxes with the same checklist stand in one row.")
    allows_cannot_tell = serializers.BooleanField(label="Allow “cannot tell”", default=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        built = {
            name: attrs.pop(name) for name in ("answer", "low", "high", "step", "point_names", "choices")
        }
        if built["answer"] != CHECKLIST:
            attrs["checklist"] = ""
        elif not attrs["checklist"]:
            raise serializers.ValidationError({"checklist": "Name the checklist that this box is in."})
        try:
            return attrs | {"scale": _scale(**built)}
        except InputError as error:
            raise serializers.ValidationError({"answer": str(error)}) from None


class BuiltCategory(BuiltScale):
    name = Line()
    definition = Text(rows=3, default="", help_text="Annotators read it beside the controls.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        return {"row": CategoryRow(**super().validate(attrs))}


class Rescaling(BuiltScale):
    based_on = serializers.IntegerField(default=None, style={"input_type": "hidden"})


def _scale(answer: str, low: float, high: float, step: float, point_names: str, choices: str) -> Scale:
    if answer == CHECKLIST:
        return YES_NO
    if answer == NUMBERS:
        # With a line break at its end, a name that holds a comma is still one name.
        names = point_names + "\n" if "=" in point_names else point_names
        return with_point_names(Ordered.between(low, high, step), names)
    listed = [" ".join(line.split()) for line in choices.splitlines() if line.strip()]
    if len(listed) < 2:
        raise InputError("List at least two choices, each on a line of its own.")
    return ordered_scale(listed) if answer == WORDS else Nominal(tuple(listed))


def as_built(scale: Scale, checklist: str = "", allows_cannot_tell: bool = False) -> dict[str, Any]:
    """What every field of `BuiltScale` holds for this scale."""
    shown = {name: field.default for name, field in BuiltScale().fields.items()}
    shown |= {"checklist": checklist, "allows_cannot_tell": allows_cannot_tell}
    if checklist:
        return shown | {"answer": CHECKLIST}
    if isinstance(scale, Ordered) and scale.step:
        ends = {"low": scale.points[0], "high": scale.points[-1], "step": scale.step}
        return shown | ends | {"answer": NUMBERS, "point_names": _name_lines(scale)}
    return shown | {
        "answer": WORDS if scale.is_ordered else LABELS,
        "choices": "\n".join(map(str, scale.points)),
    }


def _name_lines(scale: Scale) -> str:
    if all(scale.names):
        return "\n".join(scale.names)
    return "\n".join(f"{point} = {scale.name_of(point)}" for point in scale.points if scale.name_of(point))
