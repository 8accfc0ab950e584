"""The main round's disagreements, worst first, and how they were settled."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from django.db.models import Max, Q, Sum

from analysis.data.scale import Score
from analysis.statistics.splits import most_cannot_tell, split_sizes
from annotation.db.transactions import snapshot
from annotation.errors import NotFound
from annotation.models import Prompt, Round, RoundCategory
from annotation.queries.export import ratings_in
from annotation.queries.final_labels import final_labels
from annotation.queries.participants import excluded
from annotation.queries.sides import saw_sides_swapped
from annotation.queries.study_data import StoredRound


class Disagreement(NamedTuple):
    prompt_id: int
    key: str  # of the category


@dataclass(frozen=True)
class Answer:
    annotator: str
    score: Score
    note: str
    flagged: bool
    sides_swapped: bool


def disagreements(round: Round) -> dict[Disagreement, float]:
    """Each with its size, from 0 to 1. Settling one does not reorder them, so they are worked out once."""
    saves = round.seats.aggregate(total=Sum("revisions"))["total"]
    last_change = round.study.audit_entries.aggregate(last=Max("created_at"))["last"]
    return _disagreements(round, (saves, last_change))


@lru_cache(maxsize=4)
def _disagreements(round: Round, version: object) -> dict[Disagreement, float]:
    with snapshot():
        stored, left_out = StoredRound(round), excluded(round)
    ratings = stored.ratings()
    counted = ratings.only(ratings.prompts, set(ratings.annotators) - set(left_out))
    sizes = np.nan_to_num(split_sizes(counted)).round(9)
    prompt_ids, keys = list(stored.prompt_ids), [each.key for each in round.categories]
    prompts, categories = np.nonzero((sizes > 0) | most_cannot_tell(counted))
    order = np.argsort(-sizes[prompts, categories], kind="stable")
    return {
        Disagreement(prompt_ids[prompt], keys[category]): float(sizes[prompt, category])
        for prompt, category in zip(prompts[order].tolist(), categories[order].tolist(), strict=True)
    }


def settled(round: Round) -> set[Disagreement]:
    return {Disagreement(*row) for row in final_labels(round).values_list("prompt", "category__key")}


def next_unsettled(round: Round, after: Disagreement | None = None) -> Disagreement | None:
    """From the top again once the end is reached, so that none that was skipped is forgotten."""
    queue, done = list(disagreements(round)), settled(round)
    start = queue.index(after) + 1 if after in queue else 0
    return next((each for each in queue[start:] + queue[:start] if each not in done), None)


def find_screen(round: Round, prompt_id: int, key: str) -> tuple[Prompt, RoundCategory]:
    prompt = round.prompts.filter(pk=prompt_id).first()
    category = next((each for each in round.categories if each.key == key), None)
    if prompt is None or category is None:
        raise NotFound("The main round has no such prompt or category.")
    return prompt, category


def answers(round: Round, prompt: Prompt, category: RoundCategory) -> list[Answer]:
    """Of those who count, and so not of participants whom the study's rules exclude."""
    ratings = ratings_in(round).filter(prompt=prompt, block=category.block)
    ratings = ratings.exclude(seat__member__pseudonym__in=list(excluded(round)))
    return [
        Answer(
            annotator=rating.seat.member.pseudonym,
            score=rating.scores[category.key],
            note=rating.note,
            flagged=rating.flagged,
            sides_swapped=saw_sides_swapped(rating, round),
        )
        for rating in ratings.select_related("seat__member")
        if category.key in rating.scores
    ]


def earlier_rulings(prompt: Prompt, category: RoundCategory) -> list[tuple[str, str]]:
    """What the team has said about the prompt already, each text once, after where it was said."""
    discussed = prompt.round_prompts.select_related("round").order_by("pk")
    said = {each.decision: f"At the review of {str(each.round).lower()}" for each in discussed}
    for example in prompt.examples.filter(Q(category=category.category) | Q(category=None)):
        said.setdefault(example.ruling, "As an example in the guidelines")
    return [(where, text) for text, where in said.items() if text]
