"""Rows that perhaps should not count, and scores that repeat."""

import re
from collections.abc import Sequence

from analysis.plurals import counted
from analysis.reading import names
from analysis.reading.exports.recognise import LIST
from analysis.reading.keys import combinations
from analysis.reading.options import ReadOptions
from analysis.reading.question import Choice, Proposal
from analysis.reading.ratings.collect import Collected
from analysis.reading.ratings.gather import Answers
from analysis.reading.ratings.layout import Layout
from analysis.reading.table import Column, Table, listed, quoted

_BAD = re.compile(
    r"reject|spam|invalid|exclu|cancel|discard|preview|survey test|taint|returned|timed.out|skip"
)
_GOOD = re.compile(r"(?:is|was)?(?:valid|approved|accepted|included?|keep)|.*pass(?:ed)?.*")
_ANSWERS = re.compile(r"annot|rat|label|judg|score")
_STATUSES = 8  # a column with more different values than this holds no status
_FEW_CATEGORIES = 12


def rejections(column: Column) -> list[str]:
    """The values with which this column seems to mark rows as not to be counted."""
    if len(column.values) > 4 * _STATUSES or len(values := column.present()) > _STATUSES:
        return []
    if _BAD.search(column.key):
        marks = [value for value in values if value.casefold() not in names.NO]
    elif _GOOD.fullmatch(column.key):
        marks = [value for value in values if value.casefold() in names.NO]
    else:
        marks = [value for value in values if len(value) < 30 and _BAD.search(value.casefold())]
    return marks if len(marks) < len(values) or not column.filled.all() else []


def propose_list(table: Table, proposal: Proposal) -> None:
    """JSON with several lists of objects, such as experts' and crowd workers', is seldom one study."""
    options = proposal.options
    column = table.first([LIST])
    if not column or LIST in (*options.ignore, *options.columns, *(name for name, _ in options.where)):
        return
    first, *others = sorted(column.present(), key=lambda name: not _ANSWERS.search(name.casefold()))
    choices = [
        Choice(f"they are in {quoted(name)}", {"where": (*options.where, (LIST, name))})
        for name in others[:5]
    ]
    proposal.guess(
        f"{table.place} has several lists of objects. We would read the ratings in {quoted(first)} alone.",
        *choices,
        Choice("all of them count", {"where": options.where, "ignore": (*options.ignore, LIST)}),
        where=(*options.where, (LIST, first)),
    )


def propose_rows(columns: Sequence[Column], proposal: Proposal) -> None:
    for column in columns:
        marks, options = rejections(column), proposal.options
        kept = [value for value in column.present() if value not in marks]
        if not column.filled.all():
            kept.append("")
        rows = counted(int(column.where(marks.__contains__).sum()), "row")
        proposal.guess(
            f"{quoted(column.name)} is {listed(marks)} in {rows}, which we would leave out.",
            Choice(
                "those rows count too", {"where": options.where, "ignore": (*options.ignore, column.name)}
            ),
            where=(*options.where, *((column.name, value) for value in kept)),
        )


def propose_repeats(answers: Answers, collected: Collected, options: ReadOptions, proposal: Proposal) -> None:
    """One person seems to give a prompt two different scores. Often they are two people, or two prompts.

    `options` are those that the answers were read with.
    """
    later, earlier = collected.differing[0].tolist()
    first, second = (quoted(answers.values[answers.value[answer]]) for answer in (later, earlier))
    person = quoted(answers.annotators[answers.annotator[later]])
    prompt = quoted(answers.prompts[answers.prompt[later]])
    category = quoted(answers.categories[answers.category[later]])
    seen = (
        f"{answers.place(later)}: {person} gives prompt {prompt} a {first} for {category}, but a {second} in "
        f"{answers.place(earlier)} ({counted(len(collected.differing), 'such repeat')} in all)."
    )
    layout = answers.origin(later)[0].layout
    is_across_files = layout is not answers.origin(earlier)[0].layout
    is_common = 10 * len(collected.differing) > collected.ratings.score_count
    annotator = layout.roles.annotator
    if is_across_files and annotator and len(annotator.present()) == 1:
        proposal.guess(
            f"{seen} We would take each file for a different person's.",
            Choice(
                "it is one person, whose last score counts", {"annotator_per_file": False, "repeats": "last"}
            ),
            annotator_per_file=True,
            annotator=None,
        )
    elif is_common and not is_across_files and (column := _telling_apart(layout)):
        _propose_column(seen, layout, column, options, proposal)
    else:
        proposal.guess(
            f"{seen} We would keep each person's first score.",
            Choice("the last is a correction", {"repeats": "last"}),
            repeats="first",
        )


def _key(layout: Layout) -> list[Column]:
    return [*layout.roles.prompt, *filter(None, (layout.roles.annotator, layout.roles.category))]


def _telling_apart(layout: Layout) -> Column | None:
    """The spare column with the fewest values among those with which no row repeats another."""
    rows, scores = len(layout.table), {score.column for score in layout.scores}
    spare = [c for c in layout.roles.spare if c.name and c not in scores and 2 * len(c.values) <= rows]
    telling = [column for column in spare if combinations([*_key(layout), column])[0] == rows]
    return min(telling, key=lambda column: len(column.values), default=None) if layout.roles.prompt else None


def _propose_column(
    seen: str, layout: Layout, column: Column, options: ReadOptions, proposal: Proposal
) -> None:
    prompt = tuple(part.name for part in layout.roles.prompt)
    only_last = Choice("only the last score counts", {"prompt": prompt, "category": None, "repeats": "last"})
    text = f"{seen} They differ in {quoted(column.name)}, which we would take for"
    has_categories = layout.roles.category or options.categories or "{category}" in (options.pattern or "")
    if has_categories or len(column.present()) > _FEW_CATEGORIES:
        proposal.guess(f"{text} a part of the prompt's id.", only_last, prompt=(*prompt, column.name))
    else:
        as_prompt = Choice("they are different prompts", {"category": None, "prompt": (*prompt, column.name)})
        proposal.guess(f"{text} the category.", as_prompt, only_last, category=column.name)
