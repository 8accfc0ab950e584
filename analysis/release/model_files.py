"""Models' answers in a release. They have a file of their own, so that nobody takes them for people's."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from analysis.data.model_answers import MODEL_LABELLED, ModelAnswers
from analysis.data.ratings import Ratings
from analysis.data.scale import plain_number
from analysis.data.study import StudyData

COLUMNS = ["prompt_id", "model", "category", "score", "source"]


def model_score_table(study: StudyData) -> pd.DataFrame:
    ratings, rows = study.ratings, []
    for model in study.models:
        for row, column in zip(*np.nonzero(np.isfinite(model.values)), strict=True):
            scale, value = ratings.scales[column], model.values[row, column]
            is_word = not scale.is_numeric and value in scale.values
            score = scale.points[scale.values.index(value)] if is_word else plain_number(value)
            rows.append(
                (model.prompts[row], model.name, ratings.categories[column], str(score), MODEL_LABELLED)
            )
    return pd.DataFrame(rows, columns=COLUMNS)


def read_model_scores(
    table: pd.DataFrame, ratings: Ratings, origins: Mapping[str, str]
) -> list[ModelAnswers]:
    """`origins` says for each model, by name, how its answers were made."""
    models = []
    for name, origin in origins.items():
        own = table[table["model"] == name]
        row, prompts = pd.factorize(own["prompt_id"])
        values = np.full((len(prompts), len(ratings.categories)), np.nan)
        for column, (category, scale) in enumerate(zip(ratings.categories, ratings.scales, strict=True)):
            here = (own["category"] == category).to_numpy()
            value_of = dict(zip(map(str, scale.points), scale.values, strict=True))
            values[row[here], column] = [value_of.get(score, score) for score in own["score"][here]]
        models.append(ModelAnswers(name, list(prompts), values, origin))
    return models
