"""A study's own list of categories."""

import re
from collections.abc import Iterator

from analysis import limits
from analysis.data.category import CategoryRow
from analysis.data.csv_text import from_text
from analysis.data.scale import KINDS, YES_NO, Nominal, Scale
from analysis.data.scale_text import ordered_scale, parse_scale, with_point_names
from analysis.errors import InputError
from analysis.reading import gordon_hobbs, names
from analysis.reading.cells import as_names, optional_texts
from analysis.reading.files import read_tables, tables_with
from analysis.reading.options import column_list
from analysis.reading.source import Source
from analysis.reading.table import Column, Table, check_limit, quoted

_NAME = ("name", *names.CATEGORY, "categories")
_DEFINITION = ("definition", "description", "about")
_SETTINGS = ("scale", "kind", "point_names", "checklist", "cannot_tell")
_EXAMPLE_COLUMN = re.compile(r"examples?\d*")
_LIST_MARK = re.compile(r"^(?:[-*•]|\d+[.)])\s+")
_PLAIN = "line"


def read_categories(source: Source) -> list[CategoryRow]:
    """From a table, or from plain text with one `Name` or `Name: definition` a line."""
    categories: dict[str, CategoryRow] = {}
    for table in tables_with(read_tables(source, (*_NAME, *_DEFINITION), plain=_PLAIN), _NAME):
        check_limit(source.name, len(categories) + len(table), limits.CATEGORIES, "categories")
        is_plain = [column.name for column in table.columns] == [_PLAIN]
        for index, category in enumerate(_from_lines(table) if is_plain else _from_columns(table)):
            if categories.setdefault(names.name_key(category.name), category) is not category:
                raise InputError(f"{table.at(index)}: {quoted(category.name)} is listed twice.")
    return list(categories.values())


def _from_lines(table: Table) -> Iterator[CategoryRow]:
    for index, line in enumerate(optional_texts(table, table.columns[0])):
        name, _, definition = map(str.strip, _LIST_MARK.sub("", line).partition(":"))
        if not 0 < len(name) <= limits.NAME_LENGTH:
            raise InputError(
                f"{table.at(index)}: a line starts with a name of 1 to {limits.NAME_LENGTH} characters, "
                "as in “Time: moments and durations”."
            )
        yield CategoryRow(name, definition)


def _from_columns(table: Table) -> Iterator[CategoryRow]:
    advice = "Add a header with the columns name, definition and examples."
    labels = as_names(table, table.require(_NAME, advice)).cells()
    definitions = _cells(table, table.find(_DEFINITION))
    settings = {name: _cells(table, table.find([name])) for name in _SETTINGS}
    for index, (name, examples) in enumerate(zip(labels, _examples(table), strict=True)):
        cells = {setting: column[index] for setting, column in settings.items()}
        try:
            scale = _scale(name, cells["scale"], cells["kind"].casefold(), cells["checklist"])
            if cells["point_names"]:
                if scale is None:
                    raise InputError("It names its points, but its scale is empty. Give one, such as 1-5.")
                scale = with_point_names(scale, cells["point_names"])
            allows_cannot_tell = _is_yes(cells["cannot_tell"])
        except InputError as error:
            raise InputError(f"{table.at(index)}, category {quoted(name)}: {error}") from error
        yield CategoryRow(name, definitions[index], examples, scale, cells["checklist"], allows_cannot_tell)


def _cells(table: Table, column: Column | None) -> list[str]:
    return list(map(from_text, optional_texts(table, column)))


def _examples(table: Table) -> list[tuple[str, ...]]:
    """For each row. A numbered column holds one example a cell, and any other may hold several."""
    examples: list[list[str]] = [[] for _ in range(len(table))]
    for column in table.columns:
        if _EXAMPLE_COLUMN.fullmatch(column.key):
            for own, cell in zip(examples, _cells(table, column), strict=True):
                own += [cell] if column.key[-1].isdigit() else re.split(r"[\n|]", cell)
    return [tuple(filter(None, map(str.strip, own))) for own in examples]


def _scale(name: str, written: str, kind: str, checklist: str) -> Scale | None:
    if kind and kind not in KINDS:
        raise InputError(f"Its kind is relevance, ordered, nominal or empty, not {quoted(kind)}.")
    if checklist:
        if len(checklist) > limits.NAME_LENGTH:
            raise InputError(f"A checklist's name has at most {limits.NAME_LENGTH} characters.")
        scale = parse_scale(written) if written else YES_NO
        if not (isinstance(scale, Nominal) and scale.is_yes_no) or kind not in ("", Nominal.kind):
            raise InputError("A box in a checklist is yes or no. Leave its scale and kind empty.")
        return YES_NO
    if not written:
        if kind:
            raise InputError("It has a kind, but its scale is empty. Give one, such as 0-5.")
        return None
    if not kind:
        return gordon_hobbs.scale_for(name, parse_scale(written))
    # The kind settles what a list such as 1,2,3 leaves open.
    is_list = "," in written and "<" not in written and "/" not in written
    labels = list(column_list(written) if is_list else map(str, parse_scale(written).points))
    if kind == Nominal.kind:
        return Nominal(tuple(labels))
    return KINDS[kind](ordered_scale(labels).points)


def _is_yes(cell: str) -> bool:
    if cell and cell.casefold() not in (*names.YES, *names.NO):
        raise InputError(f"cannot_tell is yes, no or empty, not {quoted(cell)}.")
    return cell.casefold() in names.YES
