"""Asking for reports. The row is the job; the broker's message only wakes a worker."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from datetime import timedelta
from functools import partial
from typing import Any
from uuid import UUID

from celery import current_app
from django.core.cache import cache
from django.db import transaction
from django.utils import timezone
from kombu.exceptions import KombuError

from analysis.data.scale import Relevance, Scale
from analysis.reading.source import Source
from analysis.report.options import ReportOptions
from annotation.access.blinding import reveal_baseline, reveal_to_staff
from annotation.access.roles import require_staff
from annotation.db.files import store_files
from annotation.db.transactions import study_transaction, writing
from annotation.db.turns import delete_in_turns
from annotation.errors import Conflict, NotFound, TooMany
from annotation.models import Member, Report, Round
from annotation.queries.reports import data_version, requested_reports, spent_files
from annotation.services.hidden_studies import ABANDONED_AFTER

logger = logging.getLogger(__name__)

MOST_PENDING = 50
MOST_KEPT = 500
RETRY_AFTER = timedelta(minutes=1)
SHORTEST_REST = timedelta(seconds=2)
# Up to these sizes a dashboard takes about a second. The paper's study has 1,000 ratings and 48 points.
QUICK_RATINGS, QUICK_POINTS = 5_000, 250


def report_options(parameters: Mapping[str, Any], scales: Sequence[Scale]) -> ReportOptions:
    """Where a study has said which categories are relevance, a threshold cuts only those."""
    chosen = ("threshold", "resamples", "seed", "metric", "epsilon")
    return ReportOptions(
        **{name: parameters[name] for name in chosen if name in parameters},
        by=tuple(parameters.get("by", ())),
        exclude=tuple(parameters.get("exclude", ())),
        cuts_any_numbers=not any(isinstance(scale, Relevance) for scale in scales),
    )


def send_task(task: str, *arguments: str) -> None:
    try:
        current_app.send_task(f"annotation.tasks.{task}", args=arguments)
    except (KombuError, OSError) as error:
        logger.warning("The broker did not take a job, which will be sent again: %s", error)


def wake_worker() -> None:
    send_task("run_waiting_reports")


def request_report(
    actor: Member,
    round_slug: str,
    kind: str = Report.Kind.AGREEMENT,
    parameters: Mapping[str, Any] = {},
    uploads: Mapping[str, Sequence[Source]] = {},
    baseline: tuple[str, str] | None = None,
) -> Report:
    round = reveal_to_staff(actor, round_slug)
    scales = [category.scale for category in round.categories]
    report_options(parameters, scales).applied_to(scales)  # refused now, rather than by the job
    other = reveal_baseline(actor, *baseline) if baseline else None
    with ExitStack() as locks:
        # Not while someone is being erased, or this report would escape the removal of the others.
        for slug in sorted({each.study.slug for each in (round, other) if each}):
            locks.enter_context(study_transaction(slug, exclusive=False))
        _require_room(actor)
        report = Report.objects.create(
            round=round,
            baseline=other,
            kind=kind,
            parameters=dict(parameters),
            status=Report.Status.UPLOADING if uploads else Report.Status.QUEUED,
        )
    if uploads:
        _store_uploads(report, uploads)
    transaction.on_commit(wake_worker)
    return report


def _store_uploads(report: Report, uploads: Mapping[str, Sequence[Source]]) -> None:
    for field, sources in uploads.items():
        store_files(sources, partial(report.files.create, input_field=field))
    uploading = Report.objects.filter(pk=report.pk, status=Report.Status.UPLOADING)
    with writing():
        uploading.update(status=Report.Status.QUEUED, touched_at=timezone.now())
    report.refresh_from_db()


def delete_spent_files() -> None:
    """Also the reports whose uploads a crash cut short."""
    delete_in_turns(spent_files())
    long_ago = timezone.now() - ABANDONED_AFTER
    delete_in_turns(Report.objects.filter(status=Report.Status.UPLOADING, created_at__lt=long_ago))


def _require_room(actor: Member) -> None:
    reports = requested_reports(actor)
    if reports.filter(status=Report.Status.QUEUED).count() >= MOST_PENDING:
        raise TooMany(f"{MOST_PENDING} reports are already waiting. Ask again when some have finished.")
    if reports.count() >= MOST_KEPT:
        raise TooMany(f"A study keeps at most {MOST_KEPT} reports. Delete some, and ask again.")


def _find(actor: Member, report_id: UUID) -> Report:
    """Shows no result, so it locks nobody out of scoring."""
    require_staff(actor)
    if report := requested_reports(actor).filter(pk=report_id).first():
        return report
    raise NotFound("This study has no such report.")


def cancel_report(actor: Member, report_id: UUID) -> Report:
    """A worker that is computing it notices at its next pulse, and stops."""
    report = _find(actor, report_id)
    unfinished = [Report.Status.QUEUED, Report.Status.RUNNING, Report.Status.CANCELLED]
    with writing():
        cancelled = Report.objects.filter(pk=report.pk, status__in=unfinished).update(
            status=Report.Status.CANCELLED, run=None, detail="This report was cancelled."
        )
    if not cancelled:
        raise Conflict("This report has already finished.")
    report.refresh_from_db()
    return report


def retry_report(actor: Member, report_id: UUID) -> Report:
    """Run a failed or cancelled report again, with the same options and uploads, on the present scores."""
    report = _find(actor, report_id)
    reveal_to_staff(actor, report.round.slug)
    if report.baseline:
        reveal_baseline(actor, report.baseline.study.slug, report.baseline.slug)
    stopped = Report.objects.filter(pk=report.pk, status__in=[Report.Status.FAILED, Report.Status.CANCELLED])
    with writing():
        queued = stopped.update(
            status=Report.Status.QUEUED, attempts=0, detail="", finished_at=None, touched_at=timezone.now()
        )
        transaction.on_commit(wake_worker)
    report.refresh_from_db()
    if not queued and not report.is_pending:
        raise Conflict("Only a report that failed or was cancelled can be run again. Ask for a new one.")
    return report


def delete_report(actor: Member, report_id: UUID) -> None:
    """With its files. If it is running, that stops."""
    report = _find(actor, report_id)
    doomed = Report.objects.filter(pk=report.pk)
    with writing():
        # This waits for a job that is storing a file, and stops it from storing another.
        doomed.update(
            status=Report.Status.REMOVED, run=None, finished_at=None, detail="This report was deleted."
        )
    delete_in_turns(doomed)


def dashboard(actor: Member, round_slug: str) -> Report:
    """Someone is watching, so a small study's dashboard goes to the process that runs no long job."""
    round = reveal_to_staff(actor, round_slug)
    is_quick = _is_quick(round)
    report, was_queued = queue_dashboard(round, may_rest=not is_quick)
    if is_quick and report.status == Report.Status.QUEUED:
        # The sweep may have queued it behind a long job. However often it is polled, one message will do.
        if cache.add(f"sent:{report.pk}:{report.touched_at.timestamp()}", True, timeout=60):
            send_task("run_dashboard", str(report.pk))
    elif was_queued:
        wake_worker()
    return report


