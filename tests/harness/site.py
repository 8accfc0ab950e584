import csv
import itertools
import json
import os
import re
import shutil
import ssl
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx

from tests.harness.processes import Process, free_port, wait_until

CHECKOUT = Path(__file__).resolve().parents[2]
MANAGE = (sys.executable, CHECKOUT / "manage.py")
# Without bytecode, each of a site's processes would compile the whole project.
NOT_INHERITED = re.compile("COMMONSCORE_|DJANGO_|(DATABASE|REDIS|EMAIL)_URL|PYTHONDONTWRITEBYTECODE")
# Spares each client from loading the certificate store, which plain HTTP never needs.
NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def csrf_token(cookies):
    """Each site gives the cookie a name of its own."""
    (token,) = (cookies[name] for name in cookies if name.startswith("commonscore_csrf_"))
    return token


class Site:
    """`commonscore serve` with a home of its own, used only through its commands and HTTP."""

    # Tests set this to a function that gives a migrated store, to spare each new site its migrations.
    empty_store = None
    serve_options = ("--link",)

    def __init__(self, folder, program=MANAGE, **settings):
        self.folder, self.program, self.port = Path(folder), program, free_port()
        self.folder.mkdir(parents=True, exist_ok=True)
        self.url = f"http://127.0.0.1:{self.port}"
        self.certificate = None  # of a proxy that stands in front
        self.home = self.folder / "home"
        inherited = {name: value for name, value in os.environ.items() if not NOT_INHERITED.match(name)}
        # A closed port on loopback: no test reaches a publisher by accident.
        nowhere = dict.fromkeys(
            ["COMMONSCORE_CYCIC3_URL", "COMMONSCORE_PAPER_URL"], f"http://127.0.0.1:{free_port()}"
        )
        self.environment = inherited | nowhere | {"COMMONSCORE_HOME": str(self.home)} | settings
        if program is MANAGE:
            # Or a virtual environment that was installed from another checkout would run that one.
            self.environment["PYTHONPATH"] = str(CHECKOUT)
        self.processes, self.clients, self.numbers = [], [], itertools.count(1)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for client in self.clients:
            client.close()
        for process in self.processes:
            process.stop()

    def kill(self):
        for process in self.processes:
            process.kill()

    def spawn(self, *arguments):
        log = self.folder / f"{arguments[0]}-{len(self.processes)}.log"
        self.processes.append(
            Process([*self.program, *arguments], log, env=self.environment, cwd=self.folder)
        )
        return self.processes[-1]

    def override(self, code="", **settings):
        """Changes settings that have no variable, such as time-outs that a test cannot wait for."""
        (modules := self.folder / "modules").mkdir(exist_ok=True)
        lines = [f"{name} = {value!r}" for name, value in settings.items()]
        (modules / "overridden.py").write_text(
            "\n".join(["from commonscore.settings import *", *lines, code])
        )
        path = os.pathsep.join([str(modules), str(CHECKOUT)])
        self.environment |= {"DJANGO_SETTINGS_MODULE": "overridden", "PYTHONPATH": path}
        return self

    def behind(self, nginx):
        """As the manual sets it up. From now on `url` is the proxy's."""
        nginx.follow_the_manual(self.port)
        self.url = self.environment["COMMONSCORE_URL"] = f"https://127.0.0.1:{nginx.port}"
        self.certificate = nginx.certificate
        return self

    def copy_empty_store(self):
        self.home.mkdir(mode=0o700)
        shutil.copy(self.empty_store(), self.home)

    def serve(self, *options):
        if self.empty_store and not self.home.exists() and "DATABASE_URL" not in self.environment:
            self.copy_empty_store()
        self.server = self.spawn("serve", "--port", str(self.port), *self.serve_options, *options)
        self.server.wait_for(lambda: "is running at" in self.server.log.read_text(), "the site was up")
        return self

    def run(self, *arguments, check=True, **options):
        command = [*self.program, *map(str, arguments)]
        result = subprocess.run(
            command, env=self.environment, cwd=self.folder, capture_output=True, text=True, **options
        )
        assert not check or result.returncode == 0, result.stderr
        return result

    @property
    def first_link(self):
        return self.server.wait_for(
            lambda: re.search(r"http\S+/link/\S+", self.server.log.read_text()), "a link"
        )[0]

    @property
    def logs(self):
        return "".join(process.log.read_text() for process in self.processes)

    def refusal(self, *arguments, **options):
        """What a command says as it fails."""
        result = self.run(*arguments, check=False, **{"timeout": 120, **options})
        assert result.returncode > 0 and "Traceback" not in result.stderr, result
        return result.stderr

    def health(self):
        return httpx.get(f"{self.url}/healthz", timeout=60, verify=NO_TLS).json()

    @contextmanager
    def signed_in(self, link, verify=NO_TLS):
        """A client with a person's cookies. It spends their link."""
        with httpx.Client(follow_redirects=True, timeout=120, verify=verify) as client:
            client.get(link).raise_for_status()
            form = {"csrfmiddlewaretoken": csrf_token(client.cookies)}
            client.post(link, data=form, headers={"Origin": "/".join(link.split("/")[:3])}).raise_for_status()
            yield client

    def client(self, token, path=""):
        headers = {"Authorization": f"Bearer {token}"}
        trust = ssl.create_default_context(cafile=self.certificate) if self.certificate else NO_TLS
        self.clients.append(
            httpx.Client(base_url=f"{self.url}/api/v1/{path}", headers=headers, timeout=120, verify=trust)
        )
        return self.clients[-1]

    def create_study(self, *options, annotators="A,B", prompts=24):
        """With made-up prompts, unless the options name some."""
        slug = f"study-{next(self.numbers)}"
        if not {"--prompts", "--cycic3"} & set(options):
            file = self.folder / f"{slug}.txt"
            file.write_text("".join(f"Statement {number + 1} is true.\n" for number in range(prompts)))
            options = ("--prompts", file, *options)
        keys = json.loads(
            self.run("study", "create", slug, *options, "--annotators", annotators, "--json").stdout
        )
        return LiveStudy(self, slug, keys)


