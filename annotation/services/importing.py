"""Studies made of scores from elsewhere."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from django.db import connection
from django.utils import timezone
from numpy.typing import NDArray

from analysis.data.category import CategoryRow
from analysis.data.model_answers import answered_prompts
from analysis.data.prompt import TEXT_FIELD, PromptRow
from analysis.data.ratings import MISSING, Ratings
from analysis.data.scale import CANNOT_TELL, Score
from analysis.data.study import StudyData
from analysis.errors import InputError
from annotation.db.bulk import insert_rows, insert_selected
from annotation.db.transactions import writing
from annotation.db.turns import all_ids, in_turns
from annotation.models import Member, Origin, Rating, Revision, Role, Round, RoundCategory, Seat, Study, User
from annotation.services.model_files import store_answers
from annotation.services.model_members import create_model
from annotation.services.studies import Setup, hidden_study, publish
from annotation.services.workloads import update_workloads


def import_study(owner: User, data: StudyData, title: str) -> Member:
    """A read-only study with one closed round."""
    with importing_study(owner, data, title) as coordinator:
        publish(coordinator.study)
    return coordinator


@contextmanager
def importing_study(owner: User, data: StudyData, title: str) -> Iterator[Member]:
    """The same as a `hidden_study`."""
    setup = Setup(
        title=title,
        prompts=[_prompt(data, id) for id in answered_prompts(data.ratings, data.models)],
        categories=list(_categories(data)),
        calibration_ids=sorted(data.discussed),
        origin=Origin.IMPORTED,
        credit=data.credit,
    )
    with hidden_study(owner, setup) as coordinator:
        study = coordinator.study
        add_absent_annotators(study, data.ratings.annotators)
        store_ratings(study.main_round, data.ratings, data.confidence)
        for answers in data.models:
            store_answers(create_model(study, answers.name), study.main_round, answers)
        study.rounds.update(state=Round.State.CLOSED)
        study.refresh_from_db()
        yield coordinator


def _prompt(data: StudyData, id: str) -> PromptRow:
    attributes = {column: values[id] for column, values in data.attributes.items() if id in values}
    return PromptRow(id, {TEXT_FIELD: data.texts.get(id, "")}, data.groups.get(id, ""), attributes)


def _categories(data: StudyData) -> Iterator[CategoryRow]:
    ratings = data.ratings
    for column, (name, scale) in enumerate(zip(ratings.categories, ratings.scales, strict=True)):
        could_not_tell = ratings.cannot_tell is not None and bool(ratings.cannot_tell[:, column].any())
        yield CategoryRow(
            name, scale=scale, checklist=data.checklists.get(name, ""), allows_cannot_tell=could_not_tell
        )


def add_absent_annotators(study: Study, pseudonyms: Sequence[str]) -> None:
    if clash := study.members.filter(pseudonym__in=pseudonyms).first():
        raise InputError(f"An annotator is called {clash.pseudonym!r}, which is your own name in the study.")

    def add(batch: list[Member]) -> None:
        added = Member.objects.bulk_create(batch)
        Seat.objects.bulk_create(
            Seat(round=round, member=each) for round in study.rounds_in_order for each in added
        )

    members = (
        Member(study=study, role=Role.ANNOTATOR, pseudonym=name, annotator_number=number, is_calibrated=True)
        for number, name in enumerate(pseudonyms)
    )
    in_turns(members, add)
    with writing():
        update_workloads(study)


def store_ratings(round: Round, ratings: Ratings, confidence: NDArray[np.float64] | None = None) -> None:
    """Fill an empty round. Prompts are matched by source id, annotators by pseudonym, categories by name."""
    seat_of = {seat.member.pseudonym: seat for seat in round.seats.select_related("member")}
    seats = [seat_of[pseudonym] for pseudonym in ratings.annotators]
    prompt_of = dict(round.prompts.values_list("source_id", "pk"))
    prompt_ids = np.array([prompt_of.get(id, 0) for id in ratings.prompts])[ratings.prompt].tolist()
    seat_ids = np.array([seat.pk for seat in seats])[ratings.annotator].tolist()
    # A masked value becomes None in a list.
    stated = [None] * len(seat_ids) if confidence is None else np.ma.masked_invalid(confidence).tolist()
    now = connection.ops.adapt_datetimefield_value(timezone.now())

    rated = np.zeros(len(seats), dtype=int)
    for block, categories in enumerate(round.blocks):
        screens = list(_screens(ratings, categories))
        rows = zip(seat_ids, prompt_ids, screens, stated, strict=True)
        insert_rows(
            Rating,
            ["seat_id", "prompt_id", "scores", "confidence", "block", "sequence", "saved_at"],
            ((seat, prompt, scores, sure, block, 0, now) for seat, prompt, scores, sure in rows if scores),
            total=len(screens) - screens.count(None),
        )
        rated += np.bincount(ratings.annotator[[bool(scores) for scores in screens]], minlength=len(seats))

    for seat, count in zip(seats, rated.tolist(), strict=True):
        seat.assigned = seat.rated = seat.revisions = count
        seat.guideline_versions = [round.study.guidelines_version]
    in_turns(seats, _store_tallies)
    stored = all_ids(Rating.objects.filter(seat__round=round).order_by("pk"))
    in_turns(stored, _add_revisions, doing="Storing revisions")


def _store_tallies(seats: list[Seat]) -> None:
    for seat in seats:
        seat.save(update_fields=["assigned", "rated", "revisions", "guideline_versions"])


def _add_revisions(rating_ids: list[int]) -> None:
    stored = Rating.objects.filter(pk__in=rating_ids).values_list("pk", "scores", "confidence", "saved_at")
    insert_selected(Revision, ["rating_id", "scores", "confidence", "saved_at"], stored)


def _screens(ratings: Ratings, categories: Sequence[RoundCategory]) -> Iterator[str | None]:
    """Each row's scores in these categories as JSON, or None if it has none."""
    keys, columns = [each.key for each in categories], [_scores(ratings, each.name) for each in categories]
    for row in zip(*columns, strict=True):
        scores = {key: score for key, score in zip(keys, row, strict=True) if score is not None}
        yield json.dumps(scores) if scores else None


def _scores(ratings: Ratings, name: str) -> list[Score | None]:
    column = ratings.categories.index(name)
    levels = ratings.levels[:, column]
    scores = np.array(ratings.scales[column].points, dtype=object)[levels]
    scores[levels == MISSING] = None
    if ratings.cannot_tell is not None:
        scores[ratings.cannot_tell[:, column]] = CANNOT_TELL
    return scores.tolist()
