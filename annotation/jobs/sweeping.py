"""Every few seconds: send lost jobs again, and refresh the dashboard of every round whose data changed."""

import logging
from datetime import timedelta

from django.conf import settings
from django.db import connection
from django.utils import timezone

from annotation.jobs.running import STORE_FAILURES, fail
from annotation.models import Report
from annotation.queries.reports import changed_rounds, data_version
from annotation.services.model_runs import send_waiting_runs
from annotation.services.reports import queue_dashboard, wake_worker

logger = logging.getLogger(__name__)

MOST_ATTEMPTS = 3


def sweep() -> None:
    try:
        _take_back_abandoned()
        for round in changed_rounds():
            queue_dashboard(round, may_rest=True)
        if Report.objects.filter(status=Report.Status.QUEUED).exists():
            wake_worker()
        send_waiting_runs()
    except STORE_FAILURES as error:
        logger.error("The database failed: %s", error)
        connection.close()


def _take_back_abandoned() -> None:
    silent_since = timezone.now() - timedelta(seconds=settings.JOB_SILENCE_SECONDS)
    abandoned = Report.objects.filter(status=Report.Status.RUNNING, touched_at__lt=silent_since)
    for report in abandoned.select_related("round__study"):
        unchanged = abandoned.filter(pk=report.pk)
        if report.attempts < MOST_ATTEMPTS:
            unchanged.update(status=Report.Status.QUEUED, run=None, detail="")
        else:
            detail = (
                f"The worker stopped during each of {MOST_ATTEMPTS} tries. It may have run out of memory."
            )
            fail(unchanged, detail, data_version=data_version(report.round))
