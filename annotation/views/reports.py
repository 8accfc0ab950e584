from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from analysis.render.descriptions import DESCRIPTIONS
from annotation.access.blinding import reveal_report
from annotation.access.hidden_ids import has_ids_in_files
from annotation.access.roles import memberships
from annotation.models import Member, Report
from annotation.queries.health import job_trouble
from annotation.queries.reports import dashboard_html, data_version, file_names
from annotation.queries.systems import system_attributes
from annotation.services import reports
from annotation.views.base import Action, StudyPage
from annotation.views.first_look import PageWithScores
from annotation.views.report_list import chosen_options


class ReportPage(PageWithScores):
    def describe(self, report: Report) -> dict[str, Any]:
        version = report.finished_at.isoformat() if report.finished_at else ""
        # The page's poll names what it has, so that an unchanged report is not sent again.
        is_shown = self.request.headers.get("X-Shown-Version") == version
        has_files_hidden = self.hides_ids and has_ids_in_files(report)
        return {
            "report": report,
            "round": report.round,
            "version": version,
            "is_shown": is_shown,
            "content": None if is_shown else dashboard_html(report),
            "files": {name: DESCRIPTIONS.get(name, "") for name in file_names(report)},
            "has_files_hidden": has_files_hidden,
            "trouble": job_trouble(report),
        }


class Dashboard(ReportPage):
    template_name = "reports/dashboard.html"
    tab = "dashboard"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        report = reports.dashboard(self.member, self.kwargs["round"])
        # A poll does not redraw the offer, and so need not search the prompts for it.
        offers_systems = "X-Refresh" not in self.request.headers and not self.hides_ids
        return super().get_context_data(**kwargs) | {
            **self.describe(report),
            "is_behind": report.data_version != data_version(report.round),
            "has_scores": report.round.has_scores,
            "system_attributes": system_attributes(report.round) if offers_systems else (),
        }


class OneReport(ReportPage):
    template_name = "reports/report.html"
    tab = "reports"

    def shown_rounds(self) -> list[tuple[Member, str]]:
        report = Report.objects.filter(round__study=self.member.study, pk=self.kwargs["id"]).first()
        rounds = [round for round in (report.round, report.baseline) if round] if report else []
        places = {member.study_id: member for member in memberships(self.user)}
        return [(places[round.study_id], round.slug) for round in rounds if round.study_id in places]

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        report = reveal_report(self.member, self.kwargs["id"])
        return super().get_context_data(**kwargs) | {
            **self.describe(report),
            "options": chosen_options(report),
        }


class CancelReport(Action, StudyPage):
    def post(self, request: HttpRequest, slug: str, id: UUID) -> HttpResponse:
        reports.cancel_report(self.member, id)
        return self.done("The report is cancelled.", "reports", slug)


class RetryReport(Action, OneReport):
    def post(self, request: HttpRequest, slug: str, id: UUID) -> HttpResponse:
        if question := self.question(then=self.page_url()):
            return question
        reports.retry_report(self.member, id)
        return redirect(self.page_url())


class DeleteReport(Action, StudyPage):
    def post(self, request: HttpRequest, slug: str, id: UUID) -> HttpResponse:
        reports.delete_report(self.member, id)
        return self.done("The report is deleted.", "reports", slug)
