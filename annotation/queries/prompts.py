from django.db.models import F, Q, QuerySet, TextField, Value
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Cast, Concat
from django.db.models.lookups import IContains
from django.utils.text import Truncator

from analysis.data.prompt import TEXT_FIELD, PromptFields, PromptRow
from annotation.errors import NotFound
from annotation.models import Example, Prompt, Round, Study
from annotation.models.prompts import OPAQUE_PREFIX
from annotation.queries.markdown import to_html, to_plain


def find_prompt(study: Study, source_id: str) -> Prompt:
    if "\0" not in source_id and (prompt := study.prompts.filter(source_id=source_id).first()):
        return prompt
    raise NotFound("This study has no such prompt.")


def known_id(path: str = "", *, hides_ids: bool) -> F | Concat:
    """A prompt's id as the reader may know it. `path` leads to the prompt, as "prompt__" does."""
    if hides_ids:
        return Concat(Value(OPAQUE_PREFIX), Cast(f"{path}pk", TextField()), output_field=TextField())
    return F(f"{path}source_id")


def search_prompts(study: Study, words: str, *, hides_ids: bool) -> QuerySet[Prompt]:
    """Those with these words in their id or in a field. With no words, all."""
    prompts = study.prompts.order_by("position")
    if not words:
        return prompts
    matches = Q(IContains(known_id(hides_ids=hides_ids), words))
    for column in study.columns:
        matches |= Q(IContains(KeyTextTransform(column, "fields"), words))
    return prompts.filter(matches)


def shown_fields(study: Study, prompt: Prompt) -> list[dict[str, str]]:
    """All that an annotator sees of a prompt. Even a column's name can give the answer away."""
    shown = []
    for field in study.prompt_fields:
        text = prompt.fields.get(field["column"], "")
        shown.append({"name": field["heading"], "text": text})
        if study.is_markdown:
            shown[-1]["html"] = to_html(text)
    return shown


def prompt_rows(round: Round) -> list[PromptRow]:
    return rows_of_prompts(round.study, round.prompts)


def rows_of_prompts(study: Study, prompts: QuerySet[Prompt]) -> list[PromptRow]:
    columns = study.columns
    stored = prompts.values_list("source_id", "fields", "group", "attributes")
    return [
        PromptRow(source_id, {column: fields.get(column, "") for column in columns}, group, attributes)
        for source_id, fields, group, attributes in stored
    ]


def fields_under_headings(study: Study, prompts: list[PromptRow]) -> PromptFields:
    if len(study.prompt_fields) < 2:
        return PromptFields()
    headings = {field["column"]: field["heading"] for field in study.prompt_fields}
    return PromptFields(headings, {prompt.id: prompt.fields for prompt in prompts}, study.is_markdown)


def fields_to_read(study: Study) -> list[str]:
    """What to pass to `read_prompts` for more of a study's prompts. A plain text may have any usual name."""
    return [] if study.columns == [TEXT_FIELD] else study.columns


def text_start(text: str, length: int, *, is_markdown: bool) -> str:
    """On one line, and without any Markdown."""
    start = text[: 4 * length]
    words = (to_plain(start) if is_markdown else start).split()
    return Truncator(" ".join(words)).chars(length)


def field_start(prompt: Prompt, column: str, length: int = 120) -> str:
    return text_start(prompt.fields.get(column, ""), length, is_markdown=prompt.study.is_markdown)


def _field_starts(prompt: Prompt, length: int) -> list[tuple[str, str]]:
    """With their headings. Several fields share the room, since prompts may share their first one."""
    fields = [field for field in prompt.study.prompt_fields if prompt.fields.get(field["column"])]
    return [(each["heading"], field_start(prompt, each["column"], length // len(fields))) for each in fields]


def short_text(prompt: Prompt, length: int) -> str:
    """Enough to know a prompt by."""
    return " · ".join(start for _, start in _field_starts(prompt, length))


def example_lines(example: Example, length: int) -> list[str]:
    """Its text and its ruling. Several fields get a line each, with the heading that a ruling may name."""
    starts = _field_starts(example.prompt, length) if example.prompt else []
    if len(starts) > 1:
        return [example.ruling or "An example", *(f"{heading}: {start}" for heading, start in starts)]
    text = short_text(example.prompt, length) if example.prompt else Truncator(example.text).chars(length)
    return [f"{text} ({example.ruling})" if example.ruling else text]
