"""Gathers a study's release. Only what is chosen goes in, and the report is made from that alone."""

import io
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from django.db.models import Max, Min
from django.template.loader import render_to_string

from analysis.data.category import CategoryRow
from analysis.data.prompt import PromptFields, PromptRow
from analysis.data.ratings import Ratings
from analysis.data.study import StudyData
from analysis.release.data_files import MAIN, write_data
from analysis.release.results import compute_results
from analysis.render.csv_file import csv_bytes
from analysis.report.judges.verdicts import PASSES, WEAK_STANDARD
from analysis.report.model import Report
from analysis.version import __version__
from annotation.db.transactions import snapshot
from annotation.errors import Conflict
from annotation.models import Round, RoundPrompt, Study
from annotation.queries.categories import category_rows
from annotation.queries.export import ratings_in
from annotation.queries.final_labels import final_labels
from annotation.queries.prompts import rows_of_prompts
from annotation.queries.settled import Purpose, settled_prompts
from annotation.queries.sides import all_choose_a_side, saw_sides_swapped
from annotation.queries.study_data import study_data
from annotation.queries.systems import system_attributes
from annotation.release.redaction import Redaction


@dataclass(frozen=True)
class Choices:
    texts: bool
    attributes: bool
    notes: bool
    comments: bool


def release_zip(main: Round, choices: Choices) -> bytes:
    study = main.study
    with snapshot():
        if not main.has_scores:
            raise Conflict("The main round has no scores, so there is nothing to release.")
        redact = Redaction(study, keeps_texts=choices.texts)
        data = _data(main, choices, redact)
        categories = {str(round): _categories(round, redact) for round in study.calibrations}
        categories[MAIN] = _categories(main, redact)
        by = system_attributes(main) if choices.attributes else ()
        files = write_data(data, _prompts(main, data, choices, redact), categories, by)
        files |= dict(_guidelines(study, redact))
        files |= {name: csv_bytes(table) for name, table in _records(main, choices, redact)}
        facts = _facts(main, data, choices)
    report, results = compute_results(files)
    facts |= {
        "verdicts": report.verdicts.to_dict("records"),
        "compares": len(report.by) > 0,
        "model_labels": _model_labels(report),
    }
    datasheet = render_to_string("release/datasheet.md", facts)
    return _zipped({"README.md": datasheet.encode()} | files | results)


def _data(main: Round, choices: Choices, redact: Redaction) -> StudyData:
    def renamed(ratings: Ratings) -> Ratings:
        return replace(ratings, annotators=tuple(redact.pseudonyms[name] for name in ratings.annotators))

    data = study_data(main)
    comments = data.comments if choices.comments else {}
    return replace(
        data,
        title=redact(main.study.title),
        fields=data.fields if choices.texts else PromptFields(),
        ratings=renamed(data.ratings),
        calibrations={name: renamed(ratings) for name, ratings in data.calibrations.items()},
        comments={redact.pseudonyms[name]: redact(text) for name, text in comments.items()},
        excluded=frozenset(redact.pseudonyms[name] for name in data.excluded),
        # An import's notes quote its files, columns and annotators by name.
        reading_notes=[] if main.study.is_read_only else data.reading_notes,
        amendments=list(map(redact, data.amendments)),
    )


def _prompts(main: Round, data: StudyData, choices: Choices, redact: Redaction) -> list[PromptRow]:
    """Those that people got, and those that were left to models."""
    released = {*data.ratings.prompts, *(data.rest or ())}
    return [
        replace(
            prompt,
            fields=prompt.fields if choices.texts else {},
            attributes={
                name: redact(value) for name, value in prompt.attributes.items() if choices.attributes
            },
        )
        for prompt in rows_of_prompts(main.study, main.study.prompts.order_by("position"))
        if prompt.id in released
    ]


def _categories(round: Round, redact: Redaction) -> list[CategoryRow]:
    return [
        replace(
            row,
            definition=redact(row.definition),
            examples=tuple(map(redact, row.examples)),
            scale=row.scale and replace(row.scale, names=tuple(map(redact, row.scale.names))),
        )
        for row in category_rows(round)
    ]


def _guidelines(study: Study, redact: Redaction) -> Iterator[tuple[str, bytes]]:
    for each in study.guidelines.all():
        yield f"guidelines/version-{each.version}.md", redact(each.text).encode()


