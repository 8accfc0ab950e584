"""The same jobs in Potato, Label Studio and Commonscore."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from benchmarks.contenders import commonscore, label_studio, potato
from benchmarks.contenders.common import Figures
from benchmarks.measuring import duration, print_table


class Job(NamedTuple):
    name: str
    figure: Callable[[Figures], float | None]
    times_better: float = 0  # than the faster peer
    most_seconds: float = 0
    is_rate: bool = False


JOBS = [
    Job("Saves a second, 16 clients", lambda each: each.crowd.rate, 3, is_rate=True),
    Job("p99 of those saves", lambda each: each.crowd.percentile(99), 2),
    Job(
        "Save and get the next prompt, a second",
        lambda each: each.save_and_next and each.save_and_next.rate,
        15,
        is_rate=True,
    ),
    Job(
        "The same, with the requests that each product's page makes",
        lambda each: each.as_its_page_does and each.as_its_page_does.rate,
        15,
        is_rate=True,
    ),
    Job("One client's save, median", lambda each: each.one_client.percentile(50), 2),
    Job("Import 20,000 prompts", lambda each: each.import_prompts, 3),
    Job("Export 8,000 scores as CSV", lambda each: each.export, 10),
    Job("Export 80,000", lambda each: each.large_export, 10),
    Job("Open the dashboard or the board (the slower)", lambda each: each.dashboard, most_seconds=0.05),
    Job("First start on an empty store", lambda each: each.first_start, most_seconds=5),
]


def row(job: Job, peers: list[Figures], ours: list[Figures]) -> list[str]:
    def shown(value: float | None) -> str:
        return "none" if value is None else f"{value:,.0f}" if job.is_rate else duration(value)

    theirs = [job.figure(peer) for peer in peers]
    best = (max if job.is_rate else min)(filter(None, theirs))
    cells = []
    for value in filter(None, map(job.figure, ours)):
        ratio = value / best if job.is_rate else best / value
        is_met = value <= job.most_seconds if job.most_seconds else ratio >= job.times_better
        cells.append(f"{shown(value)} ({ratio:.1f}x){'' if is_met else ' **missed**'}")
    target = duration(job.most_seconds) if job.most_seconds else f"{job.times_better}x"
    return [job.name, *map(shown, theirs), *cells, target]


def main(stores: Mapping[str, Callable[[], dict[str, str]]], folder: Path) -> None:
    peers = [potato.measure(folder), label_studio.measure(folder)]
    ours = [commonscore.measure(settings()) for settings in stores.values()]
    failed = ["Saves that failed, 16 clients", *(str(each.crowd.errors) for each in peers + ours), "0"]
    header = ["Job", "Potato 2.12.1", "Label Studio 1.23.2", *stores, "Target"]
    print_table("Beside the peers", header, [*(row(job, peers, ours) for job in JOBS), failed])
