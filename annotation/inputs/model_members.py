"""Adding a model, running one, and leaving prompts to models."""

import math

from rest_framework import serializers

from analysis import limits
from annotation.inputs.fields import Line, Uploads
from annotation.models import ModelRun
from annotation.services.sampling import FEWEST_DRAWN


class NewModel(serializers.Serializer):
    name = Line(label="The model's name", help_text="As reports will show it.")


class AnswerFiles(serializers.Serializer):
    answers = Uploads(
        label="Files of answers",
        allow_empty=False,
        help_text="A row for each prompt, with its id and a column for each category. Decimals will do.",
    )
    model = Line(
        label="Whose answers they are",
        default="",
        allow_blank=True,
        help_text="Left empty, a column called “model” names them, or else each file's name does. "
        "A name that you uploaded before adds to that model's answers.",
    )


class Continuation(serializers.Serializer):
    scope = serializers.ChoiceField(
        choices=ModelRun.Scope.choices,
        default=None,
        help_text="`trial` is five prompts, `peoples` those that people get, and `everything` the rest too.",
    )
    host = serializers.CharField(
        default=None, style={"input_type": "hidden"}, help_text="Refuse if prompts would go anywhere else."
    )


class NewRun(Continuation):
    scope = serializers.ChoiceField(choices=ModelRun.Scope.choices, default=ModelRun.Scope.PEOPLES)
    model_name = Line(label="Model", help_text="Its name on that server.")
    temperature = serializers.FloatField(
        default=0,
        allow_null=True,
        min_value=0,
        max_value=2,
        help_text="0 gives the steadiest answers. Leave it empty for a model that takes none.",
    )
    guidelines_version = serializers.IntegerField(
        default=None, style={"input_type": "hidden"}, help_text="Refuse if the guidelines have another."
    )

    def validate_temperature(self, temperature: float | None) -> float | None:
        if temperature is not None and math.isnan(temperature):
            raise serializers.ValidationError("A valid number is required.")
        return temperature


class RestFiles(serializers.Serializer):
    prompts = Uploads(
        label="Prompts for models alone", allow_empty=False, help_text="With the same columns as before."
    )


class Sample(serializers.Serializer):
    size = serializers.IntegerField(
        label="Prompts in the sample",
        default=None,
        min_value=FEWEST_DRAWN,
        max_value=limits.PROMPTS,
        help_text="In all, with any that were drawn before.",
    )
