from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotation.inputs.fields import Text


@extend_schema_field({"oneOf": [{"type": "number"}, {"type": "string"}], "nullable": True})
class Label(serializers.JSONField):
    """A page posts it as JSON too, so that 3 and "3" stay apart."""


class Ruling(serializers.Serializer):
    label = Label(  # type: ignore[assignment]
        allow_null=True, help_text="A point of the category's scale, or null for truly ambiguous."
    )
    reason = Text(
        label="Why (optional)", rows=1, default="", help_text="A release publishes this, in decisions.csv."
    )
    based_on = serializers.IntegerField(
        default=None, help_text="The revision that was read, or 0 for none. Refuse if there is another."
    )
