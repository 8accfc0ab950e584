"""The statements of a save. The ORM takes several times longer to build them than the store to run them."""

import json
from dataclasses import dataclass
from typing import NamedTuple
from uuid import UUID

from django.db import connection
from django.utils import timezone

from analysis.data.scale import Scale, Score
from annotation.db.statements import Statement, rows_of, run_together
from annotation.models.rounds import stored_scale


@dataclass
class SeatRow:
    """An active annotator's seat, with what the gate asks about them and the tallies that a save keeps."""

    id: int
    member_id: int
    member_uid: UUID
    round_id: int
    round_kind: str
    round_state: str
    study_id: int
    shares_out_main: bool
    is_participant: bool
    guidelines_version: int
    desk_version: int
    owes_consent: bool
    is_calibrated: bool
    is_locked: bool
    assigned: int
    rated: int
    timed: int
    seconds: float
    hurried: int
    repeated: int
    last_scores: dict[str, Score]
    guideline_versions: list[int]


class PromptOnScreen(NamedTuple):
    version: int
    meaning_version: int
    is_retired: bool
    is_in_calibration: bool  # of the seat's round
    is_released: bool | None  # None where it was never assigned to the seat
    is_check: bool | None


class CategoryOnScreen(NamedTuple):
    key: str
    name: str
    meaning_version: int
    allows_cannot_tell: bool
    scale: Scale


@dataclass
class RatingRow:
    id: int | None = None
    revision: int = 0
    sequence: int = 0
    scores: dict[str, Score] | None = None
    is_sent_back: bool = False
    confidence: float | None = None
    flagged: bool = False
    note: str = ""
    seconds: float | None = None
    prompt_version: int = 0
    guidelines_version: int = 0


def lock_seat(user_id: int, study_slug: str, round_slug: str) -> SeatRow | None:
    """Holds the seat until the transaction ends, so that one person's saves take turns.

    The subquery starts from the user. With a plain join, PostgreSQL may go through everyone in the study.
    """
    lock = "FOR UPDATE OF seat" if connection.features.has_select_for_update else ""
    rows = rows_of(
        f"""SELECT seat.id, member.id, member.uid, round.id, round.kind, round.state, study.id,
            study.annotators_per_prompt IS NOT NULL OR member.is_participant, member.is_participant,
            study.guidelines_version, study.desk_version,
            study.consent_text <> '' AND member.consented_at IS NULL, member.is_calibrated, seat.is_locked,
            seat.assigned, seat.rated, seat.timed, seat.seconds, seat.hurried, seat.repeated,
            seat.last_scores, seat.guideline_versions
        FROM annotation_study study
        JOIN annotation_member member ON member.study_id = study.id
        JOIN annotation_seat seat ON seat.member_id = member.id
        JOIN annotation_round round ON round.id = seat.round_id
        WHERE seat.member_id = (
                SELECT id FROM annotation_member own
                WHERE user_id = %s AND (SELECT slug FROM annotation_study WHERE id = own.study_id) = %s
            )
            AND round.slug = %s
            AND member.status = 'active' AND member.annotator_number IS NOT NULL {lock}""",
        user_id,
        study_slug,
        round_slug,
    )
    if not rows:
        return None
    *columns, last_scores, versions = rows[0]
    seat = SeatRow(*columns, json.loads(last_scores), json.loads(versions))  # type: ignore[call-arg]
    seat.member_uid = UUID(str(seat.member_uid))  # SQLite gives it as text
    return seat


def prompt_at(seat: SeatRow, place: int) -> int:
    """The key of the prompt at a place in a participant's queue, or 0."""
    rows = rows_of(
        "SELECT prompt_id FROM annotation_assignment WHERE seat_id = %s AND place = %s", seat.id, place
    )
    return rows[0][0] if rows else 0


