"""Commonscore's users, as the benchmarks play them."""

from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.contenders.common import scores
from benchmarks.measuring import Client
from tests.harness.processes import wait_until
from tests.harness.site import Site, csrf_token

QUEUE, DESK_PAGE = 200, 50


def visitor(url: str, certificate: Path | None) -> Client:
    return Client(urlsplit(url).port, certificate)


def signed_in(site: Site, link: str) -> Client:
    client = visitor(site.url, site.certificate)
    client.send("GET", urlsplit(link).path)
    client.submit(urlsplit(link).path)
    client.headers["X-CSRFToken"] = csrf_token(client.cookies).value
    return client


def computed_dashboard(client: Client, slug: str, score_count: int) -> str:
    """Waits until the main round's dashboard shows this many scores, and returns its page's path."""
    path = f"/studies/{slug}/rounds/main/dashboard/"
    wait_until(
        lambda: client.call("GET", f"/api/v1{path}")["score_count"] >= score_count, "it was computed", 600
    )
    return path


class Annotator:
    def __init__(self, site: Site, slug: str, link: str, queue: int = QUEUE) -> None:
        self.client, self.round = signed_in(site, link), f"/api/v1/studies/{slug}/rounds/main"
        self.revisions = 0
        self.keys = [
            category["key"] for category in self.client.call("GET", f"/api/v1/studies/{slug}/")["categories"]
        ]
        self.ids = [
            entry["id"] for entry in self.client.call("GET", f"{self.round}/queue/?limit={queue}")["results"]
        ]

    def save(self, number: int) -> None:
        rating = {"scores": dict(zip(self.keys, scores(number), strict=True)), "seconds": 9, "revision": 0}
        self.client.call("PUT", f"{self.round}/ratings/{self.ids[number]}/", rating)

    def revise(self) -> None:
        """Changes the first prompt's scores, so it can go on for as long as it has to."""
        self.revisions += 1
        rating = {"scores": dict.fromkeys(self.keys, self.revisions % 6)}
        self.client.call("PUT", f"{self.round}/ratings/{self.ids[0]}/", rating)

    def save_and_next(self, number: int) -> None:
        """A request for each prompt."""
        self.save(number)
        (entry,) = self.client.call("GET", f"{self.round}/queue/?limit=1&offset={number + 1}")["results"]
        assert entry["id"] == self.ids[number + 1]

    def save_as_the_desk_does(self, number: int) -> None:
        """It fetches the prompts a page at a time."""
        self.save(number)
        if number % DESK_PAGE == 0:
            page = self.client.call("GET", f"{self.round}/queue/?limit={DESK_PAGE}&offset={number + 1}")
            assert page["results"][0]["id"] == self.ids[number + 1]
