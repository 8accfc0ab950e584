"""Reads examples back from a guidelines page that a script has edited."""

import difflib
import re

from analysis.errors import InputError
from annotation.models import Category, Example, Prompt, Study
from annotation.queries.guideline_text import example_item
from annotation.queries.markdown import from_literal
from annotation.queries.prompts import short_text

ANY_RULING = "\0"
SIMILAR = 0.7


def quoted_prompts(study: Study, text: str) -> list[Prompt]:
    """Those of calibration, from which examples are made, that the page has in an example's form."""
    prompts = study.prompts.exclude(round_prompts=None).order_by("position")
    return [each for each in prompts if example_item(Example(prompt=each)).splitlines()[-1] in text]


def read_examples(
    category: Category, lines: list[str], quoted: list[Prompt]
) -> tuple[list[str], list[Example]]:
    """Stores each example as it now reads. Returns the other lines, and the examples that are not listed.

    A `quoted` prompt that is listed here becomes an example, as when an earlier page is published again.
    """
    section, changed, unlisted = "\n".join(lines), [], []
    # Unchanged ones go first, so that none of them is taken for a new ruling on another.
    stored = list(category.examples.all())
    for example in stored:
        section, is_listed = _pattern(example, example.ruling).subn("", section, count=1)
        if not is_listed:
            changed.append(example)
    known = {example.prompt_id for example in stored}
    new = [Example(category=category, prompt=prompt) for prompt in quoted if prompt.pk not in known]
    for example in changed + new:
        found = _pattern(example, "").search(section) or _pattern(example, ANY_RULING).search(section)
        if found:
            example.ruling = from_literal("".join(found.groups()))
            example.save()
            section = section[: found.start()] + section[found.end() :]
        elif example.pk:
            unlisted.append(example)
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
