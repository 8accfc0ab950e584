"""`python -m commonscore.runtime.worker QUEUE` is one of a worker's processes.

That of the quick queue runs no long job, so that dashboards and sweeps never wait for one.
"""

import os
import signal
import sys
import threading
import warnings
from importlib import import_module
from typing import Any

import django
from celery.beat import EmbeddedService, Scheduler
from celery.exceptions import SecurityWarning, WorkerTerminate
from django.conf import settings

from commonscore.celery import app
from commonscore.runtime.processes import on_stop_signal
from commonscore.runtime.tether import SECONDS_TO_STOP


def _terminate() -> None:
    # Should saying goodbye to a dead broker hang, the alarm ends the process.
    signal.alarm(SECONDS_TO_STOP)
    raise WorkerTerminate(0)


def _abandon_job() -> None:
    """Nothing gentler stops compiled code. Whoever started this process starts another."""
    os._exit(0)


class Worker(app.Worker):
    def install_platform_tweaks(self, worker: Any) -> None:
        """Celery's own handlers would wait for the job. Ours stop it, and it goes back in the queue."""
        on_stop_signal(_terminate)


def main(queue: str) -> None:
    on_stop_signal(sys.exit)
    is_quick = queue == settings.QUICK_QUEUE
    # Annotators wait for saves. Nobody waits as closely for a dashboard, and still less for a report.
    os.nice(5 if is_quick else 10)
    os.environ.setdefault("CELERY_SKIP_CHECKS", "1")
    # Its warning about root is about pickled messages, and only JSON ones are accepted.
    warnings.simplefilter("ignore", SecurityWarning)
    django.setup()

    worker = Worker(
        pool="solo",
        queues=[queue],
        quiet=True,
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
    )
    keep_pulse = import_module("annotation.jobs.pulse").keep_pulse  # its models need `django.setup`
    threading.Thread(target=keep_pulse, args=[_abandon_job], daemon=True).start()
    if is_quick:
        # A sweep is safe to repeat, so each worker has its own beat and none is indispensable.
        EmbeddedService(app, thread=True, scheduler_cls=Scheduler).start()
        # Now, so that what a crash cut short need not wait a minute for the beat.
        import_module("annotation.services.reports").send_task("keep_house")
    worker.start()


if __name__ == "__main__":
    main(sys.argv[1])
