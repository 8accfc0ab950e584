"""The eight categories of Gordon and Hobbs' theory of commonsense that the paper studies."""

from collections.abc import Iterable

from analysis.data.scale import Ordered, Relevance, Scale
from analysis.reading.names import name_key

CATEGORIES = (
    "Time",
    "Space",
    "Events",
    "Physical Entities",
    "Classes and Instances",
    "Sets",
    "World States",
    "Values and Quantities",
)


def are_the_eight(categories: Iterable[str]) -> bool:
    return set(map(name_key, categories)) == set(map(name_key, CATEGORIES))


def respelled(categories: tuple[str, ...]) -> tuple[str, ...]:
    """The paper's spelling when these are its eight categories; any others as they are."""
    spellings = {name_key(name): name for name in CATEGORIES}
    return (
        tuple(spellings[name_key(name)] for name in categories) if are_the_eight(categories) else categories
    )


def scale_for(category: str, scale: Scale) -> Scale:
    """Whole numbers measure relevance on one of the eight. Any other scale stays as it is."""
    is_one_of_eight = name_key(category) in map(name_key, CATEGORIES)
    if is_one_of_eight and isinstance(scale, Ordered) and scale.is_whole:
        return Relevance(scale.points, scale.names)
    return scale
