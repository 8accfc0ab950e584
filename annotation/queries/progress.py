from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from django.utils import timezone

from annotation.access.blinding import is_blind
from annotation.access.roles import require_staff
from annotation.models import Member, Participant, Round
from annotation.queries.shares import Shares

FEWEST_RATINGS_FOR_A_SIGN = 10
RUSHING = "rushing"
SAME_SCORES = "same scores"
HAS_LEFT = (Participant.State.ABANDONED, Participant.State.SCREENED_OUT)


@dataclass(frozen=True)
class Progress:
    id: UUID
    pseudonym: str
    status: str  # a member's, or for a participant who has left, `abandoned` or `screened_out`
    round: str
    rated: int
    assigned: int  # where work is shared out, with the rest of their share
    holds_up_gate: bool
    seconds_a_rating: float | None
    last_saved_at: datetime | None
    expected_finish: datetime | None
    signs: list[str]
    is_locked: bool
    has_nothing_left: bool = False  # even though they were given nothing

    @property
    def is_complete(self) -> bool:
        return self.rated >= self.assigned > 0 or self.has_nothing_left

    @property
    def status_label(self) -> str:
        return self.status.replace("_", " ").capitalize()

    @property
    def minutes_left(self) -> int | None:
        has_stopped = self.is_complete or self.is_locked or self.status != Member.Status.ACTIVE
        if self.seconds_a_rating is None or has_stopped:
            return None
        return max(1, round((self.assigned - self.rated) * self.seconds_a_rating / 60))


def progress(viewer: Member, round: Round) -> list[Progress]:
    require_staff(viewer)
    # Signs say something about scores, and one category cannot help repeating itself.
    shows_signs, has_several = not is_blind(viewer), len(round.categories) > 2
    is_gate = round.is_open and not round.is_main
    seats = round.seats.filter(member__annotator_number__isnull=False).exclude(
        member__status=Member.Status.ERASED
    )
    shares = Shares(round) if round.is_shared_out else None
    now, rows = timezone.now(), []
    for seat in seats.order_by("member__annotator_number").values_list(
        *("pk", "member__uid", "member__pseudonym", "member__status", "member__participant__state"),
        *("rated", "assigned", "is_locked", "found_no_more", "timed", "seconds", "hurried", "repeated"),
        *("first_saved_at", "last_saved_at"),
        named=True,
    ):
        status, state = seat.member__status, seat.member__participant__state
        if status == Member.Status.ACTIVE and state in HAS_LEFT:
            status = state
        share = shares.each if shares and seat.pk in shares.loads else None
        assigned = seat.assigned
        if (shares or state) and (status != Member.Status.ACTIVE or seat.is_locked):
            assigned = seat.rated  # the rest goes to others
        elif share and not seat.found_no_more:
            assigned = max(assigned, share)
        is_due = status == Member.Status.ACTIVE and seat.rated < assigned and not seat.is_locked
        signs = []
        given = max(seat.rated, seat.timed)  # Those that were sent back were given too.
        if shows_signs and given >= FEWEST_RATINGS_FOR_A_SIGN:
            signs += [RUSHING] if seat.hurried > given / 2 else []
            signs += [SAME_SCORES] if has_several and seat.repeated > given / 2 else []
        rows.append(
            Progress(
                id=seat.member__uid,
                pseudonym=seat.member__pseudonym,
                status=status,
                round=round.slug,
                rated=seat.rated,
                assigned=assigned,
                holds_up_gate=is_gate and is_due,
                seconds_a_rating=seat.seconds / seat.timed if seat.timed else None,
                last_saved_at=seat.last_saved_at,
                expected_finish=_expected_finish(seat.first_saved_at, now, seat.rated, assigned)
                if is_due and round.state != Round.State.CLOSED
                else None,
                signs=signs,
                is_locked=seat.is_locked,
                has_nothing_left=not assigned and (share is not None or state == Participant.State.FINISHED),
            )
        )
    return rows


def _expected_finish(start: datetime | None, now: datetime, rated: int, assigned: int) -> datetime | None:
    """At the rate since their first save, breaks and nights included."""
    if start is None or rated < 2:
        return None
    seconds_left = (now - start).total_seconds() / (rated - 1) * (assigned - rated)
    return now + timedelta(seconds=min(seconds_left, timedelta(days=3650).total_seconds()))
