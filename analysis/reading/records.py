"""JSON and JSON Lines: each object is a row, and its keys are the columns."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from analysis import limits
from analysis.errors import InputError
from analysis.reading.names import name_key
from analysis.reading.source import Source
from analysis.reading.table import Table, build_table, check_limit, quoted

Record = dict[str, Any]
Records = Iterable[tuple[int, Record]]  # each with its line, or with its place in the file's list

_TOO_DEEP = f"it is nested more than {limits.JSON_DEPTH} levels deep, which is the limit"


def read_records(source: Source) -> Iterator[tuple[int, Record]]:
    """From an object a line, a list of objects, or one object that holds either a list or objects by id."""
    lines = (line.strip() for line in source.lines() if line.strip())
    first, second = next(lines, ""), next(lines, "")
    if not first or (second and first.startswith("{") and not first.endswith(("{", "[", ","))):
        numbered = (
            (n, _decoded(source, line, n)) for n, line in enumerate(source.lines(), 1) if line.strip()
        )
    else:
        numbered = (each for each in enumerate(_listed(_decoded(source, "".join(source.lines()), 1)), 1))
    for number, record in numbered:
        if not isinstance(record, dict):
            raise InputError(f'{source.name}, row {number}: this is not an object such as {{"id": 1}}.')
        yield number, record


def _listed(document: Any) -> list[Any]:
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    if len(document) > 1 and all(isinstance(value, dict) for value in document.values()):
        return [{"id": id, **record} for id, record in document.items()]
    lists = [value for value in document.values() if is_list_of_objects(value)]
    return lists[0] if len(lists) == 1 and "id" not in document else [document]


def is_list_of_objects(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(each, dict) for each in value)


def _without_repeats(pairs: list[tuple[str, Any]]) -> Record:
    record = dict(pairs)
    if len(record) < len(pairs):
        for key, value in pairs:
            if record[key] != value:
                raise ValueError(f"the key {quoted(key)} has two values")
    return record


# Numbers stay as they were written, like the cells of any other file.
_DECODER = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=str, object_pairs_hook=_without_repeats
)


def _decoded(source: Source, text: str, line: int) -> Any:
    try:
        return _DECODER.decode(text)
    except RecursionError:
        problem = _TOO_DEEP
    except json.JSONDecodeError as error:
        line += text.rstrip().count("\n", 0, error.pos)
        problem = f"this is not JSON or JSON Lines ({error.msg}, character {error.colno})"
    except ValueError as error:
        problem = str(error)
    raise InputError(f"{source.name}, row {line}: {problem}.")


def json_in(cell: str) -> Any:
    """What a cell holds if that is a JSON list or object, and otherwise None."""
    try:
        return _DECODER.decode(cell) if cell.startswith(("[", "{")) else None
    except ValueError, RecursionError:
        return None


def records_table(place: str, label: str, records: Records) -> Table:
    """A nested object's keys are columns too, as `outer.inner`. Those of `scores` keep their own names."""
    header: list[str] = []
    numbers: list[int] = []
    positions: dict[str, int] = {}

    @cache
    def position(key: str) -> int:
        if positions.setdefault(name_key(key), len(header)) == len(header):
            header.append(key)
            check_limit(place, len(header), limits.COLUMNS, "columns")
        return positions[name_key(key)]

    def rows() -> Iterator[list[str]]:
        for number, record in records:
            try:
                cells = {position(key): cell for key, cell in flattened(record).items()}
            except ValueError as error:
                raise InputError(f"{place}, row {number}: {error}".removesuffix(".") + ".") from error
            numbers.append(number)
            yield [cells.get(index, "") for index in range(len(header))]

    table = build_table(place, label, header, rows(), first_row=0)
    return replace(table, row_numbers=np.array(numbers, np.int32)[table.row_numbers])


def flattened(record: Record, depth: int = 1) -> dict[str, str]:
    if set(map(type, record.values())) == {str}:
        return record
    cells = []
    for key, value in record.items():
        if isinstance(value, str):
            cells.append((key, value))
        elif isinstance(value, dict) and depth < limits.JSON_DEPTH:
            prefix = "" if key == "scores" else f"{key}."  # a rating as the API writes it
            cells += [(f"{prefix}{inner}", cell) for inner, cell in flattened(value, depth + 1).items()]
        elif isinstance(value, dict | list) and _is_deeper_than(value, limits.JSON_DEPTH - depth):
            raise ValueError(_TOO_DEEP)
        else:
            cells.append((key, "" if value is None else json.dumps(value, ensure_ascii=False, default=str)))
    return _without_repeats(cells)


def _is_deeper_than(value: Any, levels: int) -> bool:
    level = [value]
    while level and levels:
        children = (child for node in level for child in (node.values() if isinstance(node, dict) else node))
        level = [child for child in children if isinstance(child, dict | list)]
        levels -= 1
    return bool(level)
