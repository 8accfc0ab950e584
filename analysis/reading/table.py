"""The one shape that every file is read into."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import batched, compress, count, islice, zip_longest

import numpy as np
from numpy.typing import NDArray

from analysis import limits
from analysis.errors import SHOWN_PROBLEMS, InputError
from analysis.reading.names import column_key

_CHUNK_ROWS = 500  # small enough to stay in the processor's cache and out of the garbage collector's way
UNSTORABLE = re.compile("[\0\ud800-\udfff]")
NO_SAVED_VALUE = "#NO SAVED VALUE!"  # stands in for a formula that a workbook holds no result of
_SHOWN_LENGTH = 120
_INVISIBLE = "\u200b\ufeff"


def clean(cell: str) -> str:
    return unicodedata.normalize("NFC", cell.replace("\xa0", " ").strip().strip(_INVISIBLE).strip())


def _cleaned(cells: Iterable[str]) -> list[str]:
    trimmed = list(map(str.strip, cells))
    return trimmed if "".join(trimmed).isascii() else list(map(clean, trimmed))


def quoted(cell: str) -> str:
    """A cell as a message shows it: short, and with control characters spelled out."""
    return f"“{repr(cell[:60])[1:-1]}{'…' if len(cell) > 60 else ''}”"


def listed(names: Iterable[str], most: int = 8) -> str:
    """Such as “a”, “b” and 3 more."""
    names = list(names)
    shown = list(map(quoted, names[:most]))
    if len(names) > most:
        shown.append(f"{len(names) - most:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def shortened(cell: str) -> str:
    """A cell as a page shows it."""
    return UNSTORABLE.sub("\ufffd", cell[:_SHOWN_LENGTH]) + ("…" if len(cell) > _SHOWN_LENGTH else "")


@dataclass(frozen=True, eq=False)
class Column:
    """Each distinct cell is held once, so a million rows cost little more to check than their values."""

    name: str
    position: int  # from 1
    values: list[str]  # trimmed, in order of appearance; two may be equal
    codes: NDArray[np.int32]  # (rows,) index into `values`

    def __str__(self) -> str:
        return f"column {quoted(self.name) if self.name else self.position}"

    def __getitem__(self, index: int) -> str:
        return self.values[self.codes[index]]

    @cached_property
    def key(self) -> str:
        return column_key(self.name)

    def cells(self) -> list[str]:
        return [self.values[code] for code in self.codes.tolist()]

    def samples(self, count: int) -> tuple[str, ...]:
        """Its first few different values, each short enough to show."""
        return tuple(map(shortened, islice(filter(None, self.values), count)))

    def where(self, test: Callable[[str], object]) -> NDArray[np.bool_]:
        return np.fromiter(map(test, self.values), bool, len(self.values))[self.codes]

    @cached_property
    def filled(self) -> NDArray[np.bool_]:
        return self.where(bool)

    @cached_property
    def counts(self) -> NDArray[np.intp]:
        """How many rows hold each of `values`. Some may have none."""
        return np.bincount(self.codes, minlength=len(self.values))

    def present(self) -> list[str]:
        """The different values in its rows, but for the blank."""
        return list(dict.fromkeys(filter(None, compress(self.values, self.counts.tolist()))))

    def rewritten(self, rewrite: Callable[[str], str]) -> Column:
        return replace(self, values=list(map(rewrite, self.values)))

    @classmethod
    def of(cls, name: str, cells: Sequence[str], position: int = 0) -> Column:
        coder = defaultdict(count(1).__next__, {"": 0})
        codes = np.fromiter(map(coder.__getitem__, cells), np.int32, len(cells))
        return cls(name, position, _cleaned(coder), codes)


@dataclass(frozen=True)
class Export:
    """What the format of another tool's export says about its columns, each by name."""

    tool: str = ""
    prompt: str = ""
    annotator: str = ""
    answers: tuple[str, ...] = ()
    bookkeeping: tuple[str, ...] = ()
    is_survey: bool = False  # each row is one person's answers to every prompt
    questions: Mapping[str, str] = field(default_factory=dict)  # the text that a column asked about
    checklists: Mapping[str, str] = field(default_factory=dict)  # the checklist that a column is a box of


