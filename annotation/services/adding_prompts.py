"""Storing a new study's prompts, and adding more to one that is running."""

import json
import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from analysis import limits
from analysis.data.prompt import PromptRow
from analysis.errors import InputError
from annotation.access.roles import require_coordinator, require_no_change_under_way
from annotation.db.bulk import insert_rows
from annotation.db.transactions import writing
from annotation.models import Member, Prompt, Study
from annotation.queries.shares import position_count
from annotation.services.amendments import require_rescorable
from annotation.services.changes import changing_as_coordinator
from annotation.services.hidden_studies import delete_hidden, hidden_slug, hide
from annotation.services.long_changes.kinds import AddPrompts
from annotation.services.long_changes.making import begin, complete
from annotation.services.sampling import require_no_sample


def store_prompts(study: Study, rows: Sequence[PromptRow], first_position: int = 0) -> None:
    placed = list(enumerate(rows, first_position))
    if study.hides_ids:
        # Annotators see a prompt's key, which would otherwise tell its row in the file, and so its system.
        random.shuffle(placed)
    insert_rows(
        Prompt,
        ["study_id", "position", "source_id", "fields", "attributes", "group"],
        (
            (study.pk, position, row.id, json.dumps(row.fields), json.dumps(row.attributes), row.group)
            for position, row in placed
        ),
        total=len(rows),
    )


def attribute_names(rows: Sequence[PromptRow]) -> list[str]:
    return list({name: None for row in rows for name in row.attributes})


def add_prompts(actor: Member, rows: Sequence[PromptRow], *, is_for_models: bool = False) -> int:
    """To the main round, or for models alone. Returns how many were added."""
    require_coordinator(actor)
    is_added = False
    while not is_added:
        is_added = _try_to_add(actor, rows, is_for_models)
    return len(rows)


def _try_to_add(actor: Member, rows: Sequence[PromptRow], is_for_models: bool) -> bool:
    """The slow part is done without the study's lock. False if someone else has added prompts meanwhile."""
    study = Study.objects.get(pk=actor.study_id)
    require_no_change_under_way(study)
    require_room = require_no_sample if is_for_models else require_rescorable
    require_room(study)
    first_position = position_count(study)
    rows = _checked_additions(study, rows)
    names, characters = attribute_names(rows), sum(len(row.text) for row in rows)
    with _waiting_room(study) as room:
        store_prompts(room, rows, first_position)
        change = AddPrompts(
            waiting_room=room.pk, count=len(rows), characters=characters, is_for_models=is_for_models
        )
        with changing_as_coordinator(actor) as actor:
            study = actor.study
            require_room(study)
            if position_count(study) != first_position:
                return False
            study.attribute_names = list(dict.fromkeys([*study.attribute_names, *names]))
            study.save(update_fields=["attribute_names"])
            hide(room)  # afresh, so that nobody takes it for abandoned
            begin(actor, change)
        complete(study, change)
    return True


@contextmanager
def _waiting_room(study: Study) -> Iterator[Study]:
    """A hidden study. It is deleted afterwards, unless a change that was cut short still needs it."""
    with writing():
        room = Study.objects.create(slug=hidden_slug(), hides_ids=study.hides_ids)
    try:
        yield room
    finally:
        if not Study.objects.filter(change_under_way__change__waiting_room=room.pk).exists():
            delete_hidden(room)


def _checked_additions(study: Study, rows: Sequence[PromptRow]) -> Sequence[PromptRow]:
    """The rows with the ids that they will have. Refuses any that the study already holds."""
    taken = set(study.prompts.values_list("source_id", flat=True).iterator())
    if len(taken) + len(rows) > limits.PROMPTS:
        raise InputError(f"A study has at most {limits.PROMPTS:,} prompts.")
    if all(row.id == str(number) for number, row in enumerate(rows, 1)):
        rows = _numbered_on(study, rows, taken)
    if clashes := [row.id for row in rows if row.id in taken]:
        raise InputError(*(f"The study already has a prompt with the id {id!r}." for id in clashes))
    return rows


def _numbered_on(study: Study, rows: Sequence[PromptRow], taken: set[str]) -> list[PromptRow]:
    """A file without ids is numbered from 1, so only its texts can tell that it was added before."""
    known = {_wording(fields) for fields in study.prompts.values_list("fields", flat=True).iterator()}
    if repeats := [row for row in rows if _wording(row.fields) in known]:
        raise InputError(*(f"The study already has the prompt {row.text[:60]!r}." for row in repeats))
    last = max((int(id) for id in taken if id.isdecimal()), default=0)
    return [replace(row, id=str(number)) for number, row in enumerate(rows, last + 1)]


def _wording(fields: Mapping[str, str]) -> int:
    return hash(frozenset(fields.items()))
