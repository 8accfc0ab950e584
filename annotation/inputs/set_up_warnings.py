"""What the preview points out: choices that are allowed, but were probably not meant."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from analysis.data.prompt import PromptRow
from analysis.data.system_columns import names_a_system
from annotation.inputs.scales import CHECKLIST, NUMBERS
from annotation.services.studies import Setup

MOST_DISTINCT = 0.75  # of the prompts; a few duplicates do not make groups
LEAST_REGULAR = 0.8  # of a hidden column's values, that are repeated equally often
BY_CHANCE = 0.01


def design_warnings(setup: Setup) -> Iterator[str]:
    if setup.credit:  # a published data set comes with its own design
        return
    prompts = setup.prompts
    if not any(prompt.group for prompt in prompts) and (repeated := _repeated_column(prompts)):
        column, count = repeated
        yield (
            f"The {len(prompts):,} prompts have only {count:,} different values of “{column}”. If those that"
            " share one are related, choose it under “Related prompts share”, or intervals are too narrow."
        )
    if lopsided := _lopsided_attribute(prompts, set(setup.calibration_ids)):
        name, value = lopsided
        yield (
            f"Every calibration prompt has “{value[:40]}” as its “{name}”, though the file has others."
            " For a mix, have them chosen at random, under “More options”."
        )


def _repeated_column(prompts: Sequence[PromptRow]) -> tuple[str, int] | None:
    """A column that looks like the prompts' document, with the number of its values."""
    most = MOST_DISTINCT * len(prompts)
    for name in prompts[0].fields:
        texts = [text for prompt in prompts if (text := prompt.fields.get(name))]
        if 1 < len(set(texts)) <= MOST_DISTINCT * len(texts):
            return name, len(set(texts))
    for name in prompts[0].attributes:
        counts = _counts(prompts, name)
        # Documents are many, with a few prompts each. Topics and systems are few, with many.
        if len(prompts) ** 0.5 < len(counts) <= most and not names_a_system(name):
            [(repeats, values)] = Counter(counts.values()).most_common(1)
            if repeats > 1 and values >= LEAST_REGULAR * len(counts):
                return name, len(counts)
    return None


def _lopsided_attribute(prompts: Sequence[PromptRow], ids: set[str]) -> tuple[str, str] | None:
    """An attribute of which calibration has just one value, as a random choice hardly would."""
    chosen = [prompt for prompt in prompts if prompt.id in ids]
    for name, value in chosen[0].attributes.items() if len(chosen) > 1 else ():
        if _counts(chosen, name)[value] == len(chosen):
            counts = _counts(prompts, name)
            if (counts[value] / counts.total()) ** len(chosen) < BY_CHANCE:
                return name, value
    return None


def _counts(prompts: Sequence[PromptRow], name: str) -> Counter[str]:
    return Counter(value for prompt in prompts if (value := prompt.attributes.get(name)))


def wording_warnings(template: Mapping[str, Any], typed: Mapping[str, Any]) -> Iterator[str]:
    """For a category that has been made into another one, but keeps some of the template's wording."""

    def is_kept(field: str) -> bool:
        return (
            field in template and str(typed[field]).casefold().split() == template[field].casefold().split()
        )

    if is_kept("name") or "name" not in template:
        return
    kept = []
    if typed["answer"] != CHECKLIST and is_kept("definition"):
        kept.append(f"definition (“{template['definition']}”)")
    if typed["answer"] == NUMBERS and is_kept("point_names"):
        first, *_, last = template["point_names"].splitlines()
        kept.append(f"names for the numbers ({first} to {last})")
    if kept:
        yield f"{typed['name']} still has the template's {' and '.join(kept)}, made for {template['name']}."
