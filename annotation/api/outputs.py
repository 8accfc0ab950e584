"""The shapes of the API's answers."""

from typing import Any

from django.urls import reverse
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from analysis.data.scale import KINDS
from annotation.access.gate import working_round
from annotation.access.hidden_ids import hides_ids_from
from annotation.inputs.ratings import Scores
from annotation.models import (
    ApiToken,
    AuditEntry,
    Category,
    Example,
    Guidelines,
    Member,
    Rating,
    Report,
    Round,
    RoundCategory,
)
from annotation.models.prompts import without_prompt_id
from annotation.queries.categories import described
from annotation.queries.health import job_trouble
from annotation.queries.meeting_advice import Difference, Repeat
from annotation.queries.reports import file_names
from annotation.queries.sides import saw_sides_swapped
from annotation.services.studies import Setup

DESK_VERSION = "It grows whenever prompts, categories or guidelines change."


@extend_schema_field({"oneOf": [{"type": "number"}, {"type": "string"}]})
class Point(serializers.ReadOnlyField):
    pass


class AskedCategory(serializers.Serializer):
    """A category as a round asks for it."""

    key = serializers.CharField()
    name = serializers.CharField()
    scale = serializers.CharField()
    kind = serializers.ChoiceField(list(KINDS))
    control = serializers.CharField()
    points = serializers.ListField(child=Point())
    point_names = serializers.ListField(child=serializers.CharField(allow_blank=True))
    checklist = serializers.CharField(allow_blank=True)
    allows_cannot_tell = serializers.BooleanField()

    def to_representation(self, instance: RoundCategory) -> dict[str, Any]:
        return described(instance)


class ExampleOutput(serializers.ModelSerializer):
    text = serializers.CharField(source="__str__")

    class Meta:
        model = Example
        fields = ["id", "text", "ruling"]


class CategoryOutput(serializers.ModelSerializer):
    examples = ExampleOutput(many=True)

    class Meta:
        model = Category
        fields = ["key", "name", "definition", "examples"]


class Wording(serializers.Serializer):
    version = serializers.IntegerField()
    fields = serializers.DictField(child=serializers.CharField(allow_blank=True))  # type: ignore[assignment]


class PromptOutput(Wording):
    source_id = serializers.CharField()
    group = serializers.CharField(allow_blank=True)
    attributes = serializers.DictField(child=serializers.CharField(allow_blank=True))
    is_retired = serializers.BooleanField()
    earlier_versions = Wording(many=True)


class Added(serializers.Serializer):
    added = serializers.IntegerField()


class RoundOutput(serializers.ModelSerializer):
    """The scale and its ends are null unless all the round's categories share them."""

    scale = serializers.CharField(source="shared_scale", allow_null=True)
    scale_low = serializers.SerializerMethodField()
    scale_high = serializers.SerializerMethodField()
    guideline_versions = serializers.ListField(child=serializers.IntegerField())
    categories = AskedCategory(many=True)

    class Meta:
        model = Round
        fields = [
            *("slug", "kind", "state", "prompt_count", "guideline_versions", "categories"),
            *("scale", "scale_low", "scale_high"),
        ]

    def get_scale_low(self, round: Round) -> float | None:
        return min(self._numbers(round), default=None)

    def get_scale_high(self, round: Round) -> float | None:
        return max(self._numbers(round), default=None)

    def _numbers(self, round: Round) -> list[float]:
        points = round.shared_scale.points if round.shared_scale else ()
        return [point for point in points if not isinstance(point, str)]


class Self(serializers.ModelSerializer):
    id = serializers.UUIDField(source="uid")
    annotates = serializers.BooleanField()

    class Meta:
        model = Member
        fields = ["id", "pseudonym", "role", "status", "annotates", "is_calibrated"]


class Person(Self):
    name = serializers.CharField(source="user.name", default="")
    email = serializers.CharField(source="user.email", default="")

    class Meta(Self.Meta):
        fields = [*Self.Meta.fields, "name", "email", "is_excluded"]


