"""An enrolment's participants, and how they have done."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import F, QuerySet, Sum
from django.utils import timezone

from analysis.plurals import counted
from annotation.models import Enrolment, Member, Participant, QualificationAnswer, Revision, Round, Seat
from annotation.queries.export import csv_lines
from annotation.queries.settled import Purpose, marks, settled_prompts
from annotation.queries.shares import away_since, enrolment_of

State = Participant.State
SHORTEST_ID_REMOVED = 6  # a shorter one, such as "12" or "Will", could be an ordinary word


def without_own_id(member_id: int, text: str) -> str:
    """Participants often sign what they write with their id, and researchers read it."""
    ids = Participant.objects.filter(member=member_id).values_list("external_id", "submission_id").first()
    for id in sorted(ids or (), key=len, reverse=True):
        if len(id) >= SHORTEST_ID_REMOVED:
            text = re.sub(re.escape(id), "[id]", text, flags=re.IGNORECASE)
    return text


def silent_seats(enrolment: Enrolment) -> QuerySet[Seat]:
    """Of those who still hold a place, and have done nothing for the set time."""
    return Seat.objects.filter(
        away_since(timezone.now() - timedelta(minutes=enrolment.minutes_to_abandon)),
        member__participant__enrolment=enrolment,
        member__participant__state=State.WORKING,
    )


def free_places(enrolment: Enrolment) -> int:
    """Counting those that will be given back as soon as someone asks for one."""
    holders = enrolment.participants.filter(
        state__in=[State.WORKING, State.FINISHED], member__status=Member.Status.ACTIVE
    )
    leaving = silent_seats(enrolment).exclude(assigned__gt=0, rated__gte=F("assigned"))
    return max(0, enrolment.places - holders.exclude(member__in=leaving.values("member")).count())


def unclaimed_prompts(enrolment: Enrolment) -> int:
    """What the free places will score, and those who hold one but have yet to be handed their work."""
    starting = enrolment.participants.filter(state=State.WORKING, member__seats__assigned=0)
    starting = starting.exclude(member__in=silent_seats(enrolment).values("member"))
    return (free_places(enrolment) + starting.count()) * enrolment.prompts_each


@dataclass(frozen=True)
class Outcome:
    id: UUID  # the member's
    pseudonym: str
    participant_id: str
    submission_id: str
    status: str  # a participant's state, or `withdrawn`
    approve: str  # yes, review or no
    ratings: int  # without attention checks
    active_seconds: int
    qualification_percent: int | None
    checks_failed: int
    checks_answered: int
    excluded_for: str  # empty for those who count
    joined_at: datetime
    ended_at: datetime | None

    @property
    def status_label(self) -> str:
        return self.status.replace("_", " ").capitalize()


def outcomes(enrolment: Enrolment) -> list[Outcome]:
    """In order of joining. They hold participants' ids, so the caller must be a coordinator."""
    round = enrolment.study.main_round
    checks, silent = _checks(round), set(silent_seats(enrolment).values_list("pk", flat=True))
    answers = QualificationAnswer.objects.filter(participant__enrolment=enrolment).values_list("participant")
    sums = answers.annotate(Sum("right"), Sum("marked"), Sum("seconds"))
    qualifications = {participant: totals for participant, *totals in sums}
    seats = round.seats.filter(member__participant__enrolment=enrolment).select_related("member__participant")
    rows = []
    for seat in seats.order_by("member__annotator_number"):
        member, participant, checked = seat.member, seat.member.participant, checks[seat.pk]
        right, marked, seconds = qualifications.get(participant.pk, (0, 0, 0))
        status, ended_at = participant.state, participant.ended_at
        if status == State.WORKING and seat.is_complete:
            status, ended_at = State.FINISHED, seat.last_saved_at  # they never opened the code's page
        elif seat.pk in silent:
            status = State.ABANDONED
        excluded_for = _excluded_for(enrolment, seat, len(checked.failed))
        if status == State.FINISHED:
            approve = "review" if excluded_for or not member.is_active else "yes"
        else:  # Someone whom the study's closing cut short is not to blame.
            approve = "review" if participant.state == State.WORKING and not round.is_open else "no"
        rows.append(
            Outcome(
                id=member.uid,
                pseudonym=member.pseudonym,
                participant_id=participant.external_id,
                submission_id=participant.submission_id,
                status=status if member.is_active else member.status,
                approve=approve,
                ratings=seat.rated - checked.screens,
                active_seconds=int(seat.seconds + seconds),
                qualification_percent=100 * right // marked if marked else None,
                checks_failed=len(checked.failed),
                checks_answered=len(checked.answered),
                excluded_for=excluded_for,
                joined_at=participant.joined_at,
                ended_at=ended_at,
            )
        )
    return rows


