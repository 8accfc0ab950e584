"""Files, kept in the store in parts."""

from collections.abc import Callable, Iterable
from typing import Any

from django.db.models import QuerySet

from analysis.reading.source import Source
from annotation.db.turns import SHORT_REST, in_turns
from annotation.models.files import FilePart


def store_files(
    files: Iterable[Source], add_part: Callable[..., object], *, rest: float = SHORT_REST
) -> None:
    """`add_part` is given a `name`, a `part` and its `content`. Nobody may read the files until this ends."""
    parts = [
        (file, part, start)
        for file in files
        for part, start in enumerate(range(0, len(file.content) or 1, FilePart.BYTES))
    ]

    def add(batch: list[tuple[Source, int, int]]) -> None:
        for file, part, start in batch:
            add_part(name=file.name, part=part, content=file.content[start : start + FilePart.BYTES])

    in_turns(parts, add, doing="Storing the files", largest_batch=FilePart.AT_ONCE, rest=rest)


def read_files(parts: QuerySet[Any]) -> list[Source]:
    """By one query, so that a file which is being replaced is never read in half."""
    files: list[tuple[str, list[bytes]]] = []
    for name, part, content in parts.order_by("pk").values_list("name", "part", "content"):
        if part == 0:
            files.append((name, []))
        files[-1][1].append(content)
    return [Source(name, b"".join(contents)) for name, contents in files]