class StudyOutput(serializers.Serializer):
    """A study, as one of its members sees it."""

    slug = serializers.CharField(source="study.slug")
    title = serializers.CharField(source="study.title")
    phase = serializers.CharField(source="study.phase")
    round = serializers.CharField(source="study.present_round.slug")
    rounds = RoundOutput(source="study.rounds_in_order", many=True)
    categories = serializers.SerializerMethodField(help_text="Of the round that the caller is on.")
    blocks = serializers.SerializerMethodField(help_text="The same, screen by screen.")
    guidelines_version = serializers.IntegerField(source="study.guidelines_version")
    desk_version = serializers.IntegerField(source="study.desk_version", help_text=DESK_VERSION)
    simulated = serializers.BooleanField(source="study.is_simulated")
    credit = serializers.CharField(source="study.credit")
    consent_text = serializers.CharField(source="study.consent_text")
    assigned = serializers.IntegerField(help_text="The caller's screens, in all rounds together.")
    member = Self(source="*")

    @extend_schema_field(AskedCategory(many=True))
    def get_categories(self, member: Member) -> list[dict[str, Any]]:
        return list(map(described, working_round(member).categories))

    @extend_schema_field(serializers.ListField(child=AskedCategory(many=True)))
    def get_blocks(self, member: Member) -> list[list[dict[str, Any]]]:
        return [list(map(described, block)) for block in working_round(member).blocks]


class Preview(serializers.Serializer):
    prompt_count = serializers.SerializerMethodField()
    calibration_ids = serializers.ListField(child=serializers.CharField())
    categories = serializers.SerializerMethodField()

    def get_prompt_count(self, setup: Setup) -> int:
        return len(setup.prompts)

    def get_categories(self, setup: Setup) -> list[str]:
        return [category.name for category in setup.categories]


class InvitationOutput(serializers.Serializer):
    member = Person()
    link = serializers.CharField()
    emailed = serializers.BooleanField()


class InvitationList(serializers.Serializer):
    results = InvitationOutput(many=True)


class ProgressOutput(serializers.Serializer):
    id = serializers.UUIDField()
    pseudonym = serializers.CharField()
    status = serializers.CharField()
    round = serializers.CharField()
    rated = serializers.IntegerField()
    assigned = serializers.IntegerField()
    holds_up_gate = serializers.BooleanField()
    seconds_a_rating = serializers.FloatField(allow_null=True)
    last_saved_at = serializers.DateTimeField(allow_null=True)
    expected_finish = serializers.DateTimeField(allow_null=True)
    signs = serializers.ListField(child=serializers.CharField())


class ShownField(serializers.Serializer):
    name = serializers.CharField()
    text = serializers.CharField(allow_blank=True)
    html = serializers.CharField(required=False, help_text="In a study whose prompts are Markdown.")


class QueueEntry(serializers.Serializer):
    id = serializers.CharField()
    source_id = serializers.CharField(help_text="Opaque in a study with named fields.")
    text = serializers.CharField(help_text="The fields, one after another.")
    fields = ShownField(many=True)  # type: ignore[assignment]
    prompt_version = serializers.IntegerField()
    block = serializers.IntegerField()
    scores = Scores(allow_null=True, help_text="Null until saved, and again once sent back.")
    is_sent_back = serializers.BooleanField()
    kept_scores = Scores(allow_null=True, help_text="Those of a screen that was sent back which still count.")
    revision = serializers.IntegerField()
    confidence = serializers.IntegerField(allow_null=True)
    flagged = serializers.BooleanField()
    note = serializers.CharField(allow_blank=True)
    seconds = serializers.FloatField(allow_null=True)


class Saved(serializers.Serializer):
    id = serializers.CharField()
    revision = serializers.IntegerField()
    is_sent_back = serializers.BooleanField(help_text="It was given to a wording whose meaning has changed.")
    desk_version = serializers.IntegerField(help_text=DESK_VERSION)


class PromptId(serializers.CharField):
    """As the member in the context may know it."""

    def to_representation(self, value: Any) -> str:
        return value.annotators_id if hides_ids_from(self.context["member"]) else value.source_id


