from typing import Any
from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access.enrolment import own_enrolment, require_recruiter
from annotation.access.roles import colleague
from annotation.api.base import Endpoint
from annotation.api.outputs import PromptId
from annotation.inputs import enrolment as inputs
from annotation.inputs.ratings import Scores
from annotation.models import Enrolment, Member
from annotation.queries.participants import approvals_csv, free_places
from annotation.services import enrolment, settling


class SettledOutput(serializers.Serializer):
    id = serializers.IntegerField()
    purpose = serializers.CharField(help_text="`qualification` or `check`.")
    source_id = PromptId(source="prompt")
    text = serializers.CharField(source="prompt.text")
    answer = Scores()
    tolerance = serializers.IntegerField()
    ruling = serializers.CharField(allow_blank=True)


class EnrolmentOutput(inputs.EnrolmentChanges):
    url = serializers.SerializerMethodField(help_text="Where people join.")
    free_places = serializers.SerializerMethodField()
    settled = SettledOutput(source="study.settled_prompts", many=True)

    def get_url(self, row: Enrolment) -> str:
        return enrolment.enrolment_url(row)

    def get_free_places(self, row: Enrolment) -> int:
        return free_places(row)


class PrivateLink(serializers.Serializer):
    link = serializers.CharField()


class RecruitersEndpoint(Endpoint):
    @property
    def recruiter(self) -> Member:
        require_recruiter(self.member)
        return self.member

    def shown(self, output: type[serializers.Serializer], row: object) -> Any:
        return output(row, context={"member": self.member}).data


class OneEnrolment(RecruitersEndpoint):
    @extend_schema(responses=EnrolmentOutput)
    def get(self, request: Request, slug: str) -> Response:
        """The enrolment's address, places, rules, qualification and attention checks."""
        return Response(self.shown(EnrolmentOutput, own_enrolment(self.member)))

    @extend_schema(request=inputs.NewEnrolment, responses={201: EnrolmentOutput})
    def post(self, request: Request, slug: str) -> Response:
        """Let people join by themselves, at one address."""
        opened = enrolment.open_enrolment(self.recruiter, **self.given(inputs.NewEnrolment))
        return Response(self.shown(EnrolmentOutput, opened), status=201)

    @extend_schema(request=inputs.EnrolmentChanges, responses=EnrolmentOutput)
    def patch(self, request: Request, slug: str) -> Response:
        """Change or pause it. The work and the rules are fixed once someone has joined."""
        changed = enrolment.change_enrolment(self.recruiter, **self.given(inputs.EnrolmentChanges))
        return Response(self.shown(EnrolmentOutput, changed))


class QualificationPrompts(RecruitersEndpoint):
    @extend_schema(request=inputs.QualificationPrompt, responses={201: SettledOutput})
    def post(self, request: Request, slug: str) -> Response:
        """Add one of the study's prompts, with its answer, to the qualification."""
        settled = settling.add_qualification_prompt(self.recruiter, **self.given(inputs.QualificationPrompt))
        return Response(self.shown(SettledOutput, settled), status=201)


class Checks(RecruitersEndpoint):
    @extend_schema(request=inputs.Check, responses={201: SettledOutput})
    def post(self, request: Request, slug: str) -> Response:
        """Add an attention check, which every participant gets among their prompts."""
        settled = settling.add_check(self.recruiter, **self.given(inputs.Check))
        return Response(self.shown(SettledOutput, settled), status=201)


class OneSettled(Endpoint):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, id: int) -> Response:
        """Remove a qualification prompt or an attention check."""
        settling.remove_settled(self.member, id)
        return Response(status=204)


class Approvals(Endpoint):
    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR})
    def get(self, request: Request, slug: str) -> HttpResponse:
        """Whom to approve, with participants' ids and active time. For coordinators only."""
        headers: dict[str, Any] = {"Content-Disposition": f'attachment; filename="{slug}-approvals.csv"'}
        rows = "".join(approvals_csv(own_enrolment(self.member)))
        return HttpResponse(rows, content_type="text/csv; charset=utf-8", headers=headers)


class ResumeLink(RecruitersEndpoint):
    @extend_schema(request=None, responses={201: PrivateLink})
    def post(self, request: Request, slug: str, uid: UUID) -> Response:
        """Issue a participant a new private link. The earlier one, and their browsers, stop working."""
        link = enrolment.reissue_resume_link(self.recruiter, colleague(self.member, uid))
        return Response({"link": link}, status=201)
