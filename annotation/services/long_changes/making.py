"""A long change is noted on its study, and then made in turns.

Once it is noted, it will be made whole: if a crash cuts it short, a worker takes it up from the note. A turn
does only what is still to do, so it does no harm if two processes are at it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict

from annotation.db.transactions import study_transaction
from annotation.db.turns import in_turns
from annotation.models import Member, Study
from annotation.services.amendments import amend
from annotation.services.long_changes.kinds import KINDS, LongChange
from annotation.services.workloads import recount_prompts


def begin(actor: Member, change: LongChange) -> None:
    """The caller holds the study's lock, and calls `complete` once they have let go of it.

    A small change is made here and now, so that nobody finds the study changing.
    """
    study = actor.study
    study.change_under_way = {
        "kind": type(change).__name__,
        "doing": change.doing,
        "actor": actor.pk,
        "change": asdict(change),
    }
    study.save(update_fields=["change_under_way"])
    if change.is_small(study):
        complete(study, change)
        study.refresh_from_db()


def complete(study: Study, change: LongChange) -> None:
    """Afterwards, `change.done` is how many rows it has changed."""
    if not study.change_under_way:
        return

    def take_turn(ids: list[int]) -> None:
        with _if_still_under_way(study, change) as locked:
            if locked:
                assert locked.change_under_way
                change.done += change.apply(locked, ids)
                locked.change_under_way["change"] = asdict(change)
                locked.save(update_fields=["change_under_way"])

    in_turns(change.remaining(study), take_turn, doing=change.doing)
    with _if_still_under_way(study, change) as locked:
        if locked:
            _finish(locked, change)


@contextmanager
def _if_still_under_way(study: Study, change: LongChange) -> Iterator[Study | None]:
    """The study under its lock, or None if another process has finished the change."""
    with study_transaction(study.slug, exclusive=True):
        locked = Study.objects.filter(pk=study.pk, change_under_way__change__id=change.id).first()
        if locked:
            assert locked.change_under_way
            change.done = locked.change_under_way["change"]["done"]
        yield locked


def _finish(study: Study, change: LongChange) -> None:
    assert study.change_under_way
    actor = study.members.get(pk=study.change_under_way["actor"])
    study.change_under_way = None
    study.save(update_fields=["change_under_way"])
    recount_prompts(study)
    if act := change.act():
        amend(actor, act)


def resume_changes() -> None:
    for study in Study.objects.filter(change_under_way__isnull=False):
        note = study.change_under_way
        assert note
        complete(study, KINDS[note["kind"]](**note["change"]))
