import mimetypes
from collections.abc import Iterator
from uuid import UUID

from django.http import HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.utils import extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access.blinding import reveal_files, reveal_report, reveal_round, reveal_to_staff
from annotation.access.hidden_ids import hides_ids_from, require_ids_open
from annotation.access.roles import require_no_change_under_way, require_staff, seat_in
from annotation.api import outputs
from annotation.api.base import Endpoint
from annotation.inputs import reports as inputs
from annotation.models import Report
from annotation.queries import export
from annotation.queries.reports import file_content, requested_reports
from annotation.services.reports import cancel_report, dashboard, delete_report, retry_report

CSV = {(200, "text/csv"): str}
ACCEPTED = {202: outputs.ReportOutput}


def attachment(name: str) -> dict[str, str]:
    kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
    return {
        "Content-Type": f"{kind}; charset=utf-8" if kind.startswith("text/") else kind,
        "Content-Disposition": str(content_disposition_header(True, name)),
    }


class Export(Endpoint):
    def streamed(self, name: str, lines: Iterator[str]) -> StreamingHttpResponse:
        require_no_change_under_way(self.member.study)
        marked = f"simulated-{name}" if self.member.study.is_simulated else name
        return StreamingHttpResponse(lines, headers=attachment(marked))


class Scores(Export):
    @extend_schema(responses=CSV)
    def get(self, request: Request, slug: str, round: str) -> StreamingHttpResponse:
        """Every score: prompt_id, annotator, category, score."""
        lines = export.scores_csv(reveal_round(self.member, round), hides_ids=hides_ids_from(self.member))
        return self.streamed("scores.csv", lines)


class Details(Export):
    @extend_schema(responses=CSV)
    def get(self, request: Request, slug: str, round: str) -> StreamingHttpResponse:
        """Each rating's order, active time, confidence, flag and note."""
        lines = export.details_csv(reveal_to_staff(self.member, round), hides_ids=hides_ids_from(self.member))
        return self.streamed("details.csv", lines)


class Prompts(Export):
    @extend_schema(responses=CSV)
    def get(self, request: Request, slug: str, round: str) -> StreamingHttpResponse:
        """Each prompt's id, text, group, fields and attributes, and whether it is an example."""
        require_ids_open(self.member)
        return self.streamed("prompts.csv", export.prompts_csv(reveal_to_staff(self.member, round)))


class History(Export):
    @extend_schema(responses=CSV)
    def get(self, request: Request, slug: str, round: str) -> StreamingHttpResponse:
        """Every score that was ever saved, the wording that it saw, and whether it counts."""
        lines = export.history_csv(reveal_to_staff(self.member, round), hides_ids=hides_ids_from(self.member))
        return self.streamed("history.csv", lines)


class RoundCategories(Export):
    @extend_schema(responses=CSV)
    def get(self, request: Request, slug: str, round: str) -> StreamingHttpResponse:
        """The round's categories and their scales, as a new study and `analyze` read them."""
        require_staff(self.member)
        return self.streamed("categories.csv", export.categories_csv(seat_in(self.member, round).round))


class ReportEndpoint(Endpoint):
    def shown(self, report: Report, status: int = 200) -> Response:
        return Response(outputs.ReportOutput(report, context={"request": self.request}).data, status=status)

    def requested(self, form: type[inputs.ReportRequest], round: str) -> Response:
        member, filled = self.member, form(data=self.request.data)
        filled.is_valid(raise_exception=True)
        return self.shown(filled.request(member, round), status=202)


class Dashboard(ReportEndpoint):
    @extend_schema(responses=outputs.ReportOutput)
    def get(self, request: Request, slug: str, round: str) -> Response:
        """The live report, which is replaced as scores arrive."""
        return self.shown(dashboard(self.member, round))


class RequestReport(ReportEndpoint):
    @extend_schema(request=inputs.AgreementRequest, responses=ACCEPTED)
    def post(self, request: Request, slug: str, round: str) -> Response:
        """Ask for an agreement report. Poll its `url` until `status` is `done`; it then never changes."""
        return self.requested(inputs.AgreementRequest, round)


class RequestComparison(ReportEndpoint):
    @extend_schema(request=inputs.ComparisonRequest, responses=ACCEPTED)
    def post(self, request: Request, slug: str, round: str) -> Response:
        """Ask how each category's agreement changed from another round to this one."""
        return self.requested(inputs.ComparisonRequest, round)


class RequestPlan(ReportEndpoint):
    @extend_schema(request=inputs.PlanRequest, responses=ACCEPTED)
    def post(self, request: Request, slug: str, round: str) -> Response:
        """Ask how many annotators, prompts and hours a study needs, with this round as its pilot."""
        return self.requested(inputs.PlanRequest, round)


class RequestClassifier(ReportEndpoint):
    parser_classes = [MultiPartParser]

    @extend_schema(request=inputs.ClassifierRequest, responses=ACCEPTED)
    def post(self, request: Request, slug: str, round: str) -> Response:
        """Train a classifier on this round's consensus labels, and tag a benchmark with it."""
        return self.requested(inputs.ClassifierRequest, round)


class RequestReasoners(ReportEndpoint):
    parser_classes = [MultiPartParser]

    @extend_schema(request=inputs.ReasonersRequest, responses=ACCEPTED)
    def post(self, request: Request, slug: str, round: str) -> Response:
        """Compare models' answers to the prompts, category by category."""
        return self.requested(inputs.ReasonersRequest, round)


class Reports(Endpoint):
    @extend_schema(responses=outputs.ReportLine(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The reports that have been asked for, newest first."""
        return self.listed(requested_reports(self.member), outputs.ReportLine)


class OneReport(ReportEndpoint):
    @extend_schema(responses=outputs.ReportOutput)
    def get(self, request: Request, slug: str, id: UUID) -> Response:
        """A report's status and files."""
        return self.shown(reveal_report(self.member, id))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, id: UUID) -> Response:
        """Delete a report with its files."""
        delete_report(self.member, id)
        return Response(status=204)


class CancelReport(Endpoint):
    @extend_schema(request=None, responses=outputs.ReportLine)
    def post(self, request: Request, slug: str, id: UUID) -> Response:
        """Stop a report that is waiting or running."""
        report = cancel_report(self.member, id)
        return Response(outputs.ReportLine(report, context={"request": request}).data)


class RetryReport(ReportEndpoint):
    @extend_schema(request=None, responses=ACCEPTED)
    def post(self, request: Request, slug: str, id: UUID) -> Response:
        """Run a failed or cancelled report again, on the scores as they are now."""
        return self.shown(retry_report(self.member, id), status=202)


class OneFile(Endpoint):
    @extend_schema(responses={(200, "*/*"): bytes})
    def get(self, request: Request, slug: str, id: UUID, name: str) -> HttpResponse:
        """Download one of a report's files."""
        return HttpResponse(file_content(reveal_files(self.member, id), name), headers=attachment(name))
