"""What a column's cells mean as names, texts or numbers."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace

from analysis import limits
from analysis.data.csv_text import from_text
from analysis.reading.names import name_key
from analysis.reading.table import NO_SAVED_VALUE, UNSTORABLE, Column, Table

_NUMBER = re.compile(r"[+-]?(?:\d{1,20}(?:\.\d{0,20}|,\d{1,2})?|\.\d{1,20})(?:[eE][+-]?\d{1,2})?")
_NAME = r"(?P<name>[^\W\d][^\d()]{0,199})"  # no digits, so that "3 or 4" is not taken for 3
_NUMBER_THEN_NAME = re.compile(rf"(?P<number>[+−-]?\d+(?:\.\d+)?)[ (:=.)–—-]{{1,5}}{_NAME}\)?")
_NAME_THEN_NUMBER = re.compile(rf"{_NAME}\((?P<number>[+−-]?\d+(?:\.\d+)?)\)")
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+\d+")
_WHOLE_WITH_POINT = re.compile(r"(?:\d+\.0)?")


def number(cell: str) -> float | None:
    """Takes 3, 3.0, 3,0 and a typeset minus; not NaN or infinity."""
    written = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("–", "-")
    return float(written.replace(",", ".")) if _NUMBER.fullmatch(written) else None


def named_number(cell: str) -> tuple[float, str] | None:
    """A score and the name of its point, if any: from `5`, `5 (Great)`, `5 - Great` or `Great (5)`."""
    if (plain := number(cell)) is not None:
        return plain, ""
    match = _NUMBER_THEN_NAME.fullmatch(cell) or _NAME_THEN_NUMBER.fullmatch(cell)
    if match and (named := number(match["number"])) is not None:
        return named, match["name"].strip()
    return None


def answer_key(cell: str) -> float | str:
    """Equal for two spellings of one answer: `3` and `3.0`, or `Good` and `good`."""
    value = number(cell)
    return " ".join(cell.casefold().split()) if value is None else value


def as_names(table: Table, column: Column, *, required: bool = True) -> Column:
    """Ids and the names of annotators, categories and groups."""
    return as_ids(table, as_texts(table, column, required=required, length=limits.NAME_LENGTH))


def as_ids(table: Table, column: Column) -> Column:
    """Undoes what spreadsheets and exports do to ids. Each step is skipped where no cell needs it."""
    everything = "".join(column.values)
    if "E+" in everything:
        advice = "Format the column as text, or as a number with no decimals, and save the file again."
        table.refuse(column, column.where(_ROUNDED.fullmatch), "{} was shortened by a spreadsheet.", advice)
    if not everything.isascii():
        column = column.rewritten(lambda id: unicodedata.normalize("NFKC", id) if id.isdecimal() else id)
    if "'" in everything:
        column = column.rewritten(from_text)
    if ".0" in everything and all(map(_WHOLE_WITH_POINT.fullmatch, column.values)):
        column = column.rewritten(lambda id: id.removesuffix(".0"))  # they passed through floats
    return column


def as_groups(table: Table, column: Column) -> Column:
    """A group that is typed in two ways is still one. A blank is no group."""
    spellings: dict[str, str] = {}
    names = as_names(table, column, required=False).values
    return replace(column, values=[spellings.setdefault(name_key(name), name) for name in names])


def as_texts(
    table: Table, column: Column, *, required: bool = True, length: int = limits.TEXT_LENGTH
) -> Column:
    if required:
        table.refuse(column, ~column.filled, "this cell is empty.")
    if any(UNSTORABLE.search(value) for value in column.values):
        table.refuse(column, column.where(UNSTORABLE.search), "{} holds a NUL or a broken character.")
    refuse_unsaved_formulas(table, column)
    if max(map(len, column.values)) > length:
        too_long = column.where(lambda value: len(value) > length)
        table.refuse(column, too_long, f"{{}} is longer than the limit of {length:,} characters.")
    return column


def refuse_unsaved_formulas(table: Table, column: Column) -> None:
    if NO_SAVED_VALUE in column.values:
        advice = "Open the workbook in a spreadsheet program, and save it again."
        table.refuse(column, column.where(NO_SAVED_VALUE.__eq__), "this formula has no saved value.", advice)


def optional_texts(table: Table, column: Column | None) -> list[str]:
    return as_texts(table, column, required=False).cells() if column else [""] * len(table)


def as_attributes(columns: Iterable[Column]) -> dict[str, Column]:
    """Columns that are only carried along, by name. What could not be stored is mended, and never refused."""
    attributes: dict[str, Column] = {}
    for column in columns:
        if column.name or any(column.values):
            name = column.name[: limits.NAME_LENGTH]
            if not name or name in attributes:
                name = f"{name} (column {column.position})".strip()
            attributes[name] = column.rewritten(storable)
    return attributes


def storable(cell: str) -> str:
    return UNSTORABLE.sub("\ufffd", cell[: limits.FIELD_LENGTH])
