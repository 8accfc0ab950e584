"""A form for each kind of report. Its docstring is what the Reports page says about it."""

from importlib.util import find_spec
from typing import Any

from rest_framework import serializers

from analysis import limits
from analysis.errors import InputError
from analysis.further.plan_options import PlanOptions
from analysis.report.options import ReportOptions
from annotation.access.blinding import reveal_to_staff
from annotation.access.hidden_ids import draws_on_ids, require_ids_open
from annotation.inputs.fields import Line, Uploads
from annotation.models import Member, Report, Round
from annotation.services.reports import request_report


def _threshold() -> serializers.IntegerField:
    meaning = "A score at or above it counts as yes. Left empty, the scale's middle."
    return serializers.IntegerField(default=None, help_text=meaning)


def scorers(round: Round) -> list[str]:
    seats = round.seats.filter(revisions__gt=0).order_by("member__annotator_number")
    return list(seats.values_list("member__pseudonym", flat=True))


class ReportRequest(serializers.Serializer):
    kind: Report.Kind

    def request(self, actor: Member, round_slug: str) -> Report:
        given = dict(self.validated_data)
        if unknown := set(given.get("exclude", ())) - set(scorers(reveal_to_staff(actor, round_slug))):
            raise InputError(f"Nobody called {min(unknown)!r} has scored in this round.")
        if draws_on_ids(self.kind, given):
            require_ids_open(actor)
        if unknown := set(given.get("by", ())) - set(actor.study.attribute_names):
            raise InputError(f"The prompts have no attribute {min(unknown)!r} to compare by.")
        uploads = {name: given.pop(name) for name, field in self.fields.items() if isinstance(field, Uploads)}
        baseline = tuple(given.pop("baseline").split("/")) if "baseline" in given else None
        return request_report(actor, round_slug, self.kind, given, uploads, baseline)


class AgreementRequest(ReportRequest):
    """The whole report on a round as it stands now, with tables, figures and LaTeX to download."""

    kind = Report.Kind.AGREEMENT

    threshold = _threshold()
    metric = serializers.ChoiceField(
        label="Alpha on ordered scales",
        choices=[("ordinal", "Ordinal"), ("interval", "Interval")],
        default=ReportOptions.metric,
        help_text="Ordinal uses only the order of the points. Interval takes their steps as equal.",
    )
    resamples = serializers.IntegerField(default=ReportOptions.resamples, help_text="For the 95% intervals.")
    seed = serializers.IntegerField(
        default=ReportOptions.seed, help_text="The same seed, the same intervals."
    )
    exclude = serializers.ListField(
        label="Leave out",
        child=Line(),
        default=list,
        max_length=limits.ANNOTATORS,
        help_text="Annotators, by pseudonym. The report says so, and gives alpha with them too.",
    )
    by = serializers.ListField(
        label="Compare by",
        child=Line(),
        default=list,
        max_length=2,
        help_text="An attribute of the prompts. For win rates, the two that name the sides' systems.",
    )
    epsilon = serializers.FloatField(
        label="Allowance to a model",
        default=ReportOptions.epsilon,
        help_text="The alt-test's epsilon: 0.2 against experts, 0.15 for skilled people, 0.1 for a crowd.",
    )


class ComparisonRequest(ReportRequest):
    """Whether agreement rose or fell since another round or study with the same categories."""

    kind = Report.Kind.COMPARISON

    baseline = serializers.RegexField(
        r"\A[-\w]{1,60}/[-\w]{1,50}\Z",
        label="Compare with",
        help_text="The earlier round, as STUDY/ROUND: cycic3/calibration.",
    )


class PlanRequest(ReportRequest):
    """How many annotators, prompts and hours it takes to measure agreement as precisely as you need."""

    kind = Report.Kind.PLAN

    width = serializers.FloatField(
        default=PlanOptions.width, help_text="Of alpha's 95% interval, end to end."
    )
    alpha = serializers.FloatField(
        label="Assumed alpha", default=None, help_text="Left empty, this round's scores serve as the pilot."
    )
    categories = serializers.IntegerField(default=None, help_text="Left empty, as many as in this study.")
    seconds = serializers.FloatField(default=PlanOptions.seconds, help_text="For one screen of sliders.")
    hours_each = serializers.FloatField(
        default=PlanOptions.hours_each, help_text="The most that one annotator gives."
    )
    group_size = serializers.IntegerField(
        default=None, help_text="2 if prompts come in related pairs. Left empty, as in this round."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        stated = {name: value for name, value in attrs.items() if value is not None}
        PlanOptions(**stated)  # refused now, rather than by the job
        return stated


class ClassifierRequest(ReportRequest):
    """Trains a classifier on the consensus labels, tests it, and shows what another benchmark covers."""

    kind = Report.Kind.CLASSIFIER

    benchmark = Uploads(default=list, help_text="Optional: files of prompts to tag.")
    threshold = _threshold()
    embeddings = serializers.BooleanField(
        label="Use sentence embeddings",
        default=False,
        help_text="Needs the embeddings extra. The first use downloads a 90 MB model from Hugging Face.",
    )

    def validate_embeddings(self, wanted: bool) -> bool:
        if wanted and not find_spec("onnxruntime"):
            raise serializers.ValidationError("This server was installed without the embeddings extra.")
        return wanted


class ReasonersRequest(ReportRequest):
    """Models' accuracy on the prompts, category by category, with paired tests between the models."""

    kind = Report.Kind.REASONERS

    gold = Uploads(label="Right answers", allow_empty=False, help_text="By prompt id, or one a line.")
    models = Uploads(label="Models' answers", allow_empty=False, help_text="One file for each model.")
    prompts = Uploads(
        label="Question files", default=list, help_text="For answers without ids: the files that they follow."
    )
    threshold = _threshold()


REQUESTS: dict[str, type[ReportRequest]] = {form.kind: form for form in ReportRequest.__subclasses__()}
