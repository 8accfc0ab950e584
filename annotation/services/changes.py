"""What every change to a study has in common: its lock, and its trace."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import F

from annotation.access.roles import membership, require_coordinator, require_no_change_under_way
from annotation.db.bulk import insert_copies
from annotation.db.transactions import study_transaction
from annotation.models import AuditEntry, Member, Study


@contextmanager
def changing_study(actor: Member) -> Iterator[Member]:
    """Change a study with no save in flight. Yields the actor as they are once the lock is held."""
    assert actor.user is not None
    with study_transaction(actor.study.slug, exclusive=True):
        yield membership(actor.user, actor.study.slug)


@contextmanager
def changing_as_coordinator(actor: Member) -> Iterator[Member]:
    with changing_study(actor) as coordinator:
        require_coordinator(coordinator)
        require_no_change_under_way(coordinator.study)
        yield coordinator


def log_change(actor: Member, act: str, *subjects: Member) -> None:
    """Add to the audit log. Any change may alter a report, so the dashboards are then computed again."""
    entry = AuditEntry(study=actor.study, actor=actor, act=act)
    insert_copies(entry, "subject_id", [subject.pk for subject in subjects] or [None])
    outdate_dashboards(actor.study)


def outdate_dashboards(study: Study) -> None:
    Study.objects.filter(pk=study.pk).update(edition=F("edition") + 1)


def tell_desks(study: Study) -> None:
    """An open desk learns from the answer to its next save that it has to load its work again."""
    study.desk_version += 1
    study.save(update_fields=["desk_version"])
