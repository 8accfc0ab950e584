import html
import re
from functools import lru_cache

from django.utils.html import strip_tags
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore

_MARKUP = re.compile(r"([\\`*_\[\]<>&#])")
# Raw HTML stays text, and an image would make readers' browsers contact another host.
_markdown = MarkdownIt("commonmark", {"html": False}).disable("image").enable("table")


def _give_directions(state: StateCore) -> None:
    """An Arabic paragraph after an English one runs from right to left."""
    for token in state.tokens:
        if token.level == 0 and token.nesting == 1:
            token.attrSet("dir", "auto")


_markdown.core.ruler.push("directions", _give_directions)


@lru_cache(maxsize=256)
def to_html(text: str) -> SafeString:
    return mark_safe(_markdown.render(text))


def to_plain(text: str) -> str:
    """The words without their markup, for a heading or a list."""
    return html.unescape(strip_tags(_markdown.render(text).replace("<li>", "• ")))


def literal(text: str) -> str:
    """Text that reads the same after rendering, on one line."""
    return _MARKUP.sub(r"\\\1", " ".join(text.split()))


def from_literal(text: str) -> str:
    """Undoes `literal`."""
    return re.sub(rf"\\{_MARKUP.pattern}", r"\1", text)
