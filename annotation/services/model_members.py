"""Adding and removing models, and saving the answers that come by the API."""

import re
import secrets
from typing import Any

from django.utils import timezone

from analysis import limits
from analysis.errors import InputError
from annotation.db.transactions import study_transaction
from annotation.db.turns import delete_in_turns
from annotation.errors import Conflict, Forbidden
from annotation.models import ApiToken, Member, ModelAnswer, ModelRun, ModelToken, Role, Study
from annotation.queries.model_members import models_in
from annotation.queries.model_queue import begun_round, find_screen, scores_that_count
from annotation.queries.screens import parse_screen_id
from annotation.queries.sides import Sides
from annotation.services.changes import changing_as_coordinator, log_change, outdate_dashboards
from annotation.services.hidden_studies import ABANDONED_AFTER
from annotation.services.pseudonyms import taken_pseudonyms
from annotation.services.scoring import Saved, checked_scores

_HIDDEN_NAME = re.compile(rf"{Study.HIDDEN}(\d+)-[0-9a-f]{{8}}")


def create_model(study: Study, name: str) -> Member:
    """The caller holds the study's lock."""
    require_room_for_model(study, name)
    return study.members.create(kind=Member.Kind.MODEL, role=Role.ANNOTATOR, pseudonym=name)


def require_room_for_model(study: Study, name: str) -> None:
    if name.casefold() in taken_pseudonyms(study):
        raise Conflict(f"The name {name!r} is taken in this study, or once was. Choose another.")
    if models_in(study).count() >= limits.MODELS:
        raise InputError(f"A study has at most {limits.MODELS} models. Remove one first.")


def create_hidden_model(study: Study) -> Member:
    """To store answers for. Until it gets its name, it is called after the time at which it was made."""
    name = f"{Study.HIDDEN}{timezone.now().timestamp():.0f}-{secrets.token_hex(4)}"
    return study.members.create(
        kind=Member.Kind.MODEL, role=Role.ANNOTATOR, pseudonym=name, status=Member.Status.ERASED
    )


def delete_abandoned_answers() -> None:
    """Those of an upload or a removal that a crash cut short."""
    long_ago = (timezone.now() - ABANDONED_AFTER).timestamp()
    for model in Member.objects.filter(kind=Member.Kind.MODEL).exclude(status=Member.Status.ACTIVE):
        if model.status == Member.Status.WITHDRAWN:
            delete_in_turns(model.answers.all())
        elif (hidden := _HIDDEN_NAME.fullmatch(model.pseudonym)) and int(hidden[1]) < long_ago:
            delete_in_turns(Member.objects.filter(pk=model.pk))


def add_model(actor: Member, name: str) -> tuple[Member, str]:
    """A model that a program speaks for, and its only token: a second could read its answers."""
    with changing_as_coordinator(actor) as actor:
        model, secret = create_model(actor.study, name), f"cs_{secrets.token_urlsafe(32)}"
        ModelToken.objects.create(member=model, digest=ApiToken.digest_of(secret))
        log_change(actor, "added", model)
    return model, secret


def remove_model(actor: Member, model: Member) -> None:
    """Its token, run and answers go. If it had answered, reports still count it as tried."""
    with changing_as_coordinator(actor) as actor:
        status = Member.Status.WITHDRAWN if model.answers.exists() else Member.Status.ERASED
        if not models_in(actor.study).filter(pk=model.pk).update(status=status):
            return
        ModelToken.objects.filter(member=model).delete()
        ModelRun.objects.filter(member=model).delete()
        log_change(actor, "removed", model)
    delete_in_turns(model.answers.all())


def save_answer(model: Member, round_slug: str, screen_id: str, submission: dict[str, Any]) -> Saved:
    """What `save_rating` is to a person. Of a rating's remarks and timing, a model's keeps none."""
    with study_transaction(model.study.slug, exclusive=False):
        # Locked, so that one model's saves take turns.
        if not Member.objects.select_for_update().filter(pk=model.pk, status=Member.Status.ACTIVE).first():
            raise Forbidden("This model has been removed from the study.", code="withdrawn")
        model.study.refresh_from_db()
        round, study = begun_round(model, round_slug), model.study
        prompt_id, block = parse_screen_id(screen_id)
        prompt = find_screen(round, prompt_id, block)
        given = checked_scores(submission["scores"], round.blocks[block])
        seen = {"prompt_version": prompt.version, "guidelines_version": study.guidelines_version}
        wanted = {name: min(submission.get(name, latest), latest) for name, latest in seen.items()}
        wanted["scores"] = Sides.of(model, round, prompt_id, block).turned(given)

        screen = {"round": round, "prompt": prompt, "block": block}
        answer = model.answers.filter(**screen).first() or ModelAnswer(member=model, revision=0, **screen)
        if not answer.revision or scores_that_count(answer, round, prompt) != wanted["scores"]:
            if submission.get("revision") not in (None, answer.revision):
                raise Conflict("This prompt has been saved from elsewhere since you opened it.", code="stale")
            answer = ModelAnswer(pk=answer.pk, member=model, revision=answer.revision + 1, **screen, **wanted)
            answer.save()
            outdate_dashboards(study)
        is_sent_back = scores_that_count(answer, round, prompt) != answer.scores
        return Saved(answer.revision, is_sent_back, study.desk_version)
