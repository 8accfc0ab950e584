from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotation.access.blinding import has_seen_scores, is_blind
from annotation.access.gate import NAMES_SHOWN, active_annotators, gate_problem
from annotation.access.hidden_ids import hides_ids_from
from annotation.access.roles import present_seat
from annotation.models import Member, Phase, Rating, Round
from annotation.queries import coverage
from annotation.queries.amendments import counting
from annotation.queries.participants import excluded, unclaimed_prompts
from annotation.queries.progress import Progress, progress
from annotation.queries.remarks import commenters, remarks
from annotation.queries.shares import enrolment_of
from annotation.services import participation
from annotation.views.base import Action, StudyPage

SHORT_PROMPTS_NAMED = 10


class Board(StudyPage):
    """A study's front page. Annotators are sent on to their work."""

    template_name = "study/board.html"
    tab = "board"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if self.member.is_staff:
            return super().get(request, *args, **kwargs)
        return redirect("score" if self.member.guidelines_read else "guidelines", kwargs["slug"])

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        member, study = self.member, self.member.study
        rounds = {round.slug: round for round in self.rounds}
        round = rounds.get(self.request.GET.get("round", ""), rounds[study.present_round.slug])
        rows = progress(member, round)
        active = [row for row in rows if row.status == Member.Status.ACTIVE]
        at_work = [row for row in active if row.assigned and not (row.is_complete or row.is_locked)]
        finishes = [row.expected_finish for row in at_work]
        blind = is_blind(member)
        uncalibrated = active_annotators(study).filter(is_calibrated=False)
        return super().get_context_data(**kwargs) | {
            "round": round,
            "phases": Phase.choices if study.calibrations else Phase.choices[-2:],
            "page": self.paginate(sorted(rows, key=lambda row: not (row.holds_up_gate or row.signs))),
            **_coverage(member, round, active),
            "active": len(active),
            "finished": sum(row.is_complete for row in active),
            "expected_finish": max(filter(None, finishes)) if finishes and all(finishes) else None,
            "remark_count": None if blind else remarks(round).count() + commenters(round).count(),
            "gate_problem": gate_problem(study) if study.phase == Phase.CALIBRATION else None,
            "late_joiners": uncalibrated.count(),
            "holding_up": uncalibrated[:NAMES_SHOWN],
            "may_join": not (member.annotates or study.phase == Phase.CLOSED or has_seen_scores(member)),
            "is_blind": blind,
            "has_scored": member.has_scored,
            "own_seat": present_seat(member),
        }


def _ratings_by(pseudonyms: set[str], round: Round) -> int:
    return counting(Rating.objects.filter(seat__round=round, seat__member__pseudonym__in=pseudonyms)).count()


def _coverage(member: Member, round: Round, active: list[Progress]) -> dict[str, Any]:
    """Prompts are named as short once those who are in the study, or may yet join it, will not fill them."""
    totals, has_targets = coverage.totals(round), coverage.has_targets(round)
    may_score = [row for row in active if round.is_open and not row.is_locked]
    coming = sum(row.assigned - row.rated for row in may_score)
    enrolment = enrolment_of(round.study) if has_targets else None
    if enrolment and enrolment.is_open and round.is_open:
        coming += unclaimed_prompts(enrolment) * round.block_count
    has_begun = round.state != Round.State.WAITING and totals.rated > 0
    shortfall = max(0, totals.missing - coming) if has_targets and has_begun else 0
    left_out = excluded(round)
    may_name = shortfall and not coming and not hides_ids_from(member)
    return {
        "totals": totals,
        "excluded": left_out,
        "excluded_ratings": _ratings_by(left_out, round) if left_out and has_targets else 0,
        "has_enrolment": enrolment is not None,
        "has_targets": has_targets,
        "shortfall": shortfall,
        "short": coverage.short_prompts(member, round, SHORT_PROMPTS_NAMED + 1) if may_name else [],
        "named": SHORT_PROMPTS_NAMED,
        "is_done": bool(active) and not coming and not totals.missing,
    }


class StartAnnotating(Action, StudyPage):
    def post(self, request: HttpRequest, slug: str) -> HttpResponse:
        participation.start_annotating(self.member)
        return redirect("guidelines", slug)


class StopAnnotating(Action, StudyPage):
    def post(self, request: HttpRequest, slug: str) -> HttpResponse:
        participation.stop_annotating(self.member)
        return self.done("You are no longer an annotator.")


class LockRound(Action, StudyPage):
    def post(self, request: HttpRequest, slug: str) -> HttpResponse:
        participation.lock_round(self.member, self.member.study.present_round.slug)
        return self.done("Your round is locked, and everyone's scores in it are open to you.")
