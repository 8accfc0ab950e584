"""An id such as doc7-gpt4 gives the answer away, and so may an attribute. This says who sees them."""

from collections.abc import Mapping
from typing import Any

from annotation.access.roles import seat_in
from annotation.errors import Forbidden
from annotation.models import Member, Report, Round


def hides_ids_from(member: Member) -> bool:
    """Prompts' own ids and attributes, from annotators, and from staff who have the main round to score."""
    if not member.study.hides_ids:
        return False
    if not member.is_staff:
        return True
    # A closed study is no exception, since it can be reopened.
    return member.annotates and not seat_in(member, Round.MAIN).is_locked


def require_ids_open(member: Member) -> None:
    if hides_ids_from(member):
        raise Forbidden(
            "You also annotate, so prompts' ids and attributes stay hidden until you lock your main round."
            " You can do that at the foot of Progress, once it is open.",
            code="blind",
        )


def draws_on_ids(kind: str, parameters: Mapping[str, Any]) -> bool:
    """Whether even a report's page can show prompts' ids or attributes."""
    return kind in (Report.Kind.CLASSIFIER, Report.Kind.REASONERS) or bool(parameters.get("by"))


def has_ids_in_files(report: Report) -> bool:
    return report.kind not in (Report.Kind.COMPARISON, Report.Kind.PLAN)


def hides_ids_in_pages(round: Round) -> bool:
    """A calibration round's report is shown at the meeting, and to staff who have the main round to score."""
    return round.study.hides_ids and not round.is_main
