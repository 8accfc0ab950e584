from datetime import timedelta

from celery import current_app
from django.conf import settings
from django.db import Error
from django.utils import timezone
from kombu.exceptions import KombuError

from annotation.models import Report, WorkerPulse

GRACE = timedelta(seconds=2)


def broker_is_up() -> bool:
    try:
        with current_app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
    except KombuError, OSError:
        return False
    return True


def worker_is_up() -> bool:
    silent_since = timezone.now() - timedelta(seconds=settings.WORKER_SILENCE_SECONDS)
    return WorkerPulse.objects.filter(seen_at__gt=silent_since).exists()


def health() -> dict[str, str]:
    try:
        database, worker = "ok", "ok" if worker_is_up() else "down"
    except Error:
        database, worker = "down", "unknown"
    return {"database": database, "broker": "ok" if broker_is_up() else "down", "worker": worker}


def job_trouble(report: Report) -> str | None:
    """Why a waiting report is not being computed, if something is wrong."""
    if not report.is_pending or timezone.now() - report.created_at < GRACE:
        return None
    if not broker_is_up():
        cause = "The job queue (Redis) cannot be reached"
    elif not worker_is_up():
        cause = "No worker is running"
    else:
        return None
    return f"{cause}. Scoring and raw exports still work, and this will finish by itself once it is back."
