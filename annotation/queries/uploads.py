"""Reads an upload's files."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from analysis.data.prompt import PromptRow
from analysis.data.study import StudyData
from analysis.errors import InputError
from analysis.reading.names import name_key
from analysis.reading.options import ReadOptions
from analysis.reading.prompts import read_groups, read_prompts
from analysis.reading.ratings.tables import rating_files
from analysis.reading.scores import Reading, interpret, with_prompts
from analysis.reading.source import Source
from annotation.db.files import read_files
from annotation.models import Upload, UploadedFile


@dataclass(frozen=True)
class Files:
    scores: Sequence[Source]
    prompts: Sequence[Source] = ()
    groups: Source | None = None

    def read_companions(self) -> tuple[list[PromptRow] | None, dict[str, str] | None]:
        prompts = read_prompts(self.prompts) if self.prompts else None
        return prompts, read_groups(self.groups) if self.groups else None


def kept_files(upload: Upload) -> Files:
    holds = UploadedFile.Holds
    scores, prompts, groups = (
        read_files(upload.files.filter(holds=each)) for each in (holds.SCORES, holds.PROMPTS, holds.GROUPS)
    )
    return Files(scores, prompts, groups[0] if groups else None)


def read_upload(files: Files, options: ReadOptions) -> Reading:
    return interpret(*rating_files(files.scores, options))


def with_companions(data: StudyData, files: Files) -> StudyData:
    return with_prompts(data, *files.read_companions())


def shown_reading(upload: Upload) -> Reading:
    """By the choices so far. A scale for a category that a later choice did away with is dropped."""
    files = kept_files(upload)
    tables, options = rating_files(files.scores, ReadOptions.from_given(upload.choices))
    reading = interpret(tables, options)
    if reading.answers:
        present = set(map(name_key, reading.answers.categories))
        scales = {name: scale for name, scale in options.scales.items() if name_key(name) in present}
        if scales != options.scales:
            reading = interpret(tables, replace(options, scales=scales))
    if reading.study:
        try:
            with_companions(reading.study, files)
        except InputError as problem:
            reading.study, reading.problem = None, problem
    return reading
