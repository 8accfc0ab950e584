"""The prompts of the qualification, and the attention checks."""

import itertools
from collections.abc import Mapping
from typing import Any

from analysis import limits
from analysis.data.prompt import PromptRow
from analysis.errors import InputError
from annotation.access.enrolment import require_recruiter
from annotation.access.hidden_ids import hides_ids_from
from annotation.errors import Conflict, NotFound
from annotation.models import Member, Prompt, SettledPrompt, Study
from annotation.queries.prompts import known_id
from annotation.queries.settled import Purpose
from annotation.queries.shares import position_count
from annotation.services.adding_prompts import store_prompts
from annotation.services.changes import changing_as_coordinator, log_change
from annotation.services.enrolment import require_nobody_joined
from annotation.services.openings import deal_again
from annotation.services.workloads import update_workloads

MOST_OF_A_KIND = 100


def add_qualification_prompt(
    actor: Member, source_id: str, answer: Mapping[str, Any], tolerance: int = 0, ruling: str = ""
) -> SettledPrompt:
    """Participants are told its answer, so it is no longer shared out."""
    with changing_as_coordinator(actor) as actor:
        study = actor.study
        _check(actor, Purpose.QUALIFICATION, answer)
        hides_ids = hides_ids_from(actor)
        prompt = (
            study.prompts.alias(known_as=known_id(hides_ids=hides_ids)).filter(known_as=source_id).first()
        )
        if prompt is None and hides_ids:
            raise InputError(
                "You also annotate, so name the prompt by the id that the Prompts page shows you."
            )
        if prompt is None:
            raise InputError(f"This study has no prompt with the id {source_id!r}.")
        if study.settled_prompts.filter(prompt=prompt).exists():
            raise Conflict(f"Prompt {source_id} already has its answer. Remove that one first.")
        settled = study.settled_prompts.create(
            prompt=prompt, purpose=Purpose.QUALIFICATION, answer=answer, tolerance=tolerance, ruling=ruling
        )
        _note(actor, f"added {prompt.mention} to the qualification")
        return settled


def add_check(
    actor: Member, fields: Mapping[str, str], answer: Mapping[str, Any], tolerance: int = 0
) -> SettledPrompt:
    """`fields` are by column or by heading. Every participant gets every check."""
    with changing_as_coordinator(actor) as actor:
        study = actor.study
        _check(actor, Purpose.CHECK, answer)
        prompt = _new_retired_prompt(study, _by_column(study, fields))
        study.hides_ids = True
        study.save(update_fields=["hides_ids"])
        settled = study.settled_prompts.create(
            prompt=prompt, purpose=Purpose.CHECK, answer=answer, tolerance=tolerance
        )
        _note(actor, "added an attention check")
        return settled


def _by_column(study: Study, fields: Mapping[str, str]) -> dict[str, str]:
    texts = {
        field["column"]: fields.get(field["heading"]) or fields.get(field["column"], "")
        for field in study.prompt_fields
    }
    if empty := [field["heading"] for field in study.prompt_fields if not texts[field["column"]].strip()]:
        raise InputError(f"A check has to look like any other prompt, so fill in: {', '.join(empty)}.")
    return texts


def _new_retired_prompt(study: Study, fields: dict[str, str]) -> Prompt:
    position = position_count(study)
    if position >= limits.PROMPTS:
        raise InputError(f"A study has at most {limits.PROMPTS:,} prompts, attention checks included.")
    names = (f"check-{number}" for number in itertools.count(1))
    source_id = next(name for name in names if not study.prompts.filter(source_id=name).exists())
    store_prompts(study, [PromptRow(source_id, fields)], position)
    prompt = study.prompts.latest("position")
    prompt.is_retired = True
    prompt.save(update_fields=["is_retired"])
    return prompt


def remove_settled(actor: Member, settled_id: int) -> None:
    """A check's prompt stays behind, retired."""
    with changing_as_coordinator(actor) as actor:
        require_recruiter(actor)
        settled = actor.study.settled_prompts.filter(pk=settled_id).first()
        if settled is None:
            raise NotFound("This study has no such qualification prompt or attention check.")
        require_nobody_joined(actor.study)
        settled.delete()
        is_check = settled.purpose == Purpose.CHECK
        _note(actor, "removed an attention check" if is_check else "removed a prompt from the qualification")


def _check(actor: Member, purpose: str, answer: Mapping[str, Any]) -> None:
    require_recruiter(actor)
    study = actor.study
    require_nobody_joined(study)
    if study.settled_prompts.filter(purpose=purpose).count() >= MOST_OF_A_KIND:
        raise InputError(f"A study has at most {MOST_OF_A_KIND} of these.")
    if not answer:
        raise InputError("Give the right answer for at least one category.")
    asked = {category.key: category for category in study.main_round.categories}
    for key, score in answer.items():
        if key not in asked:
            raise InputError(f"{key[:40]!r} is not a category of the main round.")
        if not asked[key].scale.allows(score):
            raise InputError(f"The answer for {asked[key].name} must be {asked[key].scale.describe()}.")


def _note(actor: Member, act: str) -> None:
    deal_again(actor.study.main_round)
    update_workloads(actor.study)
    log_change(actor, act)
