"""The one way in for ratings: a plain table, whichever tool wrote the file."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from analysis.plurals import counted
from analysis.reading import names
from analysis.reading.exports import label_studio, mechanical_turk, potato, surveys
from analysis.reading.records import Record, Records, is_list_of_objects, records_table
from analysis.reading.table import Table

LIST = "from_list"  # the column that says which of a record's lists a row came from
_RECORD = "record"


def from_records(place: str, label: str, records: Records) -> Table:
    records = iter(records)
    first = next(records, (1, {}))
    records = chain([first], records)
    if label_studio.is_task(first[1]):
        return label_studio.from_tasks(place, label, records)
    if potato.is_user_state(first[1]):
        records = potato.from_user_state(first[1])
    if label_studio.is_flat(first[1]):
        return from_table(records_table(place, label, label_studio.with_whole_cells(records)))
    table = records_table(place, label, _unnested(records))
    if (lists := table.first([LIST])) and len(lists.present()) == 1:
        table = replace(table, columns=[column for column in table.columns if column is not lists])
    if table.first([*names.PROMPT_ID, *names.TEXT]):
        table = replace(table, columns=[column for column in table.columns if column.name != _RECORD])
    return from_table(table)


def from_table(table: Table) -> Table:
    table = _without_repeated_headers(table)
    for recognise in (
        label_studio.from_table,
        potato.from_table,
        mechanical_turk.from_table,
        surveys.from_qualtrics,
        surveys.from_google_forms,
    ):
        if plain := recognise(table):
            return plain
    return table


def _unnested(records: Records) -> Iterator[tuple[int, Record]]:
    """A row for each object in a record's lists of objects, beside the record's number and other fields."""
    for number, record in records:
        lists = {key: value for key, value in record.items() if is_list_of_objects(value)}
        if not lists:
            yield number, {key: value for key, value in record.items() if value != []}
            continue
        outer = {_RECORD: str(number)} | {key: value for key, value in record.items() if key not in lists}
        for key, objects in lists.items():
            for inner in objects:
                own = {f"{key}.{name}" if name in outer else name: value for name, value in inner.items()}
                yield number, {LIST: key} | outer | own


def _without_repeated_headers(table: Table) -> Table:
    """Files that were joined end to end keep each one's header."""
    columns = sorted((column for column in table.columns if column.name), key=lambda c: len(c.values))
    if len(columns) < 2 or not all(column.name in column.values for column in columns):
        return table
    is_header = np.logical_and.reduce([column.where(column.name.__eq__) for column in columns])
    if not is_header.any() or all(column.name.isdecimal() for column in columns):
        return table
    return table.rows(
        ~is_header, f"Left out {counted(int(is_header.sum()), 'row')} that repeated the header."
    )
