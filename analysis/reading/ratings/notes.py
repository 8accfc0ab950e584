"""Says how the files were read, and what was left out, so that a misreading shows."""

from collections.abc import Iterator, Sequence
from string import ascii_uppercase

import numpy as np

from analysis.data.model_answers import is_named_like_a_model
from analysis.data.ratings import MISSING, Ratings
from analysis.data.scale import YES_NO, Ordered, Scale
from analysis.plurals import counted
from analysis.reading import names
from analysis.reading.cells import answer_key
from analysis.reading.options import ReadOptions
from analysis.reading.proposal.rows import rejections
from analysis.reading.ratings.collect import Collected
from analysis.reading.ratings.gather import Answers
from analysis.reading.ratings.layout import Layout
from analysis.reading.ratings.levels import UNSURE, counts_by_place, reserved_levels
from analysis.reading.table import Column, listed, quoted

_LISTED = 40


def summary(ratings: Ratings) -> str:
    """Such as "3 annotators, 7,000 prompts, 21,000 scores; yes or no"."""
    people = "unnamed annotators" if ratings.is_anonymous else counted(len(ratings.annotators), "annotator")
    counts = [people, counted(len(ratings.prompts), "prompt"), counted(ratings.score_count, "score")]
    if len(ratings.categories) > 1:
        counts.insert(2, f"{len(ratings.categories):,} categories")
    scales = list(dict.fromkeys(map(_scale_words, ratings.scales)))
    return f"{', '.join(counts)}; {scales[0] if len(scales) == 1 else f'{len(scales)} different scales'}."


def _scale_words(scale: Scale) -> str:
    if scale == YES_NO:
        return "yes or no"
    if isinstance(scale, Ordered) and scale.step:
        return f"the scale {scale}"
    return f"{scale.size} {'ordered points' if scale.is_ordered else 'labels in no order'}"


def reading_notes(
    layouts: Sequence[Layout], answers: Answers, collected: Collected, options: ReadOptions
) -> list[str]:
    places: dict[str, list[str]] = {}  # by sentence, since several tables are mostly alike
    for layout in layouts:
        for sentence in dict.fromkeys(_about_table(layout, options)):
            places.setdefault(sentence, []).append(layout.table.place)
    notes = [
        sentence if len(tables) == len(layouts) else f"In {listed(tables)}: {sentence}"
        for sentence, tables in places.items()
    ]
    return [
        *notes,
        *_about_people(collected.ratings.annotators, options),
        *_about_cells(answers, collected, options),
    ]


def _names(columns: Sequence[Column], most: int = _LISTED) -> str:
    return listed((column.name or f"column {column.position}" for column in columns), most)


def _about_table(layout: Layout, options: ReadOptions) -> Iterator[str]:
    table, roles = layout.table, layout.roles
    if table.export.tool:
        yield f"Read as an export from {table.export.tool}."
    if layout.scores:
        yield _about_scores(layout, options)
        yield _about_prompts(layout)
        yield _about_annotators(layout)
    for role, column in (("Categories", roles.category), ("Texts", roles.text), ("Groups", roles.group)):
        if column:
            yield f"{role} are in {quoted(column.name)}."
    if roles.confidence:
        yield f"Confidence is in {quoted(roles.confidence.name)}."
    filters = {name for name, _ in options.where} | set(options.model_annotators)
    unused = [
        c for c in layout.unused if c.name not in filters and (c.name or c.position > 1) and any(c.values)
    ]
    if unused:
        yield f"Not read as scores: {_names(unused, most=len(unused))}."
    for column in unused:
        if marks := rejections(column):
            yield f"Rows in which {quoted(column.name)} is {listed(marks)} were counted like the others."
    yield from table.notes


def _about_scores(layout: Layout, options: ReadOptions) -> str:
    columns = _names([score.column for score in layout.scores])
    if options.count_columns:
        return f"Votes for each label are counted in {columns}."
    if options.pattern:
        count = counted(len(layout.scores), "column")
        return f"Scores are in the {count} named like {quoted(options.pattern)}."
    if options.categories:
        return f"Scores are in a column for each category: {columns}."
    if options.annotator_columns:
        return f"Scores are in a column for each annotator: {columns}."
    return f"Scores are in {columns}{', as a list in each cell' if layout.has_lists else ''}."


def _about_prompts(layout: Layout) -> str:
    named = [column for column in layout.roles.prompt if column.name and column.position]
    if layout.scores[0].prompt:
        return f"Prompts are told apart by the columns' names{f' and by {_names(named)}' if named else ''}."
    return f"Prompts are told apart by {_names(named)}." if named else "Each row is a prompt."


def _about_annotators(layout: Layout) -> str:
    annotator = layout.scores[0].annotator
    if annotator is None:
        return "No annotator is named."
    if isinstance(annotator, Column):
        return (
            f"Annotators are named in {quoted(annotator.name)}."
            if annotator.name
            else "Each row is an annotator."
        )
    is_own_file = all(score.annotator == layout.table.label for score in layout.scores)
    return (
        "Each file or tab is one annotator's." if is_own_file else "The columns' names give the annotators."
    )


def _about_people(annotators: Sequence[str], options: ReadOptions) -> Iterator[str]:
    """Options that say where the scores are stop the reader from asking about these."""
    finals = list(filter(names.is_final_label, annotators))
    # `G` after `A`, `B` and `C`. It may well be an initial, which is too common to ask about.
    letters = sorted(name for name in options.annotator_columns if name != "G")
    if "G" in annotators and 1 < len(letters) < 6 and letters == list(ascii_uppercase[: len(letters)]):
        finals.append("G")
    if finals:
        yield f"Counted {listed(finals)} among the people, though by name that may be a gold or final label."
    if models := list(filter(is_named_like_a_model, annotators)):
        yield f"Counted {listed(models)} among the people, though by name that may be a model."


def _about_cells(answers: Answers, collected: Collected, options: ReadOptions) -> Iterator[str]:
    reserved, times = reserved_levels(options), np.bincount(answers.value, minlength=len(answers.values))
    for cell, count in zip(answers.values, times.tolist(), strict=True):
        level = reserved.get(answer_key(cell))
        if count and not cell:
            yield f"Read {counted(count, 'blank cell')} as 0, or no."
        elif count and level == MISSING:
            yield f"Left out {counted(count, 'cell')} with {quoted(cell)}, which means no score."
        elif count and level == UNSURE:
            yield f"Read {counted(count, 'cell')} with {quoted(cell)} as “cannot tell”."
    labels = list(dict.fromkeys(origin.score.label for origin in answers.origins if origin.score.label))
    if counts_by_place(labels, scale := collected.ratings.scales[0], options):
        yield f"The columns of votes stand for the points of {scale}, in that order."
    if collected.same_repeats:
        yield f"Left out {counted(collected.same_repeats, 'score')} that repeated the same person's score."
    if len(collected.differing):
        dropped = counted(len(collected.differing), "score")
        yield f"Where one person's scores differed, kept the {options.repeats} and left out {dropped}."
