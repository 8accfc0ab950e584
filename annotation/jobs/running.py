"""Runs a report's job so that it survives a lost message or a killed worker, and finishes only once."""

import logging
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.db import Error, InterfaceError, OperationalError, connection
from django.db.models import F, QuerySet
from django.utils import timezone

from analysis.errors import InputError
from analysis.reading.source import Source
from annotation.db.files import store_files
from annotation.db.transactions import snapshot, writing
from annotation.db.turns import LONG_REST, delete_in_turns
from annotation.errors import StudyIsChanging
from annotation.jobs.kinds import compute_files
from annotation.jobs.pulse import steps
from annotation.models import Report
from annotation.queries.reports import data_version, spent_files
from annotation.queries.study_data import study_data

logger = logging.getLogger(__name__)

STORE_FAILURES = (OperationalError, InterfaceError)
OUT_OF_MEMORY = "The worker ran out of memory. Give it more, or ask for a report on fewer scores."
INTERNAL_ERROR = "An internal error stopped this report. The worker's log has the details."


def run_waiting_reports() -> None:
    """Dashboards go first. One report follows each pass over them, so that none waits for ever."""
    waiting = Report.objects.filter(status=Report.Status.QUEUED).order_by("touched_at")
    waiting = waiting.filter(
        round__study__change_under_way__isnull=True, baseline__study__change_under_way__isnull=True
    )
    ids = waiting.values_list("pk", flat=True)
    try:
        while turn := [*ids.filter(is_live=True), *ids.filter(is_live=False)[:1]]:
            if not all(run_report(str(report_id)) for report_id in turn):
                return  # The sweep wakes this worker again.
    except STORE_FAILURES as error:
        logger.error("The database failed: %s", error)
        connection.close()


def run_report(report_id: str) -> bool:
    """Unless another worker has taken it. False if the database failed."""
    run = uuid.uuid4()
    queued = Report.objects.filter(pk=report_id, status=Report.Status.QUEUED)
    mine = Report.objects.filter(pk=report_id, run=run, status=Report.Status.RUNNING)
    try:
        claim = {"status": Report.Status.RUNNING, "run": run, "detail": "", "touched_at": timezone.now()}
        with writing():
            is_mine = queued.update(attempts=F("attempts") + 1, **claim)
        if is_mine:
            with _pulsing(run):
                _compute(mine, run)
    except STORE_FAILURES as error:
        logger.error("The database failed, so report %s will be run again: %s", report_id, error)
        connection.close()
        _hand_back(mine)
        return False
    except SystemExit:
        connection.close()
        _hand_back(mine)
        raise
    return True


@contextmanager
def _pulsing(run: uuid.UUID) -> Iterator[None]:
    steps[run] = "Reading the scores"
    try:
        yield
    finally:
        del steps[run]


def _compute(mine: QuerySet[Report], run: uuid.UUID) -> None:
    read: dict[str, Any] = {"read_at": timezone.now()}
    try:
        with snapshot():
            if (report := mine.select_related("round__study", "baseline__study").first()) is None:
                return
            read["data_version"] = data_version(report.round)
            data = study_data(report.round)
            baseline = study_data(report.baseline) if report.baseline else None
        files = compute_files(report, data, baseline, lambda step: steps.update({run: step}))
    except STORE_FAILURES:
        raise
    except StudyIsChanging:
        _hand_back(mine)
    except InputError as error:
        fail(mine, str(error), **read)
    except MemoryError:
        fail(mine, OUT_OF_MEMORY, **read)
    except Exception:
        logger.exception("A report failed.")
        fail(mine, INTERNAL_ERROR, **read)
    else:
        _store_results(mine, run, files)
        count = data.ratings.score_count
        finish(mine, status=Report.Status.DONE, detail="", shown_run=run, score_count=count, **read)


def _hand_back(mine: QuerySet[Report]) -> None:
    """The report is not to blame, so this try does not count. Failing that, the sweep will find it."""
    with suppress(Error):
        mine.update(status=Report.Status.QUEUED, run=None, detail="", attempts=F("attempts") - 1)


def _store_results(mine: QuerySet[Report], run: uuid.UUID, files: dict[str, bytes]) -> None:
    """Nobody sees them until the report names this run as the one to show."""

    def add_part(**part: Any) -> None:
        if report := mine.select_for_update().first():
            report.files.create(run=run, **part)

    # A report can wait. A crowd's saves need most of the writer's time.
    store_files([Source(name, content) for name, content in files.items()], add_part, rest=LONG_REST)


def finish(mine: QuerySet[Report], **outcome: object) -> None:
    with writing():
        finished = list(mine.select_for_update().values_list("pk", flat=True))
        mine.update(finished_at=timezone.now(), **outcome)
    delete_in_turns(spent_files().filter(report__in=finished))


def fail(mine: QuerySet[Report], why: str, **outcome: object) -> None:
    """A dashboard's earlier files go too."""
    finish(mine, status=Report.Status.FAILED, detail=why, shown_run=uuid.uuid4(), **outcome)
