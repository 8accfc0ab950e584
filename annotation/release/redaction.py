"""Takes people's names, and texts that may not be passed on, out of whatever a release quotes."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import product

from django.db.models import Q

from annotation.models import PromptVersion, Study
from annotation.queries.guideline_text import EXAMPLE_LENGTH
from annotation.queries.markdown import literal
from annotation.queries.prompts import text_start
from annotation.release.names import name_patterns, without_accents

SHORTEST_QUOTE = 12
MOST_PROMPTS_SEARCHED = 2_000
ADDRESS = re.compile(r"[\w.+\\-]+@[\w\\-]+(?:\.[\w\\-]+)+")


class Redaction:
    def __init__(self, study: Study, *, keeps_texts: bool) -> None:
        members = list(study.members.select_related("user", "participant").order_by("uid"))
        # Numbered in the order of their random ids, which tells nothing about who was invited first.
        people = [member for member in members if not member.is_model]
        annotators = [member for member in people if member.annotates]
        self.pseudonyms = {member.pseudonym: f"annotator-{n}" for n, member in enumerate(annotators, 1)}
        # Only ASCII letters end a name: Chinese puts no spaces between words, and Russian declines names.
        self.names = re.compile(rf"(?<![a-z])(?:{_any_of(name_patterns(people))})(?![a-z])", re.IGNORECASE)
        self.quotes = {} if keeps_texts else dict(_quotes(study))
        self.quoted = re.compile(_any_of(map(re.escape, self.quotes)), re.IGNORECASE)

    def __call__(self, text: str) -> str:
        text = self.quoted.sub(lambda quote: self.quotes.get(quote[0].lower(), "[a prompt]"), text)
        text = ADDRESS.sub("[address removed]", unicodedata.normalize("NFC", text))
        for name in reversed(list(self.names.finditer(without_accents(text)))):
            text = f"{text[: name.start()]}[name removed]{text[name.end() :]}"
        return text


def _quotes(study: Study) -> Iterator[tuple[str, str]]:
    """Each way in which a prompt's text is quoted, in lower case, with what stands in its place."""
    discussed = study.prompts.filter(Q(round_prompts__isnull=False) | Q(examples__isnull=False))
    searched = discussed if study.prompts.count() > MOST_PROMPTS_SEARCHED else study.prompts.all()
    for prompts, forms_of in ((searched, _as_people_quote), (discussed, _as_guidelines_quote)):
        present = prompts.values_list("source_id", "fields")
        earlier = PromptVersion.objects.filter(prompt__in=prompts).values_list("prompt__source_id", "fields")
        for source_id, fields in (*present, *earlier):
            for form in filter(None, forms_of([text for text in fields.values() if text])):
                yield form.lower(), f"[prompt {source_id}]"
                yield literal(form).lower(), f"[prompt {source_id}]"


def _as_people_quote(texts: list[str]) -> Iterator[str]:
    for text in (each[:EXAMPLE_LENGTH] for each in texts):
        yield from [text, text[: EXAMPLE_LENGTH - 1]] if len(text) == EXAMPLE_LENGTH else [text]
        # They leave out an opening such as "True or False:", and the full stop.
        statement = text.partition(": ")[2].rstrip(".?") if ": " in text[:20] else text.rstrip(".?")
        if len(statement) >= SHORTEST_QUOTE:
            yield statement


def _as_guidelines_quote(texts: list[str]) -> Iterator[str]:
    """Cut short, and with or without Markdown: an earlier version may be from before that was chosen."""
    for text, is_markdown in product(texts, (False, True)):
        yield text_start(text, EXAMPLE_LENGTH // len(texts), is_markdown=is_markdown)


def _any_of(patterns: Iterable[str]) -> str:
    """Single capitalised words last, so that a full name goes as one. With none, it matches nothing."""
    longest_first = sorted(set(patterns), key=lambda each: (each.startswith("(?-i:"), -len(each)))
    return "|".join(longest_first) or "(?!)"
