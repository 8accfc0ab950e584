"""Raw exports. They stream from one query, and need no worker."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import batched
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet, TextField
from django.db.models.functions import Cast

from analysis.data.category_table import category_table
from analysis.data.csv_text import as_text
from analysis.data.prompt import TEXT_FIELD
from analysis.data.scale import CANNOT_TELL, Scale, Score
from annotation.models import Example, Rating, Revision, Round
from annotation.models.prompts import joined_text
from annotation.queries.categories import category_rows
from annotation.queries.model_members import prompts_for_models
from annotation.queries.prompts import known_id
from annotation.queries.sides import Sides

CHUNK = 2_000


def ratings_in(round: Round) -> QuerySet[Rating]:
    """Those of prompts that are not retired, in the order of their index, so that the store need not sort."""
    ratings = Rating.objects.filter(seat__in=round.seats.values("pk"), prompt__is_retired=False)
    return ratings.order_by("seat_id", "prompt_id", "block")


def scores_as_text() -> Cast:
    """Lets a whole chunk be parsed by one call, rather than one for each rating."""
    return Cast("scores", TextField())


def parse_scores(texts: Iterable[str]) -> list[dict[str, Score]]:
    return json.loads(f"[{','.join(texts)}]")


def chunks(rows: QuerySet[Any, Any]) -> Iterator[list[Any]]:
    return map(list, batched(rows.iterator(CHUNK), CHUNK, strict=False))


def scores_csv(round: Round, *, hides_ids: bool = False) -> Iterator[str]:
    blocks = [[(each.key, _endings(each.name, each.scale)) for each in block] for block in round.blocks]
    cell = lru_cache(maxsize=CHUNK)(_cell)
    prompt_id = known_id("prompt__", hides_ids=hides_ids)
    rows = ratings_in(round).values_list(prompt_id, "seat__member__pseudonym", "block", scores_as_text())

    yield "prompt_id,annotator,category,score\n"
    for chunk in chunks(rows):
        lines = []
        parsed = parse_scores(row[3] for row in chunk)
        for (prompt, annotator, block, _), scores in zip(chunk, parsed, strict=True):
            start = f"{cell(prompt)},{cell(annotator)},"
            endings = [ending[scores[key]] for key, ending in blocks[block] if key in scores]
            lines.append(start.join(["", *endings]))
        yield "".join(lines)


@lru_cache(maxsize=256)
def _endings(name: str, scale: Scale) -> dict[Score, str]:
    """A category's lines end in one of a few ways, so each ending is written once."""
    return {score: _line([name, score]) for score in (*scale.points, CANNOT_TELL)}


def details_csv(round: Round, *, hides_ids: bool = False) -> Iterator[str]:
    """Everything about each rating but its scores."""
    fields = ["block", "sequence", "seconds", "confidence", "flagged", "note", "revision", "saved_at"]
    header = ["prompt_id", "annotator", *fields]
    columns: list[Any] = [known_id("prompt__", hides_ids=hides_ids), "seat__member__pseudonym", *fields]
    if not round.study.is_side_by_side:
        yield csv_lines([header])
        yield from map(csv_lines, chunks(ratings_in(round).values_list(*columns)))
        return
    # Scores are turned back when they are stored, but a note speaks of the sides as its writer saw them.
    members = {seat.pk: seat.member for seat in round.seats.select_related("member")}
    yield csv_lines([[*header, "sides_swapped"]])
    for chunk in chunks(ratings_in(round).values_list("seat", "prompt", *columns)):
        yield csv_lines(
            [prompt_id, annotator, block, *others, Sides.of(members[seat], round, prompt, block).are_swapped]
            for seat, prompt, prompt_id, annotator, block, *others in chunk
        )


def history_csv(round: Round, *, hides_ids: bool = False) -> Iterator[str]:
    """Every score that was ever saved, with the wording that it saw, and whether it counts today."""
    versions = ["revision", "prompt_version", "guidelines_version", "saved_at"]
    names = {each.key: each.name for each in round.categories}
    revisions = Revision.objects.filter(rating__seat__round=round).order_by("rating_id", "revision")
    rows = revisions.values_list(
        *(known_id("rating__prompt__", hides_ids=hides_ids), "rating__seat__member__pseudonym", "scores"),
        *("rating__scores", "rating__revision", "rating__prompt__is_retired", *versions),
    )
    yield csv_lines([["prompt_id", "annotator", "category", "score", "counts", *versions]])
    for chunk in chunks(rows):
        lines = []
        for prompt, annotator, scores, present, latest, is_retired, revision, *seen in chunk:
            for key in (key for key in names if key in scores):
                counts = revision == latest and key in present and not is_retired
                lines.append([prompt, annotator, names[key], scores[key], counts, revision, *seen])
        yield csv_lines(lines)


def prompts_csv(round: Round) -> Iterator[str]:
    """`text` has a prompt's fields one after another. Named fields and attributes follow it."""
    study = round.study
    named = [] if study.columns == [TEXT_FIELD] else study.columns
    examples = Example.objects.filter(prompt=OuterRef("pk"))
    prompts = prompts_for_models(round).annotate(is_example=Exists(examples))
    header = ["id", "text", "group", "is_example"]
    for name in (*named, *study.attribute_names):
        header.append(f"{name} (2)" if name.casefold() in header else name)
    yield csv_lines([header])
    for chunk in chunks(prompts.values_list("source_id", "fields", "group", "is_example", "attributes")):
        lines = []
        for source_id, fields, group, is_example, attributes in chunk:
            more = [fields.get(name) for name in named] + [attributes.get(n) for n in study.attribute_names]
            lines.append([source_id, joined_text(fields, study.columns), group, is_example, *more])
        yield csv_lines(lines)


def categories_csv(round: Round) -> Iterator[str]:
    """In the form that a new study and `commonscore analyze` can read."""
    yield csv_lines(category_table(category_rows(round)))


def csv_lines(rows: Iterable[Iterable[Any]]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer).writerows(
        [as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return buffer.getvalue()


def _line(cells: Iterable[Any]) -> str:
    return csv_lines([cells]).removesuffix("\r\n") + "\n"


def _cell(text: str) -> str:
    return text if text.isalnum() else _line([text]).removesuffix("\n")
