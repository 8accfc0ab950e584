"""Finds the columns that tell prompts and annotators apart, by which rows they bring together."""

import re
from collections.abc import Sequence
from itertools import combinations as subsets
from itertools import pairwise

from analysis.reading import names
from analysis.reading.cells import number
from analysis.reading.keys import combinations
from analysis.reading.proposal.contents import Contents
from analysis.reading.table import Column

_CANDIDATES = 12
_NEARLY_ALL = 0.95  # real files hold a few repeats
_FEWEST_IDS = 3
_ID = re.compile(r"\S{1,40}(?: \S{1,10})?")  # such as `E01`, `cat.png` or `Essay 1`
_BOOKKEEPING = set(map(names.column_key, names.BOOKKEEPING))


def is_unique(columns: Sequence[Column]) -> bool:
    """Whether nearly no two rows agree in all of these columns."""
    return combinations(columns)[0] >= _NEARLY_ALL * len(columns[0].codes)


def completing(known: Sequence[Column], spare: Sequence[Column], most: int) -> list[Column]:
    """The fewest spare columns that recur from row to row, and yet with `known` tell all rows apart.

    Beside the annotator, they are the prompt. Beside the prompt, one such column is the annotator.
    """
    candidates = [c for c in spare if c.name and c.filled.mean() > _NEARLY_ALL and not is_unique([c])]
    candidates = sorted(candidates, key=lambda column: -len(column.values))[:_CANDIDATES]
    candidates.sort(key=spare.index)
    for size in range(1, most + 1):
        fitting = [
            list(columns)
            for columns in subsets(candidates, size)
            if is_unique([*known, *columns]) and not (known and is_unique(columns))
        ]
        if fitting:
            return min(fitting, key=lambda c: (-combinations([*known, *c])[0], combinations(c)[0]))
    return []


def holds_ids(column: Column) -> bool:
    """Whether each row has a short name of its own here, unlike a remark, a time or a count of words."""
    if not column.name or column.key in _BOOKKEEPING or len(column.codes) < _FEWEST_IDS:
        return False
    if column.counts.max() > 1 or not column.filled.all():
        return False
    cells = [column.values[code] for code in column.codes.tolist()]
    if not all(map(_ID.fullmatch, cells)):
        return False
    if all(map(str.isdecimal, cells)):
        is_rising = all(int(first) < int(second) for first, second in pairwise(cells))
        return column.position == 1 and is_rising and not Contents(column).has_few_values
    if column.position == 1:
        return any(number(cell) is None for cell in cells)
    return all(cell[0].isalpha() and cell[-1].isdigit() for cell in cells)
