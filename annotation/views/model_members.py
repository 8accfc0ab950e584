"""The pages on which a coordinator adds models, runs them, and leaves prompts to them."""

from functools import cached_property
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from analysis.plurals import counted
from analysis.reading.prompts import read_prompts
from annotation.access.blinding import is_blind, reveal_model_answers
from annotation.access.roles import require_coordinator
from annotation.inputs import model_members as inputs
from annotation.models import Member, ModelRun, Prompt, Round
from annotation.queries import model_queue
from annotation.queries.model_members import (
    find_model,
    model_progress,
    models_in,
    prompts_in_scope,
    screens_due,
    standing_answers,
    unscored_prompts,
    unscored_sample,
)
from annotation.queries.model_message import Question
from annotation.queries.prompts import fields_to_read
from annotation.queries.sides import Sides
from annotation.services import model_members, model_runs, sampling
from annotation.services.adding_prompts import add_prompts
from annotation.services.model_files import import_files
from annotation.views import shown_once
from annotation.views.base import Action, CoordinatorPage, FormAction, FormPage
from annotation.views.first_look import PageWithScores
from annotation.views.forms import InputForm


class ModelsPage(CoordinatorPage):
    tab = "models"

    @property
    def round(self) -> Round:
        return self.member.study.main_round

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**kwargs) | {
            "host": model_runs.model_host(),
            "switched_off": model_runs.SWITCHED_OFF,
            "most_calls": settings.MODEL_MAX_CALLS,
            "has_begun": self.round.state != Round.State.WAITING,
        }


