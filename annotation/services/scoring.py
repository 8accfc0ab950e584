"""Saving a rating: the one write that annotators wait for."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from django.db import NotSupportedError, connection

from analysis.data.scale import CANNOT_TELL, Score
from analysis.errors import InputError
from annotation.access.gate import gate_refusal
from annotation.access.roles import membership, require_annotator, seat_in
from annotation.db import saving
from annotation.db.saving import CategoryOnScreen, PromptOnScreen, RatingRow, SeatRow
from annotation.db.transactions import study_transaction
from annotation.errors import Conflict, NotFound, Refusal
from annotation.models import Assignment, Member, Round, RoundCategory, User
from annotation.queries.participants import without_own_id
from annotation.queries.screens import parse_screen_id
from annotation.queries.sides import Sides, all_choose_a_side

REMARKS = ("confidence", "flagged", "note")
HURRIED_SECONDS_A_SCORE = 0.4
NOT_IN_QUEUE = "That prompt is not in your queue for this round."


class Saved(NamedTuple):
    revision: int
    is_sent_back: bool
    desk_version: int


@dataclass(frozen=True)
class _Proposal:
    prompt_id: int
    block: int
    prompt: PromptOnScreen
    given: dict[str, Score]
    stored: RatingRow
    proposed: RatingRow


def save_rating(
    user: User, study_slug: str, round_slug: str, screen_id: str, submission: dict[str, Any]
) -> Saved:
    """Store one screen's scores, and answer once they are committed. `submission` is a valid RatingInput."""
    try:
        return _save(user, study_slug, round_slug, screen_id, submission)
    except NotSupportedError:
        # A migration has changed a column's type, so PostgreSQL refuses what this connection has prepared.
        connection.close()
        return _save(user, study_slug, round_slug, screen_id, submission)


def _save(user: User, study_slug: str, round_slug: str, screen_id: str, submission: dict[str, Any]) -> Saved:
    with study_transaction(study_slug, exclusive=False):
        seat = _lock_seat(user, study_slug, round_slug)
        refusal = gate_refusal(
            round_kind=seat.round_kind,
            round_state=seat.round_state,
            owes_consent=seat.owes_consent,
            is_calibrated=seat.is_calibrated,
            is_locked=seat.is_locked,
        )
        if refusal and not _is_resend(seat, screen_id, submission):
            raise refusal
        proposal = _propose(seat, screen_id, submission)
        rating = proposal.stored
        if proposal.proposed != rating:
            if submission.get("revision") not in (None, rating.revision):
                raise Conflict("This prompt has been saved from elsewhere since you opened it.", code="stale")
            rating = _write(seat, proposal, submission)
        return Saved(rating.revision, bool(rating.is_sent_back), seat.desk_version)


def _lock_seat(user: User, study_slug: str, round_slug: str) -> SeatRow:
    if seat := saving.lock_seat(user.pk, study_slug, round_slug):
        return seat
    # One of these knows why there is none.
    member = membership(user, study_slug)
    require_annotator(member)
    seat_in(member, round_slug)
    raise NotFound(NOT_IN_QUEUE)


def _is_resend(seat: SeatRow, screen_id: str, submission: dict[str, Any]) -> bool:
    """A save can itself shut the gate, as a late joiner's last does. Sending it again is no new write."""
    with suppress(InputError, Refusal):
        proposal = _propose(seat, screen_id, submission)
        stored = proposal.stored
        return proposal.proposed == stored and submission.get("revision") == stored.revision - 1
    return False


def _propose(seat: SeatRow, screen_id: str, submission: dict[str, Any]) -> _Proposal:
    if submission.get("member", seat.member_uid) != seat.member_uid:
        raise Conflict("These scores were given by someone other than is signed in.", code="wrong_member")
    number, block = parse_screen_id(screen_id)
    prompt_id = saving.prompt_at(seat, number) if seat.is_participant else number
    screen, categories = saving.read_screen(seat, prompt_id, block), saving.read_categories(seat, block)
    if not (screen and categories):
        raise NotFound(NOT_IN_QUEUE)
    prompt, stored = screen
    if not _is_assigned(seat, prompt):
        raise NotFound(NOT_IN_QUEUE)
    given = checked_scores(submission["scores"], categories)
    if all_choose_a_side(category.scale for category in categories):
        given = Sides.at_seat(seat.id, prompt_id, block).turned(given)

    # A browser can hold a rating for days. A score counts only if what it answered still means the same.
    prompt_seen = submission.get("prompt_version", prompt.version)
    guidelines_seen = submission.get("guidelines_version", seat.guidelines_version)
    counted = {
        category.key: given[category.key]
        for category in categories
        if prompt_seen >= prompt.meaning_version and guidelines_seen >= category.meaning_version
    }
    remarks = {field: submission[field] for field in REMARKS if field in submission}
    if seat.is_participant and remarks.get("note"):
        remarks["note"] = without_own_id(seat.member_id, remarks["note"])
    proposed = replace(stored, scores=counted, is_sent_back=counted != given, **remarks)
    return _Proposal(prompt_id, block, prompt, given, stored, proposed)


