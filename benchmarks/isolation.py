"""The longest save during each heavy act, and how far a live dashboard falls behind."""

import itertools
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from analysis.reading.gordon_hobbs import CATEGORIES as GORDON_HOBBS
from benchmarks.contenders.common import PANEL, PROMPTS, prompt_text, scores
from benchmarks.contenders.commonscore import open_study
from benchmarks.measuring import closed_loop, duration, print_table, seconds
from benchmarks.people import Annotator, visitor
from benchmarks.simulated import seed_study
from tests.harness.processes import wait_until
from tests.harness.servers import Nginx
from tests.harness.site import LiveStudy, Site

MOST_SECONDS, MOST_SECONDS_BEHIND = 0.25, 2
MANY_PROMPTS, SCORED_PROMPTS, SCORERS = 200_000, 40_000, 25
LONG_PROMPTS = 800
SIGN_INS, STUCK = 200, 20
PAUSE = 0.02

Act = tuple[str, Callable[[], object]]


class Acts:
    """Each is as large as docs/limits.md allows, or as one upload can make it."""

    def __init__(self, site: Site, token: str) -> None:
        self.site, self.api = site, site.client(token)
        self.api.timeout = 900
        self.insiders: list[Annotator] = []  # who save in the very study that is changed

    def send(self, method: str, path: str, **options: object) -> Callable[[], object]:
        return lambda: self.api.request(method, path, **options).raise_for_status()

    def post(self, path: str, **fields: object) -> Callable[[], object]:
        return self.send("POST", path, json=fields)

    def upload(self, path: str, field: str, content: bytes, **fields: object) -> Callable[[], object]:
        return self.send("POST", path, data=fields, files={field: ("upload.csv", content)})

    def on_many_prompts(self) -> Iterator[Act]:
        at = "studies/large"
        design = {"title": "Large", "annotators_per_prompt": 3}
        yield (
            "Import 200,000 prompts",
            self.upload("new/prompts/", "prompts", _prompts(MANY_PROMPTS), **design),
        )
        yield "Copy that study", self.post(f"{at}/copy/", title="Copy")
        yield "Delete it", self.post(f"{at}/delete/", confirm="large")

    def on_a_growing_study(self) -> Iterator[Act]:
        study = self.site.create_study("--calibration", "0", prompts=PROMPTS)
        study.score("A", "main")
        self.api.headers, at = study.coordinator.headers, f"studies/{study.slug}"
        self.insiders = [Annotator(self.site, study.slug, study.keys["B"]["link"])]
        invite = self.post(f"{at}/members/", people="Someone\n" * 500)
        yield "Invite 9,500 people to a running study", lambda: [invite() for _ in range(19)]
        yield "Retire one of its prompts", self.send("PUT", f"{at}/retired/{PROMPTS}/")
        added = _prompts(MANY_PROMPTS - PROMPTS - LONG_PROMPTS)
        yield "Add 199,000 prompts to it", self.upload(f"{at}/prompts/", "prompts", added)
        articles = _prompts(LONG_PROMPTS, " And so on." * 5_400)
        yield "Add 800 long ones, of 48 MB", self.upload(f"{at}/prompts/", "prompts", articles)
        yield "Leave them all to models", self.post(f"{at}/rest/unscored/")
        yield "Draw 100,000 of them for people", self.post(f"{at}/rest/sample/", size=100_000)
        answer = partial(self.upload, f"{at}/models/answers/", "answers", model="simulated")
        yield "Store a model's answers to half of them", answer(_answers(range(1, MANY_PROMPTS, 2)))
        yield "Add its answers to the other half", answer(_answers(range(2, MANY_PROMPTS, 2)))
        classify = self.upload(f"{at}/rounds/main/classifiers/", "benchmark", articles)
        yield "Upload 48 MB for a report", classify
        (report,) = self.api.get(f"{at}/reports/").json()["results"]
        yield "Delete that report", self.send("DELETE", report["url"])

    def on_an_open_round(self) -> Iterator[Act]:
        study = seed_study(self.site, prompts=10_000, scored=SCORERS, new=1)
        self.insiders = [Annotator(self.site, study["slug"], study["annotators"][0])]
        self.api.headers["Authorization"], at = f"Bearer {study['token']}", f"studies/{study['slug']}"
        meaning = {"definition": "Something else.", "changes_meaning": True}
        yield "Send 250,000 ratings back", self.send("PATCH", f"{at}/categories/time/", json=meaning)
        self.insiders = []
        self.post(f"{at}/delete/", confirm=study["slug"])()

    def on_many_ratings(self) -> Iterator[Act]:
        at = "studies/scored"
        yield (
            "Import a million ratings",
            self.upload("new/scores/", "files", _simulated_ratings(), title="Scored"),
        )
        yield "Export them", self.send("GET", f"{at}/rounds/main/scores.csv")
        yield "Release them", self.send("GET", f"{at}/release.zip")
        yield "Back up the store", lambda: self.site.run("backup", "all.zip")
        person = self.api.get(f"{at}/members/").json()["results"][-1]
        erase = self.post(f"{at}/members/{person['id']}/erase/", confirm=person["pseudonym"])
        yield "Erase someone with 40,000 of them", erase
        yield "Delete that study", self.post(f"{at}/delete/", confirm="scored")

    def of_many_clients(self) -> Iterator[Act]:
        yield (
            f"{SIGN_INS} password sign-ins at once",
            lambda: _in_another_process(_sign_in_together, self.site),
        )
        yield f"{STUCK} uploads that stand still", lambda: _stand_still(self.site)

    def __iter__(self) -> Iterator[Act]:
        yield from self.on_many_prompts()
        yield from self.on_a_growing_study()
        yield from self.on_an_open_round()
        yield from self.on_many_ratings()
        yield from self.of_many_clients()