class _Checked:
    def __init__(self) -> None:
        self.screens = 0
        self.answered: set[int] = set()
        self.failed: set[int] = set()


def _checks(round: Round) -> defaultdict[int, _Checked]:
    """By seat. The latest revision has the scores as they were given."""
    checks = {each.prompt_id: each for each in settled_prompts(round.study, Purpose.CHECK)}
    given = Revision.objects.filter(rating__prompt__in=checks, revision=F("rating__revision"))
    found: defaultdict[int, _Checked] = defaultdict(_Checked)
    for seat, prompt, scores in given.values_list("rating__seat", "rating__prompt", "scores"):
        found[seat].screens += 1
        found[seat].answered.add(prompt)
        if not all(mark.is_right for mark in marks(round, checks[prompt], scores)):
            found[seat].failed.add(prompt)
    return found


def _excluded_for(enrolment: Enrolment, seat: Seat, checks_failed: int) -> str:
    reasons = ["by a coordinator"] if seat.member.is_excluded else []
    if checks_failed > enrolment.failed_checks_allowed:
        reasons.append(f"failed {counted(checks_failed, 'attention check')}")
    # Ratings that came without a time count as having taken none.
    if enrolment.fewest_seconds and seat.seconds < enrolment.fewest_seconds * seat.rated:
        reasons.append(f"took {seat.seconds / seat.rated:.1f} s a screen")
    return "; ".join(reasons)


def excluded(round: Round) -> set[str]:
    """The pseudonyms of those whom a coordinator, or the enrolment's rules, leave out of the results."""
    if not round.is_main:
        return set()
    chosen = round.study.members.filter(is_excluded=True).values_list("pseudonym", flat=True)
    enrolment = enrolment_of(round.study)
    rows = outcomes(enrolment) if enrolment else []
    return {*chosen, *(row.pseudonym for row in rows if row.excluded_for)}


def recruitment_notes(round: Round) -> list[str]:
    """For a report's methods: how participants were chosen, and by which rules some were left out."""
    enrolment = enrolment_of(round.study) if round.is_main else None
    if enrolment is None or not (joined := enrolment.participants.count()):
        return []
    notes = [f"Open enrolment admitted {joined:,}, for up to {enrolment.prompts_each:,} prompts each."]
    if questions := settled_prompts(round.study, Purpose.QUALIFICATION).count():
        failed = enrolment.participants.filter(state=State.SCREENED_OUT).count()
        notes.append(
            f"A qualification on {questions} of the prompts, with a pass mark of {enrolment.pass_mark}%, "
            f"screened out {failed:,}."
        )
    rules = []
    if checks := settled_prompts(round.study, Purpose.CHECK).count():
        allowed = enrolment.failed_checks_allowed
        rules.append(
            f"failed more than {allowed} of {checks} attention checks"
            if allowed
            else "failed an attention check"
        )
    if enrolment.fewest_seconds:
        rules.append(f"took under {enrolment.fewest_seconds:g} s a screen on average")
    if rules:
        notes.append(f"Rules set before anyone joined exclude those who {' or '.join(rules)}.")
    return notes


def approvals_csv(enrolment: Enrolment) -> Iterator[str]:
    columns = [
        *("participant_id", "submission_id", "pseudonym", "status", "approve", "active_seconds", "ratings"),
        *(
            "qualification_percent",
            "checks_failed",
            "checks_answered",
            "excluded_for",
            "joined_at",
            "ended_at",
        ),
    ]
    yield csv_lines([columns])
    yield csv_lines([getattr(row, column) for column in columns] for row in outcomes(enrolment))
