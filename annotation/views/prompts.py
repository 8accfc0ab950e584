"""The pages on which a coordinator corrects, adds and retires prompts."""

from functools import cached_property
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.text import capfirst

from analysis.plurals import counted
from analysis.reading.prompts import read_prompts
from annotation.errors import NotFound
from annotation.inputs.amendments import Headings, MorePrompts, PromptEdit
from annotation.inputs.fields import Line, Text
from annotation.models import Prompt
from annotation.queries.amendments import screens_sent_back
from annotation.queries.prompts import fields_to_read, search_prompts
from annotation.services import prompts
from annotation.services.adding_prompts import add_prompts
from annotation.services.study_settings import change_settings
from annotation.views.base import Action, CoordinatorPage, FormAction, FormPage
from annotation.views.forms import InputForm


class PromptPage(CoordinatorPage):
    tab = "prompts"


class Prompts(PromptPage):
    template_name = "amendments/prompts.html"

    def headings_form(self, **options: Any) -> InputForm:
        fields = {f"headings.{each['column']}": each for each in self.member.study.prompt_fields}
        stored = {name: each["heading"] for name, each in fields.items()}
        entries = {name: Line(label=each["column"]) for name, each in fields.items()}
        return InputForm(Headings, stored, entries, **options)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        study, words = self.member.study, self.request.GET.get("search", "").replace("\0", "").strip()
        return super().get_context_data(**kwargs) | {
            "words": words,
            "page": self.paginate(search_prompts(study, words, hides_ids=self.hides_ids)),
            "has_named_fields": bool(fields_to_read(study)),
            "add_form": InputForm(MorePrompts),
            "headings_form": self.headings_form(),
        }


class AddPrompts(FormAction, Prompts):
    input_class = MorePrompts
    form_name = "add_form"

    def form_valid(self, form: InputForm) -> HttpResponse:
        rows = read_prompts(form.cleaned_data["prompts"], fields_to_read(self.member.study))
        count = add_prompts(self.member, rows)
        return self.done(f"The main round has {counted(count, 'more prompt')}.")


class ChangeHeadings(FormAction, Prompts):
    form_name = "headings_form"

    def get_form(self, form_class: Any = None) -> InputForm:
        return self.headings_form(**self.get_form_kwargs())

    def form_valid(self, form: InputForm) -> HttpResponse:
        seen = {name.removeprefix("headings."): heading for name, heading in form.seen.items()}
        change_settings(self.member, based_on={"headings": seen} if seen else None, **form.cleaned_data)
        return self.done("The headings are saved.")


class OnePrompt(PromptPage):
    @cached_property
    def prompt(self) -> Prompt:
        if prompt := self.member.study.prompts.filter(pk=self.kwargs["id"]).first():
            return prompt
        raise NotFound("This study has no such prompt.")


class EditPrompt(FormPage, OnePrompt):
    template_name = "amendments/prompt.html"

    def get_form(self, form_class: Any = None) -> InputForm:
        stored: dict[str, Any] = {"based_on": self.prompt.version}
        entries = {}
        for field in self.member.study.prompt_fields:
            name, text = f"fields.{field['column']}", self.prompt.fields.get(field["column"], "")
            stored[name] = text
            entries[name] = Text(label=capfirst(field["heading"]), rows=14 if len(text) > 600 else 4)
        return InputForm(PromptEdit, stored, entries, **self.get_form_kwargs())

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**kwargs) | {
            "prompt": self.prompt,
            "sent_back": screens_sent_back(self.member.study, prompt=self.prompt),
        }

    def form_valid(self, form: InputForm) -> HttpResponse:
        edited = prompts.edit_prompt(self.member, self.prompt.source_id, **form.cleaned_data)
        if edited.version == self.prompt.version:
            return self.done("The wording is as it was, so nothing has changed.")
        if form.cleaned_data["changes_meaning"]:
            return self.done("The prompt is changed, and is due again for everyone who had scored it.")
        return self.done("The prompt is corrected, and its scores are kept.")


class RetirePrompt(Action, OnePrompt):
    def post(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        prompts.retire_prompt(self.member, self.prompt.source_id)
        return self.done("The prompt is retired.")


class RestorePrompt(Action, OnePrompt):
    def post(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        prompts.restore_prompt(self.member, self.prompt.source_id)
        return self.done("The prompt is back in the study, with its scores.")
