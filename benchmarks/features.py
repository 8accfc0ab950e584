"""Every feature through every interface, at three sizes. Memory figures need Linux."""

import io
import subprocess
import sys
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.measuring import Client, closed_loop, duration, peak_memory, print_table, seconds
from benchmarks.people import Annotator, computed_dashboard, signed_in
from benchmarks.simulated import seed_study, write_files
from tests.harness.processes import wait_until
from tests.harness.site import Site

SIZES = {"8,000 scores": (200, 5), "80,000": (2_000, 5), "1 million": (5_000, 25)}  # prompts, annotators
WORKER = "commonscore.runtime.worker"
NOTEBOOK = """import time, pandas, analysis.api as api
frame = pandas.read_csv("scores.csv"); start = time.perf_counter(); api.analyze(frame)
open("seconds", "w").write(str(time.perf_counter() - start))"""
# A child's peak memory starts at its parent's, so a small process stands in between.
STOPWATCH = """import resource, subprocess, sys, time
start = time.perf_counter(); subprocess.run(sys.argv[1:], stdout=sys.stderr, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6)"""
FILE_COMMANDS = {
    "analyze": "analyze scores.csv --prompts prompts.csv",
    "analyze --by": "analyze scores.csv --prompts systems.csv --by system",
    "compare": "compare --first scores.csv --second later.csv",
    "plan": "plan scores.csv",
    "classify": "classify scores.csv --prompts prompts.csv --apply prompts.csv",
    "reasoners": "reasoners scores.csv --gold gold.csv --model first.csv --model second.csv",
    "reproduce": "reproduce release",
}


class Cost(NamedTuple):
    seconds: float
    megabytes: float


Row = tuple[str, str, Cost]  # the feature, the interface, and what it took


def of_command(site: Site, folder: Path, *command: object) -> Cost:
    through = [sys.executable, "-c", STOPWATCH, *map(str, command)]
    result = subprocess.run(through, cwd=folder, env=site.environment, capture_output=True, check=True)
    return Cost(*map(float, result.stdout.split()))


def of_server(site: Site, kind: str, timing: Callable[[], float]) -> Cost:
    """With the peak of the largest web process, or of the worker, while it ran."""
    family = site.server.family()[1:]
    pids = [each.pid for each in family if (WORKER in each.cmdline()) == (kind == "worker")]
    for pid in pids:
        Path(f"/proc/{pid}/clear_refs").write_text("5")  # resets the peak
    return Cost(timing(), max(map(peak_memory, pids)) / 1e6)


