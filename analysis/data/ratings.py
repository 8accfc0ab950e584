import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from analysis.data.scale import Scale

MISSING = -1

_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True, eq=False)
class Ratings:
    """The one input of every statistic: a row for each (prompt, annotator), a column for each category.

    Rows are unique and in no particular order. `levels` holds each score's place on its scale, or MISSING.
    "Cannot tell" is MISSING there too, so it stays out of every statistic that does not ask for it.
    """

    prompts: tuple[str, ...]
    annotators: tuple[str, ...]
    categories: tuple[str, ...]
    scales: tuple[Scale, ...]  # one for each category
    prompt: NDArray[np.int32]  # (rows,) index into `prompts`
    annotator: NDArray[np.int32]  # (rows,) index into `annotators`
    levels: NDArray[np.int16]  # (rows, categories)
    cannot_tell: NDArray[np.bool_] | None = None  # shaped like `levels`; None if nobody could say so
    is_anonymous: bool = False  # True if `annotators` are only slots: one slot is not one person

    @property
    def score_count(self) -> int:
        return int(np.count_nonzero(self.levels != MISSING))

    @property
    def answered(self) -> NDArray[np.bool_]:
        """Where there is a score or "cannot tell": shaped like `levels`."""
        scored = self.levels != MISSING
        return scored if self.cannot_tell is None else scored | self.cannot_tell

    def value_counts(self, category: int) -> NDArray[np.float64]:
        """How many annotators gave each prompt each level: (prompts, scale points)."""
        width = self.scales[category].size + 1  # MISSING is counted in a first column, which is then dropped
        cells = self.prompt.astype(np.intp) * width + self.levels[:, category] + 1
        counts = np.bincount(cells, minlength=len(self.prompts) * width).reshape(-1, width)
        return counts[:, 1:].astype(np.float64)

    def only(self, prompts: Collection[str], annotators: Collection[str] | None = None) -> Ratings:
        """The rows of these prompts, and of these annotators if given. Every index keeps its meaning."""
        kept = _among(self.prompts, prompts)[self.prompt]
        if annotators is not None:
            kept &= _among(self.annotators, annotators)[self.annotator]
        return self.of_rows(kept)

    def of_categories(self, categories: Sequence[int]) -> Ratings:
        """The same rows, with the columns at these places."""
        columns = list(categories)
        return replace(
            self,
            categories=tuple(self.categories[column] for column in columns),
            scales=tuple(self.scales[column] for column in columns),
            levels=self.levels[:, columns],
            cannot_tell=None if self.cannot_tell is None else self.cannot_tell[:, columns],
        )

    def canonical(self) -> Ratings:
        """The same scores in the one order that their names fix: by annotator, then by prompt.

        Prompts, annotators and rows without an answer are dropped.
        """
        scored = self.of_rows(np.flatnonzero(self.answered.any(axis=1)))
        prompts, prompt = _renumbered(self.prompts, scored.prompt)
        annotators, annotator = _renumbered(self.annotators, scored.annotator)
        renamed = replace(scored, prompts=prompts, annotators=annotators, prompt=prompt, annotator=annotator)
        return renamed.of_rows(np.argsort(annotator.astype(np.int64) * len(prompts) + prompt))

    def rows_by_annotator(self) -> list[slice]:
        """Each annotator's rows. The ratings must be canonical."""
        edges = np.searchsorted(self.annotator, np.arange(len(self.annotators) + 1))
        return [slice(start, stop) for start, stop in pairwise(edges)]

    def of_rows(self, rows: NDArray[np.bool_] | NDArray[np.intp]) -> Ratings:
        return replace(
            self,
            prompt=self.prompt[rows],
            annotator=self.annotator[rows],
            levels=self.levels[rows],
            cannot_tell=None if self.cannot_tell is None else self.cannot_tell[rows],
        )


def _among(names: Sequence[str], wanted: Collection[str]) -> NDArray[np.bool_]:
    lookup = frozenset(wanted)
    return np.array([name in lookup for name in names], dtype=bool)


def _renumbered(names: Sequence[str], codes: NDArray[np.int32]) -> tuple[tuple[str, ...], NDArray[np.int32]]:
    used = np.flatnonzero(np.bincount(codes, minlength=len(names))).tolist()
    used.sort(key=lambda code: _natural_order(names[code]))
    new_code = np.zeros(len(names), dtype=np.int32)
    new_code[used] = np.arange(len(used))
    return tuple(names[code] for code in used), new_code[codes]


def _natural_order(name: str) -> tuple[str, str]:
    """Puts rater2 before rater10."""
    return _DIGITS.sub(lambda digits: digits[0].zfill(20), name.casefold()), name
