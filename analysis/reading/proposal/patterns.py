"""Finds what the names of many columns have in common."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from analysis.plurals import counted
from analysis.reading import names
from analysis.reading.proposal.spare import Spare
from analysis.reading.question import Choice, Proposal
from analysis.reading.ratings.pattern import common_start, compile_pattern
from analysis.reading.ratings.roles import find_roles
from analysis.reading.table import Column, listed, quoted

_FORMS = ("A [B]", "A - B", "A: B", "A_B", "A.B", "A-B", "A B", "A/B", "AB")
_COMPARED_ROWS = 2_000

Grid = dict[Column, tuple[str, str]]  # each column's category, and its annotator or prompt


def propose_pattern(
    spare: Spare, pattern: str, columns: Sequence[Column], proposal: Proposal, seen: str
) -> None:
    """Other columns that the pattern would match by chance are set aside."""
    options, expression, meant = proposal.options, compile_pattern(pattern), {*columns, *spare.statuses}
    candidates = find_roles(spare.table, replace(options, pattern=pattern)).spare
    strays = [
        column.name for column in candidates if column not in meant and expression.fullmatch(column.name)
    ]
    choices = []
    if "{category}" in pattern and "}{" not in pattern:
        other = "{prompt}" if "{prompt}" in pattern else "{annotator}"
        swapped = other.join(part.replace(other, "{category}") for part in pattern.split("{category}"))
        choices.append(Choice("it is the other way round", {"pattern": swapped}))
    match = expression.fullmatch(columns[0].name)
    parts = " and ".join(
        f"{role} {quoted(name)}" for role, name in (match.groupdict() if match else {}).items()
    )
    proposal.guess(
        f"{seen} We would read {quoted(columns[0].name)} as {parts}, "
        f"and {counted(len(columns) - 1, 'more column')} likewise."
        + (f" {listed(strays)} would be left out." if strays else ""),
        *choices,
        pattern=pattern,
        ignore=(*options.ignore, *strays),
    )


def grid_pattern(columns: Sequence[Column], role: str) -> tuple[str, list[Column]] | None:
    """A pattern by which names cross at least two categories with annotators or prompts, and its columns."""
    grids = {}
    for form in _FORMS:
        for first, second in (("category", role), (role, "category")):
            pattern = form.replace("A", f"{{{first}}}").replace("B", f"{{{second}}}")
            if 2 * len(grid := _grid(columns, pattern, role)) > len(columns):
                grids[pattern] = grid
    if not grids:
        return None
    merit = _agreement if role == "annotator" else _prompts_for_each_category
    best = max(grids, key=lambda pattern: (len(grids[pattern]), merit(grids[pattern])))
    return best, list(grids[best])


def _grid(columns: Sequence[Column], pattern: str, role: str) -> Grid:
    expression = compile_pattern(pattern)
    grid = {c: (match["category"], match[role]) for c in columns if (match := expression.fullmatch(c.name))}
    categories, others = (Counter(parts[side] for parts in grid.values()) for side in (0, 1))
    return {c: parts for c, parts in grid.items() if categories[parts[0]] > 1 and others[parts[1]] > 1}


def _agreement(grid: Grid) -> tuple[bool, float]:
    """Two annotators' columns for one category agree more than one annotator's for two categories."""
    in_order = sorted(grid, key=grid.__getitem__)
    cells = {column: np.array(column.values, object)[column.codes[:_COMPARED_ROWS]] for column in grid}
    shares = [np.mean(cells[a] == cells[b]) for a, b in pairwise(in_order) if grid[a][0] == grid[b][0]]
    return all(names.is_plainly_annotator(who) for _, who in grid.values()), float(np.mean(shares or [0]))


def _prompts_for_each_category(grid: Grid) -> tuple[bool, float]:
    categories, prompts = map(set, zip(*grid.values(), strict=True))
    return any(map(_has_digit, prompts)) or not any(map(_has_digit, categories)), len(prompts) / len(
        categories
    )


def _has_digit(name: str) -> bool:
    return any(map(str.isdigit, name))


def prompt_pattern(columns: Sequence[Column]) -> str:
    """Such as `Q{prompt}`, or `How clear is it? [{prompt}]`."""
    column_names = [column.name for column in columns]
    start = common_start(column_names)
    if "[" in start and all(name.endswith("]") for name in column_names):
        return start[: start.rindex("[")] + "[{prompt}]"
    start = start.rstrip("0123456789")
    is_numbered = all(name[len(start) :][:1].isdigit() for name in column_names)
    return start + "{prompt}" if is_numbered else "{prompt}"


def family(columns: Sequence[Column]) -> list[Column]:
    """The most columns whose names differ only in a number or a closing letter, if there are two."""
    families: dict[str, list[Column]] = {}
    for column in columns:
        stem = re.sub(r"\d+|(?:^|(?<=[\W_]))[A-Za-z]$", "", column.name).strip(" _.-")
        families.setdefault(stem.casefold(), []).append(column)
    largest = max(families.values(), key=len, default=[])
    return largest if len(largest) > 1 else []
