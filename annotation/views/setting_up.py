"""Setting a study up from one's own prompts. The page stays open throughout, so its files stay chosen."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, cast

from django.http import HttpResponse

from analysis import limits
from analysis.errors import InputError
from analysis.reading.prompts import prompt_columns
from annotation.inputs.set_up_warnings import design_warnings, wording_warnings
from annotation.inputs.setting_up import BuiltRow, PromptFiles, StudyOnPage, built_categories
from annotation.inputs.study_templates import RELEVANCE, TEMPLATES, StudyTemplate
from annotation.queries import desk
from annotation.services.previews import trial_seat
from annotation.services.studies import Setup, create_study
from annotation.views.base import FormAction
from annotation.views.forms import InputForm
from annotation.views.starting import StartPage


class SetUp(StartPage):
    template_name = "start/prompts.html"
    input_class: Any = StudyOnPage

    @cached_property
    def study_template(self) -> StudyTemplate:
        return TEMPLATES.get(self.request.GET.get("template", ""), RELEVANCE)

    @cached_property
    def category_forms(self) -> list[InputForm]:
        """The page adds and removes these by itself, and posts the prefix of each that is left."""
        if self.request.method != "POST":
            initials = enumerate(self.study_template.categories)
            return [
                InputForm(BuiltRow, prefix=f"row{number}", initial=initial) for number, initial in initials
            ]
        prefixes = self.request.POST.getlist("row")[: limits.CATEGORIES]
        return [InputForm(BuiltRow, prefix=prefix, data=self.request.POST) for prefix in prefixes]

    def get_initial(self) -> dict[str, Any]:
        return dict(self.study_template.initial)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**kwargs) | {
            "template": self.study_template,
            "category_forms": self.category_forms,
            "blank_category": InputForm(BuiltRow, prefix="rowNUMBER"),
            "most_fields": limits.FIELDS,
        }

    def study_setup(self, form: InputForm) -> Setup:
        study = cast(StudyOnPage, form.serializer)
        if form.cleaned_data["categories_from"] != "built":
            return study.setup()
        if not all(each.is_valid() for each in self.category_forms):
            raise InputError("Please correct the categories that are marked below.")
        return study.setup(built_categories([each.cleaned_data["rows"] for each in self.category_forms]))

    def form_valid(self, form: InputForm) -> HttpResponse:
        return self.created(create_study(self.user, self.study_setup(form)))


class Columns(FormAction, SetUp):
    """Shows the columns of the chosen files, with a guess at those that annotators should see."""

    input_class = PromptFiles
    form_name = "files_form"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        self.category_forms = []  # They may be half written.
        return super().get_context_data(form=InputForm(StudyOnPage), **kwargs)

    def form_valid(self, form: InputForm) -> HttpResponse:
        columns = prompt_columns(form.cleaned_data["prompts"])
        names = {column.name for column in columns}
        posted, slots = self.request.POST, self.study_template.slots
        fields, headings = posted.getlist("fields"), posted.getlist("headings")
        # A corrected file keeps the choices that were made for the last one.
        if not (any(fields) and names >= set(filter(None, fields))):
            fields = self.study_template.guess_fields(columns)
        if len(headings) != len(fields):
            headings = [slot.heading for slot in slots]
        usual = {column.usual_role: column.name for column in columns}
        roles = {}
        for role in ("id", "group"):
            earlier = posted.get(f"{role}_column")
            roles[f"{role}_column"] = earlier if earlier in names else usual.get(role, "")
        picked = list(zip(fields, headings, strict=False))
        return self.render_to_response(self.get_context_data(columns=columns, picked=picked, **roles))


class Preview(FormAction, SetUp):
    """The real desk and guidelines of a study that is made, drawn and then rolled back."""

    def leftover_wording(self) -> Iterator[str]:
        started_as = {f"row{number}": each for number, each in enumerate(self.study_template.categories)}
        for form in self.category_forms:
            typed = {field.name: field.data for field in form}
            yield from wording_warnings(started_as.get(form.prefix or "", {}), typed)

    def form_valid(self, form: InputForm) -> HttpResponse:
        setup = self.study_setup(form)
        with trial_seat(self.user, setup) as seat:
            screen = desk.screen_context(seat)
            context = self.get_context_data(
                form=form,
                setup=setup,
                warnings=[*self.leftover_wording(), *design_warnings(setup)],
                group_count=len({prompt.group for prompt in setup.prompts} - {""}),
                guidelines=seat.round.study.guidelines.latest(),
                **screen,
            )
            return self.render_to_response(context).render()  # type: ignore[attr-defined]
