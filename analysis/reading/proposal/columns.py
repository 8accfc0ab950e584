"""Works out which columns hold the scores, and whose they are. Whatever is not plain becomes a doubt."""

from collections.abc import Sequence

from analysis.errors import InputError
from analysis.reading import names
from analysis.reading.cells import number
from analysis.reading.proposal.contents import Contents, stacked
from analysis.reading.proposal.people_and_prompts import (
    propose_category,
    propose_ids,
    propose_people_and_prompts,
    propose_real_annotators,
    propose_rest_of_prompt,
)
from analysis.reading.proposal.people_in_columns import propose_people_in_columns
from analysis.reading.proposal.people_in_rows import propose_people_in_rows
from analysis.reading.proposal.rows import propose_rows
from analysis.reading.proposal.spare import Spare
from analysis.reading.proposal.survey import is_survey, propose_survey
from analysis.reading.question import Proposal
from analysis.reading.table import Table


def propose_columns(tables: Sequence[Table], proposal: Proposal) -> None:
    table, labels = stacked(tables), [table.label for table in tables]
    has_prompts_in_columns = is_survey(table, proposal.options, is_alone=len(tables) == 1)
    if not proposal.options.places_scores:
        _refuse_unnamed_scores(table)
    if not has_prompts_in_columns:
        propose_people_and_prompts(table, proposal, is_alone=len(tables) == 1)
    if not proposal.options.places_scores:
        spare = Spare(table, proposal.options)
        if has_prompts_in_columns:
            propose_survey(spare, proposal)
        elif _has_people_in_rows(spare, labels, proposal) or not propose_people_in_columns(spare, proposal):
            propose_people_in_rows(spare, labels, proposal)
        if not has_prompts_in_columns:
            propose_rest_of_prompt(spare, proposal)
            propose_ids(tables, proposal)
        propose_real_annotators(spare, proposal)
        propose_rows(spare.statuses, proposal)
    propose_category(table, proposal)


def _has_people_in_rows(spare: Spare, labels: Sequence[str], proposal: Proposal) -> bool:
    """Several tables are one annotator each, unless their columns are plainly annotators."""
    if spare.roles.annotator or proposal.options.annotator_per_file:
        return True
    if proposal.options.anonymous and any(column.counts.max() > 1 for column in spare.roles.prompt):
        return True
    is_person = names.is_plainly_annotator if spare.roles.category else names.is_numbered_annotator
    return len(labels) > 1 and sum(is_person(contents.name) for contents in spare.columns) < 2


def _refuse_unnamed_scores(table: Table) -> None:
    named = [column for column in table.columns if column.name]
    are_answers = [number(column.name) is not None and column.name in column.values for column in named]
    if named and all(are_answers[1:] or are_answers) and len(table) > 2 * len(named):
        advice = "If it is one, say which of its columns hold the scores. If not, add a row of names."
        raise InputError(f"{table.place}: its first row looks like scores, and not like a header. {advice}")
    for column in table.columns[1:]:  # the first may hold the rows' names
        if not column.name and Contents(column).is_numeric:
            numbers = column.where(lambda cell: number(cell) is not None)
            table.refuse(column, numbers, "{} is in a column with no name.", "Name or delete the column.")
