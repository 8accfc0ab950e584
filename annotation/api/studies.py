from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access.hidden_ids import hides_ids_from
from annotation.access.roles import audit_log, memberships
from annotation.api import outputs
from annotation.api.base import Endpoint
from annotation.inputs import studies as inputs
from annotation.inputs.people import Confirmation
from annotation.queries.progress import progress
from annotation.services import erasure, guidelines, phases
from annotation.services.copying import copy_study
from annotation.services.study_settings import change_settings


class Studies(Endpoint):
    @extend_schema(responses=outputs.StudyOutput(many=True))
    def get(self, request: Request) -> Response:
        """The studies that the caller is a member of."""
        return self.listed(memberships(self.user), outputs.StudyOutput)


class OneStudy(Endpoint):
    open_to_models = ("GET",)

    @extend_schema(responses=outputs.StudyOutput)
    def get(self, request: Request, slug: str) -> Response:
        """The study's phase, rounds and categories, and the caller's place in it."""
        return Response(outputs.StudyOutput(self.member).data)

    @extend_schema(request=inputs.Settings, responses=outputs.StudyOutput)
    def patch(self, request: Request, slug: str) -> Response:
        """Change the title, the consent text, the fields' headings or the main round's scale."""
        self.member.study = change_settings(self.coordinator, **self.given(inputs.Settings))
        return self.get(request, slug)


class Move(Endpoint):
    @extend_schema(request=inputs.Move, responses=outputs.StudyOutput)
    def post(self, request: Request, slug: str) -> Response:
        """Move the study on. From review, `calibration` opens a repeat; from closed, `main` reopens."""
        self.member.study = phases.move_to(self.coordinator, **self.given(inputs.Move))
        return Response(outputs.StudyOutput(self.member).data)


class Progress(Endpoint):
    @extend_schema(responses=outputs.ProgressOutput(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Counts, pace and warning signs, for each annotator in each round."""
        rounds = self.member.study.rounds_in_order
        return self.listed(
            [row for round in rounds for row in progress(self.member, round)], outputs.ProgressOutput
        )


class GuidelineVersions(Endpoint):
    open_to_models = ("GET",)

    @extend_schema(responses=outputs.GuidelinesOutput(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Every version of the guidelines, oldest first."""
        return self.listed(self.member.study.guidelines.all(), outputs.GuidelinesOutput)

    @extend_schema(request=inputs.NewGuidelines, responses={201: outputs.GuidelinesOutput})
    def post(self, request: Request, slug: str) -> Response:
        """Publish a new version. The text under a category's heading becomes its definition."""
        published = guidelines.publish_document(self.coordinator, **self.given(inputs.NewGuidelines))
        return Response(outputs.GuidelinesOutput(published).data, status=201)


class Audit(Endpoint):
    @extend_schema(responses=outputs.AuditOutput(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Who did what, newest first."""
        return self.listed(audit_log(self.member), outputs.AuditOutput, hides_ids=hides_ids_from(self.member))


class Copy(Endpoint):
    @extend_schema(request=inputs.Copy, responses={201: outputs.StudyOutput})
    def post(self, request: Request, slug: str) -> Response:
        """Start a new study with this one's set-up."""
        copy = copy_study(self.coordinator, **self.given(inputs.Copy))
        return Response(outputs.StudyOutput(copy).data, status=201)


class Delete(Endpoint):
    @extend_schema(request=Confirmation, responses={204: None})
    def post(self, request: Request, slug: str) -> Response:
        """Delete the study and all its scores, for good. `confirm` is its slug."""
        erasure.delete_study(self.coordinator, **self.given(Confirmation))
        return Response(status=204)
