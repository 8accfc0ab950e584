"""Works out which columns name the prompt, the annotator and the category, where usual names do not."""

from collections.abc import Sequence

from analysis.reading import names
from analysis.reading.keys import combinations, varies_within
from analysis.reading.proposal.contents import Contents
from analysis.reading.proposal.identifiers import completing, holds_ids, is_unique
from analysis.reading.proposal.spare import Spare
from analysis.reading.question import Choice, Proposal
from analysis.reading.ratings.lists import holds_lists
from analysis.reading.ratings.pattern import compile_pattern
from analysis.reading.ratings.roles import Roles, find_roles, present
from analysis.reading.table import Column, Table, listed, quoted

SERVER_HEADER = ["prompt_id", "annotator", "category", "score"]


def propose_people_and_prompts(table: Table, proposal: Proposal, *, is_alone: bool) -> None:
    options = proposal.options
    roles = find_roles(table, options)
    spare = _candidates(table, roles, proposal)
    category = list(filter(None, [roles.category]))
    if options.annotator_columns or "{annotator}" in (options.pattern or ""):
        return
    has_columns_of_people = sum(names.is_plainly_annotator(column.name) for column in roles.spare) > 1
    if has_columns_of_people and not roles.annotator and not options.places_scores:
        return
    is_row_a_prompt = not roles.prompt or is_unique([*roles.prompt, *category])
    if has_columns_of_people and roles.prompt and is_row_a_prompt and roles.annotator and not options.columns:
        name = roles.annotator.name
        text = f"Each prompt has one row, so we would not take {quoted(name)} for its annotator."
        proposal.guess(text, ignore=(*options.ignore, name))
        return
    if is_row_a_prompt and roles.annotator and holds_lists(roles.annotator, needs_brackets=False):
        return
    if roles.annotator or options.anonymous:
        _propose_prompt(table, roles, spare, proposal)
    elif options.annotator_per_file or options.count_columns or not is_alone:
        return
    elif not is_row_a_prompt:
        _propose_annotator(roles, spare, proposal)
    elif not roles.prompt:
        _propose_both(table, spare, proposal)


def _candidates(table: Table, roles: Roles, proposal: Proposal) -> list[Column]:
    pattern = proposal.options.pattern
    scores = [column for column in roles.spare if pattern and compile_pattern(pattern).fullmatch(column.name)]
    scores += [*present(table, table.export.answers), *filter(None, [table.first(names.SCORE)])]
    return [column for column in roles.spare if column not in scores]


def _propose_prompt(table: Table, roles: Roles, spare: list[Column], proposal: Proposal) -> None:
    """Rows name their annotators, so rows about one prompt must share something."""
    if proposal.options.prompt or (roles.prompt and roles.prompt[0].counts.max() > 1):
        return
    known = list(filter(None, (roles.annotator, roles.category)))
    candidates = [*filter(None, [roles.text]), *spare]
    if roles.text and roles.text.counts.max() > 1:
        found = [roles.text]
    elif roles.annotator:
        found = completing(known, candidates, most=2)
    else:
        found = [c for c in candidates if c.name and not is_unique([c]) and not Contents(c).has_few_values][
            :1
        ]
    if found:
        seen = "No column has a usual name for prompts."
        if roles.prompt:
            seen = f"{table.place}: {roles.prompt[0]} differs in every row, so it is not the prompt."
        together = " together" if len(found) > 1 else ""
        columns = tuple(column.name for column in found)
        proposal.guess(f"{seen} We would tell prompts apart by {listed(columns)}{together}.", prompt=columns)


def _propose_annotator(roles: Roles, spare: list[Column], proposal: Proposal) -> None:
    """Each prompt has several rows."""
    known = [*roles.prompt, *filter(None, [roles.category])]
    seen = "Prompts have several rows each, and no column has a usual name for annotators."
    if found := completing(known, spare, most=1):
        proposal.guess(
            f"{seen} We would take their names from {quoted(found[0].name)}.",
            Choice("no annotator is named", {"annotator": None, "anonymous": True}),
            annotator=found[0].name,
        )
    else:
        proposal.guess(f"{seen} We would take each row for a different, unnamed person's.", anonymous=True)


