"""Every answer in any number of tables, as flat arrays. What the cells mean is decided later."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count

import numpy as np
from numpy.typing import NDArray

from analysis import limits
from analysis.data.csv_text import from_text
from analysis.errors import InputError
from analysis.reading.cells import as_ids, as_names, as_texts, number, refuse_unsaved_formulas
from analysis.reading.keys import combinations, numbered
from analysis.reading.names import name_key
from analysis.reading.options import ReadOptions
from analysis.reading.ratings.layout import Layout, ScoreColumn, row_ids
from analysis.reading.table import Column, Table, check_limit, quoted

NOBODY = -1
_SUMMARY_ROWS = {"total", "totals", "grand total", "sum", "mean", "average"}


@dataclass(frozen=True)
class Origin:
    """Where a run of answers came from."""

    layout: Layout
    score: ScoreColumn
    rows: NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Answers:
    """Each array has an entry for every answer, which is an index into the list of that name."""

    prompts: list[str]
    annotators: list[str]
    categories: list[str]
    values: list[str]
    prompt: NDArray[np.int32]
    annotator: NDArray[np.int32]  # or NOBODY
    category: NDArray[np.int32]
    value: NDArray[np.int32]
    origins: list[Origin]
    ids: list[Column]  # for each layout, the prompt ids of its rows

    @cached_property
    def kinds(self) -> tuple[list[tuple[int, str]], NDArray[np.int32]]:
        """Each different (category, cell), and which of them each answer is."""
        width = len(self.values)
        keys, kind = numbered(self.category * np.int64(width) + self.value, len(self.categories) * width)
        return [(key // width, self.values[key % width]) for key in keys.tolist()], kind

    @cached_property
    def cells(self) -> dict[str, dict[str, int]]:
        """By category, how often each cell occurs."""
        cells: dict[str, dict[str, int]] = {}
        kinds, kind = self.kinds
        for (category, cell), times in zip(kinds, np.bincount(kind).tolist(), strict=True):
            cells.setdefault(self.categories[category], {})[cell] = times
        return cells

    @property
    def is_anonymous(self) -> bool:
        return self.origins[0].score.annotator is None

    def only(self, kept: NDArray[np.bool_]) -> Answers:
        """Some of the answers. Every index keeps its meaning."""
        runs = np.split(kept, np.cumsum([len(origin.rows) for origin in self.origins[:-1]], dtype=np.intp))
        return replace(
            self,
            prompt=self.prompt[kept],
            annotator=self.annotator[kept],
            category=self.category[kept],
            value=self.value[kept],
            origins=[
                replace(each, rows=each.rows[run]) for each, run in zip(self.origins, runs, strict=True)
            ],
        )

    def origin(self, answer: int) -> tuple[Origin, int]:
        """The run that an answer is in, and its row in that table."""
        for origin in self.origins:
            if answer < len(origin.rows):
                break
            answer -= len(origin.rows)
        return origin, int(origin.rows[answer])

    def place(self, answer: int) -> str:
        origin, row = self.origin(answer)
        return origin.layout.table.at(row, origin.score.column)


class _Register:
    """Numbers names in order of appearance. Names with one key are one, in their first spelling."""

    def __init__(self, key: Callable[[str], str] | None = None) -> None:
        self._key = key
        self._numbers: dict[str, int] = {}
        self.names: list[str] = []

    def numbers(self, names: list[str]) -> NDArray[np.int32]:
        keys = list(map(self._key, names)) if self._key else names
        if not self.names and len(set(keys)) == len(keys):  # the usual case, and often a very long one
            self.names = list(names)
            return np.arange(len(names), dtype=np.int32)
        if len(self._numbers) < len(self.names):
            self._numbers = dict(zip(map(self._key or str, self.names), count()))
        for key, name in zip(keys, names, strict=True):
            if self._numbers.setdefault(key, len(self.names)) == len(self.names):
                self.names.append(name)
        return np.fromiter(map(self._numbers.__getitem__, keys), np.int32, len(keys))


class _Names:
    """The annotators or the categories. Many columns of scores may share one column of names."""

    def __init__(self) -> None:
        self.register = _Register(name_key)
        self._by_row: dict[Column, tuple[NDArray[np.int32], NDArray[np.bool_]]] = {}

    def of(self, table: Table, name: Column | str | None, rows: NDArray[np.intp]) -> NDArray[np.int32]:
        if name is None:
            return np.full(len(rows), NOBODY, np.int32)
        if isinstance(name, str):
            check_limit(
                f"{table.place}: the name {quoted(name)}", len(name), limits.NAME_LENGTH, "characters"
            )
            return np.full(len(rows), self.register.numbers([name])[0], np.int32)
        if name not in self._by_row:
            cells = as_names(table, name, required=False)
            self._by_row[name] = self.register.numbers(cells.values)[cells.codes], cells.filled
        numbers, filled = self._by_row[name]
        _require(table, name, filled, rows)
        return numbers[rows]


def gather(layouts: Sequence[Layout], options: ReadOptions) -> Answers:
    """A blank cell is an answer only where it means zero."""
    prompts, values, annotators, categories = _Register(), _Register(), _Names(), _Names()
    origins, parts, all_ids = [], [], []
    for layout in layouts:
        table, ids = layout.table, _prompt_ids(layout)
        all_ids.append(ids)
        by_row = prompts.numbers(ids.values)[ids.codes]
        started = started_rows(layout) if options.blank == "zero" else None
        _check_single_votes(layout)
        for score in layout.scores:
            column = score.column
            refuse_unsaved_formulas(table, column)
            if score.label:
                rows = _votes(table, column)
                value = np.full(len(rows), values.numbers([score.label])[0], np.int32)
            else:
                rows = np.flatnonzero(column.filled if started is None else started)
                value = values.numbers(column.values)[column.codes[rows]]
            if layout.roles.prompt:
                _require(table, ids, ids.filled, rows)
            if score.prompt:
                own = [_short(" | ".join(filter(None, (id, score.prompt)))) for id in ids.values]
                by_row = prompts.numbers(own)[ids.codes]
            annotator, category = (
                annotators.of(table, score.annotator, rows),
                categories.of(table, score.category, rows),
            )
            origins.append(Origin(layout, score, rows))
            parts.append((by_row[rows], annotator, category, value))
    if len({origin.score.annotator is None for origin in origins}) > 1:
        raise InputError("Some of these files name their annotators and some do not. Read them apart.")
    prompt, annotator, category, value = map(np.concatenate, zip(*parts, strict=True))
    check_limit("The study", int(np.count_nonzero(np.bincount(category))), limits.CATEGORIES, "categories")
    return Answers(
        prompts=prompts.names,
        annotators=annotators.register.names,
        categories=categories.register.names,
        values=list(map(from_text, values.names)),
        prompt=prompt,
        annotator=annotator,
        category=category,
        value=value,
        origins=origins,
        ids=all_ids,
    )


def started_rows(layout: Layout) -> NDArray[np.bool_]:
    """A rating with nothing filled in was never given, whatever a blank means."""
    if not layout.row_is_rating:
        return np.ones(len(layout.table), bool)
    columns = [*(score.column for score in layout.scores), *filter(None, [layout.roles.confidence])]
    return np.logical_or.reduce([column.filled for column in columns])


def _require(table: Table, column: Column, filled: NDArray[np.bool_], rows: NDArray[np.intp]) -> None:
    """Only a row with an answer needs its names."""
    if not filled[rows].all():
        table.refuse(column, ~filled & np.isin(np.arange(len(table)), rows), "this cell is empty.")


def _prompt_ids(layout: Layout) -> Column:
    table, roles = layout.table, layout.roles
    if not roles.prompt:
        if roles.annotator:
            _refuse_summary_row(table, roles.annotator)
        if any(score.prompt for score in layout.scores):
            return Column("", 0, [""], np.zeros(len(table), np.int32))
        return row_ids(table)
    parts = [
        as_ids(table, as_texts(table, c, required=False, length=limits.FIELD_LENGTH)) for c in roles.prompt
    ]
    ids = parts[0]
    if not (roles.annotator and roles.annotator[-1]):
        _refuse_summary_row(table, ids)
    if len(parts) > 1:
        total, codes = combinations(parts)
        one_row = np.zeros(total, np.intp)
        one_row[codes] = np.arange(len(table))
        cells = zip(*(replace(part, codes=part.codes[one_row]).cells() for part in parts), strict=True)
        ids = replace(ids, values=[" | ".join(each) if any(each) else "" for each in cells], codes=codes)
    return ids.rewritten(_short) if max(map(len, ids.values)) > limits.NAME_LENGTH else ids


def _refuse_summary_row(table: Table, names: Column) -> None:
    if name_key(names[-1]).rstrip(":") in _SUMMARY_ROWS:
        raise InputError(f"{table.at(-1, names)}: {quoted(names[-1])} looks like a summary row. Delete it.")


def _short(id: str) -> str:
    """A long text that serves as an id keeps its start, and a digest that tells it from others."""
    if len(id) <= limits.NAME_LENGTH:
        return id
    return f"{id[:60]}… {hashlib.sha256(id.encode()).hexdigest()[:12]}"


def _vote_counts(table: Table, column: Column) -> NDArray[np.int64]:
    ticks = {"": 0.0, "false": 0.0, "true": 1.0}
    counts = np.array([ticks.get(cell.casefold(), number(cell)) for cell in column.values], float)[
        column.codes
    ]
    is_count = (counts >= 0) & (counts <= limits.ANNOTATORS) & (counts == np.floor(counts))
    table.refuse(column, ~is_count, f"{{}} is not a count of votes, from 0 to {limits.ANNOTATORS:,}.")
    return counts.astype(np.int64)


def _votes(table: Table, column: Column) -> NDArray[np.intp]:
    """Each row, as many times as it has votes."""
    return np.repeat(np.arange(len(table)), _vote_counts(table, column))


def _check_single_votes(layout: Layout) -> None:
    table, counts = layout.table, [score for score in layout.scores if score.label]
    if counts:
        votes = np.sum([_vote_counts(table, score.column) for score in counts], axis=0)
        check_limit(table.place, int(votes.sum()), limits.ROWS, "votes")
        if counts[0].annotator is not None:
            advice = "If people could tick several labels, read each column as a category of its own."
            table.refuse(
                counts[0].column, votes > 1, "this row is one person's, but has several votes.", advice
            )
