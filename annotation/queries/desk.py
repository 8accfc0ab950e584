"""What the desk starts from: the rows of each screen, and the stretch of the queue where someone stopped."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from analysis.data.scale import CANNOT_TELL
from annotation.models import Example, Round, RoundCategory, Seat
from annotation.queries import queue
from annotation.queries.categories import described
from annotation.queries.guideline_text import SCALE_HEADING
from annotation.queries.screens import Screen, rows_of, screens
from annotation.queries.shares import expected_load

MOST_SCREENS_A_FETCH = 50
CHARACTERS_A_FETCH = 50_000
SCREENS_A_BATCH = 10  # where work is shared out, and a fetch holds it
SCREENS_MEASURED = 3


@dataclass(frozen=True)
class Row:
    """One question on a screen: a category, or the boxes of a checklist."""

    categories: Sequence[RoundCategory]

    @property
    def key(self) -> str:
        return self.categories[0].key

    @property
    def is_checklist(self) -> bool:
        return bool(self.categories[0].checklist)

    @property
    def name(self) -> str:
        return self.categories[0].checklist or self.categories[0].name

    @property
    def named_points(self) -> list[tuple[str, str]]:
        """Each point that has a name, as a heading and an explanation."""
        scale, named = self.categories[0].scale, []
        for point, name in zip(scale.points, scale.names, strict=False):
            short, _, explanation = name.partition(": ")
            if name:
                named.append((f"{point}, {short}", explanation) if explanation else (str(point), name))
        return named

    def described(self) -> dict[str, Any]:
        return {
            "key": self.key,
            "name": self.name,
            "control": "checklist" if self.is_checklist else self.categories[0].scale.control,
            "categories": [described(category) for category in self.categories],
        }

    def answer_in(self, scores: Mapping[str, Any] | None) -> str:
        """In words. Empty where a score is missing."""
        given = [(scores or {}).get(category.key) for category in self.categories]
        if None in given:
            return ""
        if set(given) == {CANNOT_TELL}:
            return "Cannot tell"
        if not self.is_checklist:
            return str(given[0])
        ticked = [each.name for each, score in zip(self.categories, given, strict=True) if score == "yes"]
        return ", ".join(ticked) or "None of these"


def screen_context(seat: Seat) -> dict[str, Any]:
    """What desk/screen.html shows, and under "screen" what its scripts start from."""
    blocks = _seat_rows(seat)
    screen = {
        "round": seat.round.slug,
        "isSideBySide": seat.round.study.is_side_by_side,
        "blocks": [[row.described() for row in rows] for rows in blocks],
        **_starting_point(seat),
    }
    return {
        "screen": screen,
        "blocks": blocks,
        "examples": _examples(seat.round),
        "scale_help": _scale_section(seat.round.study.instructions),
    }


def _scale_section(instructions: str) -> str:
    """A coordinator may describe the scale in their own words, under its heading."""
    _, _, section = f"\n{instructions}".partition(f"\n{SCALE_HEADING}\n")
    return section.partition("\n## ")[0].strip()


def desk_rows(categories: Sequence[RoundCategory]) -> list[Row]:
    return [Row(row) for row in rows_of(categories)]


def _seat_rows(seat: Seat) -> list[list[Row]]:
    """For each block, its rows in the order in which this annotator sees them."""
    asked = {category.key: category for category in seat.round.categories}
    return [desk_rows([asked[key] for key in keys]) for keys in queue.row_order(seat)]


def _examples(round: Round) -> dict[str, list[Example]]:
    """By category key."""
    found: dict[str, list[Example]] = {}
    examples = Example.objects.filter(category__study=round.study).select_related("category", "prompt__study")
    for example in examples:
        assert example.category
        found.setdefault(example.category.key, []).append(example)
    return found


def _starting_point(seat: Seat) -> dict[str, Any]:
    """The page of the queue that holds the first open screen. The longer the prompts, the shorter a page."""
    ordered = screens(seat)
    marks = queue.saved_marks(seat, ordered)
    first_open = marks.index(False) if False in marks else 0
    page_size = _page_size(seat, ordered[first_open : first_open + SCREENS_MEASURED])
    start = first_open - first_open % page_size
    entries = queue.entries(seat, ordered[start : start + page_size])
    for entry in entries:
        del entry["text"]  # It repeats the fields.
    flagged = set(seat.ratings.filter(flagged=True).values_list("prompt__position", "block"))
    return {
        "saved": "".join("1" if mark else "0" for mark in marks),
        "flagged": [index for index, screen in enumerate(ordered) if screen in flagged],
        "expected": expected_load(seat) if seat.is_shared_out else None,
        "pageSize": page_size,
        "pageCharacters": CHARACTERS_A_FETCH,
        "start": start,
        "entries": entries,
    }


def _page_size(seat: Seat, sample: Sequence[Screen]) -> int:
    longest = max(len(entry["text"]) for entry in queue.entries(seat, sample))
    most = SCREENS_A_BATCH if seat.is_shared_out and not seat.member.is_participant else MOST_SCREENS_A_FETCH
    return min(most, math.ceil(CHARACTERS_A_FETCH / longest))
