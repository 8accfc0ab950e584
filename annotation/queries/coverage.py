"""A round's ratings against those that it wants. They are counted as the export holds them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from django.db.models import Case, Count, F, QuerySet, Sum, When

from annotation.access.roles import require_staff
from annotation.models import Assignment, Member, Prompt, Rating, Round, Seat, SettledPrompt
from annotation.queries.amendments import counting
from annotation.queries.shares import IN_TEAM, MAY_SCORE, Wanted, enrolment_of

PROMPTS_AT_ONCE = 2_000
MOST_LISTED = 1_000


@dataclass(frozen=True)
class Totals:
    rated: int
    wanted: int
    surplus: int = 0  # They came after their hold had run out, and the screen was scored by someone else.

    @property
    def missing(self) -> int:
        return self.wanted - (self.rated - self.surplus)


@dataclass(frozen=True)
class Coverage:
    """Of one prompt, in its least scored block."""

    prompt: Prompt
    ratings: int
    wanted: int


def has_targets(round: Round) -> bool:
    """Whether each prompt wants a set number of ratings, rather than one from whoever is in the team."""
    return round.is_shared_out or (round.is_main and enrolment_of(round.study) is not None)


def _sharing_seats(round: Round) -> QuerySet[Seat]:
    return round.seats.all() if round.is_shared_out else round.seats.exclude(IN_TEAM)


def _ratings_towards_targets(round: Round) -> QuerySet[Rating]:
    in_round = counting(Rating.objects.filter(seat__round=round))
    return in_round if round.is_shared_out else in_round.filter(seat__member__is_participant=True)


def totals(round: Round) -> Totals:
    rated = round.rating_count
    wanted = 0
    if not round.is_shared_out:
        due = Case(When(MAY_SCORE, then=F("assigned")), default=F("rated"))
        wanted = round.seats.filter(IN_TEAM).aggregate(total=Sum(due, default=0))["total"]
    if not has_targets(round):
        return Totals(rated, wanted)

    settled = round.study.settled_prompts
    checks = settled.filter(purpose=SettledPrompt.Purpose.CHECK).values_list("prompt", flat=True)
    rated -= Rating.objects.filter(prompt__in=list(checks)).count()
    targets = Wanted(round)
    # What the team gave a prompt before it went into the qualification is all that it wants.
    qualifying = round.study.prompts.filter(position__in=targets.settled).values_list("pk", flat=True)
    wanted += targets.total + _ratings_towards_targets(round).filter(prompt__in=list(qualifying)).count()
    return Totals(rated, wanted, sum(each.ratings - each.wanted for each in _surplus_screens(round)))


def _surplus_screens(round: Round) -> list[Coverage]:
    late = Assignment.objects.filter(seat__in=_sharing_seats(round), is_late=True).values("prompt")
    prompts = Prompt.objects.filter(pk__in=late).select_related("study").in_bulk()
    if not prompts:
        return []
    wanted, ratings = Wanted(round), _ratings_towards_targets(round).filter(prompt__in=late)
    counts = ratings.order_by("prompt__position").values_list("prompt", "block").annotate(Count("pk"))
    screens = [
        Coverage(prompts[pk], count, wanted.of(prompts[pk].position))
        for pk, _, count in counts
        if pk in prompts
    ]
    return [each for each in screens if each.ratings > each.wanted > 0]


def surplus_prompts(viewer: Member, round: Round) -> list[Coverage]:
    require_staff(viewer)
    return list({each.prompt.pk: each for each in _surplus_screens(round)}.values())


def short_prompts(viewer: Member, round: Round, most: int = MOST_LISTED) -> list[Coverage]:
    """The first of those that have fewer ratings than were asked for."""
    require_staff(viewer)
    found = list(islice(_short(round), most)) if has_targets(round) else []
    prompts = Prompt.objects.select_related("study").in_bulk([pk for pk, _, _ in found])
    return [Coverage(prompts[pk], ratings, wanted) for pk, ratings, wanted in found]


def _short(round: Round) -> Iterator[tuple[int, int, int]]:
    wanted, after = Wanted(round), -1
    remaining = round.prompts.values_list("pk", "position")
    while prompts := dict(remaining.filter(position__gt=after)[:PROMPTS_AT_ONCE]):
        ratings = _ratings_towards_targets(round).filter(prompt__in=prompts)
        counts = Counter(ratings.values_list("prompt", "block"))
        for pk, position in prompts.items():
            fewest = min(counts[pk, block] for block in range(round.block_count))
            if fewest < wanted.of(position):
                yield pk, fewest, wanted.of(position)
        after = max(prompts.values())
