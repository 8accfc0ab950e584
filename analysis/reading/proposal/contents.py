"""What a column holds, judged by its cells and not by its name."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from analysis import limits
from analysis.data.scale import Scale
from analysis.reading import names
from analysis.reading.cells import answer_key, named_number
from analysis.reading.ratings.levels import OFF_SCALE, level_of
from analysis.reading.ratings.lists import holds_lists, items
from analysis.reading.table import Column, Table

_SAMPLE = 300  # different values
_FEW = 25
_YES_OR_NO = set(map(answer_key, (*names.YES, *names.NO)))
_COMPARED_ROWS = 2_000


@dataclass(frozen=True, eq=False)
class Contents:
    column: Column

    @property
    def name(self) -> str:
        return self.column.name

    @cached_property
    def cells(self) -> Counter[str]:
        """How often its first different values occur. A list in brackets counts as its items."""
        cells: Counter[str] = Counter()
        is_list = holds_lists(self.column, needs_brackets=True)
        counted = zip(self.column.values, self.column.counts, strict=True)
        for cell, times in islice(((cell, times) for cell, times in counted if cell and times), _SAMPLE):
            for item in filter(None, items(cell) if is_list else [cell]):
                cells[item] += int(times)
        return cells

    @cached_property
    def keys(self) -> set[float | str]:
        return set(map(answer_key, self.cells))

    @cached_property
    def numbers(self) -> dict[str, float]:
        return {cell: score[0] for cell in self.cells if (score := named_number(cell))}

    def is_mostly(self, cells: Sequence[str]) -> bool:
        return bool(self.cells) and 2 * sum(self.cells[cell] for cell in cells) >= self.cells.total()

    @cached_property
    def is_numeric(self) -> bool:
        return self.is_mostly(list(self.numbers))

    @cached_property
    def has_few_values(self) -> bool:
        """As points or labels have, and unlike ids, times or comments."""
        if not 0 < len(self.keys) <= _FEW or max(map(len, self.cells)) > limits.NAME_LENGTH:
            return False
        return self.is_numeric or 2 * len(self.keys) <= self.cells.total()

    def is_on(self, scale: Scale) -> bool:
        return self.is_mostly([cell for cell in self.cells if level_of(cell, scale) != OFF_SCALE])

    def is_like(self, others: Sequence[Contents]) -> bool:
        """Whether most of its cells occur in the others, or lie in their range."""
        keys = set().union(*(other.keys for other in others))
        if keys <= _YES_OR_NO:
            keys = _YES_OR_NO
        numbers = [number for other in others if other.is_numeric for number in other.numbers.values()]
        low, high = min(numbers, default=1), max(numbers, default=0)
        in_range = {cell for cell, number in self.numbers.items() if low <= number <= high}
        return self.is_mostly([cell for cell in self.cells if cell in in_range or answer_key(cell) in keys])


def alike(columns: Sequence[Contents]) -> list[Contents]:
    """Those that hold the same kind of answer as most of them do."""
    shared_by = Counter(key for contents in columns for key in contents.keys)
    common = {key for key, times in shared_by.items() if times >= max(2, len(columns) // 10)}
    sharing = {c for c in columns if c.is_mostly([cell for cell in c.cells if answer_key(cell) in common])}
    if len(sharing) < 2:
        return [contents for contents in columns if contents.is_numeric]
    highest = max((number for contents in sharing for number in contents.numbers.values()), default=0)
    near = {c for c in columns if c.is_numeric and max(c.numbers.values()) <= highest + 2}
    return [contents for contents in columns if contents in near or contents in sharing]


def agreeing(columns: Sequence[Contents]) -> list[Contents]:
    """Those that go with some other one beyond chance, as an annotator does and a condition does not."""
    if len(columns) > _FEW:
        return list(columns)
    # Each cell becomes a number: its own, or for a word, its place among all the words.
    words = {word: place for place, word in enumerate(sorted({str(key) for c in columns for key in c.keys}))}
    scores = np.array([_as_numbers(contents, words) for contents in columns])
    best = []
    for index, own in enumerate(scores):
        others = np.delete(scores, index, axis=0)
        best.append(max(_closeness(own, other, is_numeric=columns[index].is_numeric) for other in others))
    return [contents for contents, own in zip(columns, best, strict=True) if own >= min(max(best) / 3, 0.2)]


def _as_numbers(contents: Contents, words: dict[str, int]) -> NDArray[np.float64]:
    numbers = (
        contents.numbers if contents.is_numeric else {c: words[str(answer_key(c))] for c in contents.cells}
    )
    column = contents.column
    return np.array([numbers.get(cell, np.nan) for cell in column.values])[column.codes[:_COMPARED_ROWS]]


def _closeness(first: NDArray[np.float64], second: NDArray[np.float64], *, is_numeric: bool) -> float:
    """1 less the two columns' disagreement, as a share of what it is between different rows."""
    both = ~np.isnan(first + second)
    gaps = [np.abs(first[both] - np.roll(second[both], shift)) for shift in range(8)]
    same_row, *other_rows = (gap.sum() if is_numeric else np.count_nonzero(gap) for gap in gaps)
    return float(1 - same_row / np.mean(other_rows)) if any(other_rows) else 0


def stacked(tables: Sequence[Table]) -> Table:
    """Several tables as one, so that a column is judged by everyone's cells. For proposals only."""
    if len(tables) == 1:
        return tables[0]
    parts: dict[object, dict[int, Column]] = {}
    for index, table in enumerate(tables):
        roles = {table.first(usual): usual for usual in (names.PROMPT_ID, names.ANNOTATOR, names.SCORE)}
        for column in table.columns:
            key = roles.get(column) or column.key or column.position
            parts.setdefault(key, {}).setdefault(index, column)
    columns = []
    for by_table in parts.values():
        numbers, codes = {"": 0}, []
        for index, table in enumerate(tables):
            part = by_table.get(index) or Column("", 0, [""], np.zeros(len(table), np.int32))
            own = [numbers.setdefault(value, len(numbers)) for value in part.values]
            codes.append(np.array(own, np.int32)[part.codes])
        columns.append(
            replace(next(iter(by_table.values())), values=list(numbers), codes=np.concatenate(codes))
        )
    answers = tuple(dict.fromkeys(name for table in tables for name in table.export.answers))
    own_columns = tuple(dict.fromkeys(name for table in tables for name in table.export.bookkeeping))
    return replace(
        tables[0],
        columns=columns,
        row_numbers=np.concatenate([table.row_numbers for table in tables]),
        export=replace(tables[0].export, answers=answers, bookkeeping=own_columns),
    )
