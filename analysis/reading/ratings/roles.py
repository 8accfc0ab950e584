"""The columns that describe a score: those that the options name, and otherwise those with a usual name."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from analysis.plurals import counted
from analysis.reading import names
from analysis.reading.cells import answer_key
from analysis.reading.options import ReadOptions
from analysis.reading.table import Column, Table, listed, quoted


@dataclass(frozen=True)
class Roles:
    prompt: tuple[Column, ...]  # empty if rows or column names tell the prompts apart
    annotator: Column | None
    category: Column | None
    text: Column | None
    group: Column | None
    confidence: Column | None
    spare: list[Column]  # with no role so far, and not set aside


def find_roles(table: Table, options: ReadOptions) -> Roles:
    set_aside = [*options.ignore, *options.model_annotators, *table.export.bookkeeping]
    taken = set(present(table, [*options.columns, *set_aside]))
    rest = replace(table, columns=[column for column in table.columns if column not in taken])
    in_names = options.pattern or ""

    def column_for(name: str | None, usual: Sequence[str], *, is_wanted: bool = True) -> Column | None:
        if not name:
            return rest.find(usual) if is_wanted else None
        # Among several files, one may call its ids `id` and another `prompt_id`.
        is_usual = names.column_key(name) in map(names.column_key, usual)
        return (rest.find(usual) if is_usual and not table.has(name) else None) or table.named(name)

    is_named_elsewhere = options.anonymous or options.annotator_per_file or options.annotator_columns
    annotator = column_for(
        options.annotator,
        [*filter(None, [table.export.annotator]), *names.ANNOTATOR],
        is_wanted=not is_named_elsewhere and "{annotator}" not in in_names,
    )
    category = column_for(
        options.category,
        names.CATEGORY,
        is_wanted=not options.categories and "{category}" not in in_names and not table.export.answers,
    )
    is_by_row = "{prompt}" not in in_names
    prompt = [column_for(name, names.PROMPT_ID) for name in options.prompt]
    text = column_for(options.text_column, names.TEXT, is_wanted=is_by_row)
    if not text and len(prompt) == 1:
        text = replace(table, columns=list(filter(None, prompt))).first(names.TEXT)
    if not prompt and is_by_row:
        usual_ids = [*filter(None, [table.export.prompt]), *names.PROMPT_ID]
        prompt = [rest.find(usual_ids) or text or (None if annotator else _row_names(table))]
    group = column_for(options.group_column, names.GROUP, is_wanted=is_by_row)
    confidence = rest.first(names.CONFIDENCE)
    used = {*prompt, annotator, category, text, group, confidence}
    used.update(present(table, [name for name, _ in options.where]))
    spare = [column for column in rest.columns if column not in used]
    return Roles(tuple(filter(None, prompt)), annotator, category, text, group, confidence, spare)


def present(table: Table, column_names: Sequence[str]) -> list[Column]:
    """Those that this table has. Among several tables, each may lack some."""
    return list(dict.fromkeys(table.named(name) for name in column_names if table.has(name)))


def _row_names(table: Table) -> Column | None:
    """The first column, where pandas or R wrote it with no name."""
    first = table.columns[0]
    return first if first.key in ("", "unnamed0") and first.counts.max() == 1 else None


def kept_tables(tables: Sequence[Table], options: ReadOptions) -> Sequence[Table]:
    """`ignore` may also name a file or tab, unless another table has a column of that name."""
    ignored = set(map(names.name_key, options.ignore))
    left_out = [
        table.label
        for table in tables
        if names.name_key(table.label) in ignored
        and not any(other.has(table.label) for other in tables if other is not table)
    ]
    kept = [table for table in tables if table.label not in left_out]
    if not left_out or not kept:
        return tables
    note = f"Left out the file or tab {listed(left_out)}."
    return [replace(table, notes=(*table.notes, note)) for table in kept]


def kept_rows(table: Table, options: ReadOptions) -> Table:
    for name in dict.fromkeys(name for name, _ in options.where):
        wanted = [value for column, value in options.where if column == name]
        if table.has(name):
            table = _rows_with(table, table.named(name), wanted)
    return table


def _rows_with(table: Table, column: Column, wanted: Sequence[str]) -> Table:
    keys = set(map(answer_key, wanted))
    kept = column.where(lambda cell: answer_key(cell) in keys)
    if kept.all():
        return table
    rows = counted(int(np.count_nonzero(~kept)), "row")
    values = listed(wanted).replace("” and “", "” or “")
    return table.rows(kept, f"Left out {rows} in which {quoted(column.name)} is not {values}.")