def _prompts(count: int, ending: str = "") -> bytes:
    return "\n".join(["text", *(prompt_text(number) + ending for number in range(count))]).encode()


def _answers(prompts: range) -> bytes:
    cells = [",".join(map(str, scores(number))) for number in range(997)]
    rows = (f"{prompt},{each}" for prompt, each in zip(prompts, itertools.cycle(cells)))
    return "\n".join([",".join(["id", *GORDON_HOBBS]), *rows]).encode()


def _simulated_ratings() -> bytes:
    """A row for each rating, with a column for each of the paper's eight categories."""
    header = ",".join(["prompt_id", "annotator", *GORDON_HOBBS])
    cells = [",".join(map(str, scores(number))) for number in range(997)]
    pairs = itertools.product(range(SCORED_PROMPTS), range(SCORERS))
    rows = (f"{prompt},S{scorer},{each}" for (prompt, scorer), each in zip(pairs, itertools.cycle(cells)))
    return "\n".join([header, *rows]).encode()


def _in_another_process(work: Callable[[str, Path | None], None], site: Site) -> None:
    """Here, hundreds of threads would keep the interpreter from the one that times the saves."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        process.submit(work, site.url, site.certificate).result()


def _sign_in_together(url: str, certificate: Path | None) -> None:
    def sign_in(number: int) -> None:
        client = visitor(url, certificate)
        client.send("GET", "/sign-in/")
        with suppress(RuntimeError):  # It is refused, after as much work as for the right password.
            client.submit("/sign-in/", username=f"nobody-{number}", password="unknown")

    with ThreadPoolExecutor(SIGN_INS) as threads:
        list(threads.map(sign_in, range(SIGN_INS)))


def _stand_still(site: Site) -> None:
    with ExitStack() as stuck:
        for _ in range(STUCK):
            connection = stuck.enter_context(closing(visitor(site.url, site.certificate).connection))
            connection.request("POST", "/api/v1/new/prompts/", headers={"Content-Length": "1000"})
        time.sleep(2)


def _longest_save(people: list[Annotator], act: Callable[[], object]) -> tuple[float, float]:
    """The act's own time too. Each save has a new connection, so every web process gets its share."""
    has_ended = threading.Event()

    def keep_saving() -> float:
        longest = 0.0
        while not longest or not has_ended.wait(PAUSE):
            for person in people:
                person.client.connection.close()
                longest = max(longest, seconds(person.revise))
        return longest

    with ThreadPoolExecutor(1) as thread:
        saving = thread.submit(keep_saving)
        try:
            took = seconds(act)
        finally:
            has_ended.set()
    return took, saving.result()


def _dashboard_lag(study: LiveStudy, person: Annotator) -> float:
    """The longest of five, with the worker on one large report after another."""
    for _ in range(20):
        study.request_report("main", resamples=20_000)

    def shown() -> str:
        time.sleep(0.1)
        return study.researcher.get("rounds/main/dashboard/").json()["data_version"]

    lags, before = [], wait_until(shown, "the dashboard was computed")
    person.client.connection.close()  # The server has dropped it, after so long idle.
    for _ in range(6):
        person.revise()
        lags.append(seconds(lambda before=before: wait_until(lambda: shown() != before, "it caught up")))
        time.sleep(1)
        before = shown()
    return max(lags[1:])


class Figures(NamedTuple):
    took: dict[str, float]  # by act
    longest_save: dict[str, float]
    dashboard_lag: float


def measure(settings: dict[str, str], *, has_proxy: bool) -> Figures:
    with ExitStack() as stack:
        site = stack.enter_context(Site(stack.enter_context(tempfile.TemporaryDirectory()), **settings))
        if has_proxy:
            site.behind(nginx := Nginx())
            stack.enter_context(nginx)
        study, people = open_study(site.serve(), PANEL)
        closed_loop(people, Annotator.save, PROMPTS, limit=120)
        acts, took, longest = Acts(site, study.keys["coordinator"]["token"]), {}, {}
        for name, act in acts:
            took[name], longest[name] = _longest_save([people[0], *acts.insiders], act)
        return Figures(took, longest, _dashboard_lag(study, people[1]))


def _judged(figure: float, most: float) -> str:
    return duration(figure) if figure <= most else f"{duration(figure)} **missed**"


def main(stores: Mapping[str, Callable[[], dict[str, str]]]) -> None:
    header, acts, lags = ["Act"], defaultdict(list), []
    for store, settings in stores.items():
        runs = [measure(settings(), has_proxy=has_proxy) for has_proxy in (False, True)]
        header += [f"It takes, on {store}", "Longest save", "Behind nginx"]
        for name, took in runs[0].took.items():
            acts[name] += [duration(took), *(_judged(run.longest_save[name], MOST_SECONDS) for run in runs)]
        lags.append([store, *(_judged(run.dashboard_lag, MOST_SECONDS_BEHIND) for run in runs)])
    print_table("Saves during heavy acts", header, [[name, *cells] for name, cells in acts.items()])
    print_table("A live dashboard beside long jobs", ["Store", "Behind by", "With nginx"], lags)
