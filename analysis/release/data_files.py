"""A release's data as files, and back. The report in a release is made from what is read back."""

import io
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from analysis.data.category import CategoryRow
from analysis.data.category_table import category_table
from analysis.data.csv_text import from_text
from analysis.data.prompt import PromptFields, PromptRow
from analysis.data.ratings import MISSING, Ratings
from analysis.data.scale import CANNOT_TELL
from analysis.data.study import StudyData
from analysis.reading.categories import read_categories
from analysis.reading.source import Source
from analysis.release.model_files import model_score_table, read_model_scores
from analysis.render.csv_file import csv_bytes
from analysis.report.options import ReportOptions
from analysis.version import __version__

MANIFEST = "release.json"
MAIN = ""  # the main round's files stand at the top, and each calibration round's in a folder
ATTRIBUTE = "attribute:"
FIELD = "field:"
Files = Mapping[str, bytes]


def write_data(
    study: StudyData,
    prompts: Sequence[PromptRow],
    categories: Mapping[str, Sequence[CategoryRow]],
    compared_by: Sequence[str] = (),
) -> dict[str, bytes]:
    """`categories` has those of each calibration round by its name, and the main round's under MAIN."""
    manifest = {
        "commonscore": __version__,
        "title": study.title,
        "credit": study.credit,
        "simulated": study.simulated,
        "headings": dict(study.fields.headings),
        "is_markdown": study.fields.is_markdown,
        "is_anonymous": study.ratings.is_anonymous,
        "calibrations": list(study.calibrations),
        "excluded": sorted(study.excluded),
        "models": {model.name: model.origin for model in study.models},
        "runs_tried": study.runs_tried,
        "left_to_models": None if study.rest is None else sorted(study.rest),
        "sample": sorted(study.sample),
        "compared_by": list(compared_by),
        "reading_notes": list(study.reading_notes),
        "amendments": list(study.amendments),
        "guideline_versions": {name: list(used) for name, used in study.guideline_versions.items()},
    }
    tables = {"prompts.csv": _prompt_table(study, prompts), "adjudications.csv": _adjudication_table(study)}
    if study.models:
        tables["model_scores.csv"] = model_score_table(study)
    if study.comments:
        tables["comments.csv"] = pd.DataFrame(
            sorted(study.comments.items()), columns=["annotator", "comment"]
        )
    for name, ratings in {MAIN: study.ratings, **study.calibrations}.items():
        header, *rows = category_table(categories[name])
        tables[f"{folder_of(name)}categories.csv"] = pd.DataFrame(rows, columns=header)
        scores = score_table(ratings)
        tables[f"{folder_of(name)}scores.csv"] = (
            scores.assign(data="simulated") if study.simulated else scores
        )
    files = {name: csv_bytes(table) for name, table in tables.items()}
    return files | {MANIFEST: json.dumps(manifest, indent=1, ensure_ascii=False).encode() + b"\n"}


def read_data(files: Files) -> StudyData:
    manifest, prompts = json.loads(files[MANIFEST]), _table(files, "prompts.csv").set_index("id")
    categories = read_categories(Source("categories.csv", files["categories.csv"]))
    ratings = _ratings(files, MAIN, prompts.index)
    comments = _table(files, "comments.csv").to_numpy().tolist() if "comments.csv" in files else []

    def filled(column: str) -> dict[Any, str]:
        return prompts.loc[prompts[column] != "", column].to_dict()

    model_scores = _table(files, "model_scores.csv") if manifest["models"] else pd.DataFrame()
    rest = manifest["left_to_models"]
    return StudyData(
        ratings=replace(ratings, is_anonymous=manifest["is_anonymous"]),
        calibrations={name: _ratings(files, name, prompts.index) for name in manifest["calibrations"]},
        texts=filled("text"),
        fields=_fields(prompts, manifest),
        groups=filled("group"),
        attributes={
            name.removeprefix(ATTRIBUTE): filled(name)
            for name in prompts.columns
            if name.startswith(ATTRIBUTE)
        },
        checklists={row.name: row.checklist for row in categories if row.checklist},
        discussed=frozenset(prompts.index[prompts["was_discussed"] == "True"]),
        examples=frozenset(prompts.index[prompts["is_example"] == "True"]),
        excluded=frozenset(manifest["excluded"]),
        models=read_model_scores(model_scores, ratings, manifest["models"]),
        reading_notes=manifest["reading_notes"],
        runs_tried=manifest["runs_tried"],
        rest=None if rest is None else frozenset(rest),
        sample=frozenset(manifest["sample"]),
        final_labels=_final_labels(files, ratings),
        comments=dict(comments),
        **{
            name: manifest[name]
            for name in ("title", "credit", "simulated", "amendments", "guideline_versions")
        },
    )