class Server:
    """A site with one simulated study in its main round."""

    def __init__(self, site: Site, files: Path, prompts: int, annotators: int) -> None:
        self.site, self.files = site, files
        study = seed_study(site, prompts, annotators, new=1)
        self.slug, self.at = study["slug"], f"studies/{study['slug']}"
        self.pages, self.api = signed_in(site, study["link"]), site.client(study["token"])
        self.annotator = Annotator(site, self.slug, study["annotators"][0])
        self.dashboard = computed_dashboard(self.pages, self.slug, prompts * annotators * 8)

    def uploads(self, **names: str) -> list[Any]:
        return [
            (field, (name, (self.files / name).read_bytes()))
            for field in names
            for name in names[field].split()
        ]

    def get(self, name: str, path: str, client: Client | None = None, repeats: int = 9) -> Row:
        client = client or self.pages
        client.connection.close()  # The server drops one that has long been idle.
        send = partial(client.send, "GET", path)
        interface = "API" if path.startswith("/api/") else "page"
        return name, interface, of_server(self.site, "web", lambda: seconds(send, repeats))

    def change(self, name: str, method: str, path: str, **request: Any) -> Row:
        def send() -> None:
            self.api.request(method, path, **request).raise_for_status()

        return name, "API", of_server(self.site, "web", lambda: seconds(send))

    def job(self, name: str, path: str, **request: Any) -> Row:
        def run() -> None:
            url = self.api.post(f"{self.at}/rounds/main/{path}/", **request).raise_for_status().json()["url"]
            wait_until(lambda: self.api.get(url).json()["status"] in ("done", "failed"), "the job ended", 900)
            assert self.api.get(url).json()["status"] == "done"

        return name, "API", of_server(self.site, "worker", lambda: seconds(run))

    def while_it_runs(self) -> Iterator[Row]:
        at, annotator = self.at, self.annotator
        yield self.get("Scoring desk", f"/{at}/score/", annotator.client)
        yield self.get("Queue, 50 prompts", f"{annotator.round}/queue/?limit=50", annotator.client)
        yield self.get("Progress", f"/{at}/")
        yield self.get("Progress", f"/api/v1/{at}/progress/")
        yield self.get("Dashboard", self.dashboard)
        yield self.get("Review, by prompt", f"/{at}/rounds/calibration/review/")
        yield self.get("Review, by category", f"/{at}/rounds/calibration/review/categories/")
        yield self.get("Search the prompts", f"/{at}/prompts/?search=ab")
        yield self.get("Export scores.csv", f"{annotator.round}/scores.csv", repeats=3)
        yield self.job("Report, from request to done", "reports")
        yield self.job("Comparison", "comparisons", json={"baseline": f"{self.slug}/calibration"})
        yield self.job("Plan", "plans")
        yield self.job("Classifier", "classifiers", files=self.uploads(benchmark="prompts.csv"))
        yield self.job(
            "Reasoners", "reasoners", files=self.uploads(gold="gold.csv", models="first.csv second.csv")
        )
        answers = self.uploads(answers="judge.csv")
        yield self.change("Upload a model's answers", "POST", f"{at}/models/answers/", files=answers)
        yield self.get("Models", f"/{at}/models/")
        yield self.job("Report with that model", "reports")
        annotator.client.connection.close()
        saves = partial(closed_loop, [annotator], Annotator.save, 200)
        yield "Save, median", "API", of_server(self.site, "web", lambda: saves().percentile(50))

    def once_it_is_closed(self) -> Iterator[Row]:
        at = self.at
        self.api.post(f"{at}/phase/", json={"to": "closed"}).raise_for_status()
        yield self.get("Disagreements, first time", f"/{at}/labels/", repeats=1)
        yield self.get("Disagreements", f"/api/v1/{at}/disagreements/")
        yield self.get("Final labels", f"/api/v1/{at}/rounds/main/labels.csv", repeats=1)
        yield self.get("Release", f"/api/v1/{at}/release.zip", repeats=1)
        zipfile.ZipFile(io.BytesIO(self.api.get(f"{at}/release.zip").content)).extractall(
            self.files / "release"
        )

    def corrections_and_imports(self) -> Iterator[Row]:
        at, uploads = self.at, self.uploads
        self.api.post(f"{at}/phase/", json={"to": "main"}).raise_for_status()
        meaning = {"definition": "Something else.", "changes_meaning": True}
        yield self.change("Change a category's meaning", "PATCH", f"{at}/categories/time/", json=meaning)
        yield self.change(
            "Add as many prompts again", "POST", f"{at}/prompts/", files=uploads(prompts="more.csv")
        )
        backup = ["backup", self.site.folder / "backup.zip"]
        yield "backup", "command", of_command(self.site, self.files, *self.site.program, *backup)
        title = {"title": "Imported"}
        yield self.change(
            "Import prompts", "POST", "new/prompts/", data=title, files=uploads(prompts="prompts.csv")
        )
        yield self.change(
            "Import scores", "POST", "new/scores/", data=title, files=uploads(files="scores.csv")
        )
        yield self.get("How the scores were read", "/studies/imported-2/files/", repeats=3)


def server_features(site: Site, files: Path, *size: int) -> Iterator[Row]:
    server = Server(site, files, *size)
    yield from server.while_it_runs()
    yield from server.once_it_is_closed()
    yield from server.corrections_and_imports()


def store_features(settings: Callable[[], dict[str, str]], files: Path, *size: int) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        with Site(Path(folder, "first"), **settings()) as site:
            yield from server_features(site.serve(), files, *size)
        empty = Site(Path(folder, "second"), **settings())
        yield (
            "restore",
            "command",
            of_command(empty, files, *site.program, "restore", site.folder / "backup.zip"),
        )
        create = ["study", "create", "new", "--prompts", "prompts.csv", "--annotators", "A,B"]
        yield "study create", "command", of_command(empty, files, *site.program, *create)


def file_features(files: Path) -> Iterator[Row]:
    site = Site(files / "unused")
    yield "--help", "command", of_command(site, files, *site.program, "--help")
    for number, (name, command) in enumerate(FILE_COMMANDS.items()):
        yield name, "command", of_command(site, files, *site.program, *command.split(), "--out", number)
    cost = of_command(site, files, sys.executable, "-c", NOTEBOOK)
    yield "analyze(frame)", "Python", cost._replace(seconds=float((files / "seconds").read_text()))


def main(stores: Mapping[str, Callable[[], dict[str, str]]]) -> None:
    costs: dict[tuple[str, str, str], list[Cost]] = defaultdict(list)
    for size in SIZES.values():
        with tempfile.TemporaryDirectory() as folder:
            write_files(files := Path(folder), *size)
            measured = {store: store_features(settings, files, *size) for store, settings in stores.items()}
            for store, features in (measured | {"": file_features(files)}).items():
                for name, interface, cost in features:
                    costs[name, interface, store].append(cost)
    rows = []
    for name, interface in dict.fromkeys(key[:2] for key in costs):
        found = [costs[key] for key in costs if key[:2] == (name, interface)]  # for each store
        times = (
            " / ".join(duration(each.seconds) for each in at_size) for at_size in zip(*found, strict=True)
        )
        rows.append([name, interface, *times, f"{max(each[-1].megabytes for each in found):,.0f} MB"])
    print_table(f"Every feature, on {' / '.join(stores)}", ["Feature", "Through", *SIZES, "Memory"], rows)
