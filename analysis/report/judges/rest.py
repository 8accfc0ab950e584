"""The prompts that only a model scored: their labels, and what can be said of them as a whole."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from analysis.data.model_answers import MODEL_LABELLED, is_on_scale, nearest_levels
from analysis.data.ratings import Ratings
from analysis.data.study import StudyData
from analysis.report.judges.verdicts import pairings
from analysis.report.measures import Measure
from analysis.report.outcomes import Outcome, outcomes_of
from analysis.report.tables import TABLES
from analysis.statistics.arrays import Floats, ratio
from analysis.statistics.prediction_powered import FEWEST_SAMPLED, powered_mean, powered_share, powered_shares
from analysis.statistics.scores import Scores

CORRECTED = "prediction-powered"
NO_SAMPLE = "no random sample has been drawn"
SAMPLE_SIZE = 200


def rest_of(study: StudyData, scored: Ratings) -> list[str]:
    """Those that a model answered, outside the sample, in one fixed order. `scored` are canonical."""
    answered = {prompt for model in study.models for prompt in model.prompts}
    rest = answered - set(scored.prompts) if study.rest is None else answered & study.rest
    return sorted(rest - study.sample)


def rest_table(study: StudyData, scored: Ratings, measures: Sequence[Measure]) -> pd.DataFrame:
    """Means and shares over the rest and its sample. A model's figures cover the prompts that it answered."""
    rest, rows = rest_of(study, scored), []
    in_sample = np.array([prompt in study.sample for prompt in scored.prompts], dtype=bool)
    for model in study.models if rest else ():
        on_rest, on_scored = model.on(rest), model.on(scored.prompts)
        on_sample = model.on(sorted(study.sample))
        for category, measure in enumerate(measures):
            unseen = on_rest[np.isfinite(on_rest[:, category]), category]
            if not len(unseen) or not is_on_scale(model.values[:, category], measure.scale):
                continue
            people = Scores.of(scored, category)
            usable = in_sample & (people.by_prompt() > 0) & np.isfinite(on_scored[:, category])
            problem = sample_problem(study.sample, scored, category, int(usable.sum()))
            everything = np.append(unseen, on_sample[np.isfinite(on_sample[:, category]), category])
            outcomes = _outcomes(measure)
            corrected = (
                {} if problem else _corrected(outcomes, people, usable, on_scored[:, category], unseen)
            )
            for outcome in outcomes:
                own = float(outcome.of_model(everything, measure.scale).mean())
                row: dict[str, Any] = {"category": measure.category, "model": model.name}
                row |= {"label": outcome.label, "mean": own, "model_alone": own, "n": len(everything)}
                row |= {"sampled": int(usable.sum()), "source": MODEL_LABELLED, "note": problem}
                rows.append(row | corrected.get(outcome, {}))
    return pd.DataFrame(rows, columns=TABLES["rest"].columns)


def sample_problem(sample: frozenset[str], scored: Ratings, category: int, usable: int) -> str:
    """Why the sample cannot correct a model yet. The part that people get to first is not a random one."""
    if not sample:
        return NO_SAMPLE
    answered = {scored.prompts[prompt] for prompt in np.unique(scored.prompt[scored.answered[:, category]])}
    if waiting := len(sample - answered):
        return f"people have yet to score {waiting:,} of the {len(sample):,} prompts in the sample"
    if usable < FEWEST_SAMPLED:
        return (
            f"it takes {FEWEST_SAMPLED} sampled prompts that both people and the model scored, not {usable}"
        )
    return ""


def _outcomes(measure: Measure) -> list[Outcome]:
    outcomes = outcomes_of(measure.scale)
    if measure.threshold is not None:
        outcomes.append(
            Outcome(f"{measure.threshold} or more", measure.at_least(measure.threshold).astype(float))
        )
    return outcomes


def _corrected(
    outcomes: Sequence[Outcome], people: Scores, usable: np.ndarray, answers: Floats, unseen: Floats
) -> dict[Outcome, dict[str, Any]]:
    scale = people.scale
    by_people = np.column_stack([each.of_people(people)[usable] for each in outcomes])
    on_sample = np.column_stack([each.of_model(answers[usable], scale) for each in outcomes])
    on_rest = np.column_stack([each.of_model(unseen, scale) for each in outcomes])
    if scale.is_ordered:
        intervals = [
            (powered_share if outcome.label else powered_mean)(*columns)
            for outcome, *columns in zip(outcomes, by_people.T, on_sample.T, on_rest.T, strict=True)
        ]
    else:
        intervals = powered_shares(by_people, on_sample, on_rest).tolist()
    return {
        outcome: {"mean": mean, "ci_low": low, "ci_high": high, "source": CORRECTED}
        for outcome, (mean, low, high) in zip(outcomes, intervals, strict=True)
    }


def sample_table(prompts: Sequence[str], texts: Mapping[str, str], seed: int) -> pd.DataFrame:
    """A simple random sample for people to score: at most half of the prompts, or none if too few."""
    size = min(SAMPLE_SIZE, len(prompts) // 2)
    drawn = np.random.default_rng(seed).permutation(len(prompts))[: size if size >= FEWEST_SAMPLED else 0]
    rows = [(prompts[place], texts.get(prompts[place], "")) for place in drawn.tolist()]
    return pd.DataFrame(rows, columns=TABLES["sample"].columns)


def with_model_labels(
    labels: pd.DataFrame,
    study: StudyData,
    scored: Ratings,
    measures: Sequence[Measure],
    verdicts: pd.DataFrame,
) -> pd.DataFrame:
    """Adds rows to labels.csv for the prompts that no person scored, from each category's best model.

    `confidence` is how often a person gave that label where the model did, on the prompts that both scored.
    """
    unscored = sorted({prompt for model in study.models for prompt in model.prompts} - set(scored.prompts))
    answers = {model.name: model.on(unscored) for model in study.models}
    ranked = verdicts.sort_values(["winning_rate", "advantage_probability"], ascending=False, kind="stable")
    place = {(row.category, row.model): place for place, row in enumerate(ranked.itertuples())}
    tested = [each for each in pairings(study, scored, measures) if tuple(each.names.values()) in place]
    tables: dict[str, pd.DataFrame] = {}
    for pairing in sorted(tested, key=lambda each: place[each.measure.category, each.model]):
        measure, people = pairing.measure, pairing.people
        given = answers[pairing.model][:, measures.index(measure)]
        answered = np.flatnonzero(np.isfinite(given))
        if measure.category in tables or not len(answered):
            continue
        said, size = nearest_levels(pairing.answers[people.prompt], people.scale), people.scale.size
        seconded = ratio(np.bincount(said, said == people.level, size), np.bincount(said, minlength=size))
        levels = nearest_levels(given[answered], people.scale)
        tables[measure.category] = pd.DataFrame(
            {
                "prompt_id": np.array(unscored, dtype=object)[answered],
                "category": measure.category,
                "label": np.array(people.scale.points, dtype=object)[levels],
                "confidence": seconded[levels].round(4),
                "source": "model",
                "model": pairing.model,
            }
        )
    return pd.concat([labels, *tables.values()], ignore_index=True) if tables else labels
