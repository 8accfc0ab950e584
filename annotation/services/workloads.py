"""Keeps seats in step with members, prompts and rounds. Callers hold the study's lock."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from django.db.models import F, Max, QuerySet
from django.utils import timezone

from annotation.db.bulk import insert_copies
from annotation.errors import Conflict
from annotation.models import Assignment, Enrolment, Member, Prompt, Round, Seat, Study
from annotation.queries.screens import full_load
from annotation.queries.shares import IN_TEAM, enrolment_of, position_count
from annotation.services.openings import deal_again


def next_annotator_number(study: Study) -> int:
    last = study.members.aggregate(last=Max("annotator_number"))["last"]
    return 0 if last is None else last + 1


def recount_prompts(study: Study) -> None:
    for round in study.rounds_in_order:
        if round.is_main:  # Counting the others would read every prompt.
            round.prompt_count = position_count(study) - study.prompts.filter(is_retired=True).count()
        else:
            round.prompt_count = round.round_prompts.filter(prompt__is_retired=False).count()
        if not round.prompt_count:
            raise Conflict(f"That would leave no prompt in the round “{round}”.")
        round.save(update_fields=["prompt_count"])
    update_workloads(study)


def update_workloads(study: Study) -> None:
    """Shared-out work is not touched here. It moves as people ask for more: see `handing_out`."""
    # A participant is seated on joining, in the main round alone.
    everyone = _ids(study.members.filter(is_participant=False))
    for round in study.rounds_in_order:
        insert_copies(Seat(round=round), "member_id", sorted(everyone - _ids(round.seats.all(), "member")))
        if study.is_read_only:
            round.seats.update(assigned=F("rated"))  # Imported annotators are due just what they gave.
        elif not round.is_shared_out:
            team = round.seats.filter(IN_TEAM, member__annotator_number__isnull=False)
            team.exclude(assigned=full_load(round)).update(assigned=full_load(round))
    if study.is_read_only:
        return
    if study.main_round.is_shared_out or enrolment_of(study):
        _update_sharing(study.main_round)
    _update_who_is_calibrated(study)


def _ids(rows: QuerySet[Any], column: str = "pk") -> set[int]:
    """To compare here. Until PostgreSQL has noticed thousands of new members, its own join takes seconds."""
    return set(rows.values_list(column, flat=True))


def _update_sharing(round: Round) -> None:
    # Nobody's hold runs while they cannot score.
    if round.is_open:
        round.seats.filter(seen_at=None, member__annotator_number__isnull=False).update(
            seen_at=timezone.now()
        )
    else:
        round.seats.exclude(seen_at=None).update(seen_at=None)
    round.seats.filter(found_no_more=True).update(found_no_more=False)
    if enrolment := enrolment_of(round.study):
        _size_enrolment(enrolment, round)
    if round.prompt_count != round.dealt_from:
        if round.prompt_count > (round.dealt_from or 0):
            deal_again(round)
        round.dealt_from = round.prompt_count
        round.save(update_fields=["dealt_from"])


def _size_enrolment(enrolment: Enrolment, round: Round) -> None:
    """Enough ratings a prompt to give every place its prompts. Once people have joined, it never falls."""
    prompts = max(
        1, round.prompt_count - round.study.settled_prompts.filter(prompt__is_retired=False).count()
    )
    ratings = min(enrolment.places, math.ceil(enrolment.places * enrolment.prompts_each / prompts))
    if enrolment.participants.exists():
        ratings = max(ratings, enrolment.ratings_a_prompt)
    if ratings != enrolment.ratings_a_prompt:
        enrolment.ratings_a_prompt = ratings
        enrolment.save(update_fields=["ratings_a_prompt"])
        deal_again(round)


def shift_queues(prompts: QuerySet[Prompt], step: int) -> None:
    """Have these prompts' handed-out screens leave their queues (-1), or come back to them (+1)."""
    held = Assignment.objects.filter(prompt__in=prompts, is_released=False)
    shift_seats(held.values_list("seat", flat=True), "assigned", step)


def shift_seats(seats: Iterable[int], tally: str, step: int) -> None:
    """Moves a seat's tally by one step for each time that it is named."""
    by_count = defaultdict(list)
    for seat, count in Counter(seats).items():
        by_count[count].append(seat)
    for count, alike in by_count.items():
        Seat.objects.filter(pk__in=alike).update(**{tally: F(tally) + step * count})


def forget_work(member: Member) -> None:
    """For someone with no ratings, whose screens then go to others."""
    study = member.study
    member.seats.update(assigned=0)
    Assignment.objects.filter(seat__member=member).delete()
    if member.is_participant or study.main_round.is_shared_out:
        deal_again(study.main_round)


def take_back_everything(round: Round) -> None:
    """For a round without scores, whose screens are being laid out anew."""
    Seat.objects.filter(pk__in=Assignment.objects.filter(seat__round=round).values("seat")).update(assigned=0)
    Assignment.objects.filter(seat__round=round).delete()
    round.openings.all().delete()
    deal_again(round)


def _update_who_is_calibrated(study: Study) -> None:
    """Retiring a prompt can finish someone's calibration, and sending a screen back can undo that.

    A participant's calibration is their qualification.
    """
    calibration, team = study.latest_calibration, study.members.filter(is_participant=False)
    if calibration is None:
        team.filter(is_calibrated=False).update(is_calibrated=True)
        return
    finished = _ids(calibration.seats.filter(assigned__gt=0, rated__gte=F("assigned")), "member")
    calibrated = _ids(team.filter(is_calibrated=True))
    team.filter(pk__in=finished - calibrated).update(is_calibrated=True)
    if calibration.is_open:
        team.filter(pk__in=calibrated - finished).update(is_calibrated=False)
