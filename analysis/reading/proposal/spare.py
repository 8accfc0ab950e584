"""The columns that have no role yet, among which the scores must be."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from analysis.errors import InputError
from analysis.reading import gordon_hobbs, names
from analysis.reading.cells import answer_key
from analysis.reading.keys import combinations, varies_within
from analysis.reading.options import ReadOptions, declared_scale
from analysis.reading.proposal.contents import Contents
from analysis.reading.proposal.rows import rejections
from analysis.reading.ratings.roles import find_roles
from analysis.reading.table import Column, Table, listed

_SHORT = 20  # rows
_NEVER_SCORES = set(map(names.column_key, (*names.PROMPT_ID, *names.TEXT, *names.ANNOTATOR)))
_BOOKKEEPING = set(map(names.column_key, names.BOOKKEEPING))
_PAPER_CATEGORIES = set(map(names.column_key, gordon_hobbs.CATEGORIES))


class Spare:
    """`columns` may hold answers, and `statuses` seem to mark rows as rejected."""

    def __init__(self, table: Table, options: ReadOptions) -> None:
        self.table = table
        self.roles = find_roles(table, options)
        self._scale = declared_scale(options.scale) if options.scale else None
        named = [column for column in self.roles.spare if column.name and column.key not in _NEVER_SCORES]
        self.usual_score = replace(table, columns=named).find(names.SCORE)
        papers = [column for column in named if column.key in _PAPER_CATEGORIES]
        self.papers = papers if len(papers) > 1 else []  # "time" alone may well be a duration
        unexplained = [column for column in named if column.key not in _BOOKKEEPING]
        self.statuses = [column for column in unexplained if not self.is_plain(column) and rejections(column)]
        self.columns = [Contents(column) for column in unexplained if column not in self.statuses]
        # Failing all else, the answers are in `answer` or `category`, or are "spam" and "ham".
        self.is_last_resort = not any(
            self.is_plain(c.column) or self.could_be_answers(c) for c in self.columns
        )
        if self.is_last_resort:
            self.columns = list(map(Contents, [*named, *filter(None, [self.roles.category])]))
            self.statuses = []

    def is_plain(self, column: Column) -> bool:
        """Whether its name, or the format of the export, says that it holds answers."""
        return (
            column is self.usual_score
            or column in self.papers
            or column.name in self.table.export.answers
            or names.is_plainly_annotator(column.name)
        )

    def could_be_answers(self, contents: Contents) -> bool:
        if contents.is_numeric or contents.has_few_values or self.is_on_scale(contents):
            return True
        # In a short file a label may not recur down its column, but it does in the next one.
        shared = [cell for cell in contents.cells if self._columns_with[answer_key(cell)] > 1]
        return len(self.table) < _SHORT and contents.is_mostly(shared)

    @cached_property
    def _columns_with(self) -> Counter[float | str]:
        return Counter(key for contents in self.columns for key in contents.keys)

    def is_on_scale(self, contents: Contents) -> bool:
        return self._scale is not None and contents.is_on(self._scale)

    def varies(self, contents: Contents) -> bool:
        """Whether it differs between two rows about one prompt, as answers do."""
        key = [*self.roles.prompt, *filter(None, [self.roles.category])]
        return bool(self.roles.prompt) and varies_within(contents.column, key)

    def is_about_prompts(self, contents: Contents) -> bool:
        """Whether the rows about one prompt repeat it, as they do a gold label or a condition."""
        if not self.roles.prompt or self.varies(contents):
            return False
        keys = combinations(self.roles.prompt)[1][contents.column.filled]
        return not self.is_on_scale(contents) or int(np.bincount(keys).max()) > 1

    def beside(self, scores: Sequence[Contents]) -> list[Contents]:
        """The other columns that may hold answers too."""
        answers = self.table.export.answers
        others = [c for c in self.columns if c not in scores and (not answers or c.name in answers)]
        return [contents for contents in others if self._is_like_answers(contents, scores)]

    def _is_like_answers(self, contents: Contents, scores: Sequence[Contents]) -> bool:
        if contents.is_like(scores) or self.is_on_scale(contents):
            return True
        is_possible = contents.has_few_values or (contents.is_numeric and not self.usual_score)
        return is_possible and self.varies(contents)

    def no_scores(self) -> InputError:
        return InputError(f"{self.table.place} has no column of scores. {self.table.contents}")


def names_of(columns: Sequence[Contents]) -> tuple[str, ...]:
    return tuple(contents.name for contents in columns)


def left_out(others: Sequence[Contents]) -> str:
    return f" {listed(names_of(others))} may hold answers too, and would be left out." if others else ""
