"""One HTTP client and one way of timing, for Commonscore and its peers alike."""

import http.client
import json
import ssl
import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from http.cookies import SimpleCookie
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

FAILURES = (OSError, http.client.HTTPException, RuntimeError)


class Client:
    """One person: a connection that is kept open where the server allows, and their cookies."""

    def __init__(self, port: int, certificate: Path | None = None, **headers: str) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
        if certificate:
            trust = ssl.create_default_context(cafile=certificate)
            self.connection = http.client.HTTPSConnection("127.0.0.1", port, timeout=120, context=trust)
            headers["Origin"] = f"https://127.0.0.1:{port}"
        self.headers, self.cookies = headers, SimpleCookie()

    def send(self, method: str, path: str, body: str | None = None, kind: str = "application/json") -> bytes:
        cookie = "; ".join(f"{name}={morsel.value}" for name, morsel in self.cookies.items())
        headers = {"Cookie": cookie, **self.headers} | ({"Content-Type": kind} if body else {})
        try:
            self.connection.request(method, path, body, headers)
            response = self.connection.getresponse()
            content = response.read()
        except FAILURES:
            self.connection.close()
            raise
        if self.headers.get("Connection") == "close":
            self.connection.close()
        for header in response.headers.get_all("Set-Cookie", []):
            self.cookies.load(header)
        if response.status >= 400:
            raise RuntimeError(f"{method} {path} gave {response.status}: {content[:200]!r}")
        return content

    def call(self, method: str, path: str, payload: object = None) -> Any:
        return json.loads(self.send(method, path, None if payload is None else json.dumps(payload)))

    def submit(self, path: str, **fields: str) -> None:
        """A form, with Django's CSRF token if the server has given one."""
        for name, cookie in self.cookies.items():
            if "csrf" in name:
                fields["csrfmiddlewaretoken"] = cookie.value
        self.send("POST", path, urlencode(fields), "application/x-www-form-urlencoded")


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The median."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


@dataclass(frozen=True)
class Load:
    latencies: list[float]  # of the requests that succeeded, in seconds
    errors: int
    elapsed: float

    @property
    def rate(self) -> float:
        return len(self.latencies) / self.elapsed

    def percentile(self, percent: int) -> float:
        return statistics.quantiles(self.latencies, n=100, method="inclusive")[percent - 1]


def closed_loop(
    people: Sequence[Any], step: Callable[[Any, int], object], steps: int, limit: float = 12
) -> Load:
    """Each person takes their steps without a pause, until they or the time run out."""
    latencies, errors, start = [], [], time.perf_counter()

    def work(person: Any) -> None:
        for number in range(steps):
            if (sent := time.perf_counter()) - start > limit:
                return
            try:
                step(person, number)
                latencies.append(time.perf_counter() - sent)
            except FAILURES as error:
                errors.append(error)

    with ThreadPoolExecutor(len(people)) as threads:
        list(threads.map(work, people))
    return Load(latencies, len(errors), time.perf_counter() - start)


def peak_memory(pid: int) -> int:
    """In bytes, on Linux."""
    return 1024 * int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0])


def duration(value: float) -> str:
    return f"{value:.3g} s" if value >= 0.9995 else f"{value * 1000:.3g} ms"


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n## {title}\n", flush=True)
    for row in [header, ["---"] * len(header), *rows]:
        print(f"| {' | '.join(row)} |", flush=True)
