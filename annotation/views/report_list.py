"""The kept reports, described so that one can be told from another."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models.functions import Length

from analysis.report.options import ReportOptions
from annotation.inputs.reports import REQUESTS
from annotation.models import Report, ReportFile
from annotation.queries.reports import requested_reports
from annotation.views.base import StudyPage

# For each option: its words, and the value that goes without saying.
OPTIONS: dict[str, tuple[str, Any]] = {
    "threshold": ("threshold {}", None),
    "metric": ("{} alpha", ReportOptions.metric),
    "resamples": ("{:,} resamples", ReportOptions.resamples),
    "seed": ("seed {}", ReportOptions.seed),
    "alpha": ("assumed alpha {:g}", None),
    "width": ("interval width {:g}", None),
    "categories": ("{} categories", None),
    "embeddings": ("with embeddings", False),
    "epsilon": ("epsilon {:g}", ReportOptions.epsilon),
}


@dataclass(frozen=True)
class Line:
    report: Report
    details: list[str]
    size: int


def chosen_options(report: Report) -> list[str]:
    words = []
    if baseline := report.baseline:
        is_ours = baseline.study_id == report.round.study_id
        words.append(f"against {str(baseline).lower() if is_ours else 'another study'}")
    if excluded := report.parameters.get("exclude"):
        words.append(f"without {', '.join(excluded)}")
    if by := report.parameters.get("by"):
        words.append(f"by {' and '.join(by)}")
    for name, (wording, usual) in OPTIONS.items():
        if report.parameters.get(name, usual) != usual:
            words.append(wording.format(report.parameters[name]))
    return words


def _lines(reports: Iterable[Report]) -> list[Line]:
    stored = ReportFile.objects.filter(report__in=reports).annotate(size=Length("content")).order_by("pk")
    files = stored.values("report", "input_field", "name", "part", "size")
    lines = []
    for report in reports:
        own = [file for file in files if file["report"] == report.pk]
        uploads = [file["name"] for file in own if file["input_field"] and file["part"] == 0]
        details = chosen_options(report) + uploads
        if report.status == Report.Status.DONE and report.is_from_scores:
            details.insert(0, f"{report.score_count:,} scores")
        lines.append(Line(report, details, size=sum(file["size"] for file in own)))
    return lines


class Reports(StudyPage):
    template_name = "reports/list.html"
    tab = "reports"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        page = self.paginate(requested_reports(self.member))
        return super().get_context_data(**kwargs) | {
            "page": page,
            "lines": _lines(list(page)),
            "kinds": [(form.kind, form.__doc__) for form in REQUESTS.values()],
        }
