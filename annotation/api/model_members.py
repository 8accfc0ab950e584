from uuid import UUID

from django.http import StreamingHttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.reading.prompts import read_prompts
from annotation.access.blinding import reveal_model_answers
from annotation.access.roles import seat_in
from annotation.api.base import Endpoint
from annotation.api.reports import CSV, Export
from annotation.inputs import model_members as inputs
from annotation.models import Member, ModelRun
from annotation.queries.model_data import model_answers_csv
from annotation.queries.model_members import find_model, model_progress, models_in
from annotation.queries.prompts import fields_to_read
from annotation.services import model_members, model_runs, sampling
from annotation.services.adding_prompts import add_prompts
from annotation.services.model_files import import_files


class RunOutput(serializers.ModelSerializer):
    class Meta:
        model = ModelRun
        fields = [
            "model_name",
            "temperature",
            "guidelines_version",
            "host",
            "scope",
            "status",
            "detail",
            "calls",
        ]


class ModelOutput(serializers.Serializer):
    """A model, and how many screens of the main round it has answered."""

    id = serializers.UUIDField(source="member.uid")
    name = serializers.CharField(source="member.pseudonym")
    answered = serializers.IntegerField()
    refused = serializers.IntegerField()
    malformed = serializers.IntegerField()
    run = RunOutput(allow_null=True)


class IssuedModel(serializers.Serializer):
    id = serializers.UUIDField()
    token = serializers.CharField()


class ModelList(serializers.Serializer):
    results = ModelOutput(many=True)


class PromptCount(serializers.Serializer):
    prompts = serializers.IntegerField()


class ModelEndpoint(Endpoint):
    def described(self, model: Member, status: int = 200) -> Response:
        [progress] = model_progress(self.member.study, [find_model(self.member, model.uid)])
        return Response(ModelOutput(progress).data, status=status)


class Models(Endpoint):
    @extend_schema(responses=ModelOutput(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The study's models, without their answers."""
        study = self.coordinator.study
        return self.listed(model_progress(study, list(models_in(study))), ModelOutput)

    @extend_schema(request=inputs.NewModel, responses={201: IssuedModel})
    def post(self, request: Request, slug: str) -> Response:
        """Add a model. Its token, in this answer only, reads its own queue and saves, and no more."""
        model, token = model_members.add_model(self.coordinator, **self.given(inputs.NewModel))
        return Response({"id": model.uid, "token": token}, status=201)


class AnswerFiles(Endpoint):
    parser_classes = [MultiPartParser]

    @extend_schema(request=inputs.AnswerFiles, responses={201: ModelList})
    def post(self, request: Request, slug: str) -> Response:
        """Add models, or metrics, from files of their answers to the main round's prompts.

        A model that came from a file before gains the answers that it lacks. None that it has may differ.
        """
        models = import_files(self.coordinator, **self.given(inputs.AnswerFiles)).models
        return Response(ModelList({"results": model_progress(self.member.study, models)}).data, status=201)


class OneModel(ModelEndpoint):
    @extend_schema(responses=ModelOutput)
    def get(self, request: Request, slug: str, uid: UUID) -> Response:
        """How far a model has got."""
        return self.described(find_model(self.member, uid))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, uid: UUID) -> Response:
        """Remove a model, with its token and its answers. Reports still count it among those tried."""
        model_members.remove_model(self.member, find_model(self.member, uid))
        return Response(status=204)


class Runs(ModelEndpoint):
    @extend_schema(request=inputs.NewRun, responses={202: ModelOutput})
    def post(self, request: Request, slug: str) -> Response:
        """Have the operator's model server answer, as a new model."""
        return self.described(model_runs.start_run(self.coordinator, **self.given(inputs.NewRun)).member, 202)


class ContinueRun(ModelEndpoint):
    @extend_schema(request=inputs.Continuation, responses={202: ModelOutput})
    def post(self, request: Request, slug: str, uid: UUID) -> Response:
        """Resume a run, or take it to more prompts. No finished call is repeated."""
        model = find_model(self.member, uid)
        model_runs.continue_run(self.member, model, **self.given(inputs.Continuation))
        return self.described(model, 202)


class CancelRun(ModelEndpoint):
    @extend_schema(request=None, responses=ModelOutput)
    def post(self, request: Request, slug: str, uid: UUID) -> Response:
        """Stop a run, and keep its answers so far."""
        return self.described(model_runs.cancel_run(self.member, find_model(self.member, uid)).member)


class Rest(Endpoint):
    parser_classes = [MultiPartParser]

    @extend_schema(request=inputs.RestFiles, responses={201: PromptCount})
    def post(self, request: Request, slug: str) -> Response:
        """Add prompts that only models get."""
        study = self.coordinator.study
        rows = read_prompts(self.given(inputs.RestFiles)["prompts"], fields_to_read(study))
        return Response({"prompts": add_prompts(self.member, rows, is_for_models=True)}, status=201)


class LeaveUnscored(Endpoint):
    @extend_schema(request=None, responses=PromptCount)
    def post(self, request: Request, slug: str) -> Response:
        """Leave to models every prompt that no person has scored."""
        return Response({"prompts": sampling.leave_unscored(self.member)})


class Sample(Endpoint):
    @extend_schema(request=inputs.Sample, responses=PromptCount)
    def post(self, request: Request, slug: str) -> Response:
        """Draw a random sample of the prompts left to models, for people to score. Counts the new ones.

        With no size, it holds half of those prompts, but from 50 to 200.
        """
        return Response({"prompts": sampling.draw_sample(self.coordinator, **self.given(inputs.Sample))})


class ModelAnswers(Export):
    @extend_schema(responses=CSV)
    def get(self, request: Request, slug: str, round: str) -> StreamingHttpResponse:
        """Every model's scores, marked as model-labelled."""
        wanted = seat_in(self.member, round).round
        reveal_model_answers(self.member)
        return self.streamed("model_answers.csv", model_answers_csv(wanted))
