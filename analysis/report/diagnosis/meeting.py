"""A diagnosis at the review meeting: where one person stands apart, and what to calibrate again."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from analysis.plurals import counted
from analysis.report.diagnosis.dividing import distance, excess, leading, leading_in_sample
from analysis.report.diagnosis.model import Case, Diagnosis
from analysis.report.diagnosis.team import Team
from analysis.report.sufficiency import FEWEST_GROUPS, FEWEST_POSITIVES
from analysis.report.verdicts import TENTATIVE
from analysis.report.wording import number
from analysis.statistics.proportions import Z
from analysis.statistics.scores import Scores

MARGIN = 0.1  # of a repeat calibration's alpha
LARGEST_REPEAT = 100


@dataclass(frozen=True)
class Difference:
    category: str
    sentence: str  # spoken to the annotator
    prompts: tuple[str, ...]  # that best show it


@dataclass(frozen=True)
class Repeat:
    categories: tuple[str, ...]  # none if no category needs it
    prompts: int


def stands_apart(diagnosis: Diagnosis, annotator: str) -> list[Difference]:
    """At most one entry a category: a habit that was found, or else the prompts where they are alone."""
    if diagnosis.ratings.is_anonymous or annotator not in diagnosis.ratings.annotators:
        return []
    person = diagnosis.ratings.annotators.index(annotator)
    differences = []
    for category, case in enumerate(diagnosis.cases):
        habits = list(_habits(case, case.team, person)) if case.team else []
        differences += habits[:1] or _alone(case, Scores.of(diagnosis.ratings, category), person)
    return differences


def repeat_calibration(diagnosis: Diagnosis) -> Repeat:
    """The categories whose alpha is below 0.667, and enough fresh prompts to tell whether they now reach it.

    That is enough for a verdict, for 12 prompts with the rarer answer, and for alpha near 0.667 to be known
    within 0.1, by Fisher's variance of an intraclass correlation. It is rounded up to tens, and at most 100.
    """
    weak = [case for case in diagnosis.cases if case.alpha < TENTATIVE]
    needed = max(map(_prompts_needed, weak), default=0)
    return Repeat(
        tuple(case.measure.category for case in weak), min(10 * math.ceil(needed / 10), LARGEST_REPEAT)
    )


def _prompts_needed(case: Case) -> float:
    k = case.raters
    variance = 2 * ((1 - TENTATIVE) * (1 + (k - 1) * TENTATIVE)) ** 2 / (k * (k - 1))
    return max(FEWEST_GROUPS, variance * (Z / MARGIN) ** 2, FEWEST_POSITIVES / max(case.rarer_share, 0.01))


def _habits(case: Case, team: Team, person: int) -> Iterator[Difference]:
    scores, scale = team.scores, case.measure.scale
    is_them = np.arange(scores.annotators) == person

    def difference(sentence: str, merit: np.ndarray) -> Difference:
        hedge = " The round is too small to be sure." if team.is_small_round else ""
        return Difference(case.measure.category, sentence + hedge, leading_in_sample(case, team, merit))

    if team.is_unrelated[person]:
        yield difference(
            "Your scores have little to do with the others'.", distance(scores, is_them, ~is_them)
        )
    if team.camps and team.is_in_smaller_camp[person]:
        others = counted(int(team.camps.smaller.sum()) - 1, "other")
        sentence = f"You and {others} read this differently from the rest."
        yield difference(sentence, distance(scores, is_them, team.camps.larger))
    feature = np.argmax(np.abs(team.shift[:, person]))
    if shift := team.shift[feature, person]:
        if team.offsets.labels is None:
            values = np.array(scale.values)
            sentence = (
                f"You score {number(abs(shift), 1)} points {'higher' if shift > 0 else 'lower'} than most."
            )
        else:
            label = team.offsets.labels[feature]
            values = (np.arange(scale.size) == label).astype(float)
            sentence = (
                f"You choose “{scale.points[label]}” {'more' if shift > 0 else 'less'} often than most."
            )
        yield difference(sentence, np.sign(shift) * excess(scores, is_them, ~is_them, values))


def _alone(case: Case, scores: Scores, person: int) -> list[Difference]:
    """Prompts where two others or more agree on another label, or all lie half the scale away on one side."""
    is_theirs, size = scores.annotator == person, scores.scale.size
    prompts, level = scores.prompt[is_theirs], scores.level[is_theirs]
    others = scores.where(~is_theirs).prompt_counts()[prompts]
    lowest, highest = np.argmax(others > 0, axis=1), size - 1 - np.argmax(others[:, ::-1] > 0, axis=1)
    if scores.scale.is_ordered:
        gap = np.maximum(lowest - level, level - highest) / (size - 1)
    else:
        gap = (lowest == highest) & (level != lowest)
    merit = np.zeros(scores.prompts)
    merit[prompts] = gap * (gap >= 0.5) * (others.sum(axis=1) > 1)
    if not merit.any():
        return []
    sentence = (
        f"On {counted(int(np.count_nonzero(merit)), 'prompt')}, your answer is far from everyone else's."
    )
    return [Difference(case.measure.category, sentence, leading(case.ratings.prompts, merit))]