def read_screen(seat: SeatRow, prompt_id: int, block: int) -> tuple[PromptOnScreen, RatingRow] | None:
    """The prompt, and the seat's rating of it: a blank one, at revision 0, if none is stored."""
    rows = rows_of(
        """SELECT version, meaning_version, is_retired,
            EXISTS (SELECT 1 FROM annotation_roundprompt WHERE round_id = %s AND prompt_id = prompt.id),
            held.is_released, held.is_check,
            rating.id, revision, sequence, scores, is_sent_back, confidence, flagged, note, seconds
        FROM annotation_prompt prompt
        LEFT JOIN annotation_assignment held
            ON held.seat_id = %s AND held.prompt_id = prompt.id AND held.block = %s
        LEFT JOIN annotation_rating rating
            ON rating.seat_id = %s AND rating.prompt_id = prompt.id AND rating.block = %s
        WHERE prompt.id = %s AND study_id = %s""",
        seat.round_id,
        seat.id,
        block,
        seat.id,
        block,
        prompt_id,
        seat.study_id,
    )
    if not rows:
        return None
    width = len(PromptOnScreen._fields)
    prompt = PromptOnScreen(*rows[0][:width])
    id, revision, sequence, scores, *others = rows[0][width:]
    return prompt, RatingRow(id, revision, sequence, json.loads(scores), *others) if id else RatingRow()


def read_categories(seat: SeatRow, block: int) -> list[CategoryOnScreen]:
    rows = rows_of(
        """SELECT key, name, meaning_version, allows_cannot_tell, scale_kind, scale_text
        FROM annotation_roundcategory asked JOIN annotation_category category ON category.id = category_id
        WHERE round_id = %s AND block = %s ORDER BY asked.position""",
        seat.round_id,
        block,
    )
    return [
        CategoryOnScreen(key, name, meaning_version, allows_cannot_tell, stored_scale(kind, text))
        for key, name, meaning_version, allows_cannot_tell, kind, text in rows
    ]


def write_rating(
    seat: SeatRow, prompt_id: int, block: int, rating: RatingRow, given: dict[str, Score]
) -> None:
    """The rating, its revision with the scores as `given`, and the seat's tallies."""
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    columns = "confidence, flagged, note, revision, prompt_version, guidelines_version, saved_at"
    values = [rating.confidence, rating.flagged, rating.note, rating.revision]
    values += [rating.prompt_version, rating.guidelines_version, now]
    state = [*values, json.dumps(rating.scores), rating.is_sent_back, rating.seconds]
    screen = [seat.id, prompt_id, block]
    if rating.id is None:
        store_rating = Statement(
            f"""INSERT INTO annotation_rating
                ({columns}, scores, is_sent_back, seconds, seat_id, prompt_id, block, sequence)
            VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s)""",
            [*state, *screen, rating.sequence],
        )
    else:
        store_rating = Statement(
            f"""UPDATE annotation_rating SET ({columns}, scores, is_sent_back, seconds)
                = (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s) WHERE id = %s""",
            [*state, rating.id],
        )
    add_revision = Statement(
        f"""INSERT INTO annotation_revision ({columns}, scores, rating_id)
        VALUES (%s, %s, %s, %s, %s, %s, %s, %s,
            (SELECT id FROM annotation_rating WHERE seat_id = %s AND prompt_id = %s AND block = %s))""",
        [*values, json.dumps(given), *screen],
    )
    tallies = [seat.assigned, seat.rated, seat.timed, seat.seconds, seat.hurried, seat.repeated]
    store_tallies = Statement(
        """UPDATE annotation_seat SET revisions = revisions + 1, assigned = %s, rated = %s, timed = %s,
            seconds = %s, hurried = %s, repeated = %s, last_scores = %s, guideline_versions = %s,
            first_saved_at = COALESCE(first_saved_at, %s), last_saved_at = %s
        WHERE id = %s""",
        [*tallies, json.dumps(seat.last_scores), json.dumps(seat.guideline_versions), now, now, seat.id],
    )
    run_together(store_rating, add_revision, store_tallies)
