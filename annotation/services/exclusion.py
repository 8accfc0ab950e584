"""Leaving an annotator out of the main round's results, by a coordinator's own judgment."""

from annotation.access.gate import FEWEST_ANNOTATORS
from annotation.access.roles import colleague
from annotation.errors import Conflict
from annotation.models import Member
from annotation.queries.participants import excluded
from annotation.services.amendments import note_amendment
from annotation.services.changes import changing_as_coordinator, log_change


def set_excluded(actor: Member, member: Member, *, is_excluded: bool) -> None:
    """Their scores stay. The methods state it, since a choice that follows the scores can flatter them."""
    with changing_as_coordinator(actor) as actor:
        member = colleague(actor, member.uid)
        if member.is_excluded == is_excluded:
            return
        if is_excluded:
            _require_excludable(actor, member)
        member.is_excluded = is_excluded
        member.save(update_fields=["is_excluded"])
        if is_excluded:
            log_change(actor, "excluded the scores of", member)
            note_amendment(actor.study, "excluded an annotator by their own judgment")
        else:
            log_change(actor, "put back the scores of", member)
            note_amendment(actor.study, "put back an annotator who had been excluded")


def _require_excludable(actor: Member, member: Member) -> None:
    main = actor.study.main_round
    scorers = set(main.seats.filter(revisions__gt=0).values_list("member__pseudonym", flat=True))
    if member.pseudonym not in scorers:
        raise Conflict(f"{member} has no scores in the main round, so there is nothing to exclude.")
    if len(scorers - {member.pseudonym, *excluded(main)}) < FEWEST_ANNOTATORS:
        raise Conflict(
            f"Agreement takes at least {FEWEST_ANNOTATORS} annotators, and that would leave fewer."
        )
