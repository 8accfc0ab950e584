from django.db.models import F, OuterRef, Q, QuerySet, Subquery, Sum
from django.utils.safestring import SafeString, mark_safe

from analysis.version import __version__
from annotation.access.roles import memberships, require_staff
from annotation.db.files import read_files
from annotation.errors import NotFound
from annotation.models import Member, Report, ReportFile, Round, Study


def _version(round: Round, revisions: int | None) -> str:
    return f"{__version__}/{round.study.edition}.{revisions or 0}"


def data_version(round: Round) -> str:
    """Changes with every commit that a report could show. Unlike a top id, a sum misses no late commit."""
    return _version(round, round.seats.aggregate(total=Sum("revisions"))["total"])


def changed_rounds() -> list[Round]:
    """Rounds with scores whose dashboard is missing or behind."""
    shown = Report.objects.filter(round=OuterRef("pk"), is_live=True).values("data_version")
    rounds = Round.objects.exclude(study__slug__startswith=Study.HIDDEN)
    rounds = rounds.annotate(total=Sum("seats__revisions"), shown=Subquery(shown)).filter(total__gt=0)
    return [round for round in rounds.select_related("study") if round.shown != _version(round, round.total)]


def requested_reports(viewer: Member) -> QuerySet[Report]:
    """For a list, which shows no result: opening one goes through `reveal_report`."""
    require_staff(viewer)
    reports = Report.objects.filter(round__study=viewer.study, is_live=False)
    return reports.exclude(status=Report.Status.UPLOADING).select_related("round", "baseline")


def _results(report: Report) -> QuerySet[ReportFile]:
    """Those of the run that finished last. Another may be storing its own."""
    results = report.files.filter(input_field="", run=F("report__shown_run"))
    return results if report.finished_at else results.none()


def file_names(report: Report) -> list[str]:
    files = _results(report).filter(part=0).exclude(name=ReportFile.DASHBOARD)
    return list(files.order_by("pk").values_list("name", flat=True))


def file_content(report: Report, name: str) -> bytes:
    if not (found := read_files(_results(report).filter(name=name))):
        raise NotFound("This report has no such file.")
    return found[0].content


def dashboard_html(report: Report) -> SafeString | None:
    """Escaped when `analysis` rendered it."""
    found = read_files(_results(report).filter(name=ReportFile.DASHBOARD))
    return mark_safe(found[0].content.decode()) if found else None


def spent_files() -> QuerySet[ReportFile]:
    """Those that nobody will read again. A failed report keeps its uploads, so that it can be run again."""
    is_shown = Q(run=F("report__shown_run"))
    is_being_made = Q(run=F("report__run"), report__status=Report.Status.RUNNING)
    results = Q(input_field="") & ~is_shown & ~is_being_made
    uploads = ~Q(input_field="") & Q(report__status=Report.Status.DONE)
    return ReportFile.objects.filter(results | uploads | Q(report__status=Report.Status.REMOVED))


def scored_rounds(viewer: Member) -> QuerySet[Round]:
    """In every study where the same person is staff. Only names: using one goes through `reveal_baseline`."""
    assert viewer.user is not None
    studies = [member.study for member in memberships(viewer.user) if member.is_staff]
    rounds = Round.objects.filter(study__in=studies, seats__revisions__gt=0).distinct()
    return rounds.select_related("study").order_by("-study", "pk")
