"""Blinding: who may see whose scores.

A `reveal_` function writes: whoever is shown others' scores in a round can never again add to their own.
"""

from uuid import UUID

from django.db.models import Exists, OuterRef, Q

from annotation.access.gate import refusal_to_write
from annotation.access.hidden_ids import draws_on_ids, has_ids_in_files, require_ids_open
from annotation.access.roles import (
    membership,
    memberships,
    present_seat,
    require_annotator,
    require_staff,
    seat_in,
)
from annotation.db.transactions import study_transaction
from annotation.errors import Forbidden, NotFound, Refusal
from annotation.models import Member, ModelAnswer, Phase, Report, Round, Seat, Study, User

BLIND = "You also annotate, so {} until you lock your own round, at the foot of Progress."


def is_blind(member: Member) -> bool:
    """True while the member has scores to give, or to revise, that others' scores could sway."""
    if not member.annotates:
        return False
    if member.study.phase == Phase.REVIEW:
        return not member.is_calibrated
    return not present_seat(member).is_locked


def has_seen_scores(member: Member) -> bool:
    """In a round that they would have to score, were they to join as an annotator."""
    still_to_score = member.study.rounds_in_order[-2:]  # the latest calibration, and the main round
    return member.seats.filter(is_locked=True, round__in=still_to_score).exists()


def look_ends_own_scoring(member: Member, round_slug: str) -> bool:
    """True if the member could still join as an annotator, and could not after a look at this round."""
    study = member.study
    if not member.is_staff or member.annotates or study.phase == Phase.CLOSED or has_seen_scores(member):
        return False
    still_to_score = study.rounds_in_order[-2:]
    shown = [round for round in still_to_score if round_slug in (round.slug, Round.MAIN)]
    return any(round.has_scores or (round.is_main and _has_model_answers(study)) for round in shown)


def may_yet_score_main(member: Member) -> bool:
    """As an annotator, or as staff who could still join as one. A closed study can be reopened."""
    if member.study.is_read_only:
        return False
    return not seat_in(member, Round.MAIN).is_locked if member.annotates else not has_seen_scores(member)


def _has_model_answers(study: Study) -> bool:
    return ModelAnswer.objects.filter(round__study=study).exists()


def require_unblinded(member: Member, consequence: str) -> None:
    if is_blind(member):
        raise Forbidden(BLIND.format(consequence), code="blind")


def require_may_become(user: User, other: User) -> None:
    """Someone who is blind in a study cannot step into the account of a member who may see more."""
    for member in memberships(user):
        if user != other and member.is_staff and other.memberships.filter(study=member.study).exists():
            require_unblinded(member, "you cannot sign in as another member")


def own_seat(member: Member, round_slug: str) -> Seat:
    """A seat whose prompts and ratings its member may read."""
    seat = seat_in(member, round_slug)
    require_annotator(member)
    round = seat.round
    if round.is_main:
        is_shut = round.state == Round.State.WAITING or (round.is_open and not member.is_calibrated)
    else:
        is_shut = False
        is_catching_up = round.state == Round.State.LATE_JOINERS and not member.is_calibrated
        if not round.is_open and not is_catching_up and member.study.phase == Phase.MAIN:
            raise Forbidden("Calibration scores are hidden during the main round, which starts from scratch.")
    if (is_shut or member.owes_consent) and (refusal := refusal_to_write(seat)):
        raise refusal
    return seat


def may_see_everyone(seat: Seat) -> bool:
    member = seat.member
    if member.is_staff and not is_blind(member):
        return not (member.annotates and seat.round.is_main) or seat.is_locked
    is_in_review = member.study.phase == Phase.REVIEW and member.is_calibrated
    return is_in_review and not seat.round.is_main and seat.is_complete


def reveal_round(member: Member, round_slug: str) -> Round:
    """A round in which the member may see everyone's scores. From now on they can never write to it."""
    seat = seat_in(member, round_slug)
    if not may_see_everyone(seat):
        if member.is_staff:
            raise Forbidden(BLIND.format("others' scores stay hidden"), code="blind")
        raise Forbidden("Others' scores show only at the review, once you have finished calibration.")
    if seat.is_locked and not member.annotates:
        return seat.round
    # The main round's report shows the calibration scores too.
    seen = member.seats.all() if seat.round.is_main else member.seats.filter(pk=seat.pk)
    scored = Seat.objects.filter(round=OuterRef("round"), revisions__gt=0)
    has_answers = Q(Exists(scored))
    if seat.round.is_main and _has_model_answers(member.study):
        has_answers |= Q(pk=seat.pk)
    if (unlocked := seen.filter(has_answers, is_locked=False)).exists():
        with study_transaction(member.study.slug, exclusive=False):
            if not Member.objects.filter(pk=member.pk, annotator_number=member.annotator_number).exists():
                raise Forbidden(
                    BLIND.format("others' scores stay hidden"), code="blind"
                )  # they have just joined
            unlocked.update(is_locked=True)
    return seat.round


def reveal_review(member: Member, round_slug: str) -> Round:
    if round_slug == Round.MAIN:
        raise NotFound("Only calibration rounds have a review meeting.")
    return reveal_round(member, round_slug)


def reveal_to_staff(member: Member, round_slug: str) -> Round:
    require_staff(member)
    return reveal_round(member, round_slug)


def reveal_model_answers(member: Member) -> Round:
    """Of any round. Every prompt is in the main round, so they are for those who will never score that."""
    return reveal_to_staff(member, Round.MAIN)


def reveal_baseline(member: Member, study_slug: str, round_slug: str) -> Round:
    """A round to compare with, perhaps in another study, where the same person must have the same access."""
    assert member.user is not None
    return reveal_to_staff(membership(member.user, study_slug), round_slug)


def reveal_report(member: Member, report_id: UUID) -> Report:
    require_staff(member)
    reports = Report.objects.filter(round__study=member.study).select_related("round", "baseline__study")
    if (report := reports.filter(pk=report_id).first()) is None:
        raise NotFound("This study has no such report.")
    report.round = reveal_round(member, report.round.slug)
    if draws_on_ids(report.kind, report.parameters):
        require_ids_open(member)
    if report.baseline:
        try:
            reveal_baseline(member, report.baseline.study.slug, report.baseline.slug)
        except Refusal:
            raise Forbidden("This comparison draws on a round that is not open to you.") from None
    return report


def reveal_files(member: Member, report_id: UUID) -> Report:
    report = reveal_report(member, report_id)
    if has_ids_in_files(report):
        require_ids_open(member)
    return report
