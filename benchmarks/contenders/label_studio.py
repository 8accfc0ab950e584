"""Label Studio as `label-studio start` runs it: Django's threaded server on SQLite."""

import secrets
import tempfile
from pathlib import Path

from benchmarks.contenders import common
from benchmarks.contenders.common import CROWD, MANY_PROMPTS, PANEL, PROMPTS, Figures
from benchmarks.measuring import Client, Load, closed_loop, seconds
from tests.harness.processes import free_port

REQUIREMENT = "label-studio==1.23.2"
PYTHON = "python3.13"  # The NumPy that it needs has no later build.
SLIDERS = [f"category_{number}" for number in range(common.CATEGORIES)]
OFFLINE = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "FEATURE_FLAGS_OFFLINE": "true",
}


def sign_up(port: int, name: str) -> Client:
    client = Client(port, Connection="close")
    client.send("GET", "/user/signup/")
    client.submit("/user/signup/", email=f"{name}@example.org", password=secrets.token_urlsafe(16))
    return client


def new_project(owner: Client, annotators: int) -> int:
    sliders = "".join(
        f'<Number name="{name}" toName="prompt" min="0" max="5" slider="true"/>' for name in SLIDERS
    )
    layout = f'<View><Text name="prompt" value="$text"/>{sliders}</View>'
    project = {"title": secrets.token_hex(4), "label_config": layout, "maximum_annotations": annotators}
    return owner.call("POST", "/api/projects/", project)["id"]


def import_prompts(owner: Client, project: int, count: int) -> None:
    prompts = [{"text": common.prompt_text(number)} for number in range(count)]
    assert owner.call("POST", f"/api/projects/{project}/import", prompts)["task_count"] == count


def load(owner: Client, people: list[Client], project: int, limit: float = 12) -> Load:
    tasks = owner.call("GET", f"/api/tasks/?project={project}&page_size={PROMPTS}&include=id")["tasks"]

    def save(client: Client, number: int) -> None:
        result = [
            {"from_name": name, "to_name": "prompt", "type": "number", "value": {"number": score}}
            for name, score in zip(SLIDERS, common.scores(number), strict=True)
        ]
        client.call(
            "POST", f"/api/tasks/{tasks[number]['id']}/annotations/?project={project}", {"result": result}
        )

    return closed_loop(people, save, PROMPTS, limit)


def measure(peers: Path) -> Figures:
    program, port = common.installed(peers, REQUIREMENT, "label-studio", PYTHON), free_port()
    with tempfile.TemporaryDirectory() as home:
        command = [program, "start", "--no-browser", "--internal-host", "127.0.0.1", "--port", port]
        with common.running(
            [*command, "--data-dir", home], Path(home), port, "/user/login/", **OFFLINE
        ) as start:
            owner, *people = (sign_up(port, f"user{number}") for number in range(CROWD + 1))
            panel, crowded, large = (new_project(owner, size) for size in (PANEL, CROWD, PANEL))
            for project in (panel, crowded):
                import_prompts(owner, project, PROMPTS)
            # One after another, since it refuses some saves that come at once.
            alone = [load(owner, [person], panel, limit=600) for person in people[:PANEL]]
            export = seconds(lambda: owner.send("GET", f"/api/projects/{panel}/export?exportType=CSV"), 5)
            crowd = load(owner, people, crowded)
            importing = seconds(lambda: import_prompts(owner, large, MANY_PROMPTS))
    return Figures(alone[0], crowd, None, None, importing, export, None, None, start)