@dataclass(frozen=True, eq=False)
class Table:
    place: str  # the file, and the tab if it has several
    label: str  # the name of the tab or file, which may be an annotator's
    columns: list[Column]
    row_numbers: NDArray[np.int32]  # as a spreadsheet or an editor shows them
    export: Export = field(default_factory=Export)
    notes: tuple[str, ...] = ()  # what was left out on the way here

    def __len__(self) -> int:
        return len(self.row_numbers)

    def rows(self, rows: NDArray[np.bool_] | NDArray[np.intp], note: str = "") -> Table:
        """Only these rows, by mask or by index."""
        return replace(
            self,
            columns=[replace(column, codes=column.codes[rows]) for column in self.columns],
            row_numbers=self.row_numbers[rows],
            notes=(*self.notes, note) if note else self.notes,
        )

    @cached_property
    def _by_key(self) -> dict[str, list[Column]]:
        by_key: dict[str, list[Column]] = {}
        for column in self.columns:
            by_key.setdefault(column.key, []).append(column)
        return by_key

    def has(self, *names: str) -> bool:
        return all(column_key(name) in self._by_key for name in names)

    def first(self, names: Iterable[str]) -> Column | None:
        """As `find`, but of two columns with one name it takes the first."""
        return next((self._by_key[key][0] for key in map(column_key, names) if key in self._by_key), None)

    def find(self, names: Iterable[str]) -> Column | None:
        """The column with the earliest of these names."""
        column = self.first(names)
        if column and len(self._by_key[column.key]) > 1:
            raise InputError(f"{self.place} has two columns named {quoted(column.name)}. Rename one.")
        return column

    def named(self, name: str) -> Column:
        """The column that someone asked for. Its exact name wins over one that differs in case or marks."""
        exact = [column for column in self._by_key.get(column_key(name), ()) if column.name == clean(name)]
        return exact[0] if len(exact) == 1 else self.require([name])

    def require(self, names: Sequence[str], advice: str = "") -> Column:
        if column := self.find(names):
            return column
        raise InputError(
            f"{self.place} has no column named {quoted(names[0])}. {self.contents} {advice}".strip()
        )

    @property
    def contents(self) -> str:
        names = [quoted(column.name) for column in self.columns if column.name]
        return f"Its columns are {', '.join(names[:15])}{' and more' if len(names) > 15 else ''}."

    def at(self, index: int, column: Column | None = None) -> str:
        return f"{self.place}, row {self.row_numbers[index]}" + (f", {column}" if column else "")

    def refuse(self, column: Column, faulty: NDArray[np.bool_], problem: str, advice: str = "") -> None:
        """Raise for the rows marked `faulty`, if there are any. `{}` in `problem` stands for the cell."""
        if not faulty.any():
            return
        rows = np.flatnonzero(faulty)
        shown = rows[: SHOWN_PROBLEMS // 4].tolist()
        problems = [f"{self.at(row, column)}: {problem.replace('{}', quoted(column[row]))}" for row in shown]
        if len(rows) > len(shown):
            problems.append(f"The same goes for {len(rows) - len(shown):,} more of its rows.")
        raise InputError(*problems, *([advice] if advice else []))


def build_table(
    place: str, label: str, header: Sequence[str], rows: Iterator[Sequence[str]], first_row: int
) -> Table:
    """Empty rows are left out. `header` is read last, since JSON Lines names its columns as it goes."""
    values, codes = _encode(place, rows)
    height = len(codes[0]) if codes else 0
    check_size(place, height, len(header))
    if UNSTORABLE.search(label + "".join(header)):
        raise InputError(
            f"{place}: a name in the header holds a NUL or a broken character. Save it as UTF-8."
        )
    no_cells = np.zeros(height, np.int32)
    columns = [
        Column(clean(name or ""), position, cells or [""], no_cells if coded is None else coded)
        for position, (name, cells, coded) in enumerate(zip_longest(header, values, codes), 1)
    ]
    filled = np.zeros(height, bool)
    for column in sorted(columns, key=lambda column: len(column.values)):
        filled |= column.filled
        if filled.all():
            break
    table = Table(place, clean(label), columns, np.arange(height, dtype=np.int32) + first_row)
    if not filled.all():
        table = table.rows(filled)
    for column in table.columns[len(header) :]:
        advice = "Put a text that holds the separator in double quotes."
        table.refuse(column, column.where(bool), "{} lies beyond the last column of the header.", advice)
    return table


def _encode(place: str, rows: Iterator[Sequence[str]]) -> tuple[list[list[str]], list[NDArray[np.int32]]]:
    coders: list[defaultdict[str, int]] = []
    parts: list[list[NDArray[np.int32]]] = []
    height = 0
    for chunk in batched(rows, _CHUNK_ROWS, strict=False):
        width = max(len(coders), *map(len, chunk))
        check_size(place, height + len(chunk), width)
        while len(coders) < width:
            coders.append(defaultdict(count(1).__next__, {"": 0}))
            parts.append([np.zeros(height, np.int32)])
        for coder, part, cells in zip_longest(coders, parts, zip_longest(*chunk, fillvalue="")):
            part.append(np.fromiter(map(coder.__getitem__, cells or [""] * len(chunk)), np.int32, len(chunk)))
        height += len(chunk)
    return list(map(_cleaned, coders)), [np.concatenate(part) for part in parts]


def check_size(place: str, height: int, width: int) -> None:
    check_limit(place, height, limits.ROWS, "rows")
    check_limit(place, width, limits.COLUMNS, "columns")
    check_limit(place, height * width, limits.CELLS, "cells")


def check_limit(place: str, amount: float, limit: int, things: str) -> None:
    if amount > limit:
        raise InputError(f"{place} has more than {limit:,} {things}, which is the limit.")