def _records(main: Round, choices: Choices, redact: Redaction) -> Iterator[tuple[str, pd.DataFrame]]:
    """What the team decided and changed on the way."""
    study = main.study
    versions = [
        (each.version, each.created_at.date(), redact(each.summary)) for each in study.guidelines.all()
    ]
    yield "guidelines/versions.csv", pd.DataFrame(versions, columns=["version", "date", "summary"])

    amendments = [(each.created_at.date(), redact(each.text)) for each in study.amendments.all()]
    yield "amendments.csv", pd.DataFrame(amendments, columns=["date", "amendment"])

    discussed = RoundPrompt.objects.filter(round__study=study).exclude(decision="").order_by("pk")
    decisions = [
        (str(each.round), each.prompt.source_id, "", redact(each.decision))
        for each in discussed.select_related("round", "prompt")
    ]
    decisions += [
        ("Adjudication", each.prompt.source_id, each.category.name, redact(each.reason))
        for each in final_labels(main).exclude(reason="").select_related("prompt", "category").order_by("pk")
    ]
    yield "decisions.csv", pd.DataFrame(decisions, columns=["stage", "prompt_id", "category", "decision"])

    if choices.notes:
        columns = ["round", "prompt_id", "annotator", "note", "sides_swapped"]
        notes = pd.DataFrame(_notes(study, redact), columns=columns)
        yield "notes.csv", notes if study.is_side_by_side else notes.drop(columns="sides_swapped")


def _notes(study: Study, redact: Redaction) -> Iterator[tuple[str, str, str, str, bool]]:
    for round in study.rounds_in_order:
        if round.meeting_notes:
            yield str(round), "", "", redact(round.meeting_notes), False
        for rating in ratings_in(round).exclude(note="").select_related("prompt", "seat__member").iterator():
            name, is_swapped = (
                redact.pseudonyms[rating.seat.member.pseudonym],
                saw_sides_swapped(rating, round),
            )
            yield str(round), rating.prompt.source_id, name, redact(rating.note), is_swapped


def _facts(main: Round, data: StudyData, choices: Choices) -> dict[str, Any]:
    study, ratings = main.study, data.ratings.canonical()
    ambiguous = sum(label is None for label in data.final_labels.values())
    counted = ratings.only(ratings.prompts, set(ratings.annotators) - data.excluded)
    on_a_prompt = np.bincount(counted.prompt, minlength=len(ratings.prompts))
    qualifying = settled_prompts(study, Purpose.QUALIFICATION).values_list("prompt__source_id", flat=True)
    screens = {category.block for category in main.categories}
    return {
        "unscored": len(set(data.ratings.prompts) - set(ratings.prompts) - set(qualifying)),
        "fewest_annotators": int(on_a_prompt.min()),
        "most_annotators": int(on_a_prompt.max()),
        "sides_were_swapped": study.is_side_by_side
        and any(all_choose_a_side(each.scale for each in main.blocks[block]) for block in screens),
        "study": study,
        "main": main,
        "data": data,
        "ratings": ratings,
        "choices": choices,
        "excluded": sorted(data.excluded & set(ratings.annotators)),
        "version": __version__,
        "adjudicated": len(data.final_labels) - ambiguous,
        "ambiguous": ambiguous,
        "qualifying": sorted(set(qualifying) & set(data.ratings.prompts) - set(ratings.prompts)),
        "is_crowd": hasattr(study, "enrolment"),
        "saves": main.seats.aggregate(first=Min("first_saved_at"), last=Max("last_saved_at")),
    }


def _model_labels(report: Report) -> list[dict[str, Any]]:
    """For each category in which a model gave labels: how many, of how many, and its verdict."""
    by_models = report.labels[report.labels.source == "model"]
    if by_models.empty:
        return []
    totals = report.labels.category.value_counts()
    tests = report.models.set_index(["category", "model"])
    is_weak_pass = (tests.verdict == PASSES) & tests.note.str.contains(WEAK_STANDARD, regex=False)
    return [
        {
            "category": category,
            "model": model,
            "count": count,
            "total": totals[category],
            "verdict": tests.verdict[category, model],
            "is_weak_pass": is_weak_pass[category, model],
        }
        for (category, model), count in Counter(zip(by_models.category, by_models.model, strict=True)).items()
    ]


def _zipped(files: dict[str, bytes]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()
