"""Models whose answers were made elsewhere, and come in files."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from django.db import IntegrityError

from analysis.data.model_answers import ModelAnswers
from analysis.data.scale import Score, plain_number
from analysis.errors import InputError
from analysis.reading.model_files import read_model_files
from analysis.reading.source import Source
from annotation.access.blinding import is_blind
from annotation.access.roles import require_coordinator
from annotation.db.bulk import insert_rows
from annotation.db.turns import delete_in_turns, in_turns
from annotation.errors import Conflict
from annotation.models import Member, ModelAnswer, Prompt, Round, Study
from annotation.queries.export import chunks, parse_scores, scores_as_text
from annotation.queries.model_members import models_from_files, prompts_for_models
from annotation.queries.model_queue import begun_round
from annotation.services.changes import changing_as_coordinator, log_change, outdate_dashboards
from annotation.services.model_members import create_hidden_model, require_room_for_model


class Screen(NamedTuple):
    source_id: str
    prompt_id: int
    prompt_version: int
    block: int
    scores: dict[str, Score]
    replaces: int | None = None  # the key of a stored answer, whose scores that count are among these


@dataclass(frozen=True)
class Imported:
    models: list[Member]
    earlier: list[Member]  # those of them that the study already had


def import_files(actor: Member, answers: Sequence[Source], model: str = "") -> Imported:
    """Answers in the main round, for each model that the files name.

    A new model shows only once all are stored. One that came from a file before gains the answers that it
    lacks, so the same files finish an addition that was cut short.
    """
    require_coordinator(actor)
    round = begun_round(actor, Round.MAIN)
    found = read_model_files(answers, {each.name: each.scale for each in round.categories}, model)
    _require_known_prompts(actor.study, found)
    by_name = {member.pseudonym.casefold(): member for member in models_from_files(actor.study)}
    earlier = {each: by_name[each.name.casefold()] for each in found if each.name.casefold() in by_name}
    further = {member: _further_screens(actor, member, round, each) for each, member in earlier.items()}

    with changing_as_coordinator(actor) as actor:
        new = {}
        for each in found:
            if each not in earlier:
                require_room_for_model(actor.study, each.name)
                new[each] = create_hidden_model(actor.study)
        # Beforehand, since even a part of these answers would count.
        if growing := [member for member, screens in further.items() if screens]:
            log_change(actor, "uploaded further answers of", *growing)
    try:
        for each, member in new.items():
            store_answers(member, round, each)
        for member in growing:
            _add_screens(member, round, further[member])
        with changing_as_coordinator(actor) as actor:
            for each, member in new.items():
                require_room_for_model(actor.study, each.name)
                member.pseudonym, member.status = each.name, Member.Status.ACTIVE
                member.save(update_fields=["pseudonym", "status"])
                log_change(actor, "uploaded the answers of", member)
            outdate_dashboards(actor.study)
    except Exception:
        delete_in_turns(Member.objects.filter(pk__in=[member.pk for member in new.values()]))
        raise
    return Imported([new.get(each) or earlier[each] for each in found], list(earlier.values()))


def _require_known_prompts(study: Study, found: Sequence[ModelAnswers]) -> None:
    known = set(study.prompts.values_list("source_id", flat=True))
    unknown = list(dict.fromkeys(id for each in found for id in each.prompts if id not in known))
    if not unknown:
        return
    others = f", and lacks {len(unknown) - 1:,} more of the ids in these files" if unknown[1:] else ""
    advice = "Correct those ids, or take their rows out."
    if not study.is_read_only and not study.prompts.filter(sampling=Prompt.Sampling.SAMPLE).exists():
        advice = (
            "If such prompts are for models alone, add them first, under “Label the rest” on the Models page."
            " Otherwise correct those ids, or take their rows out."
        )
    raise InputError(
        f"The study has no prompt with the id {unknown[0]!r}{others}. Nothing was stored. {advice}"
    )


def _further_screens(actor: Member, model: Member, round: Round, answers: ModelAnswers) -> list[Screen]:
    """Those with a score that the model lacks. None may change, or it could try again under one name."""
    held, names = _scores_held(model, round), {each.key: each.name for each in round.categories}
    further, changes = [], []
    for screen in _screens(answers, round):
        stored, kept = held.get((screen.prompt_id, screen.block), (None, {}))
        changes += [
            (screen.source_id, names[key])
            for key, score in screen.scores.items()
            if key in kept and score != kept[key]
        ]
        if screen.scores.keys() - kept.keys():
            further.append(screen._replace(scores=screen.scores | kept, replaces=stored))
    # A refusal would let someone who is blind find out the stored scores by guessing. Those just stay.
    if changes and not is_blind(actor):
        prompt, category = changes[0]
        raise Conflict(
            f"These files would change {len(changes):,} of the answers that {model.pseudonym!r} has given, "
            f"such as the one to the prompt {prompt!r} on {category}. Nothing was stored. "
            "Take out what it has already answered or, if this is another run, give it another name."
        )
    return further


def _scores_held(model: Member, round: Round) -> dict[tuple[int, int], tuple[int, dict[str, Score]]]:
    """By prompt and block: the stored answer's key, and its scores that no change of meaning took out."""
    since = {each.key: each.category.meaning_version for each in round.categories}
    versions = ["prompt_version", "prompt__meaning_version", "guidelines_version"]
    rows = model.answers.filter(round=round).values_list("pk", "prompt", "block", *versions, scores_as_text())
    held = {}
    for chunk in chunks(rows):
        for row, scores in zip(chunk, parse_scores(row[-1] for row in chunk), strict=True):
            pk, prompt, block, wording, meaning, guidelines, _ = row
            counting = [key for key in since if key in scores and guidelines >= since[key]]
            held[prompt, block] = (pk, {key: scores[key] for key in counting} if wording >= meaning else {})
    return held