def _is_quick(round: Round) -> bool:
    ratings = round.rating_count
    points = sum(len(category.scale.points) for category in round.categories)
    return ratings <= QUICK_RATINGS and points <= QUICK_POINTS


def queue_dashboard(round: Round, *, may_rest: bool) -> tuple[Report, bool]:
    """The round's dashboard, and whether this call queued it. The caller wakes a worker."""
    report, is_new = Report.objects.get_or_create(round=round, is_live=True)
    report.round = round
    if is_new:
        return report, True
    if report.is_pending or not _is_behind(report) or (may_rest and _is_resting(report)):
        return report, False
    unchanged = Report.objects.filter(pk=report.pk, status=report.status, touched_at=report.touched_at)
    now = timezone.now()
    with writing():
        if not unchanged.update(status=Report.Status.QUEUED, attempts=0, touched_at=now):
            return report, False
    report.status, report.touched_at = Report.Status.QUEUED, now
    return report, True


def _is_behind(report: Report) -> bool:
    has_failed = report.status == Report.Status.FAILED
    is_worth_retrying = has_failed and report.touched_at < timezone.now() - RETRY_AFTER
    return is_worth_retrying or report.data_version != data_version(report.round)


def _is_resting(report: Report) -> bool:
    """A slow dashboard rests longer, to keep the worker free."""
    if not (report.finished_at and report.read_at):
        return False
    rest = max(SHORTEST_REST, 3 * (report.finished_at - report.read_at))
    return timezone.now() < report.finished_at + rest
