"""Publishing the guidelines. Each version is kept as it read, so that a rating can name the one it saw."""

from analysis.errors import InputError
from annotation.errors import Conflict
from annotation.models import Category, Guidelines, Member, Study
from annotation.queries import guideline_text
from annotation.services.changes import changing_as_coordinator, log_change, tell_desks
from annotation.services.listed_examples import drop_examples, quoted_prompts, read_examples


def add_version(study: Study, text: str, summary: str = "") -> Guidelines:
    study.guidelines_version += 1
    study.save(update_fields=["guidelines_version"])
    tell_desks(study)
    return study.guidelines.create(version=study.guidelines_version, text=text, summary=summary)


def publish_changes(actor: Member, summary: str) -> Guidelines:
    """After any change to what the guidelines are written from. The caller holds the study's lock."""
    return _publish(actor, guideline_text.render(actor.study), summary)


def _publish(actor: Member, text: str, summary: str) -> Guidelines:
    latest = actor.study.guidelines.latest()
    if text == latest.text:
        return latest
    guidelines = add_version(actor.study, text, summary)
    log_change(actor, f"published version {guidelines.version} of the guidelines")
    return guidelines


def require_latest(study: Study, based_on: int | None) -> None:
    """Guards against overwriting a colleague's edit."""
    if based_on not in (None, study.guidelines_version):
        raise Conflict(
            f"Version {study.guidelines_version} of the guidelines came out while you edited.", code="stale"
        )


def edit_instructions(actor: Member, text: str, summary: str = "", based_on: int | None = None) -> Guidelines:
    with changing_as_coordinator(actor) as actor:
        study = actor.study
        if text.strip() == study.instructions:
            return study.guidelines.latest()
        require_latest(study, based_on)
        study.instructions = text.strip()
        study.save(update_fields=["instructions"])
        return publish_changes(actor, summary)


def publish_document(actor: Member, text: str, summary: str = "", based_on: int | None = None) -> Guidelines:
    """The whole page at once, as a script keeps it. The text under a category's heading defines it."""
    with changing_as_coordinator(actor) as actor:
        study, text = actor.study, "\n".join(text.strip().splitlines()) + "\n"
        latest = study.guidelines.latest()
        if text == latest.text:
            return latest
        require_latest(study, based_on)
        scale_texts = guideline_text.scale_texts(study)
        opening, sections = _split(text, list(scale_texts))
        unlisted, quoted = [], quoted_prompts(study, text)
        for category, section in sections.items():
            has_examples = guideline_text.EXAMPLES_HEADING in section
            lines, missing = read_examples(category, section, quoted if has_examples else [])
            _define(category, lines, scale_texts[category])
            unlisted += missing
        instructions = _without(opening, guideline_text.shared_scale_text(study).splitlines())
        study.instructions = instructions.removesuffix(guideline_text.SCALE_HEADING).strip()
        study.save(update_fields=["instructions"])
        drop_examples(unlisted, "\n".join([study.instructions, *(each.definition for each in sections)]))
        if unlisted and not summary:
            summary = "Some examples have been removed or moved."
        return _publish(actor, text, summary)


def _split(text: str, categories: list[Category]) -> tuple[list[str], dict[Category, list[str]]]:
    """The lines before the first category's heading, and those under each."""
    by_heading = {guideline_text.heading(category).casefold(): category for category in categories}
    opening: list[str] = []
    sections: dict[Category, list[str]] = {}
    lines = opening
    for line in text.splitlines():
        if category := by_heading.get(" ".join(line.split()).casefold()):
            lines = sections.setdefault(category, [])
        else:
            lines.append(line)
    if missing := [category for category in categories if category not in sections]:
        raise InputError(
            *(f"Keep the heading “## {category}”: the desk shows the text under it." for category in missing)
        )
    return opening, sections


def _define(category: Category, lines: list[str], scale_text: str) -> None:
    """Lines that restate the data define nothing."""
    definition = _without(lines, [guideline_text.EXAMPLES_HEADING, *scale_text.splitlines()])
    if definition != category.definition:
        category.definition = definition
        category.save(update_fields=["definition"])


def _without(lines: list[str], restated: list[str]) -> str:
    left_out = set(restated) - {""}
    return "\n".join(line for line in lines if line not in left_out).strip()
