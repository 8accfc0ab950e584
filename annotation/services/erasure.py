"""The only code that deletes scores. Each act takes a typed confirmation."""

import uuid

from django.db.models import Q, QuerySet

from analysis.errors import InputError
from annotation.db.leftovers import delete_upgrade_copies, empty_write_ahead_log
from annotation.db.transactions import study_transaction
from annotation.db.turns import delete_in_turns
from annotation.models import Assignment, Member, Participant, Rating, Report, Study, User
from annotation.services import pseudonyms
from annotation.services.changes import changing_as_coordinator, log_change, outdate_dashboards
from annotation.services.hidden_studies import delete_accounts, delete_hidden, hide
from annotation.services.members import require_removable
from annotation.services.reports import delete_spent_files
from annotation.services.uploads import delete_unwanted, disown_files
from annotation.services.workloads import forget_work, update_workloads

# An export or a job that is still reading keeps the old rows in the log. After this, a worker empties it.
SECONDS_FOR_READERS = 10


def erase_member(actor: Member, member: Member, confirm: str) -> None:
    """Remove their account, scores, notes and comments, and every stored report that may hold them."""
    with changing_as_coordinator(actor) as actor:
        require_removable(actor, member)
        if confirm != member.pseudonym:
            raise InputError(f"To erase this person, type their pseudonym: {member.pseudonym}")
        Member.objects.filter(pk=member.pk).update(
            user=None,
            status=Member.Status.ERASED,
            pseudonym=pseudonyms.after_erasure(member),
            closing_comments="",
            consented_at=None,
            is_excluded=False,
        )
        Participant.objects.filter(member=member).delete()
        disown_files(actor.study)
        if member.user_id:
            delete_accounts(User.objects.filter(pk=member.user_id, memberships=None))
        update_workloads(actor.study)
        log_change(actor, "erased", member)
        delete_upgrade_copies(made_since=actor.study.created_at)
    delete_unwanted()
    _erase_scores(member)


def resume_erasures() -> None:
    """Those that a crash cut short."""
    for member in Member.objects.filter(status=Member.Status.ERASED, seats__revisions__gt=0).distinct():
        _erase_scores(member)


def _erase_scores(member: Member) -> None:
    """In turns. The seats go last, since their tallies show that there is more to do."""
    delete_in_turns(Assignment.objects.filter(seat__member=member))
    delete_in_turns(Rating.objects.filter(seat__member=member))
    with study_transaction(member.study.slug, exclusive=True):
        study = member.study = Study.objects.get(pk=member.study_id)
        forget_work(member)
        member.seats.all().delete()
        if member.annotates:
            _remove_reports(Report.objects.filter(Q(round__study=study) | Q(baseline__study=study)))
        update_workloads(study)
        outdate_dashboards(study)
    delete_spent_files()
    empty_write_ahead_log(patience=SECONDS_FOR_READERS)


def _remove_reports(reports: QuerySet[Report]) -> None:
    # This waits for a job that is storing a file, and stops any from storing another.
    reports.update(
        status=Report.Status.REMOVED,
        run=None,
        finished_at=None,
        parameters={},  # they may name those who were left out
        detail="This report was removed because a person in it was erased. Request a new one.",
    )
    # A new dashboard starts from nothing, and shows none of the files that are still to be deleted.
    reports.filter(is_live=True).update(status=Report.Status.QUEUED, detail="", shown_run=uuid.uuid4())


def delete_study(actor: Member, confirm: str) -> None:
    with changing_as_coordinator(actor) as actor:
        study = actor.study
        if confirm != study.slug:
            raise InputError(f"To delete this study, type its short name: {study.slug}")
        hide(study)
        delete_upgrade_copies(made_since=study.created_at)
    delete_hidden(study)
    empty_write_ahead_log(patience=SECONDS_FOR_READERS)