def _add_screens(model: Member, round: Round, screens: list[Screen]) -> None:
    try:
        in_turns(screens, partial(_replace, model, round), doing="Storing model answers")
    except IntegrityError as error:
        raise Conflict(
            f"Other answers of {model.pseudonym!r} were being stored at the same time. "
            "Upload these files again, to add what it still lacks."
        ) from error


def _replace(model: Member, round: Round, screens: list[Screen]) -> None:
    """One transaction. A row that another upload has stored meanwhile has a new key, so it stays."""
    # Locked, so that a removal of the model finds every row that it has to delete.
    if not Member.objects.select_for_update().filter(pk=model.pk, status=Member.Status.ACTIVE).first():
        raise Conflict(f"The model {model.pseudonym!r} has been removed from the study.")
    ModelAnswer.objects.filter(pk__in=[screen.replaces for screen in screens if screen.replaces]).delete()
    _insert(model, round, screens)


def store_answers(model: Member, round: Round, answers: ModelAnswers) -> None:
    """Their columns follow the round's categories. Those to retired prompts are left out."""
    _insert(model, round, _screens(answers, round))


def _insert(model: Member, round: Round, screens: Iterable[Screen]) -> None:
    own = ["prompt_id", "prompt_version", "block", "scores"]
    shared = {
        "member_id": model.pk,
        "round_id": round.pk,
        "guidelines_version": round.study.guidelines_version,
    }
    rows = (
        (each.prompt_id, each.prompt_version, each.block, json.dumps(each.scores), *shared.values())
        for each in screens
    )
    insert_rows(ModelAnswer, [*own, *shared], rows)


def _screens(answers: ModelAnswers, round: Round) -> Iterator[Screen]:
    asked = prompts_for_models(round).values_list("source_id", "pk", "version")
    prompts = {source_id: (pk, version) for source_id, pk, version in asked}
    points = {
        each.key: dict(zip(each.scale.values, each.scale.points, strict=True)) for each in round.categories
    }
    for block, categories in enumerate(round.blocks):
        for prompt, row in zip(answers.prompts, answers.values.tolist(), strict=True):
            numbers = {
                each.key: row[each.position] for each in categories if not np.isnan(row[each.position])
            }
            if numbers and prompt in prompts:
                scores = {
                    key: points[key].get(number, plain_number(number)) for key, number in numbers.items()
                }
                yield Screen(prompt, *prompts[prompt], block, scores)
