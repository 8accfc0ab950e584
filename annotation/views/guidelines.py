from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect

from annotation.access.gate import refusal_to_write, working_seat
from annotation.inputs.amendments import Instructions
from annotation.inputs.studies import Consent, GuidelinesRead
from annotation.queries.guideline_changes import changes
from annotation.queries.guideline_text import whole_examples
from annotation.services import guidelines, participation
from annotation.views.base import CoordinatorPage, FormAction, FormPage, StudyPage
from annotation.views.forms import InputForm


class Guidelines(StudyPage):
    template_name = "study/guidelines.html"
    tab = "guidelines"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        member, versions = self.member, list(self.member.study.guidelines.all())
        chosen = next(
            (each for each in versions if str(each.version) == self.request.GET.get("version")), None
        )
        shown = chosen or versions[-1]
        # An annotator is shown what is new to them; anyone else, what the last edit changed.
        known = self.version_known() if member.annotates and not chosen else shown.version - 1
        news = versions[known : shown.version] if known else []
        return super().get_context_data(**kwargs) | {
            "guidelines": shown,
            "versions": versions,
            "news": news,
            "whole_examples": whole_examples(member.study) if shown == versions[-1] else [],
            "may_score": member.annotates and not refusal_to_write(working_seat(member)),
            "changes": changes(versions[known - 1].text, shown.text) if news else [],
        }

    def version_known(self) -> int:
        """Someone who went straight to the desk confirmed no version, but scored by the first."""
        return self.member.guidelines_read or int(self.member.has_scored)


class ConfirmGuidelines(FormAction, Guidelines):
    input_class = GuidelinesRead

    def form_valid(self, form: InputForm) -> HttpResponse:
        participation.confirm_guidelines(self.member, **form.cleaned_data)
        return redirect("score", self.member.study.slug)


class GiveConsent(FormAction, Guidelines):
    input_class = Consent

    def form_valid(self, form: InputForm) -> HttpResponse:
        participation.give_consent(self.member, **form.cleaned_data)
        return redirect(self.page_url())


class EditGuidelines(FormPage, CoordinatorPage):
    template_name = "study/edit_guidelines.html"
    tab = "guidelines"
    input_class = Instructions

    def get_form_kwargs(self) -> dict[str, Any]:
        study = self.member.study
        stored = {"text": study.instructions, "based_on": study.guidelines_version}
        return super().get_form_kwargs() | {"stored": stored}

    def form_valid(self, form: InputForm) -> HttpResponse:
        published = guidelines.edit_instructions(self.member, **form.cleaned_data)
        return self.done(f"Version {published.version} is in force.", "guidelines", self.member.study.slug)
