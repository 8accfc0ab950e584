"""Commonscore as `commonscore serve` runs it. Annotators use session cookies, as the desk does."""

import tempfile
from collections.abc import Callable
from functools import partial

from benchmarks.contenders import common
from benchmarks.contenders.common import CROWD, LARGE_PANEL, MANY_PROMPTS, PANEL, PROMPTS, Figures
from benchmarks.measuring import Client, Load, closed_loop, seconds
from benchmarks.people import Annotator, computed_dashboard, signed_in
from tests.harness.processes import wait_until
from tests.harness.site import LiveStudy, Site


def open_study(site: Site, size: int) -> tuple[LiveStudy, list[Annotator]]:
    study = site.create_study(
        annotators=",".join(f"S{number}" for number in range(max(size, 2))), prompts=PROMPTS
    )
    study.open_main()
    return study, [Annotator(site, study.slug, study.keys[name]["link"]) for name in study.annotators][:size]


def scored_study(site: Site, size: int) -> tuple[LiveStudy, Client]:
    """With its coordinator, who is signed in."""
    study, people = open_study(site, size)
    assert not closed_loop(people, Annotator.save, PROMPTS, limit=600).errors
    coordinator = signed_in(site, study.keys["coordinator"]["link"])
    computed_dashboard(coordinator, study.slug, size * PROMPTS * common.CATEGORIES)
    return study, coordinator


def export_time(study: LiveStudy, coordinator: Client) -> float:
    return seconds(lambda: coordinator.send("GET", f"/api/v1/studies/{study.slug}/rounds/main/scores.csv"), 5)


def measure(settings: dict[str, str]) -> Figures:
    with tempfile.TemporaryDirectory() as folder, Site(folder, **settings) as site:
        first_start = seconds(site.serve)
        wait_until(lambda: site.health()["status"] == "ok", "the worker was up")

        def load(step: Callable[[Annotator, int], None], size: int) -> Load:
            study, people = open_study(site, size)
            result = closed_loop(people, step, PROMPTS - 1)
            assert study.export("main").count("\n") == 1 + len(result.latencies) * common.CATEGORIES
            return result

        steps = Annotator.save, Annotator.save_and_next, Annotator.save_as_the_desk_does
        loads = [load(Annotator.save, 1), *(load(step, CROWD) for step in steps)]
        study, coordinator = scored_study(site, PANEL)
        pages = f"/studies/{study.slug}/rounds/main/dashboard/", f"/studies/{study.slug}/"
        dashboard = max(seconds(partial(coordinator.send, "GET", path), 9) for path in pages)
        exports = export_time(study, coordinator), export_time(*scored_study(site, LARGE_PANEL))

        api = site.client(study.keys["coordinator"]["token"])
        file = {
            "prompts": ("prompts.csv", "text\n" + "\n".join(map(common.prompt_text, range(MANY_PROMPTS))))
        }
        importing = seconds(
            lambda: api.post("new/prompts/", data={"title": "Large"}, files=file).raise_for_status()
        )
    return Figures(*loads, importing, *exports, dashboard, first_start)
