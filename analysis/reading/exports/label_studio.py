"""Label Studio's JSON, JSON_MIN, CSV and TSV exports."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from analysis.plurals import counted
from analysis.reading.exports.choices import ticked_cell
from analysis.reading.keys import combinations
from analysis.reading.records import Record, Records, is_list_of_objects, json_in, records_table
from analysis.reading.table import Column, Export, Table, listed

_TOOL = "Label Studio"
_ID, _ANNOTATOR = "id", "annotator"
_FLAT_COLUMNS = (_ID, _ANNOTATOR, "annotation_id", "lead_time")
_BOOKKEEPING = ("annotation_id", "created_at", "updated_at", "lead_time", "agreement")


def is_task(record: Record) -> bool:
    annotations = record.get("annotations")
    if not (isinstance(record.get("data"), dict) and isinstance(annotations, list)):
        return False
    return all(isinstance(annotation, dict) and "result" in annotation for annotation in annotations)


def is_flat(record: Record) -> bool:
    return all(key in record for key in _FLAT_COLUMNS)


def with_whole_cells(records: Records) -> Iterator[tuple[int, Record]]:
    """JSON_MIN as the CSV export has it, where a control's value stays in one cell."""
    for number, record in records:
        yield number, {key: [value] if isinstance(value, dict) else value for key, value in record.items()}


def from_tasks(place: str, label: str, tasks: Records) -> Table:
    """A row for each annotation, with its task's data and a column for each control."""
    controls: dict[str, None] = {}
    unread: dict[str, None] = {}
    skipped: Counter[str] = Counter()

    def rows() -> Iterator[tuple[int, Record]]:
        for number, task in tasks:
            data = task["data"] if isinstance(task.get("data"), dict) else {}
            for annotation in _objects(task.get("annotations")):
                if annotation.get("was_cancelled"):
                    skipped["annotations"] += 1
                    continue
                row = {_ID: task.get("id", number), _ANNOTATOR: _person(annotation.get("completed_by"))}
                for result in _objects(annotation.get("result")):
                    control, answer = str(result.get("from_name")), _answer(result.get("value"))
                    if answer is None or control in (_ID, _ANNOTATOR):
                        unread[control] = None
                    else:
                        controls[control], row[control] = None, answer
                yield number, row | {_data_name(key, controls): value for key, value in data.items()}

    table = records_table(place, label, rows())
    notes = []
    if skipped:
        notes.append(f"Left out {counted(skipped.total(), 'annotation')} marked as skipped.")
    if unread:
        notes.append(f"Left out {listed(unread)}: not a rating or a choice about a whole task.")
    return replace(table, export=Export(_TOOL, _ID, _ANNOTATOR, tuple(controls)), notes=tuple(notes))


def from_table(table: Table) -> Table | None:
    """The flat exports do not say which columns are answers. A task's data never differs within the task."""
    if not table.has(*_FLAT_COLUMNS):
        return None
    columns = [column.rewritten(_unwrapped) if _is_wrapped(column) else column for column in table.columns]
    is_one_persons = len(table.named(_ANNOTATOR).present()) < 2  # then nothing differs within a task
    answers = tuple(
        column.name
        for column, written in zip(columns, table.columns, strict=True)
        if column.name not in (_ID, _ANNOTATOR, *_BOOKKEEPING)
        and (column is not written or not _is_same_within_tasks(column, table.named(_ID)))
    )
    export = Export(_TOOL, _ID, _ANNOTATOR, () if is_one_persons else answers, _BOOKKEEPING)
    return replace(table, columns=columns, export=export)


def _is_same_within_tasks(column: Column, ids: Column) -> bool:
    return combinations([ids, column])[0] == combinations([ids])[0]


def _objects(value: Any) -> list[Record]:
    return value if is_list_of_objects(value) else []


def _person(completed_by: Any) -> Any:
    if isinstance(completed_by, dict):
        return completed_by.get("email") or completed_by.get("id")
    return completed_by


def _data_name(key: str, controls: dict[str, None]) -> str:
    return f"data.{key}" if key in (_ID, _ANNOTATOR) or key in controls else key


def _answer(value: Any) -> str | None:
    """None for free text, and for anything about a span or a region, which has further keys."""
    if not isinstance(value, dict) or len(value) != 1:
        return None
    [(kind, answer)] = value.items()
    if kind in ("rating", "number", "selected"):
        return "" if answer is None else str(answer)
    if kind in ("choices", "taxonomy") and isinstance(answer, list):
        return ticked_cell([" / ".join(map(str, c)) if isinstance(c, list) else str(c) for c in answer])
    return None


def _is_wrapped(column: Column) -> bool:
    return any(_unwrapped(cell) != cell for cell in column.values if cell.startswith(("[{", "{")))


def _unwrapped(cell: str) -> str:
    value = json_in(cell)
    answer = _answer(value[0] if isinstance(value, list) and len(value) == 1 else value)
    return cell if answer is None else answer
