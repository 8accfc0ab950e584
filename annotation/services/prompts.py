"""Correcting and retiring prompts."""

from collections.abc import Mapping

from analysis.errors import InputError
from annotation.errors import Conflict
from annotation.models import Member, Prompt, Study
from annotation.queries.amendments import affected_ratings
from annotation.queries.prompts import find_prompt
from annotation.services.amendments import amend, require_rescorable, send_back, sent_back, shift_tallies
from annotation.services.changes import changing_as_coordinator
from annotation.services.guidelines import publish_changes
from annotation.services.workloads import recount_prompts, shift_queues, update_workloads


def edit_prompt(
    actor: Member,
    source_id: str,
    fields: Mapping[str, str],
    changes_meaning: bool = False,
    based_on: int | None = None,
) -> Prompt:
    """A correction keeps the prompt's scores. A change of meaning sends its screens back to be scored."""
    with changing_as_coordinator(actor) as actor:
        study = actor.study
        prompt = find_prompt(study, source_id)
        edited = prompt.fields | {_column(study, name): text for name, text in fields.items()}
        if edited == prompt.fields:
            return prompt
        if based_on not in (None, prompt.version):
            raise Conflict("Someone else has edited this prompt since you opened it.", code="stale")
        if not any(text.strip() for text in edited.values()):
            raise InputError("A prompt needs some text. To take it out of the study, retire it.")

        prompt.earlier_versions.create(version=prompt.version, fields=prompt.fields)
        prompt.fields = edited
        prompt.version += 1
        if changes_meaning:
            require_rescorable(study)
            prompt.meaning_version = prompt.version
            outcome = sent_back(send_back(affected_ratings(study, prompt=prompt)))
            amend(actor, f"changed the meaning of {prompt.mention}, {outcome}")
            update_workloads(study)
        else:
            amend(actor, f"corrected the wording of {prompt.mention}, keeping its scores")
        prompt.save(update_fields=["fields", "version", "meaning_version"])
        if prompt.examples.exists():
            publish_changes(actor, "The wording of an example has changed.")
        return prompt


def _column(study: Study, name: str) -> str:
    """A field goes by its heading, which is what the queue shows, or by its column."""
    for key in ("heading", "column"):
        for field in study.prompt_fields:
            if field[key] == name:
                return field["column"]
    headings = ", ".join(field["heading"] for field in study.prompt_fields)
    raise InputError(f"{name[:40]!r} is not a field of this study's prompts, which have: {headings}.")


def retire_prompt(actor: Member, source_id: str) -> Prompt:
    """It leaves the queues, the exports and the figures. Its scores stay in the history."""
    return _set_retired(actor, source_id, is_retired=True)


def restore_prompt(actor: Member, source_id: str) -> Prompt:
    return _set_retired(actor, source_id, is_retired=False)


def _set_retired(actor: Member, source_id: str, *, is_retired: bool) -> Prompt:
    with changing_as_coordinator(actor) as actor:
        study = actor.study
        prompt = find_prompt(study, source_id)
        if prompt.is_retired == is_retired:
            return prompt
        if prompt.is_check:
            raise Conflict("This prompt is an attention check, so it stays out of the main round.")
        prompt.is_retired = is_retired
        prompt.save(update_fields=["is_retired"])
        shift_tallies(prompt.ratings.filter(is_sent_back=False), -1 if is_retired else +1)
        shift_queues(study.prompts.filter(pk=prompt.pk), -1 if is_retired else +1)
        recount_prompts(study)
        amend(actor, f"{'retired' if is_retired else 'restored'} {prompt.mention}")
        return prompt