def _is_assigned(seat: SeatRow, prompt: PromptOnScreen) -> bool:
    if seat.round_kind != Round.Kind.MAIN:
        return prompt.is_in_calibration
    return not seat.shares_out_main or prompt.is_released is not None


def checked_scores(
    scores: dict[str, Any], categories: Sequence[CategoryOnScreen | RoundCategory]
) -> dict[str, Score]:
    keys = {category.key for category in categories}
    problems = [f"{_shown(key)} is an unknown category on this screen." for key in scores if key not in keys]
    for category in categories:
        label = f"The score for {category.name} ({category.key})"
        if category.key not in scores:
            problems.append(f"{label} is missing.")
        elif not _is_allowed(scores[category.key], category):
            other = f', or "{CANNOT_TELL}"' if category.allows_cannot_tell else ""
            problems.append(
                f"{label} must be {category.scale.describe()}{other}, not {_shown(scores[category.key])}."
            )
    if problems:
        raise InputError(*problems)
    return {category.key: scores[category.key] for category in categories}


def _is_allowed(score: Any, category: CategoryOnScreen | RoundCategory) -> bool:
    if score == CANNOT_TELL:
        return category.allows_cannot_tell
    return category.scale.allows(score)


def _shown(value: Any) -> str:
    return json.dumps(value)[:40]


def _write(seat: SeatRow, proposal: _Proposal, submission: dict[str, Any]) -> RatingRow:
    prompt, stored = proposal.prompt, proposal.stored
    rating = replace(
        proposal.proposed,
        revision=stored.revision + 1,
        sequence=stored.sequence if stored.revision else seat.rated,
        seconds=submission.get("seconds", stored.seconds),
        prompt_version=min(submission.get("prompt_version", prompt.version), prompt.version),
        guidelines_version=min(
            submission.get("guidelines_version", seat.guidelines_version), seat.guidelines_version
        ),
    )
    if prompt.is_released:
        _take_back(seat, proposal)
    _tally(seat, proposal, rating)
    saving.write_rating(seat, proposal.prompt_id, proposal.block, rating, proposal.given)
    if seat.rated >= seat.assigned and not seat.is_calibrated:
        Member.objects.filter(pk=seat.member_id).update(is_calibrated=True)
    return rating


def _take_back(seat: SeatRow, proposal: _Proposal) -> None:
    """Work that was given back is theirs again, since their browser held it all along."""
    screen = Assignment.objects.filter(seat=seat.id, prompt=proposal.prompt_id, block=proposal.block)
    screen.update(is_released=False, is_late=True)
    if proposal.prompt.is_check or not proposal.prompt.is_retired:
        seat.assigned += 1


def _tally(seat: SeatRow, proposal: _Proposal, rating: RatingRow) -> None:
    stored = proposal.stored
    if proposal.prompt.is_check:
        seat.rated += rating.revision == 1  # once and for all: a change of meaning passes checks by
    elif not proposal.prompt.is_retired:
        seat.rated += _counts(rating) - _counts(stored)
    if rating.seconds is not None:
        seat.timed += stored.seconds is None
        seat.seconds += rating.seconds - (stored.seconds or 0)
    if rating.revision == 1:
        hurry = HURRIED_SECONDS_A_SCORE * len(proposal.given)
        seat.hurried += rating.seconds is not None and rating.seconds < hurry
        seat.repeated += proposal.given == seat.last_scores
        seat.last_scores = proposal.given
    seat.guideline_versions = sorted({*seat.guideline_versions, rating.guidelines_version})


def _counts(rating: RatingRow) -> int:
    return 1 if rating.revision and not rating.is_sent_back else 0