def _propose_both(table: Table, spare: list[Column], proposal: Proposal) -> None:
    """Two columns that only together tell rows apart are the prompt and the annotator."""
    if len(table) < 6 or (
        len(spare) < 3 and not proposal.options.places_scores and not table.first(names.SCORE)
    ):
        return
    found = sorted(completing([], spare, most=2), key=lambda column: -len(column.values))
    # Two annotators' fine-grained scores can tell rows apart too, but they do not fill a grid.
    if len(found) != 2 or not _is_grid_or_text(found):
        return
    prompt, annotator = (column.name for column in found)
    proposal.guess(
        "No column has a usual name for prompts or annotators. "
        f"We would tell prompts apart by {quoted(prompt)}, and annotators by {quoted(annotator)}.",
        Choice("it is the other way round", {"prompt": (annotator,), "annotator": prompt}),
        prompt=(prompt,),
        annotator=annotator,
    )


def _is_grid_or_text(columns: list[Column]) -> bool:
    cells = len(columns[0].present()) * len(columns[1].present())
    return 2 * combinations(columns)[0] > cells or not all(Contents(column).is_numeric for column in columns)


def propose_ids(tables: Sequence[Table], proposal: Proposal) -> None:
    """Where each row is a prompt, a column of ids under an unusual name is better than the rows' numbers."""
    options = proposal.options
    roles = [find_roles(table, options) for table in tables]
    if "{prompt}" in (options.pattern or "") or any(each.prompt or each.annotator for each in roles):
        return
    for column in _candidates(tables[0], roles[0], proposal):
        others = [each for table in tables[1:] for each in present(table, [column.name])]
        if len(others) < len(tables) - 1 or not all(map(holds_ids, [column, *others])):
            continue
        if any(set(column.present()).isdisjoint(other.values) for other in others):
            continue
        if len(tables) == 1 and not proposal.doubts:
            proposal.settle(prompt=(column.name,))  # the same rows are the same prompts either way
        else:
            proposal.guess(
                f"No column has a usual name for prompts. We would take ids from {quoted(column.name)}.",
                Choice("those are no ids", {"prompt": (), "ignore": (*options.ignore, column.name)}),
                prompt=(column.name,),
            )
        return


def propose_rest_of_prompt(spare: Spare, proposal: Proposal) -> None:
    """A text that differs within an id, and that several people saw, is a part of what they rated."""
    prompt, rows = spare.roles.prompt, len(spare.table)
    if proposal.options.prompt or not prompt:
        return
    for contents in spare.columns:
        column = contents.column
        is_text = not spare.could_be_answers(contents) and column.filled.all() and not spare.is_plain(column)
        if is_text and spare.varies(contents) and 3 * combinations([*prompt, column])[0] <= 2 * rows:
            ids = tuple(part.name for part in prompt)
            proposal.guess(
                f"Rows with one {listed(ids)} differ in {quoted(column.name)}, "
                "so we would take them for different prompts.",
                Choice("they are one prompt", {"prompt": ids}),
                prompt=(*ids, column.name),
            )
            return


def propose_real_annotators(spare: Spare, proposal: Proposal) -> None:
    """A final label may be listed as one more annotator, and would raise the agreement."""
    column, options = spare.roles.annotator, proposal.options
    if not column or any(name == column.name for name, _ in options.where):
        return
    people = column.present()
    if finals := [name for name in people if names.is_final_label(name)]:
        kept = [(column.name, name) for name in people if name not in finals]
        proposal.guess(
            f"{listed(finals)} in {quoted(column.name)} may be a final label, and not a person. "
            "We would leave those rows out.",
            Choice("they count too", {"where": (*options.where, *((column.name, name) for name in people))}),
            where=(*options.where, *kept),
        )


def propose_category(table: Table, proposal: Proposal) -> None:
    """A column named `category` in which each prompt has one value is more likely the prompt's topic."""
    options = proposal.options
    roles = find_roles(table, options)
    column = roles.category
    if options.category or not column or len(column.present()) < 2 or is_server_export(table):
        return
    if not roles.prompt or not varies_within(column, roles.prompt):
        proposal.guess(
            f"Each prompt has just one value of {quoted(column.name)}, "
            "so we would not take it for what was rated.",
            Choice(
                "each of its values needs figures of its own",
                {"ignore": options.ignore, "category": column.name},
            ),
            ignore=(*options.ignore, column.name),
        )


def is_server_export(table: Table) -> bool:
    return [column.name for column in table.columns if column.name] == SERVER_HEADER
