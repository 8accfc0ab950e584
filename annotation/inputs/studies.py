from rest_framework import serializers

from analysis import limits
from annotation.inputs.fields import Line, ScaleField, Text
from annotation.models import Phase


class RepeatCalibration(serializers.Serializer):
    categories = serializers.ListField(
        child=Line(),
        default=list,
        max_length=limits.CATEGORIES,
        help_text="For a repeat calibration: the keys of the categories to ask for. Left out, all of them.",
    )
    prompts = serializers.IntegerField(
        label="Number of prompts",
        default=None,
        min_value=1,
        max_value=1_000,
        help_text="For a repeat calibration. Left out, as many as in the last one.",
    )


class Move(RepeatCalibration):
    to = serializers.ChoiceField(choices=Phase.choices)


class Settings(serializers.Serializer):
    title = Line(required=False)
    main_scale = ScaleField(required=False, help_text="It can change until the main round opens.")
    headings = serializers.DictField(
        child=Line(), required=False, help_text="What annotators see above each field, by column."
    )
    consent_text = Text(required=False, help_text="Annotators must agree to this before they score.")


class Copy(serializers.Serializer):
    title = Line(label="Title of the copy")


class NewGuidelines(serializers.Serializer):
    text = Text(
        label="Guidelines",
        rows=24,
        allow_blank=False,
        max_length=limits.CATEGORIES * limits.TEXT_LENGTH,
        help_text="Markdown. The desk shows each category the text under its “## Name” heading.",
    )
    summary = Text(label="What changed, and why", rows=2, default="", help_text="Annotators see this first.")
    based_on = serializers.IntegerField(default=None, help_text="Refuse if the latest version is another.")


class GuidelinesRead(serializers.Serializer):
    version = serializers.IntegerField(min_value=1, max_value=2**31 - 1)


class MeetingNotes(serializers.Serializer):
    notes = Text(label="Meeting notes", rows=5)
    based_on = Text(default=None, help_text="The notes that were read. Refuse if they have changed.")


class Decision(serializers.Serializer):
    decision = Text(rows=2, default="", help_text="A release publishes this, in decisions.csv.")
    example_of = Line(
        default="", help_text="A category's key: makes the prompt an example in the guidelines."
    )
    drop_example = serializers.BooleanField(label="Stop using it as an example", default=False)


class DecisionOnPrompt(Decision):
    # By id, not by rank: a late joiner's scores can reorder the agenda while the page is open.
    prompt = serializers.IntegerField()
    notes = Text(label="Meeting notes", rows=4, default=None, help_text="For the whole round.")


class Comments(serializers.Serializer):
    comments = Text(label="How did you find the task?", rows=5)


class Consent(serializers.Serializer):
    digest = Line(default="", help_text="The SHA-256 of the text that was read. Refuse if it has changed.")
