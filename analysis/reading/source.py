import io
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path, PurePath

from analysis import limits
from analysis.errors import InputError


@dataclass(frozen=True)
class Source:
    """One file, from a disk, an upload or a download. Messages call it by `name`."""

    name: str
    content: bytes = field(repr=False)

    @classmethod
    def from_path(cls, path: str | Path) -> Source:
        path = Path(path)
        try:
            with path.open("rb") as file:
                too_large = path.stat().st_size > limits.FILE_BYTES
                # In pieces: a pipe states no size, and one read would reserve the whole limit.
                pieces = iter(partial(file.read, limits.MEGABYTE), b"")
                content = (
                    b"" if too_large else b"".join(islice(pieces, limits.FILE_BYTES // limits.MEGABYTE + 1))
                )
        except OSError as error:
            raise InputError(f"{path} cannot be read: {error.strerror}.") from error
        if too_large or len(content) > limits.FILE_BYTES:
            raise InputError(f"{path} is over the limit of {limits.FILE_BYTES // limits.MEGABYTE:,} MB.")
        return cls(path.name, content)

    @property
    def stem(self) -> str:
        return PurePath(self.name).stem

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    def lines(self) -> Iterator[str]:
        lines: Iterator[str] = io.TextIOWrapper(io.BytesIO(self.content), encoding="utf-8-sig")
        if self.content.startswith(b"```"):  # copied from a README or a chat, with its code fence
            lines = ("\n" if line.startswith("```") else line for line in lines)
        try:
            yield from lines
        except UnicodeDecodeError as error:
            raise InputError(f"{self.name} is not UTF-8 text. Save it as “CSV UTF-8” or as XLSX.") from error
