"""Prompts and their groups."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from analysis import limits
from analysis.data.prompt import TEXT_FIELD, PromptRow
from analysis.errors import InputError
from analysis.reading import names
from analysis.reading.cells import as_attributes, as_groups, as_names, as_texts
from analysis.reading.files import read_tables, tables_with
from analysis.reading.source import Source
from analysis.reading.table import Column, Table, check_limit, quoted

_PAIR = ("origin", "entailed")
_SAMPLES = 3
_USUAL_ROLES = {"id": names.PROMPT_ID, "text": names.TEXT, "group": names.GROUP}


@dataclass(frozen=True)
class PromptColumn:
    name: str
    samples: tuple[str, ...]  # its first few different values, shortened
    usual_role: str  # id, text, group or "": what `read_prompts` takes it for, unless told otherwise


def read_prompts(
    sources: Sequence[Source],
    fields: Sequence[str] = (),
    *,
    id_column: str | None = None,
    group_column: str | None = None,
) -> list[PromptRow]:
    """Prompts in file order, numbered from 1 where a file has no ids.

    Annotators see the columns in `fields`, or else the usual text column as the field "text". The id and
    group columns are found by their usual names if None, and "" says that there is none. Every other
    column becomes an attribute.
    """
    check_limit("A prompt", len(fields), limits.FIELDS, "fields")
    prompts: list[PromptRow] = []
    seen: dict[str, tuple[Table, int]] = {}
    problems = []
    for table in _prompt_tables(sources, fields):
        check_limit("The study", len(prompts) + len(table), limits.PROMPTS, "prompts")
        for index, prompt in enumerate(_prompts(table, fields, id_column, group_column, len(prompts) + 1)):
            if prompt.id in seen:
                first, row = seen[prompt.id]
                problems.append(f"{table.at(index)}: the id {quoted(prompt.id)} is taken by {first.at(row)}.")
            seen.setdefault(prompt.id, (table, index))
            prompts.append(prompt)
    if problems:
        raise InputError(*problems)
    if not prompts:
        raise InputError("Choose at least one file of prompts.")
    return prompts


def prompt_columns(sources: Sequence[Source]) -> list[PromptColumn]:
    """The named columns of prompt files, for someone to choose among."""
    found: dict[str, PromptColumn] = {}
    for table in _prompt_tables(sources, ()):
        usual = {role: table.first(usual_names) for role, usual_names in _USUAL_ROLES.items()}
        for column in table.columns:
            if column.name:
                role = next((role for role in usual if usual[role] is column), "")
                found.setdefault(column.name, PromptColumn(column.name, column.samples(_SAMPLES), role))
    return list(found.values())


def _prompt_tables(sources: Sequence[Source], fields: Sequence[str]) -> Iterator[Table]:
    for source in sources:
        tables = read_tables(source, (*names.PROMPT_ID, *names.TEXT, *names.GROUP, *fields), plain=TEXT_FIELD)
        yield from tables_with(tables, fields or names.TEXT)


def _prompts(
    table: Table, fields: Sequence[str], id_column: str | None, group_column: str | None, first_number: int
) -> Iterator[PromptRow]:
    shown = _shown_columns(table, fields)
    rest = replace(table, columns=[column for column in table.columns if column not in shown.values()])
    id_cells = table.named(id_column) if id_column else None
    group_cells = table.named(group_column) if group_column else None
    if id_column is None:
        id_cells = rest.find(names.PROMPT_ID)
    if group_column is None:
        group_cells = rest.find(names.GROUP)
    ids = as_names(table, id_cells) if id_cells else None
    is_shown = group_cells in shown.values()
    groups = (
        as_groups(table, group_cells.rewritten(_group_of_text) if is_shown else group_cells)
        if group_cells
        else None
    )
    attributes = as_attributes(column for column in rest.columns if column not in (id_cells, group_cells))
    for row in range(len(table)):
        yield PromptRow(
            ids[row] if ids else str(first_number + row),
            {name: column[row] for name, column in shown.items()},
            groups[row] if groups else "",
            {name: column[row] for name, column in attributes.items()},
        )


def _group_of_text(text: str) -> str:
    """A text is too long to be a group's name, and a release may have to leave it out."""
    key = names.name_key(text)
    return key and f"text-{hashlib.sha256(key.encode()).hexdigest()[:12]}"


def _shown_columns(table: Table, fields: Sequence[str]) -> dict[str, Column]:
    """One field may be empty, as a model's reply can be, but not all of a prompt's."""
    if fields:
        shown = {name: table.named(name) for name in fields}
    else:
        advice = "Name the column of prompts “text”, or say which columns annotators see."
        shown = {TEXT_FIELD: table.require(names.TEXT, advice)}
    if len(set(shown.values())) < len(fields):
        raise InputError("A column is listed twice among those that annotators see.")
    columns = [as_texts(table, c, required=False, length=limits.FIELD_LENGTH) for c in shown.values()]
    is_filled = np.logical_or.reduce([column.filled for column in columns])
    table.refuse(columns[0], ~is_filled, "this cell is empty.")
    return shown


def read_groups(source: Source) -> dict[str, str]:
    """Group by prompt id, from a table of ids and groups or from CycIC3's map of entangled pairs."""
    groups: dict[str, str] = {}
    tables = read_tables(source, (*names.PROMPT_ID, *names.GROUP, *_PAIR))
    for table in tables_with(tables, (*names.GROUP, *_PAIR)):
        check_limit(table.place, len(table), limits.PROMPTS, "rows")
        for index, prompt, group in _linked(table) if table.find(_PAIR) else _listed(table):
            if group and groups.setdefault(prompt, group) != group:
                raise InputError(
                    f"{table.at(index)}: {quoted(prompt)} is already in group {quoted(groups[prompt])}."
                )
    return groups


def _listed(table: Table) -> Iterator[tuple[int, str, str]]:
    advice = "A file of groups has the columns id and group, or origin and entailed."
    groups = as_groups(table, table.require(names.GROUP, advice)).cells()
    ids = as_names(table, table.require(names.PROMPT_ID, advice)).cells()
    return zip(range(len(table)), ids, groups, strict=True)


def _linked(table: Table) -> Iterator[tuple[int, str, str]]:
    """Pairs that share a prompt form one group, named after an origin."""
    pairs = list(zip(*(as_names(table, table.require([name])).cells() for name in _PAIR), strict=True))
    parents = {prompt: prompt for pair in pairs for prompt in pair}

    def root(prompt: str) -> str:
        while parents[prompt] != prompt:
            parents[prompt] = parents[parents[prompt]]
            prompt = parents[prompt]
        return prompt

    for origin, entailed in pairs:
        parents[root(entailed)] = root(origin)
    return ((index, prompt, root(prompt)) for index, pair in enumerate(pairs) for prompt in pair)
