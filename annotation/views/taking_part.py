"""What a participant sees, from the study's open address to their code."""

from functools import cached_property
from typing import Any, cast
from urllib.parse import urlencode

from django.conf import settings
from django.contrib import auth
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.csp import csp_override

from analysis.errors import InputError
from annotation.access.blinding import require_may_become
from annotation.access.enrolment import as_participant, find_enrolment, find_resumer
from annotation.errors import Conflict
from annotation.inputs.enrolment import VisitorId, checked, chosen_scores, ids_in
from annotation.models import Enrolment, Member, Participant, SettledPrompt, User
from annotation.queries.prompts import shown_fields
from annotation.queries.settled import marked_categories, marks
from annotation.services import taking_part
from annotation.services.enrolment import resume_url
from annotation.views.answer_rows import answer_rows, shown_score
from annotation.views.base import Page, StudyPage

State = Participant.State
PROLIFIC_RETURN = "https://app.prolific.com/submissions/complete"
MTURK_SITES = ("https://www.mturk.com", "https://workersandbox.mturk.com")
MTURK_PREVIEW = "ASSIGNMENT_ID_NOT_AVAILABLE"


def _sign_in(request: HttpRequest, member: Member) -> HttpResponse:
    assert member.user is not None
    auth.login(request, member.user, "django.contrib.auth.backends.ModelBackend")
    return redirect("take-part", member.study.slug)


def _inside_mechanical_turk(request: HttpRequest, enrolment: Enrolment) -> HttpResponse:
    """A frame gets no cookies, so the work is done in a tab of its own, and the code is handed in here."""
    site, assignment = request.GET.get("turkSubmitTo", "").rstrip("/"), request.GET.get("assignmentId")
    context = {
        "study": enrolment.study,
        "enrolment": enrolment,
        "assignment_id": assignment,
        "submit_to": f"{site}/mturk/externalSubmit"
        if site in MTURK_SITES and assignment != MTURK_PREVIEW
        else "",
    }
    policy = csp_override(
        settings.SECURE_CSP | {"frame-ancestors": ["https://*.mturk.com"], "form-action": list(MTURK_SITES)}
    )
    view = xframe_options_exempt(policy(lambda request: render(request, "taking_part/framed.html", context)))
    return cast(HttpResponse, view(request))


class Join(Page):
    """Opening it takes no place. Joining is no sign-in, so a crowd behind one proxy meets no limit."""

    template_name = "taking_part/join.html"

    @cached_property
    def enrolment(self) -> Enrolment:
        return find_enrolment(self.kwargs["key"])

    @cached_property
    def ids(self) -> dict[str, str]:
        """From the address, or else as typed."""
        given = ids_in(self.request.GET)[1] or {"external_id": self.request.POST.get("id", "")}
        return checked(VisitorId, given)

    def returning_member(self) -> Member | None:
        """Whoever is signed in here, unless the address is someone else's, as on a shared computer."""
        if not isinstance(self.request.user, User):
            return None
        own = self.enrolment.participants.filter(member__user=self.request.user).first()
        if own and self.ids["external_id"].casefold() in ("", own.external_id.casefold()):
            return own.member
        return None

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.headers.get("Sec-Fetch-Dest") == "iframe" and "assignmentId" in request.GET:
            return _inside_mechanical_turk(request, self.enrolment)
        try:
            if member := self.returning_member():
                return redirect("take-part", member.study.slug)
        except InputError as error:
            return self.turned_away(str(error), 400)
        return super().get(request, *args, **kwargs)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        enrolment, study = self.enrolment, self.enrolment.study
        has_id = bool(ids_in(self.request.GET)[1])
        return super().get_context_data(**kwargs) | {
            "study": study,
            "enrolment": enrolment,
            "problem": self.problem(),
            "questions": len(taking_part.qualification(study)),
            "asks_for_id": enrolment.asks_for_id and not has_id,
            "has_id": has_id,
        }

    def problem(self) -> str:
        if self.request.GET.get("assignmentId") == MTURK_PREVIEW:
            return "This is a preview. Accept the task on Mechanical Turk to take part."
        return str(taking_part.refusal_to_join(self.enrolment) or "")

    def turned_away(self, problem: str, status: int) -> HttpResponse:
        return self.render_to_response(self.get_context_data() | {"problem": problem}, status=status)

    def post(self, request: HttpRequest, key: str) -> HttpResponse:
        try:
            if member := self.returning_member():
                return redirect("take-part", member.study.slug)
            if request.GET.get("assignmentId") == MTURK_PREVIEW:
                raise Conflict(self.problem())
            if self.enrolment.asks_for_id and not self.ids["external_id"]:
                context = self.get_context_data() | {"problems": ["Please give your id."]}
                return self.render_to_response(context, status=400)
            get_token(request)  # which makes sure of the cookie's secret
            visitor = taking_part.Visitor(request.META["CSRF_COOKIE"], ids_in(request.GET)[0], **self.ids)
            return _sign_in(request, taking_part.join(key, visitor))
        except InputError as error:
            return self.turned_away(str(error), 400)
        except Conflict as error:
            return self.turned_away(str(error), error.status)


