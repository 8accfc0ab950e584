"""Reads ratings in three steps: tables, a mapping, and then the ratings. docs/files.md describes them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from analysis.data.model_answers import answered_prompts
from analysis.data.prompt import PromptRow
from analysis.data.scale import Scale
from analysis.data.study import StudyData
from analysis.errors import InputError
from analysis.reading import gordon_hobbs, names
from analysis.reading.exports.choices import with_checklists
from analysis.reading.options import ReadOptions
from analysis.reading.proposal.columns import propose_columns
from analysis.reading.proposal.not_people import propose_final_sheets, propose_models
from analysis.reading.proposal.rows import propose_list, propose_repeats
from analysis.reading.proposal.scales import propose_scales, refuse_off_scale
from analysis.reading.question import Doubt, Proposal, Question
from analysis.reading.ratings.about_prompts import prompt_attributes, prompt_groups, prompt_texts
from analysis.reading.ratings.checks import check_agreement_is_possible, check_layouts, check_named_columns
from analysis.reading.ratings.collect import Collected, collect
from analysis.reading.ratings.gather import Answers
from analysis.reading.ratings.layout import Layout, lay_out
from analysis.reading.ratings.levels import read_levels
from analysis.reading.ratings.models import models_in, peoples_answers, with_marked_models
from analysis.reading.ratings.notes import reading_notes, summary
from analysis.reading.ratings.roles import kept_rows, kept_tables
from analysis.reading.ratings.tables import rating_files
from analysis.reading.source import Source
from analysis.reading.table import Table, quoted

_NO_OPTIONS = ReadOptions()


@dataclass
class Reading:
    """How far the reader got: to a `problem`, or to a `study` that stands only if there is no doubt."""

    tables: list[Table]
    proposal: Proposal
    layouts: list[Layout] = field(default_factory=list)
    answers: Answers | None = None
    scales: dict[str, Scale] = field(default_factory=dict)
    study: StudyData | None = None
    problem: InputError | None = None

    def confirmed(self) -> StudyData:
        """The study, if the files and the given options left no doubt."""
        options, doubts = self.proposal.options, self.proposal.doubts
        if self.study is None:
            assert self.problem is not None
            if not doubts:
                raise self.problem
            own = self.problem.doubts if isinstance(self.problem, Question) else [Doubt(str(self.problem))]
            raise Question(options, [*doubts, *own]) from self.problem
        if doubts:
            raise Question(options, doubts, summary(self.study.ratings))
        return self.study


def read_scores(sources: Sequence[Source], options: ReadOptions = _NO_OPTIONS) -> StudyData:
    """The scores in these files, with what stands beside them. Raises a `Question` rather than guess."""
    return interpret(*rating_files(sources, options)).confirmed()


def interpret(files: Sequence[Sequence[Table]], options: ReadOptions) -> Reading:
    """`files` holds the tables of each file: a tab may list prompts alone, but every file needs scores."""
    if not files:
        raise InputError("Choose at least one file of ratings.")
    tables = with_checklists([table for tables in files for table in tables])
    given = Proposal(with_marked_models(tables, options))
    while True:
        reading = Reading(tables, Proposal(given.options, list(given.doubts)))
        try:
            answers, collected = _read(reading, [[table.place for table in tables] for tables in files])
            if len(collected.differing) and not given.options.repeats:
                # Settling repeats may change what the columns are, so everything is worked out again.
                propose_repeats(answers, collected, reading.proposal.options, given)
                continue
            reading.study = _study(reading, answers, collected)
        except InputError as problem:
            reading.problem = problem
        return reading


def _read(reading: Reading, places: Sequence[Sequence[str]]) -> tuple[Answers, Collected]:
    proposal = reading.proposal
    check_named_columns(reading.tables, proposal.options)
    were_scores_placed = proposal.options.places_scores
    propose_list(reading.tables[0], proposal)
    propose_columns(_kept(reading.tables, proposal.options), proposal)
    reading.layouts = _laid_out(reading.tables, proposal.options)
    if propose_final_sheets(reading.layouts, proposal):
        reading.layouts = _laid_out(reading.tables, proposal.options)
    check_layouts(reading.layouts, places, proposal.options)
    reading.answers = answers = peoples_answers(reading.layouts, proposal.options)
    if not were_scores_placed and propose_models(answers, proposal):
        reading.answers = answers = peoples_answers(reading.layouts, proposal.options)
    was_blank_zero = proposal.options.blank == "zero"
    reading.scales = propose_scales(reading.layouts, answers, proposal)
    if proposal.options.blank == "zero" and not was_blank_zero:
        reading.answers = answers = peoples_answers(reading.layouts, proposal.options)
        reading.scales = propose_scales(reading.layouts, answers, proposal)
    levels = read_levels(answers, reading.scales, proposal.options)
    refuse_off_scale(answers, levels, reading.scales, proposal)
    return answers, collect(answers, levels, reading.scales, proposal.options)


def _laid_out(tables: Sequence[Table], options: ReadOptions) -> list[Layout]:
    kept = _kept(tables, options)
    return [lay_out(table, options, is_alone=len(kept) == 1) for table in kept]


def _kept(tables: Sequence[Table], options: ReadOptions) -> list[Table]:
    kept = [
        table for table in (kept_rows(table, options) for table in kept_tables(tables, options)) if len(table)
    ]
    if not kept:
        wanted = " and ".join(f"{quoted(value)} in {quoted(column)}" for column, value in options.where)
        raise InputError(f"No row has {wanted}.")
    return kept


def _study(reading: Reading, answers: Answers, collected: Collected) -> StudyData:
    layouts, options, ratings = reading.layouts, reading.proposal.options, collected.ratings
    texts, groups = prompt_texts(layouts, answers, options), prompt_groups(layouts, answers, options)
    models = models_in(layouts, options, dict(zip(ratings.categories, ratings.scales, strict=True)))
    if not models:  # One person is enough to correct a model by.
        check_agreement_is_possible(ratings, layouts, options)
    checklists = {name: row for layout in layouts for name, row in layout.table.export.checklists.items()}
    checklists |= {row.name: row.checklist for row in options.described if row.checklist}
    by_key = {names.name_key(name): checklist for name, checklist in checklists.items()}
    categories = gordon_hobbs.respelled(ratings.categories)
    prompts = answered_prompts(ratings, models)
    return StudyData(
        replace(ratings, categories=categories),
        models=models,
        texts=_of(prompts, texts),
        groups=_of(prompts, groups),
        attributes={name: _of(prompts, each) for name, each in prompt_attributes(layouts, answers).items()},
        checklists={name: by_key[key] for name in categories if (key := names.name_key(name)) in by_key},
        confidence=collected.confidence,
        reading_notes=reading_notes(layouts, answers, collected, options),
    )


def _of(prompts: Sequence[str], by_prompt: Mapping[str, str]) -> dict[str, str]:
    return {prompt: value for prompt in prompts if (value := by_prompt.get(prompt))} if by_prompt else {}


def with_prompts(
    study: StudyData, prompts: Sequence[PromptRow] | None = None, groups: Mapping[str, str] | None = None
) -> StudyData:
    """Adds texts, attributes and groups that came apart from the scores."""
    if prompts is not None:
        texts = _of_scored(study, {row.id: row.text for row in prompts}, "prompts")
        scored = [row for row in prompts if row.id in texts]
        attributes = {name: dict(values) for name, values in study.attributes.items()}
        for row in scored:
            for name, value in row.attributes.items():
                if value:
                    attributes.setdefault(name, {})[row.id] = value
        own_groups = {row.id: row.group for row in scored if row.group}
        study = replace(
            study,
            texts={**study.texts, **texts},
            groups={**study.groups, **own_groups},
            attributes=attributes,
        )
    return study if groups is None else replace(study, groups=_of_scored(study, groups, "groups"))


def _of_scored(study: StudyData, by_prompt: Mapping[str, str], things: str) -> dict[str, str]:
    if found := _of(answered_prompts(study.ratings, study.models), by_prompt):
        return found
    raise InputError(
        f"None of the {things} has the id of a scored prompt, such as {quoted(study.ratings.prompts[0])}."
    )
