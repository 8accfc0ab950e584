"""Which of two compared texts a member sees first. People and models both favour a side."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Self

from analysis.data.scale import Scale, Score
from analysis.data.sides import mirrored_labels
from annotation.models import Member, Prompt, Rating, Round, Seat
from annotation.queries.prompts import shown_fields


@dataclass(frozen=True)
class Sides:
    """One screen as one member sees it. Scores are stored against the sides that the prompts' file gave."""

    mirrors: Mapping[str, Mapping[Score, Score]] = field(default_factory=dict)  # by key; empty unless swapped

    @classmethod
    def of(cls, member: Member, round: Round, prompt_id: int, block: int) -> Self:
        """Only where every question on the screen chooses a side: any other might be about one of them."""
        if not round.study.is_side_by_side or not _is_turned(member, prompt_id):
            return cls()
        if block >= round.block_count:  # Its categories have been dropped since it was scored.
            return cls()
        on_screen = round.blocks[block]
        if not all_choose_a_side(category.scale for category in on_screen):
            return cls()
        return cls({category.key: mirrored_labels(category.scale) for category in on_screen})

    @classmethod
    def at_seat(cls, seat_id: int, prompt_id: int, block: int) -> Self:
        seat = Seat.objects.select_related("member", "round__study").get(pk=seat_id)
        return cls.of(seat.member, seat.round, prompt_id, block)

    @property
    def are_swapped(self) -> bool:
        return bool(self.mirrors)

    def turned(self, scores: Mapping[str, Score]) -> dict[str, Score]:
        """From as given to as stored, and just as well back again."""
        return {key: self.mirrors.get(key, {}).get(score, score) for key, score in scores.items()}

    def fields(self, prompt: Prompt) -> list[dict[str, str]]:
        """The texts change places, and the headings stay."""
        fields = shown_fields(prompt.study, prompt)
        if self.are_swapped:
            first, second = fields[-2:]
            fields[-2:] = [second | {"name": first["name"]}, first | {"name": second["name"]}]
        return fields


def saw_sides_swapped(rating: Rating, round: Round) -> bool:
    """Its scores were turned back when they were stored, but its note is in its writer's own terms."""
    return Sides.of(rating.seat.member, round, rating.prompt_id, rating.block).are_swapped


def all_choose_a_side(scales: Iterable[Scale]) -> bool:
    return all(map(mirrored_labels, scales))


def _is_turned(member: Member, prompt_id: int) -> bool:
    """For one of every two prompts and one of every two annotators, in no pattern that they could learn."""
    pair, place = divmod(prompt_id, 2)
    coin = hashlib.sha256(str(pair).encode()).digest()[0]
    return bool((coin + place + (member.annotator_number or 0)) % 2)
