"""May this model stand in for the people? One answer for each model and category, with its evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from analysis.data.model_answers import is_on_scale, nearest_levels
from analysis.data.ratings import Ratings
from analysis.data.scale import plain_number
from analysis.data.study import StudyData
from analysis.report.measures import Measure
from analysis.report.outcomes import outcomes_of
from analysis.report.sufficiency import NO_NAMES, TOO_LITTLE
from analysis.report.summary import Estimate, headline_estimate
from analysis.report.tables import TABLES
from analysis.report.verdicts import TENTATIVE
from analysis.statistics.alt_test import FEWEST_PROMPTS, PASS_MARK, AltTest, alt_test
from analysis.statistics.arrays import Floats, ratio
from analysis.statistics.resampling import Resamples
from analysis.statistics.scores import Scores
from analysis.statistics.systems import mean_over_documents

PASSES, FAILS = "passes", "fails"
WEAK_STANDARD = "on the prompts that it answered, people agree too little for a pass to mean much"
FEWEST_PEOPLE = 3  # as the test's authors advise
MOST_UNANSWERED = 0.05
FURTHEST_PROMPTS = 10


@dataclass(frozen=True, eq=False)
class Pairing:
    """One model beside the people, in one category, on the prompts that both answered."""

    model: str
    measure: Measure
    people: Scores
    answers: Floats  # (prompts,), NaN where either side is missing
    unanswered: int  # prompts that only people answered

    @property
    def names(self) -> dict[str, str]:
        return {"category": self.measure.category, "model": self.model}

    @property
    def shared(self) -> np.ndarray:
        return np.flatnonzero(np.isfinite(self.answers))


def pairings(study: StudyData, ratings: Ratings, measures: Sequence[Measure]) -> Iterator[Pairing]:
    """For every category in which a model gave any answer."""
    answers = {model.name: model.on(ratings.prompts) for model in study.models}
    for category, measure in enumerate(measures):
        people = Scores.of(ratings, category)
        is_scored = people.by_prompt() > 0
        for model in study.models:
            if np.isfinite(model.values[:, category]).any():
                given = np.where(is_scored, answers[model.name][:, category], np.nan)
                shared = people.where(np.isfinite(given)[people.prompt])
                yield Pairing(model.name, measure, shared, given, int(np.sum(is_scored & np.isnan(given))))


def model_tables(
    study: StudyData, ratings: Ratings, measures: Sequence[Measure], resamples: Resamples, epsilon: float
) -> dict[str, pd.DataFrame]:
    """`models`, `alt_test` and `model_disputes`. A metric in units of its own is in none of them."""
    rows: dict[str, list[dict[str, Any]]] = {"models": [], "alt_test": [], "model_disputes": []}
    for pairing in pairings(study, ratings, measures):
        if not is_on_scale(pairing.answers, pairing.measure.scale):
            continue
        named = pairing.people.where(np.full(len(pairing.people), not ratings.is_anonymous))
        test = alt_test(named, pairing.answers, epsilon=epsilon)
        with_people = _alpha_with_people(pairing, resamples)
        among_people = headline_estimate(pairing.measure, pairing.people.prompt_counts(), resamples)
        rows["models"].append(
            pairing.names
            | _verdict(test)
            | {"epsilon": epsilon, "n": len(pairing.shared), "unanswered": pairing.unanswered}
            | _with_interval("alpha", with_people.value, with_people.ci_low, with_people.ci_high)
            | _with_interval("people_alpha", among_people.value, among_people.ci_low, among_people.ci_high)
            | _bias(pairing, resamples)
            | {"note": "; ".join(_doubts(pairing, test, among_people.value, ratings.is_anonymous))}
        )
        rows["alt_test"] += _each_person(pairing, test, ratings)
        rows["model_disputes"] += _furthest(pairing, ratings, study)
    return {name: pd.DataFrame(table, columns=TABLES[name].columns) for name, table in rows.items()}


def _verdict(test: AltTest) -> dict[str, Any]:
    verdict = PASSES if test.winning_rate >= PASS_MARK else FAILS
    return {
        "winning_rate": test.winning_rate,
        "advantage_probability": test.advantage_probability,
        "verdict": verdict if len(test.annotator) else TOO_LITTLE,
        "people": len(test.annotator),
    }


def _with_interval(name: str, value: float, low: float, high: float) -> dict[str, float]:
    return {name: value, f"{name}_low": low, f"{name}_high": high}


def _alpha_with_people(pairing: Pairing, resamples: Resamples) -> Estimate:
    """Alpha over the pairs of one person's score and the model's answer to the same prompt."""
    people = pairing.people
    model_level = nearest_levels(pairing.answers[people.prompt], people.scale)
    one_of = np.eye(people.scale.size)
    pairs = replace(resamples, unit=resamples.unit[people.prompt], group=resamples.group[people.prompt])
    return headline_estimate(pairing.measure, one_of[people.level] + one_of[model_level], pairs)


def _bias(pairing: Pairing, resamples: Resamples) -> dict[str, Any]:
    """The model's mean score less the people's; or the same for the label whose share it distorts most."""
    scale, shared = pairing.measure.scale, pairing.shared
    if not len(shared):
        return {}
    gaps = {
        outcome.label: (outcome.of_model(pairing.answers, scale) - outcome.of_people(pairing.people))[shared]
        for outcome in outcomes_of(scale)
    }
    # Of two labels that are as far off, as yes and no always are, the one that it gives too often.
    label = max(gaps, key=lambda each: (round(abs(gaps[each].mean()), 9), gaps[each].mean()))
    bias = mean_over_documents(gaps[label], resamples.group[shared])
    return _with_interval("bias", bias.value, *bias.interval) | {"bias_label": label}


def _doubts(pairing: Pairing, test: AltTest, people_alpha: float, is_anonymous: bool) -> Iterator[str]:
    if is_anonymous:
        yield NO_NAMES
    elif not len(test.annotator):
        yield f"nobody shares {FEWEST_PROMPTS} prompts with the model and another person"
    elif len(test.annotator) < FEWEST_PEOPLE:
        yield f"fewer than {FEWEST_PEOPLE} people could be tested"
    if len(test.annotator) and not people_alpha >= TENTATIVE:
        yield WEAK_STANDARD
    if pairing.unanswered > MOST_UNANSWERED * (pairing.unanswered + len(pairing.shared)):
        yield f"it gave no answer to {pairing.unanswered:,} of the people's prompts"


def _each_person(pairing: Pairing, test: AltTest, ratings: Ratings) -> list[dict[str, Any]]:
    return [
        pairing.names
        | {
            "annotator": ratings.annotators[annotator],
            "n": int(test.prompts[place]),
            "person_wins": test.person_wins[place],
            "model_wins": test.model_wins[place],
            "p_value": test.p_value[place],
            "is_beaten": bool(test.is_beaten[place]),
        }
        for place, annotator in enumerate(test.annotator)
    ]


def _furthest(pairing: Pairing, ratings: Ratings, study: StudyData) -> list[dict[str, Any]]:
    """By the gap to the people's mean, or by the share of them who chose otherwise; then by their number."""
    people, scale, answers = pairing.people, pairing.measure.scale, pairing.answers
    given, voters = np.array(scale.values)[people.level], people.by_prompt()
    if scale.is_ordered:
        distance = np.abs(answers - ratio(people.by_prompt(given), voters))
    else:
        distance = ratio(people.by_prompt(given != answers[people.prompt]), voters)
    distance = np.round(distance, 9)
    point_of = dict(zip(scale.values, scale.points, strict=True))
    rows = []
    for prompt in np.lexsort((-voters, -distance))[:FURTHEST_PROMPTS]:
        if distance[prompt] > 0:
            levels = np.sort(people.level[people.prompt == prompt])
            rows.append(
                pairing.names
                | {
                    "prompt_id": ratings.prompts[prompt],
                    "text": study.texts.get(ratings.prompts[prompt], ""),
                    "model_label": str(point_of.get(answers[prompt], plain_number(answers[prompt]))),
                    "people": ", ".join(str(scale.points[level]) for level in levels),
                    "distance": distance[prompt],
                }
            )
    return rows
