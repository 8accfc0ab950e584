"""Reads examples back from a guidelines page that a script has edited."""

import difflib
import re

from analysis.errors import InputError
from annotation.models import Category, Example
from annotation.queries.guideline_text import example_item
from annotation.queries.markdown import from_literal
from annotation.queries.prompts import short_text

ANY_RULING = "\0"
SIMILAR = 0.7


def read_examples(category: Category, lines: list[str]) -> tuple[list[str], list[Example]]:
    """Stores each ruling as it now reads. Returns the other lines, and the examples that are not listed."""
    section, changed, unlisted = "\n".join(lines), [], []
    # Unchanged ones go first, so that none of them is taken for a new ruling on another.
    for example in category.examples.all():
        section, is_listed = _pattern(example, example.ruling).subn("", section, count=1)
        if not is_listed:
            changed.append(example)
    for example in changed:
        found = _pattern(example, "").search(section) or _pattern(example, ANY_RULING).search(section)
        if found is None:
            unlisted.append(example)
            continue
        example.ruling = from_literal("".join(found.groups()))
        example.save(update_fields=["ruling"])
        section = section[: found.start()] + section[found.end() :]
    return section.splitlines(), unlisted


def drop_examples(unlisted: list[Example], other_text: str) -> None:
    """A prompt that annotators can still read with its ruling must not return to the headline figures."""
    for example in unlisted:
        if example.prompt and _is_quoted(example, other_text.splitlines()):
            raise InputError(
                f"The example “{short_text(example.prompt, 80)}” of {example.category} has been moved or "
                "changed. Change only its ruling, or take all of its lines out."
            )
        example.delete()


def _is_quoted(example: Example, lines: list[str]) -> bool:
    first, *fields = example_item(example).splitlines()
    return any(difflib.get_close_matches(quote, lines, cutoff=SIMILAR) for quote in fields or [first])


def _pattern(example: Example, ruling: str) -> re.Pattern[str]:
    item = example_item(Example(prompt=example.prompt, text=example.text, ruling=ruling))
    return re.compile(rf"^{re.escape(item).replace(ANY_RULING, '(.+)')} *$\n?", re.MULTILINE)