class LiveStudy:
    def __init__(self, site, slug, keys):
        self.site, self.slug = site, slug
        self.keys = {**keys.pop("annotators"), **keys}
        self.api = {name: site.client(key["token"], f"studies/{slug}/") for name, key in self.keys.items()}
        self.coordinator, self.researcher = self.api["coordinator"], self.api["researcher"]
        self.annotators = {name: client for name, client in self.api.items() if name not in keys}
        self.url = f"{site.url}/studies/{slug}/"

    def queue(self, name, round):
        entries, url = [], f"rounds/{round}/queue/"
        while url:
            page = self.api[name].get(url).raise_for_status().json()
            entries += page["results"]
            url = page["next"]
        return entries

    def score(self, name, round, score_of=lambda entry, category: len(entry["id"] + category["key"]) % 4 + 1):
        blocks = self.api[name].get("").json()["blocks"]
        for entry in self.queue(name, round):
            scores = {category["key"]: score_of(entry, category) for category in blocks[entry["block"]]}
            self.api[name].put(
                f"rounds/{round}/ratings/{entry['id']}/", json={"scores": scores}
            ).raise_for_status()

    def move(self, *phases):
        for phase in phases:
            self.coordinator.post("phase/", json={"to": phase}).raise_for_status()

    def open_main(self):
        for name in self.annotators:
            self.score(name, "calibration")
        self.move("review", "main")

    def export(self, round):
        return self.researcher.get(f"rounds/{round}/scores.csv").raise_for_status().text

    def saved(self, round):
        """The raw export, as {(annotator, prompt id): its scores}."""
        ratings = {}
        for row in csv.DictReader(self.export(round).splitlines()):
            ratings.setdefault((row["annotator"], row["prompt_id"]), []).append(int(row["score"]))
        return ratings

    def signed_in(self, name, verify=NO_TLS):
        return self.site.signed_in(self.keys[name]["link"], verify)

    def request_report(self, round, **parameters):
        return (
            self.researcher.post(f"rounds/{round}/reports/", json=parameters).raise_for_status().json()["url"]
        )

    def finished(self, url):
        def outcome():
            report = self.researcher.get(url).raise_for_status().json()
            return report["status"] in ("done", "failed") and report

        report = wait_until(outcome, "the report finished", seconds=180)
        assert report["status"] == "done", report["detail"]
        return report

    def download(self, report, name):
        return self.researcher.get(report["files"][name]).raise_for_status().content
