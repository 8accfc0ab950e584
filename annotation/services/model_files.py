"""Models whose answers were made elsewhere, and come in files."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from django.db.models import F, Max

from analysis.data.model_answers import ModelAnswers
from analysis.data.scale import Score, plain_number
from analysis.errors import InputError
from analysis.reading.model_files import read_model_files
from analysis.reading.source import Source
from annotation.access.blinding import may_yet_score_main
from annotation.access.roles import require_coordinator
from annotation.db.bulk import insert_rows
from annotation.db.turns import delete_in_turns
from annotation.errors import Conflict
from annotation.models import Member, ModelAnswer, Prompt, Round, Study
from annotation.queries.export import chunks, parse_scores, scores_as_text
from annotation.queries.model_members import models_from_files, prompts_for_models
from annotation.queries.model_queue import begun_round
from annotation.services.changes import changing_as_coordinator, log_change
from annotation.services.long_changes.kinds import AddAnswers
from annotation.services.long_changes.making import begin, complete
from annotation.services.model_members import create_hidden_model, require_room_for_model


class Screen(NamedTuple):
    source_id: str
    prompt_id: int
    prompt_version: int
    block: int
    scores: dict[str, Score]


@dataclass(frozen=True)
class Imported:
    models: list[Member]
    earlier: list[Member]  # those of them that the study already had
    added: int  # the screens on which those gained a score


def import_files(actor: Member, answers: Sequence[Source], model: str = "") -> Imported:
    """Answers in the main round, for each model that the files name. Nothing shows until all are stored.

    A model that came from a file before gains the answers that it lacks.
    """
    require_coordinator(actor)
    round = begun_round(actor, Round.MAIN)
    found = read_model_files(answers, {each.name: each.scale for each in round.categories}, model)
    _require_known_prompts(actor.study, found)
    by_name = {member.pseudonym.casefold(): member for member in models_from_files(actor.study)}
    earlier = {each: by_name[each.name.casefold()] for each in found if each.name.casefold() in by_name}
    latest = {member: _latest_answer(member) for member in earlier.values()}
    further = {member: _further_screens(actor, member, round, each) for each, member in earlier.items()}

    with changing_as_coordinator(actor) as actor:
        new = {}
        for each in found:
            if each not in earlier:
                require_room_for_model(actor.study, each.name)
                new[each] = create_hidden_model(actor.study)
        holders = {member: create_hidden_model(actor.study) for member in further if further[member]}
    change = AddAnswers(
        moves=[(holder.pk, member.pk) for member, holder in holders.items()],
        count=sum(map(len, further.values())),
    )
    try:
        for each, member in new.items():
            store_answers(member, round, each)
        for member, holder in holders.items():
            _insert(holder, round, further[member])
        with changing_as_coordinator(actor) as actor:
            for each, member in new.items():
                _show(actor, member, each.name)
            for member in holders:
                _require_unchanged(member, latest[member])
                log_change(actor, "uploaded further answers of", member)
            if holders:
                begin(actor, change)
    except Exception:
        _delete([*new.values(), *holders.values()])
        raise
    complete(actor.study, change)
    _delete(holders.values())
    return Imported([new.get(each) or earlier[each] for each in found], list(earlier.values()), change.count)


def _show(actor: Member, hidden: Member, name: str) -> None:
    require_room_for_model(actor.study, name)
    hidden.pseudonym, hidden.status = name, Member.Status.ACTIVE
    hidden.save(update_fields=["pseudonym", "status"])
    log_change(actor, "uploaded the answers of", hidden)


def _delete(hidden: Iterable[Member]) -> None:
    delete_in_turns(Member.objects.filter(pk__in=[member.pk for member in hidden]))


def _latest_answer(model: Member) -> int | None:
    return model.answers.aggregate(latest=Max("pk"))["latest"]


def _require_unchanged(model: Member, latest_answer: int | None) -> None:
    if not Member.objects.filter(pk=model.pk, status=Member.Status.ACTIVE).exists():
        raise Conflict(f"The model {model.pseudonym!r} has been removed from the study.")
    if _latest_answer(model) != latest_answer:
        raise Conflict(
            f"Other answers of {model.pseudonym!r} were being stored at the same time, so these were not. "
            "Upload these files again."
        )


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
    further, repeats, changes = [], 0, []
    for screen in _screens(answers, round):
        kept = held.get((screen.prompt_id, screen.block), {})
        repeated = [key for key in screen.scores if key in kept]
        repeats += len(repeated)
        changes += [(screen.source_id, names[key]) for key in repeated if screen.scores[key] != kept[key]]
        if len(repeated) < len(screen.scores):
            further.append(screen._replace(scores=screen.scores | kept))
    # Being told whether they differ would let someone find out the stored scores by guessing.
    if repeats and may_yet_score_main(actor):
        remedy = (
            ""
            if actor.annotates
            else ", or first choose “See its answers” on its page, after which you cannot score"
        )
        raise Conflict(
            f"These files repeat {repeats:,} of the answers that {model.pseudonym!r} has given, and those "
            f"are hidden from you while you may still score. Nothing was stored. Take them out{remedy}."
        )
    if changes:
        prompt, category = changes[0]
        raise Conflict(
            f"These files would change {len(changes):,} of the answers that {model.pseudonym!r} has given, "
            f"such as the one to the prompt {prompt!r} on {category}. Nothing was stored. "
            "Take out what it has already answered or, if this is another run, give it another name."
        )
    return further


def _scores_held(model: Member, round: Round) -> dict[tuple[int, int], dict[str, Score]]:
    """By prompt and block: the stored scores that no change of meaning took out."""
    since = {each.key: each.category.meaning_version for each in round.categories}
    answers = model.answers.filter(round=round, prompt_version__gte=F("prompt__meaning_version"))
    held = {}
    for chunk in chunks(answers.values_list("prompt", "block", "guidelines_version", scores_as_text())):
        parsed = parse_scores(row[-1] for row in chunk)
        for (prompt, block, guidelines, _), scores in zip(chunk, parsed, strict=True):
            held[prompt, block] = {
                key: scores[key] for key in since if key in scores and guidelines >= since[key]
            }
    return held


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
