"""2,500 annotators, each saving every 10 seconds: with and without large reports being computed."""

import tempfile
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor

from benchmarks.measuring import FAILURES, Load, duration, print_table
from benchmarks.people import Annotator
from benchmarks.simulated import seed_study
from tests.harness.site import Site

ANNOTATORS, PAUSE, SAVES_EACH = 2_500, 10, 3
MOST_SECONDS = 0.1


def keep_saving(people: list[Annotator], first_prompt: int) -> Load:
    start = time.perf_counter() + 1

    def save(turn: int) -> float | None:
        """Timed from when it was due, so that a slow answer cannot hide the wait of those behind it."""
        due, person = start + turn * PAUSE / ANNOTATORS, people[turn % ANNOTATORS]
        person.client.connection.close()
        time.sleep(max(0, due - time.perf_counter()))
        try:
            person.save(first_prompt + turn // ANNOTATORS)
        except FAILURES:
            return None
        finally:
            person.client.connection.close()
        return time.perf_counter() - due

    with ThreadPoolExecutor(100) as threads:
        latencies = list(threads.map(save, range(ANNOTATORS * SAVES_EACH)))
    return Load(list(filter(None, latencies)), latencies.count(None), time.perf_counter() - start)


def measure(settings: dict[str, str]) -> dict[str, Load]:
    """By what else is going on."""
    with tempfile.TemporaryDirectory() as folder, Site(folder, **settings) as site:
        study = seed_study(site.serve(), prompts=5_000, scored=25, new=ANNOTATORS)
        people = [Annotator(site, study["slug"], link, queue=2 * SAVES_EACH) for link in study["annotators"]]
        alone = keep_saving(people, first_prompt=0)
        api = site.client(study["token"], f"studies/{study['slug']}/")
        reports = [api.post("rounds/main/reports/").raise_for_status().json()["url"] for _ in range(40)]
        beside_reports = keep_saving(people, first_prompt=SAVES_EACH)
        assert api.get(reports[-1]).json()["status"] != "done", "The worker ran out of reports."
        return {"The live dashboard": alone, "Reports on 1 million scores": beside_reports}


def main(stores: Mapping[str, Callable[[], dict[str, str]]]) -> None:
    rows = []
    for store, settings in stores.items():
        for beside, load in measure(settings()).items():
            outcome = "met" if load.percentile(99) <= MOST_SECONDS and not load.errors else "**missed**"
            times = [duration(load.percentile(percent)) for percent in (50, 99)]
            rows.append([store, beside, f"{len(load.latencies):,}", str(load.errors), *times, outcome])
    header = ["Store", "The worker computes", "Saves", "Errors", "Median", "p99", "No error, p99 100 ms"]
    print_table("2,500 annotators", header, rows)
