"""schemathesis, on the product's own schema and a server on loopback."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.harness.rush import rush

# Each would take away what the other operations need, so they come last.
DESTRUCTIVE = r"/(delete|erase|revoke|withdrawal|phase|archive|annotate|lock)/$"
CHECKS = ["not_a_server_error", "status_code_conformance", "response_schema_conformance"]


def real_values(study):
    """By the paths that they apply to. Without them, nearly every request would end at a 404."""
    person = next(
        each for each in study.coordinator.get("members/").json()["results"] if each["pseudonym"] == "B"
    )
    report = study.request_report("calibration", resamples=0)
    study.finished(report)
    spare_token = study.site.client(study.keys["coordinator"]["token"]).post(
        "tokens/", json={"name": "Spare"}
    )
    prompt = study.coordinator.get("rounds/calibration/review/").raise_for_status().json()["prompts"][0]
    answer = {category["key"]: 0 for category in study.coordinator.get("").json()["categories"]}
    check = study.coordinator.post(
        "enrolment/checks/", json={"fields": {"text": "Choose 0."}, "answer": answer}
    )
    example = study.coordinator.post("categories/time/examples/", json={"text": "Noon follows dawn."})
    return {
        "/examples/": {"id": example.raise_for_status().json()["id"]},
        "/settled/": {"id": check.raise_for_status().json()["id"]},
        "/models/": {"uid": study.coordinator.post("models/", json={"name": "Model"}).json()["id"]},
        "/tokens/": {"id": spare_token.json()["id"]},
        "/members/": {"uid": person["id"]},
        "/reports/": {"id": report.split("/")[-2], "name": "summary.csv"},
        "/review/": {"id": prompt["id"]},
        "/ratings/": {"id": study.queue("A", "calibration")[0]["id"]},
    }


def a_participant(study):
    rush(study, people=1, places=5, prompts_each=1)
    return {"/links/": {"uid": study.coordinator.get("members/").json()["results"][-1]["id"]}}


def fuzz(study, values, name, round, *options):
    """Returns the paths that gave an answer other than 401 or 404."""
    site = study.site
    configuration = [f'[parameters]\n"path.slug" = "{study.slug}"\n"path.round" = "{round}"']
    for part, parameters in values.items():
        pairs = ", ".join(f'"path.{key}" = {json.dumps(value)}' for key, value in parameters.items())
        configuration.append(f'[[operations]]\ninclude-path-regex = "{part}"\nparameters = {{ {pairs} }}')
    (site.folder / "schemathesis.toml").write_text("\n".join(configuration))
    command = [
        *(Path(sys.executable).with_name("schemathesis"), "run", f"{site.url}/api/v1/schema/"),
        *("--url", site.url, "--header", f"Authorization: Bearer {study.keys[name]['token']}"),
        *("--checks", ",".join(CHECKS), "--phases", "coverage,fuzzing", "--max-examples", "8"),
        *("--seed", "1", "--no-shrink", "--generation-database", "none", "--suppress-health-check", "all"),
        *("--request-timeout", "120", "--report-har-path", "requests.har", *options),
    ]
    result = subprocess.run(command, cwd=site.folder, capture_output=True, text=True, timeout=900)
    assert result.returncode == 0, result.stdout + result.stderr + site.logs
    entries = json.loads((site.folder / "requests.har").read_text())["log"]["entries"]
    return {
        entry["request"]["url"].removeprefix(site.url).partition("?")[0]
        for entry in entries
        if entry["response"]["status"] not in (401, 404, 405)
    }


@pytest.mark.timeout(900)
def test_no_generated_request_causes_a_server_error(store, new_site):
    site = new_site(**store).serve("--no-worker")
    study, worker = site.create_study(), site.spawn("worker")
    for name in study.annotators:
        study.score(name, "calibration")
    study.move("review")
    values = real_values(study)
    # No job may run from here on: a generated one could ask for a model to be downloaded.
    worker.stop()

    reached = fuzz(
        study, values, "coordinator", "calibration", "--exclude-path-regex", f"{DESTRUCTIVE}|/enrolment/"
    )
    study.move("main")
    reached |= fuzz(study, values, "A", "main", "--include-path-regex", "/(queue|ratings|comments|consent)/")
    reached |= fuzz(
        study, values | a_participant(study), "coordinator", "main", "--include-path-regex", "/enrolment/"
    )
    reached |= fuzz(study, values, "coordinator", "main", "--include-path-regex", DESTRUCTIVE)

    paths = site.client(study.keys["coordinator"]["token"]).get("schema/").json()["paths"]
    patterns = {path: re.compile(re.sub(r"\{\w+}", "[^/]+", path)) for path in paths}
    assert [path for path in paths if not any(map(patterns[path].fullmatch, reached))] == []
    assert "Traceback" not in site.logs