class Resume(Page):
    """Opening the page signs nobody in, so a mail scanner's visit does no harm."""

    template_name = "taking_part/resume.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**kwargs) | {"study": find_resumer(self.kwargs["secret"]).study}

    def post(self, request: HttpRequest, secret: str) -> HttpResponse:
        member = find_resumer(secret)
        if isinstance(request.user, User) and member.user:
            require_may_become(request.user, member.user)
        return _sign_in(request, member)


class ParticipantsPage(StudyPage):
    def check_access(self) -> None:
        as_participant(self.member)


class TakePart(ParticipantsPage):
    """Their private link, their next step, and in the end their code."""

    template_name = "taking_part/standing.html"
    tab = "take-part"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        participant, seat = taking_part.check_in(self.member)
        enrolment = participant.enrolment
        codes = {State.FINISHED: enrolment.completion_code, State.SCREENED_OUT: enrolment.screen_out_code}
        code = codes.get(State(participant.state), "")
        is_from_prolific = participant.source == Participant.Source.PROLIFIC
        return super().get_context_data(**kwargs) | {
            "participant": participant,
            "enrolment": enrolment,
            "seat": seat,
            "code": code,
            "return_url": f"{PROLIFIC_RETURN}?{urlencode({'cc': code})}" if code and is_from_prolific else "",
            "private_link": resume_url(self.member),
            "questions": len(taking_part.qualification(self.member.study)),
        }


class Qualification(ParticipantsPage):
    """One question at a time. Once it is answered, the same address shows the ruling."""

    template_name = "taking_part/qualification.html"
    tab = "score"

    @cached_property
    def questions(self) -> list[SettledPrompt]:
        return taking_part.qualification(self.member.study)

    @cached_property
    def answers(self) -> dict[int, Any]:
        return dict(self.member.participant.answers.values_list("settled", "scores"))

    @cached_property
    def number(self) -> int:
        """From 1. Nobody gets ahead of the first open question."""
        asked, reach = self.request.GET.get("question"), len(self.answers) + 1
        return next((number for number in range(1, reach) if str(number) == asked), reach)

    def detour(self) -> HttpResponse | None:
        member = self.member
        if member.owes_consent:
            return redirect("guidelines", member.study.slug)
        is_open = self.number > len(self.answers)
        may_answer = member.participant.state == State.WORKING and member.study.main_round.is_open
        if self.number > len(self.questions) or (is_open and not may_answer):
            return redirect("take-part", member.study.slug)
        return None

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self.detour() or super().get(request, *args, **kwargs)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        study, question = self.member.study, self.questions[self.number - 1]
        round = study.main_round
        context = super().get_context_data(**kwargs) | {
            "number": self.number,
            "count": len(self.questions),
            "prompt_fields": shown_fields(study, question.prompt),
        }
        if question.pk not in self.answers:
            return context | {"rows": answer_rows(marked_categories(round, question), self.request.POST)}
        marked = [
            (mark, shown_score(mark.category, mark.given), shown_score(mark.category, mark.expected))
            for mark in marks(round, question, self.answers[question.pk])
        ]
        return context | {"marked": marked, "ruling": question.ruling}

    def post(self, request: HttpRequest, slug: str) -> HttpResponse:
        if detour := self.detour():
            return detour
        scores = chosen_scores(request.POST, self.member.study.main_round.categories)
        try:
            taking_part.answer_question(self.member, self.questions[self.number - 1], scores)
        except InputError as error:
            return self.render_to_response(self.get_context_data() | {"problems": [str(error)]}, status=400)
        return redirect(f"{request.path}?question={self.number}")
