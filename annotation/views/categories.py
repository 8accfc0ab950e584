"""The pages on which a coordinator corrects, adds, drops and rescales categories."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from django.http import HttpRequest, HttpResponse

from analysis.data.scale import Scale
from annotation.inputs.amendments import CategoryEdit, NewExample
from annotation.inputs.fields import Line
from annotation.inputs.scales import BuiltCategory, Rescaling, as_built
from annotation.models import Category, RoundCategory
from annotation.queries.amendments import categories_can_change, screens_sent_back
from annotation.queries.categories import find_category, latest_asked
from annotation.services import categories, examples
from annotation.views.base import Action, CoordinatorPage, FormAction
from annotation.views.forms import InputForm

MOST_NAMED_POINTS = 11


class CategoryPage(CoordinatorPage):
    tab = "categories"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**kwargs) | {"can_change": categories_can_change(self.member.study)}


class Categories(CategoryPage):
    template_name = "amendments/categories.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        study = self.member.study
        asked = study.main_round.categories
        return super().get_context_data(**kwargs) | {
            "asked": asked,
            "dropped": study.categories.exclude(pk__in=[each.category_id for each in asked]),
            "add_form": InputForm(BuiltCategory),
        }


class AddCategory(FormAction, Categories):
    input_class = BuiltCategory
    form_name = "add_form"

    def form_valid(self, form: InputForm) -> HttpResponse:
        category = categories.add_category(self.member, **form.cleaned_data)
        return self.done(f"{category} is added to the rounds that have not begun.")


class OneCategory(CategoryPage):
    template_name = "amendments/category.html"

    @cached_property
    def category(self) -> Category:
        return find_category(self.member.study, self.kwargs["key"])

    @cached_property
    def asked(self) -> RoundCategory:
        return latest_asked(self.category)

    def wording_form(self, **options: Any) -> InputForm:
        category, scale = self.category, self.asked.scale
        points = () if self.asked.checklist or scale.size > MOST_NAMED_POINTS else scale.points
        named = {f"point_names[{level}]": point for level, point in enumerate(points)}
        stored = {
            "name": category.name,
            "definition": category.definition,
            "based_on": self.member.study.guidelines_version,
            **{name: scale.name_of(point) for name, point in named.items()},
        }
        entries = {name: Line(label=str(point), allow_blank=True) for name, point in named.items()}
        return InputForm(CategoryEdit, stored, entries, **options)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        study, asked = self.member.study, self.asked
        answers = as_built(asked.scale, asked.checklist, asked.allows_cannot_tell)
        return super().get_context_data(**kwargs) | {
            "category": self.category,
            "asked": asked,
            "sent_back": screens_sent_back(study, category=self.category),
            "wording_form": self.wording_form(),
            "example_form": InputForm(NewExample),
            "scale_form": InputForm(Rescaling, answers | {"based_on": study.guidelines_version}),
        }


class SaveWording(FormAction, OneCategory):
    form_name = "wording_form"

    def get_form(self, form_class: Any = None) -> InputForm:
        return self.wording_form(**self.get_form_kwargs())

    def form_valid(self, form: InputForm) -> HttpResponse:
        version = self.member.study.guidelines_version
        edited = categories.edit_category(self.member, self.category.key, **form.cleaned_data)
        if edited.study.guidelines_version == version:
            return self.done("The wording is as it was, so nothing has changed.")
        if form.cleaned_data["changes_meaning"]:
            return self.done(f"{edited} is changed, and is due again for everyone who had scored it.")
        return self.done(f"{edited} is corrected, and its scores are kept.")


class Rescale(FormAction, OneCategory):
    input_class = Rescaling
    form_name = "scale_form"

    def form_valid(self, form: InputForm) -> HttpResponse:
        given = form.cleaned_data
        given["scale"] = _with_meanings(given["scale"], self.asked.scale)
        categories.rescale_category(self.member, self.category.key, **given)
        return self.done("The answers are saved, for the rounds that have not begun.")


def _with_meanings(new: Scale, old: Scale) -> Scale:
    """The form lists only the labels. Those that stay keep their meanings."""
    if new.is_numeric or old.is_numeric:
        return new
    meanings = tuple(old.name_of(label) if label in old.points else "" for label in new.points)
    return replace(new, names=meanings) if any(meanings) else new


class DropCategory(Action, OneCategory):
    def post(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        name = self.category.name
        categories.drop_category(self.member, self.category.key)
        return self.done(f"{name} is dropped.", "categories", self.member.study.slug)


class AddExample(FormAction, OneCategory):
    input_class = NewExample
    form_name = "example_form"

    def form_valid(self, form: InputForm) -> HttpResponse:
        examples.add_example(self.member, self.category.key, **form.cleaned_data)
        return self.done("The example is in the guidelines.")


class RemoveExample(Action, OneCategory):
    def post(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        examples.remove_example(self.member, self.kwargs["id"])
        return self.done("The example is out of the guidelines.")
