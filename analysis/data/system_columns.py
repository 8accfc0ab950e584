"""Which attributes of the prompts name the systems that wrote them, going by what they are called."""

import re
from collections.abc import Iterable

from analysis.data.scale import Scale
from analysis.data.sides import SIDE_WORDS, first_side_wins

SYSTEM_WORDS = {"system", "model", "llm", "method", "engine", "generator", "condition", "variant"}


def names_a_system(name: str) -> bool:
    return _side(name) == ""


def system_columns(names: Iterable[str], scales: Iterable[Scale]) -> tuple[str, ...]:
    """One such as `system`; or two such as `model_a` and `model_b`, where a scale chooses a side; or none."""
    by_side = {_side(name): name for name in reversed(list(names))}
    if any(map(first_side_wins, scales)):
        for first, second, _ in SIDE_WORDS:
            if first in by_side and second in by_side:
                return by_side[first], by_side[second]
    return (by_side[""],) if "" in by_side else ()


def _side(name: str) -> str | None:
    """What a name says besides "system", such as "a". None if it does not say that."""
    words = set(re.findall(r"[a-z]+|\d+", name.casefold())) - {"id", "name"}
    return " ".join(sorted(words - SYSTEM_WORDS)) if words & SYSTEM_WORDS else None
