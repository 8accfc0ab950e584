"""The coordinator's pages for open enrolment."""

from collections import Counter
from functools import cached_property
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotation.access.enrolment import own_enrolment, require_recruiter
from annotation.access.roles import colleague
from annotation.inputs import enrolment as inputs
from annotation.models import Enrolment, RoundPrompt
from annotation.queries.participants import free_places, outcomes
from annotation.queries.prompts import shown_fields
from annotation.queries.settled import Purpose, marked_categories, settled_prompts
from annotation.queries.shares import Wanted, enrolment_of
from annotation.services import enrolment, settling
from annotation.services.taking_part import refusal_to_join
from annotation.views import shown_once
from annotation.views.answer_rows import answer_rows, shown_score
from annotation.views.base import Action, CoordinatorPage, FormAction, FormPage
from annotation.views.forms import InputForm

SUGGESTIONS = 40


class RecruitersPage(CoordinatorPage):
    tab = "enrolment"
    part = ""

    def check_access(self) -> None:
        require_recruiter(self.member)

    @cached_property
    def enrolment(self) -> Enrolment:
        return own_enrolment(self.member)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        enrolment = enrolment_of(self.member.study)
        return super().get_context_data(**kwargs) | {
            "enrolment": enrolment,
            "is_fixed": enrolment is not None and enrolment.participants.exists(),
        }


class Participants(RecruitersPage):
    """Until there is an enrolment, the form that opens one."""

    part = "participants"

    def get_template_names(self) -> list[str]:
        return ["enrolment/participants.html" if enrolment_of(self.member.study) else "enrolment/new.html"]

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context = super().get_context_data(**kwargs) | {"new_form": InputForm(inputs.NewEnrolment)}
        if not context["enrolment"]:
            return context
        row, round = self.enrolment, self.member.study.main_round
        everyone, search = outcomes(row), self.request.GET.get("search", "").strip().casefold()
        found = [
            each
            for each in reversed(everyone)
            if search in each.participant_id.casefold() or search == each.pseudonym.casefold()
        ]
        return context | {
            "url": enrolment.enrolment_url(row),
            "refusal": refusal_to_join(row),
            "free_places": free_places(row),
            "counts": Counter(each.status for each in everyone),
            "excluded": sum(bool(each.excluded_for) for each in everyone),
            "supply": row.places * row.prompts_each * round.block_count,
            "wanted": Wanted(round),
            "page": self.paginate(found),
            **shown_once.take(self.request),
        }


class OpenEnrolment(FormAction, Participants):
    input_class = inputs.NewEnrolment
    form_name = "new_form"

    def form_valid(self, form: InputForm) -> HttpResponse:
        enrolment.open_enrolment(self.member, **form.cleaned_data)
        return self.done("Enrolment is set up. Add a qualification, checks or rules before anyone joins.")


class PauseEnrolment(FormAction, Participants):
    input_class = inputs.Pause

    def form_valid(self, form: InputForm) -> HttpResponse:
        is_open = enrolment.change_enrolment(self.member, **form.cleaned_data).is_open
        return self.done(
            "People can join again." if is_open else "Nobody new can join. Those who are in go on."
        )


class ReissueResumeLink(Action, Participants):
    def post(self, request: HttpRequest, slug: str, uid: UUID) -> HttpResponse:
        member = colleague(self.member, uid)
        link = enrolment.reissue_resume_link(self.member, member)
        shown_once.keep_for(request, self.page_url(), new_link=link, new_link_for=member.pseudonym)
        return redirect(self.page_url())


class EnrolmentSettings(FormPage, RecruitersPage):
    template_name = "enrolment/settings.html"
    part = "settings"
    input_class = inputs.EnrolmentChanges

    def get_form_kwargs(self) -> dict[str, Any]:
        names = inputs.NewEnrolment().get_fields()
        return super().get_form_kwargs() | {"stored": {name: getattr(self.enrolment, name) for name in names}}

    def form_valid(self, form: InputForm) -> HttpResponse:
        edited = form.edited_data
        edited.pop("is_open", None)  # It is not on this form, and a browser sends no unticked box either.
        enrolment.change_enrolment(self.member, based_on=form.seen, **edited)
        return self.done("The settings are saved.")


class _SettledPage(FormPage, RecruitersPage):
    purpose: str

    @property
    def answer(self) -> dict[str, Any]:
        return inputs.chosen_scores(self.request.POST, self.member.study.main_round.categories)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        study, round = self.member.study, self.member.study.main_round
        listed = [
            {
                "settled": each,
                "answers": [
                    (category.name, shown_score(category, each.answer[category.key]))
                    for category in marked_categories(round, each)
                ],
            }
            for each in settled_prompts(study, self.purpose)
        ]
        rows = answer_rows(round.categories, self.request.POST)
        return super().get_context_data(**kwargs) | {"listed": listed, "rows": rows}


class QualificationPrompts(_SettledPage):
    template_name = "enrolment/qualification.html"
    part = purpose = Purpose.QUALIFICATION
    input_class = inputs.QualificationForm

    @cached_property
    def suggestions(self) -> list[RoundPrompt]:
        """What the team calibrated on, those with a decision first."""
        discussed = RoundPrompt.objects.filter(round__study=self.member.study, prompt__settled=None)
        rows = discussed.filter(prompt__is_retired=False).select_related("prompt__study").order_by("pk")
        return sorted(rows, key=lambda row: not row.decision)[:SUGGESTIONS]

    @cached_property
    def chosen(self) -> RoundPrompt | None:
        return next((row for row in self.suggestions if str(row.pk) == self.request.GET.get("from")), None)

    def get_initial(self) -> dict[str, Any]:
        if self.chosen is None:
            return {}
        prompt = self.chosen.prompt
        known_as = prompt.annotators_id if self.hides_ids else prompt.source_id
        return {"source_id": known_as, "ruling": self.chosen.decision}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**kwargs) | {
            "suggestions": self.suggestions,
            "chosen_fields": self.chosen and shown_fields(self.member.study, self.chosen.prompt),
        }

    def form_valid(self, form: InputForm) -> HttpResponse:
        settling.add_qualification_prompt(self.member, answer=self.answer, **form.cleaned_data)
        return self.done("The prompt is in the qualification.", "qualification-prompts", self.kwargs["slug"])


class Checks(_SettledPage):
    template_name = "enrolment/checks.html"
    part = purpose = Purpose.CHECK
    input_class = inputs.CheckForm

    @property
    def texts(self) -> dict[str, str]:
        headings = [field["heading"] for field in self.member.study.prompt_fields]
        return {heading: self.request.POST.get(f"field-{n}", "") for n, heading in enumerate(headings)}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**kwargs) | {"texts": self.texts}

    def form_valid(self, form: InputForm) -> HttpResponse:
        given = {"fields": self.texts, "answer": self.answer, **form.cleaned_data}
        settling.add_check(self.member, **inputs.checked(inputs.Check, given))
        return self.done("The attention check is added.")


class RemoveSettled(Action, RecruitersPage):
    def post(self, request: HttpRequest, slug: str, id: int) -> HttpResponse:
        settling.remove_settled(self.member, id)
        return self.done("It is removed.")
