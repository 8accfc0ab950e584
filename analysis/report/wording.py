"""Numbers and lists as they are written in sentences and tables."""

from collections.abc import Callable, Iterable
from typing import Any

import pandas as pd

UNDEFINED = "–"
NAMED = 6


def number(value: Any, digits: int = 2) -> str:
    return UNDEFINED if pd.isna(value) else f"{value:z,.{digits}f}".replace("-", "−")


def signed(value: Any, digits: int = 2) -> str:
    return ("+" if pd.notna(value) and round(value, digits) > 0 else "") + number(value, digits)


def percent(value: Any, digits: int = 0) -> str:
    return UNDEFINED if pd.isna(value) else f"{number(100 * value, digits)}%"


def span(values: Iterable[float], written: Callable[[Any, int], str] = number, digits: int = 2) -> str:
    """The lowest to the highest, or one figure if they read the same."""
    ordered = sorted(values)
    low, high = written(ordered[0], digits), written(ordered[-1], digits)
    return low if low == high else f"{low} to {high}"


def p_value(value: Any) -> str:
    return "<0.001" if pd.notna(value) and value < 0.001 else number(value, 3)


def listed(names: Iterable[str], most: int = NAMED) -> str:
    """A, B and C. A long list ends in how many more there are."""
    shown = list(names)
    if len(shown) > most + 1:
        shown[most:] = [f"{len(shown) - most:,} more"]
    # Semicolons keep names such as "Values and Quantities" apart.
    if len(shown) > 1 and any(" and " in name or "," in name for name in shown):
        return "; ".join(shown[:-1]) + "; and " + shown[-1]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
