from collections.abc import Mapping
from dataclasses import dataclass, field

TEXT_FIELD = "text"  # the one field of a prompt that is just a text


@dataclass(frozen=True)
class PromptRow:
    id: str
    fields: Mapping[str, str]  # what annotators see, by column and in order
    group: str = ""
    attributes: Mapping[str, str] = field(default_factory=dict)  # other columns, which they never see

    @classmethod
    def plain(cls, id: str, text: str, group: str = "") -> PromptRow:
        return cls(id, {TEXT_FIELD: text}, group)

    @property
    def text(self) -> str:
        return "\n\n".join(filter(None, self.fields.values()))


@dataclass(frozen=True)
class PromptFields:
    """The parts of prompts that have several, for a report to show apart. Empty where they have one."""

    headings: Mapping[str, str] = field(default_factory=dict)  # by column, in order
    texts: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # by prompt id, then by column
    is_markdown: bool = False

    def of(self, prompt_id: str) -> list[tuple[str, str]]:
        """Each heading with its text."""
        texts = self.texts.get(prompt_id, {})
        return [(heading, texts[column]) for column, heading in self.headings.items() if texts.get(column)]