def read_options(files: Files) -> ReportOptions:
    return ReportOptions(by=tuple(json.loads(files[MANIFEST]).get("compared_by", ())))


def folder_of(round_name: str) -> str:
    return f"{round_name.lower().replace(' ', '-')}/" if round_name else ""


def score_table(ratings: Ratings) -> pd.DataFrame:
    """A row for each answer: prompt_id, annotator, category, score."""
    ratings = ratings.canonical()
    scores = np.empty(ratings.levels.shape, dtype=object)
    for category, scale in enumerate(ratings.scales):
        scores[:, category] = np.array(list(map(str, scale.points)), dtype=object)[
            ratings.levels[:, category]
        ]
    if ratings.cannot_tell is not None:
        scores[ratings.cannot_tell] = CANNOT_TELL
    row, category_of = np.nonzero(ratings.answered)
    return pd.DataFrame(
        {
            "prompt_id": pd.Categorical.from_codes(ratings.prompt[row], pd.Index(ratings.prompts)),
            "annotator": pd.Categorical.from_codes(ratings.annotator[row], pd.Index(ratings.annotators)),
            "category": pd.Categorical.from_codes(category_of, pd.Index(ratings.categories)),
            "score": pd.Categorical(scores[row, category_of]),
        }
    )


def _prompt_table(study: StudyData, prompts: Sequence[PromptRow]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "id": prompt.id,
            "text": prompt.text,
            "group": prompt.group,
            "is_example": prompt.id in study.examples,
            "was_discussed": prompt.id in study.discussed,
            **{FIELD + name: text for name, text in prompt.fields.items() if len(prompt.fields) > 1},
            **{ATTRIBUTE + name: value for name, value in prompt.attributes.items()},
        }
        for prompt in prompts
    )


def _fields(prompts: pd.DataFrame, manifest: Mapping[str, Any]) -> PromptFields:
    headings = manifest.get("headings", {})
    rows = prompts[[FIELD + column for column in headings]].itertuples(name=None)
    texts = {prompt: dict(zip(headings, parts, strict=True)) for prompt, *parts in rows}
    return PromptFields(headings, texts, manifest.get("is_markdown", False))


def _adjudication_table(study: StudyData) -> pd.DataFrame:
    """An empty label means that the prompt is truly ambiguous."""
    rows = [(*cell, "" if label is None else str(label)) for cell, label in study.final_labels.items()]
    return pd.DataFrame(rows, columns=["prompt_id", "category", "label"])


def _final_labels(files: Files, ratings: Ratings) -> dict[tuple[str, str], Any]:
    points = {
        name: {str(point): point for point in scale.points}
        for name, scale in zip(ratings.categories, ratings.scales, strict=True)
    }
    rows = _table(files, "adjudications.csv").to_numpy()
    return {
        (prompt, category): points[category][label] if label else None for prompt, category, label in rows
    }


def _table(files: Files, name: str) -> pd.DataFrame:
    table = pd.read_csv(io.BytesIO(files[name]), dtype=str, keep_default_na=False)
    return table.map(from_text)


def _ratings(files: Files, round_name: str, prompts: pd.Index) -> Ratings:
    folder = folder_of(round_name)
    categories = read_categories(Source("categories.csv", files[f"{folder}categories.csv"]))
    scores = _table(files, f"{folder}scores.csv")
    annotator, annotators = pd.factorize(scores["annotator"])
    prompt = prompts.get_indexer(pd.Index(scores["prompt_id"]))
    if (prompt < 0).any():
        raise KeyError(scores["prompt_id"][prompt < 0].iloc[0])
    pairs, row = np.unique(annotator * len(prompts) + prompt, return_inverse=True)
    levels = np.full((len(pairs), len(categories)), MISSING, dtype=np.int16)
    cannot_tell = np.zeros(levels.shape, dtype=bool)
    scales = tuple(category.scale for category in categories if category.scale)
    for column, (category, scale) in enumerate(zip(categories, scales, strict=True)):
        here = (scores["category"] == category.name).to_numpy()
        level_of = {str(point): level for point, level in scale.levels.items()} | {CANNOT_TELL: MISSING}
        levels[row[here], column] = [level_of[score] for score in scores["score"][here]]
        cannot_tell[row[here], column] = levels[row[here], column] == MISSING
    return Ratings(
        prompts=tuple(prompts),
        annotators=tuple(annotators),
        categories=tuple(category.name for category in categories),
        scales=scales,
        prompt=(pairs % len(prompts)).astype(np.int32),
        annotator=(pairs // len(prompts)).astype(np.int32),
        levels=levels,
        cannot_tell=cannot_tell if any(category.allows_cannot_tell for category in categories) else None,
    )