class Models(ModelsPage):
    template_name = "models/list.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        study = self.member.study
        rest = study.prompts.filter(sampling=Prompt.Sampling.REST).count()
        sample = study.prompts.filter(sampling=Prompt.Sampling.SAMPLE).count()
        # A sample that has been drawn is offered a step up, by at most half of what is left.
        size = max(sampling.usual_size(rest + sample), sample + min(sampling.FEWEST_DRAWN, rest // 2))
        return super().get_context_data(**kwargs) | {
            "models": model_progress(study, list(models_in(study))),
            "screens": (self.round.prompt_count + rest) * self.round.block_count,
            "rest": rest,
            "sample": sample,
            "fewest_drawn": sampling.FEWEST_DRAWN,
            "can_draw": sample < size < rest + sample,
            "sample_unscored": unscored_sample(study).count(),
            "unscored": unscored_prompts(study.prompts.all()).count() if self.round.has_scores else 0,
            "token_form": InputForm(inputs.NewModel),
            "upload_form": InputForm(inputs.AnswerFiles),
            "rest_form": InputForm(inputs.RestFiles),
            "sample_form": InputForm(inputs.Sample, initial={"size": size}),
            **shown_once.take(self.request),
        }


class AddModel(FormAction, Models):
    input_class = inputs.NewModel
    form_name = "token_form"

    def form_valid(self, form: InputForm) -> HttpResponse:
        model, token = model_members.add_model(self.member, **form.cleaned_data)
        shown_once.keep_for(self.request, self.page_url(), token=token, token_name=model.pseudonym)
        return redirect(self.page_url())


class UploadAnswers(FormAction, Models):
    input_class = inputs.AnswerFiles
    form_name = "upload_form"

    def form_valid(self, form: InputForm) -> HttpResponse:
        imported = import_files(self.member, **form.cleaned_data)
        names = ", ".join(f"“{model.pseudonym}”" for model in imported.earlier)
        if not names:
            stored = "The answers are stored."
        elif imported.added:
            stored = (
                f"Answers to {counted(imported.added, 'screen')} are stored with the earlier ones of {names}."
            )
        else:
            stored = f"These files hold no answer that {names} had not already given."
        return self.done(f"{stored} The main round's dashboard sets them beside the people's.")


class AddRest(FormAction, Models):
    input_class = inputs.RestFiles
    form_name = "rest_form"

    def form_valid(self, form: InputForm) -> HttpResponse:
        rows = read_prompts(form.cleaned_data["prompts"], fields_to_read(self.member.study))
        return self.done(_left_to_models(add_prompts(self.member, rows, is_for_models=True)))


class LeaveUnscored(Action, Models):
    def post(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        return self.done(_left_to_models(sampling.leave_unscored(self.member)))


def _left_to_models(count: int) -> str:
    return f"{count:,} more prompt{' is' if count == 1 else 's are'} left to models."


class DrawSample(FormAction, Models):
    input_class = inputs.Sample
    form_name = "sample_form"

    def form_valid(self, form: InputForm) -> HttpResponse:
        if drawn := sampling.draw_sample(self.member, **form.cleaned_data):
            return self.done(f"{drawn:,} prompts were drawn at random, and are now in people's work.")
        return self.done("The sample already holds that many prompts.")


class NewRun(FormPage, ModelsPage):
    template_name = "models/new_run.html"
    input_class = inputs.NewRun

    def get_initial(self) -> dict[str, Any]:
        return {"host": model_runs.model_host(), "guidelines_version": self.member.study.guidelines_version}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        round, context = self.round, super().get_context_data(**kwargs)
        # What is sent back has to be what this page shows, also when it returns with an error.
        context["seen"] = self.get_initial()
        if context["has_begun"]:
            prompt, guidelines = round.prompts[0], round.study.guidelines.latest().text
            sides = Sides.of(Member(), round, prompt.pk, block=0)
            context["sent"] = Question(guidelines, round.blocks[0], prompt, sides).messages
        calls = {
            scope: prompts_in_scope(round, scope).count() * round.block_count
            for scope in ModelRun.Scope.values
        }
        return context | {"calls": calls, "is_blind": is_blind(self.member)}

    def form_valid(self, form: InputForm) -> HttpResponse:
        run = model_runs.start_run(self.member, **form.cleaned_data)
        return redirect("model", self.member.study.slug, run.member.uid)


class OneModel(ModelsPage):
    template_name = "models/model.html"

    @cached_property
    def model(self) -> Member:
        return find_model(self.member, self.kwargs["uid"])

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        [progress] = model_progress(self.member.study, [self.model])
        context = super().get_context_data(**kwargs) | {"model": self.model, "progress": progress}
        if run := progress.run:
            screens = prompts_in_scope(self.round, run.scope).count() * self.round.block_count
            scopes = [] if run.is_pending else ModelRun.Scope.values
            due = {scope: len(screens_due(self.model, self.round, scope)) for scope in scopes}
            context |= {"run": run, "screens": screens, "due": due}
        elif progress.source == "file":
            context["upload_form"] = InputForm(inputs.AnswerFiles)
        return context


class ContinueRun(FormAction, OneModel):
    input_class = inputs.Continuation

    def form_valid(self, form: InputForm) -> HttpResponse:
        model_runs.continue_run(self.member, self.model, **form.cleaned_data)
        return redirect(self.page_url())


class CancelRun(Action, OneModel):
    def post(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        model_runs.cancel_run(self.member, self.model)
        return redirect(self.page_url())


class RemoveModel(Action, OneModel):
    def post(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        model_members.remove_model(self.member, self.model)
        return self.done("The model and its answers are removed.", "models", self.member.study.slug)


class Answers(PageWithScores):
    template_name = "models/answers.html"
    tab = "models"

    def check_access(self) -> None:
        require_coordinator(self.member)

    def shown_rounds(self) -> list[tuple[Member, str]]:
        return [(self.member, Round.MAIN)]

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        round = reveal_model_answers(self.member)
        model = find_model(self.member, kwargs["uid"])
        answers = standing_answers(round).filter(member=model).select_related("prompt__study")
        page = self.paginate(answers.order_by("prompt__position", "block"))
        names = {each.key: each.name for each in round.categories}
        rows = []
        for answer in page:
            scores = model_queue.scores_that_count(answer, round, answer.prompt)
            rows.append((answer, {names[key]: score for key, score in scores.items()}))
        return super().get_context_data(**kwargs) | {"model": model, "page": page, "rows": rows}
