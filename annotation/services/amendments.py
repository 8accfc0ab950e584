"""What follows from a change to prompts or categories: a line for the methods, and screens to score again."""

from django.db.models import QuerySet

from analysis.plurals import counted
from annotation.errors import Conflict
from annotation.models import Member, Phase, Rating, Seat, Study
from annotation.queries.amendments import counting
from annotation.services.changes import log_change, tell_desks
from annotation.services.workloads import shift_seats


def amend(actor: Member, act: str) -> None:
    """`act` follows a name, as in "retired prompt “7”". Before the first score, a change is no amendment."""
    log_change(actor, act)
    tell_desks(actor.study)
    note_amendment(actor.study, act)


def note_amendment(study: Study, act: str) -> None:
    if Seat.objects.filter(round__study=study, revisions__gt=0).exists():
        study.amendments.create(text=f"{_when(study)}, a coordinator {act}.")


def _when(study: Study) -> str:
    round = study.present_round
    name = "the main round" if round.is_main else str(round).lower()
    if not round.is_open:
        return f"After {name}"
    return f"During {name}" if round.has_scores else f"Before {name}"


def require_rescorable(study: Study) -> None:
    if study.phase == Phase.CLOSED:
        raise Conflict("The study is closed, so nothing can be scored again. Reopen the main round first.")


def send_back(ratings: QuerySet[Rating]) -> int:
    """Take every score out of these ratings. Their revisions keep them. Returns how many had counted."""
    count = shift_tallies(counting(ratings), -1)
    ratings.update(scores={}, is_sent_back=True)
    return count


def sent_back(count: int) -> str:
    """To end an act with."""
    if not count:
        return "which sent no screen back"
    return f"which sent {counted(count, 'screen')} back to be scored again"


def shift_tallies(ratings: QuerySet[Rating], step: int) -> int:
    """Have each of these ratings count (+1) or stop counting (-1) as done. Returns how many there are."""
    seats = list(ratings.order_by().values_list("seat", flat=True))
    shift_seats(seats, "rated", step)
    return len(seats)
