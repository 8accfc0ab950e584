"""Every minute: finish what a crash cut short, and remove what has expired."""

import logging

from axes.models import AccessAttempt
from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import connection
from django.utils import timezone

from annotation.db.leftovers import empty_write_ahead_log
from annotation.db.turns import delete_in_turns
from annotation.jobs.running import STORE_FAILURES
from annotation.models import SignInLink
from annotation.services.erasure import resume_erasures
from annotation.services.hidden_studies import delete_abandoned
from annotation.services.long_changes.making import resume_changes
from annotation.services.model_members import delete_abandoned_answers
from annotation.services.reports import delete_spent_files
from annotation.services.uploads import delete_unwanted

logger = logging.getLogger(__name__)


def keep_house() -> None:
    now = timezone.now()
    try:
        resume_changes()
        resume_erasures()
        delete_abandoned()
        delete_abandoned_answers()
        delete_unwanted()
        delete_spent_files()
        delete_in_turns(Session.objects.filter(expire_date__lt=now))
        delete_in_turns(SignInLink.objects.filter(expires_at__lt=now))
        delete_in_turns(AccessAttempt.objects.filter(attempt_time__lt=now - settings.AXES_COOLOFF_TIME))
        empty_write_ahead_log()
    except STORE_FAILURES as error:
        logger.error("The database failed: %s", error)
        connection.close()