class Remark(serializers.ModelSerializer):
    prompt_id = PromptId(source="prompt")
    annotator = serializers.CharField(source="seat.member.pseudonym")
    sides_swapped = serializers.SerializerMethodField(
        help_text="Whether the note's writer saw the two compared texts the other way round."
    )

    class Meta:
        model = Rating
        fields = ["prompt_id", "annotator", "flagged", "note", "sides_swapped", "saved_at"]

    def get_sides_swapped(self, rating: Rating) -> bool:
        return saw_sides_swapped(rating, self.context["round"])


class DiscussedPrompt(serializers.Serializer):
    id = serializers.IntegerField(source="prompt.pk")
    source_id = PromptId(source="prompt")
    text = serializers.CharField(source="prompt.text")
    disagreement = serializers.FloatField(allow_null=True)
    decision = serializers.CharField(source="prompt.decision")
    is_example = serializers.BooleanField(source="prompt.is_example")


class FindingOutput(serializers.Serializer):
    category = serializers.CharField()
    cause = serializers.CharField()
    is_suspected = serializers.BooleanField(help_text="The round is too small to be sure.")
    annotators = serializers.ListField(child=serializers.CharField())
    headline = serializers.CharField()
    evidence = serializers.CharField(allow_blank=True)
    advice = serializers.CharField(allow_blank=True)


class DifferenceOutput(serializers.Serializer):
    category = serializers.CharField(source="category.name")
    sentence = serializers.CharField()
    prompts = serializers.SerializerMethodField()

    def get_prompts(self, difference: Difference) -> list[int]:
        return [prompt.pk for prompt in difference.prompts]


class RepeatOutput(serializers.Serializer):
    categories = serializers.SerializerMethodField()
    prompts = serializers.IntegerField()

    def get_categories(self, repeat: Repeat) -> list[str]:
        return [category.key for category in repeat.categories]


class AdviceOutput(serializers.Serializer):
    findings = FindingOutput(many=True, help_text="Each category's weightiest first.")
    differences = DifferenceOutput(many=True, help_text="Where the caller stands apart.")
    repeat = RepeatOutput(allow_null=True, help_text="A repeat of the weak categories, to send to `phase/`.")


class MeetingOutput(serializers.Serializer):
    alphas = serializers.DictField(child=serializers.FloatField(allow_null=True))
    notes = serializers.CharField(source="round.meeting_notes")
    prompts = DiscussedPrompt(source="agenda", many=True)


class GuidelinesOutput(serializers.ModelSerializer):
    class Meta:
        model = Guidelines
        fields = ["version", "text", "summary", "created_at"]


class AuditOutput(serializers.ModelSerializer):
    actor = serializers.CharField()
    act = serializers.SerializerMethodField()
    subject = serializers.CharField(allow_null=True)

    class Meta:
        model = AuditEntry
        fields = ["created_at", "actor", "act", "subject"]

    def get_act(self, entry: AuditEntry) -> str:
        return without_prompt_id(entry.act) if self.context["hides_ids"] else entry.act


class Token(serializers.ModelSerializer):
    class Meta:
        model = ApiToken
        fields = ["id", "name", "created_at"]


class IssuedToken(serializers.Serializer):
    id = serializers.IntegerField()
    token = serializers.CharField()


class ReportLine(serializers.ModelSerializer):
    url = serializers.SerializerMethodField()
    round = serializers.CharField(source="round.slug")

    class Meta:
        model = Report
        fields = ["url", "kind", "round", "status", "created_at"]

    def get_url(self, report: Report) -> str:
        return self._address("api:report", report)

    def _address(self, name: str, report: Report, *rest: str) -> str:
        path = reverse(name, args=[report.round.study.slug, report.pk, *rest])
        return self.context["request"].build_absolute_uri(path)


class ReportOutput(ReportLine):
    files = serializers.SerializerMethodField()
    detail = serializers.SerializerMethodField()

    class Meta(ReportLine.Meta):
        fields = [
            *ReportLine.Meta.fields,
            "detail",
            "parameters",
            "data_version",
            "score_count",
            "read_at",
            "files",
        ]

    def get_files(self, report: Report) -> dict[str, str]:
        return {name: self._address("api:report-file", report, name) for name in file_names(report)}

    def get_detail(self, report: Report) -> str:
        return job_trouble(report) or report.detail
