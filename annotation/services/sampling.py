"""Leaving prompts to models, and drawing the random sample of them that people score."""

from analysis.errors import InputError
from annotation.access.roles import require_coordinator
from annotation.errors import Conflict
from annotation.models import Member, Prompt, Round, Study
from annotation.queries.model_members import unscored_prompts
from annotation.queries.model_queue import begun_round
from annotation.services.amendments import require_rescorable
from annotation.services.changes import changing_as_coordinator
from annotation.services.long_changes.kinds import DrawSample, LeaveToModels
from annotation.services.long_changes.making import begin, complete

FEWEST_DRAWN = 50  # fewer would correct nothing
USUAL_SAMPLE = 200


def leave_unscored(actor: Member) -> int:
    """Takes the prompts that nobody has scored out of people's work. Returns how many there were."""
    require_coordinator(actor)
    main = begun_round(actor, Round.MAIN)
    if unscored_prompts(main.prompts).count() == main.prompt_count:
        raise Conflict(f"That would leave no prompt in the round “{main}”.")
    change = LeaveToModels()
    with changing_as_coordinator(actor) as actor:
        require_no_sample(actor.study)
        begin(actor, change)
    complete(actor.study, change)
    return change.done


def require_no_sample(study: Study) -> None:
    if study.prompts.filter(sampling=Prompt.Sampling.SAMPLE).exists():
        raise Conflict(
            "A sample has been drawn, and it would not stand for prompts that joined the rest later."
        )


def usual_size(left_to_models: int) -> int:
    """No more than half of the prompts, if a sample can be that small."""
    return max(FEWEST_DRAWN, min(USUAL_SAMPLE, left_to_models // 2))


def draw_sample(actor: Member, size: int | None = None) -> int:
    """Draws until the sample holds `size` prompts, which join people's work. Returns how many were drawn."""
    require_coordinator(actor)
    left_to_models = actor.study.prompts.exclude(sampling="").count()  # too slow to count under the lock
    size = size or usual_size(left_to_models)
    with changing_as_coordinator(actor) as actor:
        require_rescorable(actor.study)
        held = actor.study.prompts.filter(sampling=Prompt.Sampling.SAMPLE).count()
        if size <= held:
            return 0
        if size >= left_to_models:
            raise InputError(_too_large(left_to_models))
        change = DrawSample(count=size - held)
        begin(actor, change)
    complete(actor.study, change)
    return change.done


def _too_large(left_to_models: int) -> str:
    if left_to_models <= FEWEST_DRAWN:
        return (
            f"Leave more prompts to models first. A sample is drawn from more than {FEWEST_DRAWN}, "
            f"and they have {left_to_models}."
        )
    return (
        f"Choose a sample of at most {left_to_models - 1:,}. "
        f"It is drawn from the {left_to_models:,} prompts that were left to models, and must leave them some."
    )
