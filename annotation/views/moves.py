"""Moving a study on. The two moves that cannot be undone have a page that says what follows."""

from functools import cached_property
from typing import Any

from django.forms import CheckboxSelectMultiple
from django.http import HttpResponse
from django.shortcuts import redirect

from analysis import limits
from analysis.errors import InputError
from annotation.access.blinding import may_see_everyone, reveal_review
from annotation.access.gate import active_annotators
from annotation.access.roles import present_seat
from annotation.errors import Conflict
from annotation.inputs.studies import Move, RepeatCalibration
from annotation.models import Phase
from annotation.queries.meeting import Meeting, fresh_prompts
from annotation.queries.meeting_advice import Advice, Repeat
from annotation.queries.screens import rows_of
from annotation.services import phases
from annotation.views.base import CoordinatorPage, FormAction, FormPage
from annotation.views.board import Board
from annotation.views.forms import InputForm


class MoveStudy(FormAction, CoordinatorPage, Board):
    input_class = Move

    def form_valid(self, form: InputForm) -> HttpResponse:
        study = phases.move_to(self.member, **form.cleaned_data)
        if study.phase != Phase.REVIEW:
            return self.done("The study is closed." if study.phase == Phase.CLOSED else "The round is open.")
        if not self.member.annotates:
            # The board has said what this look costs, so the review need not ask.
            self.member.study = study
            reveal_review(self.member, study.present_round.slug)
        page = "rounds-compared" if len(study.calibrations) > 1 else "review"
        return redirect(page, study.slug, study.present_round.slug)


class AfterReview(CoordinatorPage):
    tab = "board"

    def check_access(self) -> None:
        super().check_access()
        study = self.member.study
        if study.phase != Phase.REVIEW:
            raise Conflict(f"That is chosen at the review, and the study is in the {study.phase} phase.")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        annotators = active_annotators(self.member.study)
        return super().get_context_data(**kwargs) | {
            "annotator_count": annotators.count(),
            "late_joiners": annotators.filter(is_calibrated=False).count(),
        }


class OpenMainRound(AfterReview):
    template_name = "study/open_main.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        study = self.member.study
        tried = {(each.key, each.scale_text) for round in study.calibrations for each in round.categories}
        untried = [each for each in study.main_round.categories if (each.key, each.scale_text) not in tried]
        example_count = study.main_round.prompts.exclude(examples=None).count()
        return super().get_context_data(**kwargs) | {
            "main": study.main_round,
            "untried": untried,
            "labelled": [
                each for each in study.main_round.categories if not (each.checklist or each.scale.is_numeric)
            ],
            "example_count": example_count,
            "counted_prompts": study.main_round.prompt_count - example_count,
            "fewest_prompts": limits.FEWEST_PROMPTS_FOR_A_VERDICT,
        }


class CalibrateAgain(FormPage, AfterReview):
    template_name = "study/calibrate_again.html"
    input_class = RepeatCalibration

    @cached_property
    def suggestion(self) -> Repeat | None:
        """None for a coordinator who has not seen the round's scores, since it would tell of them."""
        seat = present_seat(self.member)
        if not (seat.is_locked and may_see_everyone(seat)):
            return None
        meeting = Meeting(seat.round)
        return Advice(meeting).repeat() if meeting.has_scores else None

    def get_initial(self) -> dict[str, Any]:
        study = self.member.study
        if "suggested" in self.request.GET and self.suggestion and self.suggestion.categories:
            # A checklist's box on the form has the key of its first category.
            rows = rows_of(study.main_round.categories)
            weak = [row[0].key for row in rows if set(row) & set(self.suggestion.categories)]
            return {"categories": weak, "prompts": self.suggestion.prompts}
        return {
            "categories": [each.key for each in study.main_round.categories],
            "prompts": min(study.present_round.prompt_count, fresh_prompts(study).count()),
        }

    def get_form(self, form_class: Any = None) -> InputForm:
        form = super().get_form()
        rows = rows_of(self.member.study.main_round.categories)
        choices = [(row[0].key, row[0].checklist or row[0].name) for row in rows]
        form.fields["categories"].widget = CheckboxSelectMultiple(choices=choices)
        form.fields["categories"].help_text = ""
        form.fields["prompts"].help_text = ""
        return form

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**kwargs) | {
            "fresh_count": fresh_prompts(self.member.study).count(),
            "suggestion": self.suggestion,
        }

    def form_valid(self, form: InputForm) -> HttpResponse:
        if not form.cleaned_data["categories"]:
            raise InputError("Choose at least one category.")
        study = phases.move_to(self.member, Phase.CALIBRATION, **form.cleaned_data)
        return self.done(f"{study.present_round} is open.", "study", study.slug)
