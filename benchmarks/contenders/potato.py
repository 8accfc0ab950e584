"""Potato's page also sends tracking calls and autosaves. Leaving them out favours Potato."""

import json
import secrets
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.contenders import common
from benchmarks.contenders.common import CROWD, LARGE_PANEL, MANY_PROMPTS, PANEL, PROMPTS, Figures
from benchmarks.measuring import Client, Load, closed_loop, seconds
from tests.harness.processes import free_port

REQUIREMENT = "potato-annotation==2.12.1"
SLIDERS = [f"category_{number}" for number in range(common.CATEGORIES)]
ADMIN_KEY = secrets.token_hex(16)


@contextmanager
def study(program: Path, prompts: int, annotators: int) -> Iterator[tuple[float, int]]:
    slider = {"annotation_type": "slider", "min_value": 0, "max_value": 5, "starting_value": 0}
    configuration = {
        "annotation_task_name": "Benchmark",
        "task_dir": ".",
        "output_annotation_dir": "out",
        "data_files": ["prompts.jsonl"],
        "item_properties": {"id_key": "id", "text_key": "text"},
        "admin_api_key": ADMIN_KEY,
        "user_config": {"allow_all_users": True, "users": []},
        "assignment_strategy": "fixed_order",
        "num_annotators_per_item": max(PANEL, annotators),
        "annotation_schemes": [slider | {"name": name, "description": name} for name in SLIDERS],
    }
    with tempfile.TemporaryDirectory() as folder:
        home, port = Path(folder), free_port()
        lines = (json.dumps({"id": f"p{n:05}", "text": common.prompt_text(n)}) for n in range(prompts))
        (home / "prompts.jsonl").write_text("\n".join(lines))
        (home / "config.yaml").write_text(json.dumps(configuration))
        command = [program, "start", "config.yaml", "--host", "127.0.0.1", "-p", port]
        with common.running(command, home, port, "/health") as start:
            yield start, port


def register(port: int, count: int) -> list[Client]:
    clients = [Client(port) for _ in range(count)]
    for number, client in enumerate(clients):
        client.submit("/register", **{"email": f"user{number}", "pass": secrets.token_hex(8)})
        client.send("GET", "/annotate")
    return clients


def save(client: Client, number: int) -> None:
    given = {f"{name}:slider": str(score) for name, score in zip(SLIDERS, common.scores(number), strict=True)}
    rating = {"instance_id": f"p{number:05}", "annotations": given, "span_annotations": []}
    if client.call("POST", "/updateinstance", rating).get("status") != "success":
        raise RuntimeError("Potato refused a save.")


def save_and_next(client: Client, number: int) -> None:
    save(client, number)
    client.send("POST", "/annotate", json.dumps({"action": "next_instance", "instance_id": f"p{number:05}"}))
    if f"Statement {number + 1} ".encode() not in client.send("GET", "/annotate"):
        raise RuntimeError("Potato did not show the next prompt.")


def export_time(port: int, people: int) -> float:
    """Once that many people have scored every prompt."""
    assert not closed_loop(register(port, people), save, PROMPTS, limit=600).errors
    admin = Client(port, **{"X-API-Key": ADMIN_KEY})
    assert admin.call("POST", "/admin/api/export", {"format": "csv"})["success"]
    return seconds(lambda: admin.call("POST", "/admin/api/export", {"format": "csv"}), 5)


def measure(peers: Path) -> Figures:
    program = common.installed(peers, REQUIREMENT, "potato")

    def load(step: Callable[[Client, int], None], people: int) -> Load:
        with study(program, PROMPTS, people) as (_, port):
            return closed_loop(register(port, people), step, PROMPTS - 1)

    one_client, crowd, onwards = load(save, 1), load(save, CROWD), load(save_and_next, CROWD)
    with study(program, MANY_PROMPTS, PANEL) as (start_with_many, _):
        pass  # Potato reads its prompts as it starts.
    with study(program, PROMPTS, LARGE_PANEL) as (_, port):
        large_export = export_time(port, LARGE_PANEL)
    with study(program, PROMPTS, PANEL) as (start, port):
        export, admin = export_time(port, PANEL), Client(port, **{"X-API-Key": ADMIN_KEY})
        dashboard = seconds(lambda: admin.send("GET", "/admin/iaa"), 5)
    return Figures(
        one_client, crowd, onwards, onwards, start_with_many, export, large_export, dashboard, start
    )
