"""The Jinja environment and the self-contained page that every downloadable report shares."""

from importlib.resources import files
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

from analysis.plurals import counted
from analysis.report.change import outlook
from analysis.report.wording import listed, number, p_value, percent, signed

# A report fetches nothing and leads nowhere, whatever a prompt holds.
_markdown = (
    MarkdownIt("commonmark", {"html": False})
    .disable(["image", "link", "autolink", "reference"])
    .enable("table")
)


def records(table: pd.DataFrame) -> list[Any]:
    return table.to_dict("records")


def paragraphs(text: str, most: int | None = None) -> list[str]:
    """Past `most` characters, a text keeps its start and its end: a summary comes after its article."""
    lines = [line for line in text.splitlines() if line.strip()]
    if most is None or sum(map(len, lines)) <= most:
        return lines
    *start, last = lines
    if not start:
        return [_shortened(last, most)]
    last = _shortened(last, most // 2)
    return [*_shortened("\n".join(start), most - len(last)).splitlines(), last]


def markdown(text: str, most: int) -> Markup:
    return Markup(_markdown.render(_shortened(text, most)))


def _shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most].rstrip()}…"


environment = Environment(
    loader=PackageLoader("analysis"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
environment.filters.update(
    number=number,
    signed=signed,
    percent=percent,
    p_value=p_value,
    whole=lambda value: number(value, 0),
    records=records,
    counted=counted,
    listed=listed,
    outlook=outlook,
    paragraphs=paragraphs,
    markdown=markdown,
)
environment.tests["known"] = pd.notna


def standalone(title: str, body: str) -> str:
    """A whole page around `body`, which is trusted HTML, with its styles inside and nothing to fetch."""
    static = files("analysis") / "static"
    styles = "".join((static / name).read_text(encoding="utf-8") for name in ("theme.css", "report.css"))
    page = environment.get_template("standalone.html")
    return page.render(title=title, body=Markup(body), styles=Markup(styles))
