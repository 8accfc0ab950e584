"""The flags that several commands share."""

import argparse
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from analysis.data.study import StudyData
from analysis.reading.categories import read_categories
from analysis.reading.options import ReadOptions, column_list, condition, scale_options
from analysis.reading.prompts import read_groups, read_prompts
from analysis.reading.question import Question
from analysis.reading.scores import read_scores, with_prompts
from analysis.reading.source import Source
from analysis.report.options import ORDERED_METRICS, ReportOptions


def add_out_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="the folder to write to")


def add_reading_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(
        "where the scores are (one of these, unless the names are usual)"
    ).add_argument
    columns = partial(add, metavar="COL,COL", default="")
    add("--score", metavar="COL", help="the one column of scores; a cell may hold a list")
    columns("--categories", help="a column for each category; or a round's categories.csv, for its scales")
    columns("--annotator-columns", help="a column for each annotator")
    add("--pattern", metavar="TEXT", help="column names such as {category}_rater{annotator} or Q{prompt}")
    columns("--count-columns", help="a column of votes for each label")

    add = parser.add_argument_group("what the other columns are").add_argument
    add("--prompt", metavar="COL[,COL]", default="", help="the columns that identify a prompt")
    add("--annotator", metavar="COL", help="the column that names the annotator")
    add("--annotator-per-file", action="store_true", help="each file or tab is one person's")
    add("--anonymous", action="store_true", help="rows name no annotator")
    add("--model-annotators", metavar="NAME,NAME", default="", help="annotators or columns that are models")
    add("--category", metavar="COL", help="the column that names the category")
    add("--text-column", metavar="COL", help="the column of prompts' texts")
    add("--group-column", metavar="COL", help="the column of prompts' groups")
    add("--ignore", metavar="COL,COL", default="", help="columns, files or tabs to leave out")

    add = parser.add_argument_group("what the cells mean").add_argument
    repeatable = partial(add, action="append", default=[])
    scales = "1-5, 1-5/0.5, poor<fair<good, favour,against, nominal or numbers; repeatable"
    repeatable("--scale", metavar="[CATEGORY=]SCALE", help=scales)
    repeatable("--missing", metavar="VALUE", help="a value that stands for no score; repeatable")
    repeatable("--cannot-tell", metavar="VALUE", help="a value that stands for “cannot tell”; repeatable")
    add("--blank", choices=("zero", "missing"), help="what an empty cell means")
    repeatable("--where", metavar="COL=VALUE", help="read only such rows; repeatable")
    add("--repeats", choices=("first", "last"), help="which of one person's differing scores to keep")


def read_options(options: argparse.Namespace) -> ReadOptions:
    described = _categories_file(options)
    return ReadOptions(
        prompt=column_list(options.prompt),
        annotator=options.annotator,
        annotator_per_file=options.annotator_per_file,
        anonymous=options.anonymous,
        model_annotators=column_list(options.model_annotators),
        category=options.category,
        score=options.score,
        categories=() if described else column_list(options.categories),
        annotator_columns=column_list(options.annotator_columns),
        pattern=options.pattern,
        count_columns=column_list(options.count_columns),
        text_column=options.text_column,
        group_column=options.group_column,
        ignore=column_list(options.ignore),
        where=tuple(map(condition, options.where)),
        repeats=options.repeats,
        blank=options.blank,
        missing=tuple(map(str.strip, options.missing)),
        cannot_tell=tuple(map(str.strip, options.cannot_tell)),
        described=tuple(read_categories(Source.from_path(described))) if described else (),
        **scale_options(options.scale),
    )


def _categories_file(options: argparse.Namespace) -> str | None:
    """`--categories` names a file here as it does for `study create`, if there is such a file."""
    path = Path(options.categories)
    is_file = path.suffix.lower() in (".csv", ".tsv", ".xlsx", ".json", ".jsonl") and path.is_file()
    return options.categories if is_file else None


def as_command(question: Question, command: Sequence[str]) -> str:
    """The question, ending in `command` as it was typed, but with the proposed options for reading."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    add_reading_arguments(parser)
    reading, rest = parser.parse_known_args(command)
    if (described := _categories_file(reading)) and question.options.categories:
        rest.insert(2, described)  # among the files, since the flag is now needed for columns
    elif described:
        rest += ["--categories", described]
    return question.for_command(rest)


def read_study(
    files: Sequence[Path], options: ReadOptions, prompts: Sequence[Path] = (), groups: Path | None = None
) -> StudyData:
    return with_prompts(
        read_scores(list(map(Source.from_path, files)), options),
        read_prompts(list(map(Source.from_path, prompts))) if prompts else None,
        read_groups(Source.from_path(groups)) if groups else None,
    )


def add_threshold_argument(parser: argparse._ActionsContainer) -> None:
    purpose = "lowest score that means “belongs” (default: mid-scale, for the paper's categories only)"
    parser.add_argument("--threshold", metavar="N", type=int, help=purpose)


def add_report_arguments(parser: argparse.ArgumentParser) -> None:
    default, group = ReportOptions(), parser.add_argument_group("the report")
    add_threshold_argument(group)
    add = group.add_argument
    add("--metric", choices=ORDERED_METRICS, default=default.metric, help="of alpha on ordered scales")
    add("--exclude", metavar="NAME,NAME", default="", help="annotators to leave out")
    resamples = "resamples for intervals; 0 for none (default: %(default)s)"
    add("--bootstrap", metavar="N", type=int, default=default.resamples, help=resamples)
    add(
        "--seed",
        metavar="N",
        type=int,
        default=default.seed,
        help="seeds the resamples (default: %(default)s)",
    )


def report_options(options: argparse.Namespace) -> ReportOptions:
    return ReportOptions(
        threshold=options.threshold,
        resamples=options.bootstrap,
        seed=options.seed,
        metric=options.metric,
        exclude=column_list(options.exclude),
    )
