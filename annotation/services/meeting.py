"""What a coordinator records at the review meeting."""

from collections.abc import Mapping
from typing import Any

from analysis.errors import InputError
from annotation.access.blinding import reveal_review
from annotation.errors import Conflict, NotFound
from annotation.models import Member, Phase, RoundPrompt
from annotation.services.changes import changing_as_coordinator, log_change
from annotation.services.edits import is_edit
from annotation.services.guidelines import publish_changes


def save_notes(actor: Member, round_slug: str, notes: str, based_on: str | None = None) -> None:
    with changing_as_coordinator(actor) as actor:
        round = reveal_review(actor, round_slug)
        if is_edit(notes, round.meeting_notes, based_on, "the meeting notes"):
            round.meeting_notes = notes
            round.save(update_fields=["meeting_notes"])
            log_change(actor, f"saved the meeting notes for {str(round).lower()}")


def decide(
    actor: Member,
    round_slug: str,
    prompt_id: int,
    decision: str = "",
    example_of: str = "",
    drop_example: bool = False,
    based_on: str | None = None,
) -> None:
    """Record a decision. With a category's key, also make the prompt its example in the guidelines."""
    with changing_as_coordinator(actor) as actor:
        discussed = reveal_review(actor, round_slug).round_prompts.filter(prompt=prompt_id).first()
        if discussed is None:
            raise NotFound("This round has no such prompt.")
        if (example_of or drop_example) and actor.study.phase != Phase.REVIEW:
            raise Conflict("Examples are chosen at the review: after calibration, and before the main round.")
        news = []
        if drop_example:
            news += _drop_example(actor, discussed)
        if is_edit(decision, discussed.decision, based_on, "this decision"):
            news += _record_decision(actor, discussed, decision)
        if example_of:
            news += _add_example(actor, discussed, example_of)
        if news:
            publish_changes(actor, " ".join(news))


def decide_with_notes(
    actor: Member,
    round_slug: str,
    prompt: int,
    notes: str | None,
    based_on: Mapping[str, str],
    **decision: Any,
) -> None:
    """The meeting's form saves both or neither."""
    with changing_as_coordinator(actor) as actor:
        decide(actor, round_slug, prompt, based_on=based_on.get("decision"), **decision)
        if notes is not None:
            save_notes(actor, round_slug, notes, based_on.get("notes"))


# Each of these returns what annotators have to be told.


def _record_decision(actor: Member, discussed: RoundPrompt, decision: str) -> list[str]:
    discussed.decision = decision
    discussed.save(update_fields=["decision"])
    log_change(actor, f"recorded a decision on {discussed.prompt.mention}")
    is_example = discussed.prompt.examples.update(ruling=decision)
    return ["The ruling on an example has changed."] if is_example else []


def _add_example(actor: Member, discussed: RoundPrompt, key: str) -> list[str]:
    category = actor.study.categories.filter(key=key).first()
    if category is None:
        raise InputError(f"{key!r} is not a category of this study.")
    _, is_new = category.examples.get_or_create(
        prompt=discussed.prompt, defaults={"ruling": discussed.decision}
    )
    if not is_new:
        return []
    log_change(actor, f"made {discussed.prompt.mention} an example of {category}")
    return [f"A discussed prompt is now an example of {category}."]


def _drop_example(actor: Member, discussed: RoundPrompt) -> list[str]:
    was_example, _ = discussed.prompt.examples.all().delete()
    if not was_example:
        return []
    log_change(actor, f"stopped using {discussed.prompt.mention} as an example")
    return ["A discussed prompt is no longer an example."]
