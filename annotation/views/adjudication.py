"""The queue in which disagreements are settled, one keystroke each."""

import json
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect

from analysis.data.scale import CANNOT_TELL, Scale, Score
from annotation.inputs.adjudication import Ruling
from annotation.models import FinalLabel, Round
from annotation.queries import adjudication
from annotation.queries.adjudication import Answer, Disagreement
from annotation.queries.final_labels import final_labels
from annotation.queries.prompts import shown_fields
from annotation.services.adjudication import adjudicate, reveal_closed_main
from annotation.views.base import FormPage, StudyPage
from annotation.views.forms import InputForm

DIGITS = "1234567890"
MOST_CHOICES = 11


@dataclass(frozen=True)
class Choice:
    point: Score
    name: str
    key: str
    annotators: list[str]

    @property
    def posted(self) -> str:
        return json.dumps(self.point)

    @property
    def is_own_key(self) -> bool:
        return self.key == str(self.point)


class AdjudicationPage(StudyPage):
    tab = "labels"

    @cached_property
    def round(self) -> Round:
        return reveal_closed_main(self.member)

    def check_access(self) -> None:
        super().check_access()
        reveal_closed_main(self.member)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        queue = adjudication.disagreements(self.round)
        settled = adjudication.settled(self.round) & queue.keys()
        return super().get_context_data(**kwargs) | {"total": len(queue), "settled": len(settled)}


class FinalLabels(AdjudicationPage):
    template_name = "adjudication/labels.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        decided = final_labels(self.round).select_related("prompt__study", "category", "decided_by")
        return super().get_context_data(**kwargs) | {
            "first": adjudication.next_unsettled(self.round),
            "page": self.paginate(decided.order_by("-decided_at")),
        }


class Settle(FormPage, AdjudicationPage):
    template_name = "adjudication/settle.html"
    input_class = Ruling

    @property
    def shown(self) -> Disagreement:
        return Disagreement(self.kwargs["id"], self.kwargs["key"])

    def get_form_kwargs(self) -> dict[str, Any]:
        final = self.standing_label()
        return super().get_form_kwargs() | {"stored": {"reason": final.reason if final else ""}}

    def standing_label(self) -> FinalLabel | None:
        return (
            final_labels(self.round).filter(prompt=self.shown.prompt_id, category__key=self.shown.key).first()
        )

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        prompt, asked = adjudication.find_screen(self.round, *self.shown)
        answers = adjudication.answers(self.round, prompt, asked)
        stored = prompt.final_labels.filter(category=asked.category).first()
        queue = list(adjudication.disagreements(self.round))
        place = queue.index(self.shown) if self.shown in queue else None
        could_not_tell = [answer.annotator for answer in answers if answer.score == CANNOT_TELL]
        return super().get_context_data(**kwargs) | {
            "fields": shown_fields(self.member.study, prompt),
            "has_text": bool(prompt.text),
            "source_id": prompt.source_id,
            "asked": asked,
            "choices": _choices(asked.scale, answers),
            "could_not_tell": could_not_tell,
            "most_could_not_tell": 2 * len(could_not_tell) > len(answers),
            "earlier_rulings": adjudication.earlier_rulings(prompt, asked),
            "remarks": [answer for answer in answers if answer.note or answer.flagged],
            "final": self.standing_label(),
            "revision": stored.revision if stored else 0,
            "number": None if place is None else place + 1,
            "previous": queue[place - 1] if place else None,
            "next": queue[place + 1] if place is not None and place + 1 < len(queue) else None,
        }

    def form_valid(self, form: InputForm) -> HttpResponse:
        adjudicate(self.member, *self.shown, **form.cleaned_data)
        slug = self.member.study.slug
        if following := adjudication.next_unsettled(self.round, after=self.shown):
            return redirect("settle", slug, *following)
        return self.done("Every disagreement is settled.", "labels", slug)


def _choices(scale: Scale, answers: list[Answer]) -> list[Choice]:
    """A long scale offers the scores that were given, and the points between them."""
    points = list(scale.points)
    given = sorted({scale.levels[answer.score] for answer in answers if answer.score != CANNOT_TELL})
    if scale.is_ordered and scale.size > MOST_CHOICES and given:
        middles = [(low + high) // 2 for low, high in pairwise(given)]
        points = [scale.points[level] for level in sorted({*given, *middles})]
    are_digits = all(str(point) in set(DIGITS) for point in points)
    return [
        Choice(
            point=point,
            name=scale.name_of(point).partition(": ")[0],
            key=str(point) if are_digits else DIGITS[place : place + 1],
            annotators=[answer.annotator for answer in answers if answer.score == point],
        )
        for place, point in enumerate(points)
    ]
