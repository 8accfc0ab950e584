from functools import cached_property
from typing import Any, cast

from django.forms import CheckboxSelectMultiple, Select
from django.http import HttpResponse
from django.shortcuts import redirect

from analysis.data.scale import Relevance
from analysis.data.sides import mirrored_labels
from annotation.access.blinding import reveal_to_staff
from annotation.access.roles import membership
from annotation.errors import NotFound
from annotation.inputs.reports import REQUESTS, ReportRequest, scorers
from annotation.models import Report, Round
from annotation.queries.model_members import models_in
from annotation.queries.reports import scored_rounds
from annotation.views.base import FormPage
from annotation.views.first_look import PageWithScores, ask_first
from annotation.views.forms import InputForm


class NewReport(FormPage, PageWithScores):
    template_name = "reports/new.html"
    tab = "reports"

    @cached_property
    def round(self) -> Round:
        return reveal_to_staff(self.member, self.kwargs["round"])

    @cached_property
    def other_rounds(self) -> list[tuple[str, str]]:
        return [
            (f"{round.study.slug}/{round.slug}", f"{round.study}: {str(round).lower()}")
            for round in scored_rounds(self.member)
            if round != self.round
        ]

    def get_initial(self) -> dict[str, Any]:
        return {"threshold": self.request.GET.get("threshold")}  # as chosen on the dashboard

    def get_form(self, form_class: Any = None) -> InputForm:
        if self.kwargs["kind"] not in REQUESTS:
            raise NotFound("There is no such kind of report.")
        form = InputForm(REQUESTS[self.kwargs["kind"]], **self.get_form_kwargs())
        scales = [category.scale for category in self.round.categories]
        if "baseline" in form.fields:
            form.fields["baseline"].widget = Select(choices=self.other_rounds)
            form.fields["baseline"].help_text = "Any round with scores, in a study that you analyze."
        if "exclude" in form.fields:
            names = scorers(self.round)
            form.fields["exclude"].widget = CheckboxSelectMultiple(choices=[(name, name) for name in names])
        if "by" in form.fields:
            self._offer_attributes(form)
        if not (self.round.is_main and models_in(self.member.study).exists()):
            form.fields.pop("epsilon", None)
        if not any(scale.is_ordered for scale in scales):
            form.fields.pop("metric", None)
        needs_a_cut = self.kwargs["kind"] != Report.Kind.AGREEMENT and any(
            scale.is_ordered for scale in scales
        )
        if not (needs_a_cut or any(isinstance(scale, Relevance) for scale in scales)):
            form.fields.pop("threshold", None)
        return form

    def _offer_attributes(self, form: InputForm) -> None:
        names = self.member.study.attribute_names
        if not names or self.hides_ids:
            del form.fields["by"]
            return
        field = form.fields["by"]
        field.widget = CheckboxSelectMultiple(choices=[(name, name) for name in names])
        field.help_text = "One attribute of the prompts, such as the system that wrote each."
        if any(mirrored_labels(category.scale) for category in self.round.categories):
            field.help_text += (
                " For win rates, the two that name the systems on sides A and B, in that order."
            )

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context = super().get_context_data(**kwargs)
        kind = Report.Kind(self.kwargs["kind"])
        return context | {
            "round": self.round,
            "kind": kind,
            "purpose": REQUESTS[kind].__doc__,
            "lacks_scores": kind != Report.Kind.PLAN and not self.round.has_scores,
            "lacks_baseline": kind == Report.Kind.COMPARISON and not self.other_rounds,
        }

    def form_valid(self, form: InputForm) -> HttpResponse:
        if baseline := form.cleaned_data.get("baseline"):
            slug, round_slug = baseline.split("/")
            if question := ask_first(membership(self.user, slug), round_slug, then=self.page_url()):
                return question
        report = cast(ReportRequest, form.serializer).request(self.member, self.round.slug)
        return redirect("report", self.member.study.slug, report.pk)
