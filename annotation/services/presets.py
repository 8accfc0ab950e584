"""The paper's eight categories, and the scale that a category gets when it names none."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.resources import files

from analysis.data.category import CategoryRow
from analysis.data.scale import PAPER_SCALE, YES_NO, Ordered, Relevance, Scale
from analysis.reading.categories import read_categories
from analysis.reading.gordon_hobbs import scale_for
from analysis.reading.source import Source

PAPER_POINT_NAMES = (
    "not relevant: the category plays no part.",
    "barely relevant: it is far in the background.",
    "slightly relevant: it is involved, but you could judge the statement without it.",
    "relevant: you need it to judge the statement. From here up, the prompt belongs to the category.",
    "very relevant: it is one of the main things that the statement is about.",
    "most relevant: the statement turns on it.",
)


def _content(name: str) -> bytes:
    return files("annotation").joinpath(f"content/{name}").read_bytes()


def gordon_hobbs(scale: Scale | None = None) -> tuple[list[CategoryRow], str]:
    """The eight categories, and the instructions that go with them."""
    rows = read_categories(Source("gordon_hobbs.csv", _content("gordon_hobbs.csv")))
    if scale is None or scale.points == PAPER_SCALE.points:
        scale = replace(PAPER_SCALE, names=PAPER_POINT_NAMES)
    return with_default_scale(rows, scale), _content("gordon_hobbs.md").decode().strip()


def with_default_scale(rows: Sequence[CategoryRow], scale: Scale | None) -> list[CategoryRow]:
    """A study that names no scale at all scores relevance from 0 to 5, as the paper does."""
    completed = []
    for row in rows:
        own = row.scale or (YES_NO if row.checklist else scale_for(row.name, scale or PAPER_SCALE))
        completed.append(replace(row, scale=_with_named_ends(own)))
    return completed


def of_same_kind(old: Scale, new: Scale) -> Scale:
    """A category of relevance stays one on any whole numbers, and the points' names stay if the points do."""
    if new.points == old.points and new.is_ordered == old.is_ordered and not new.names:
        return old
    if isinstance(old, Relevance) and isinstance(new, Ordered) and new.is_whole:
        return _with_named_ends(Relevance(new.points, new.names))
    return new


def _with_named_ends(scale: Scale) -> Scale:
    if not isinstance(scale, Relevance) or scale.names:
        return scale
    return replace(scale, names=("not relevant", *[""] * (scale.size - 2), "most relevant"))


def default_instructions(rows: Sequence[CategoryRow]) -> str:
    if all(isinstance(row.scale, Relevance) for row in rows):
        task = "Score how relevant each category is to the prompt."
    else:
        task = "Read each prompt, and give an answer for each category."
    return f"{task} Work alone, and judge each category on its own."
