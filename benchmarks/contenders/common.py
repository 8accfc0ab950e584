import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from benchmarks.measuring import FAILURES, Client, Load
from tests.harness.processes import Process

PROMPTS, MANY_PROMPTS, CROWD, PANEL, CATEGORIES = 200, 20_000, 16, 5, 8
LARGE_PANEL = 10 * PANEL


@dataclass(frozen=True)
class Figures:
    one_client: Load
    crowd: Load
    save_and_next: Load | None
    as_its_page_does: Load | None
    import_prompts: float
    export: float
    large_export: float | None
    dashboard: float | None
    first_start: float


def prompt_text(number: int) -> str:
    return f"True or False: Statement {number} says that horses swim."


def scores(number: int) -> list[int]:
    """Near a truth that everyone shares, so that there is some agreement to compute."""
    truth = random.Random(number).choices(range(6), k=CATEGORIES)
    return [min(5, max(0, score + random.randint(-1, 1))) for score in truth]


def installed(folder: Path, requirement: str, program: str, python: str = sys.executable) -> Path:
    """A peer's program, in a virtual environment of its own."""
    venv = folder.resolve() / program
    if not (venv / "bin" / program).exists():
        subprocess.run([python, "-m", "venv", venv], check=True)
        subprocess.run([venv / "bin" / "pip", "install", "--quiet", requirement], check=True)
    return venv / "bin" / program


@contextmanager
def running(command: Sequence[object], home: Path, port: int, page: str, **settings: str) -> Iterator[float]:
    """Yields the seconds that the peer took to serve `page`."""

    def answers() -> bool:
        with suppress(*FAILURES):
            Client(port).send("GET", page)
            return True
        return False

    environment = {"PATH": os.defpath, "HOME": str(home), "TMPDIR": str(home), **settings}
    start = time.perf_counter()
    process = Process(list(map(str, command)), home / "log", cwd=home, env=environment)
    try:
        process.wait_for(answers, "the peer was up")
        yield time.perf_counter() - start
    finally:
        process.kill()
