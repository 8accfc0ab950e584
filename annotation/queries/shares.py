"""How many ratings a shared-out round wants, and how many of them fall to each person."""

from datetime import datetime, timedelta
from functools import cached_property

from django.db.models import Count, F, Q, QuerySet, Sum
from django.utils import timezone

from analysis.data.allocation import count_in_sample, even_share, is_in_sample
from annotation.models import Assignment, Enrolment, Member, Participant, Round, Seat, Study

MAY_SCORE = Q(member__status=Member.Status.ACTIVE, member__annotator_number__isnull=False, is_locked=False)
IN_TEAM = Q(member__is_participant=False)


def enrolment_of(study: Study) -> Enrolment | None:
    return getattr(study, "enrolment", None)


def position_count(study: Study) -> int:
    """Retired prompts keep their positions. For `Max`, PostgreSQL may read every prompt of a new study."""
    return study.prompts.values_list("position", flat=True).latest("position") + 1


class Wanted:
    """The ratings that were asked for. Where the team scores everything, those asked of participants."""

    def __init__(self, round: Round) -> None:
        self.round, self.study = round, round.study
        enrolment = enrolment_of(self.study)
        self.most = self.study.annotators_per_prompt or (enrolment.ratings_a_prompt if enrolment else 0)
        # Participants have been told these prompts' answers.
        settled = self.study.settled_prompts.values_list("prompt__position", flat=True)
        self.settled = set(settled) if enrolment else set()

    def of(self, position: int) -> int:
        if position in self.settled:
            return 0
        return self.most if is_in_sample(position, self.study.overlap_percent) else 1

    @cached_property
    def total(self) -> int:
        """In screens."""
        percent, prompts = self.study.overlap_percent, self.study.prompts
        settled = prompts.filter(position__in=self.settled, is_retired=False)
        count = overlapping = self.round.prompt_count - settled.count()
        if percent < 100:
            left_out = {*prompts.filter(is_retired=True).values_list("position", flat=True), *self.settled}
            overlapping = count_in_sample(position_count(self.study), percent)
            overlapping -= sum(is_in_sample(position, percent) for position in left_out)
        return (count + overlapping * (self.most - 1)) * self.round.block_count


def quota_of(seat: Seat) -> int | None:
    """In prompts, and so in screens of each block."""
    study = seat.round.study
    return study.enrolment.prompts_each if seat.member.is_participant else study.quota


def away_since(moment: datetime) -> Q:
    """Seats that have neither saved nor asked for work since then."""
    return Q(seen_at__lt=moment) & (Q(last_saved_at=None) | Q(last_saved_at__lt=moment))


def _is_away(study: Study) -> Q:
    now = timezone.now()
    is_away = IN_TEAM & away_since(now - timedelta(hours=study.hold_hours))
    if enrolment := enrolment_of(study):
        is_away |= ~IN_TEAM & away_since(now - timedelta(minutes=enrolment.minutes_to_abandon))
    return is_away


def seats_away(round: Round) -> QuerySet[Seat]:
    """Their hold on unscored work has run out. They may yet come back to it."""
    return round.seats.filter(_is_away(round.study), rated__lt=F("assigned"))


def seats_gone(round: Round) -> QuerySet[Seat]:
    """They hold unscored work, and are not expected back."""
    has_left = ~MAY_SCORE | Q(member__participant__state=Participant.State.ABANDONED)
    seats = round.seats.filter(has_left, rated__lt=F("assigned"))
    return seats if round.is_shared_out else seats.exclude(IN_TEAM)


class Shares:
    """What the team owes, spread evenly over those of it who are around."""

    def __init__(self, round: Round) -> None:
        self.round, study = round, round.study
        team = round.seats.filter(IN_TEAM)
        around = team.filter(MAY_SCORE).exclude(_is_away(study))
        self.loads: dict[int, int] = dict(around.values_list("pk", "assigned"))
        done_by_others = team.exclude(pk__in=around).aggregate(total=Sum("rated", default=0))["total"]
        owed = Wanted(round).total - done_by_others - _crowds_part(round)
        most = min(study.quota or round.prompt_count, round.prompt_count) * round.block_count
        self.each = min(even_share(owed, self.loads.values()), most)

    @cached_property
    def takers(self) -> list[int]:
        """The seats that are below their share, least loaded first."""
        below = [seat for seat, load in self.loads.items() if load < self.each]
        return sorted(below, key=self.loads.__getitem__)

    def takers_in(self, block: int) -> list[int]:
        quota = self.round.study.quota
        if quota is None:
            return self.takers
        held = Assignment.objects.filter(seat__in=self.takers, block=block, is_released=False)
        full = {seat for seat, load in held.values_list("seat").annotate(Count("pk")) if load >= quota}
        return [seat for seat in self.takers if seat not in full]


def _crowds_part(round: Round) -> int:
    enrolment = enrolment_of(round.study)
    if enrolment is None:
        return 0
    if enrolment.is_open:
        return enrolment.places * enrolment.prompts_each * round.block_count
    return round.seats.exclude(IN_TEAM).aggregate(total=Sum("assigned", default=0))["total"]


def expected_load(seat: Seat) -> int:
    """How long their queue is likely to grow."""
    if not seat.round.is_shared_out or seat.member.is_participant or seat.found_no_more:
        return seat.assigned
    return max(seat.assigned, Shares(seat.round).each)
