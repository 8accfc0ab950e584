"""Slow, stuck and cut-off clients, with and without a proxy."""

import http.client
import json
import socket
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import httpx
import psycopg2
import pytest

from tests.harness.processes import wait_until
from tests.harness.relay import relay_to
from tests.harness.servers import Nginx
from tests.harness.site import NO_TLS, csrf_token

LARGE_EXPORT = "rounds/main/prompts.csv"


def study_with_a_large_export(site):
    """18 MB, which is more than the sockets' buffers hold."""
    file = site.folder / "long.txt"
    file.write_text("".join(f"{number} {'word ' * 600}\n" for number in range(6_000)))
    return site.create_study("--prompts", file)


def begin(study, method, path, name="researcher", **headers):
    """Sends a request's head, and leaves the rest to the caller."""
    connection = http.client.HTTPConnection("127.0.0.1", study.site.port, timeout=120)
    connection.connect()
    connection.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2**16)
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    headers["Authorization"] = f"Bearer {study.keys[name]['token']}"
    connection.request(method, f"/api/v1/studies/{study.slug}/{path}", headers=headers)
    return closing(connection)


def first_rating(study):
    return f"rounds/calibration/ratings/{study.queue('A', 'calibration')[0]['id']}/"


def test_stuck_clients_hold_up_nobody_and_a_download_that_is_cut_says_so(new_site):
    site = new_site().serve("--no-worker")
    study = study_with_a_large_export(site)
    save = ("PUT", first_rating(study), "A")
    upload = {"Content_Type": "multipart/form-data; boundary=x", "Content_Length": "1000000"}
    with ExitStack() as stuck:
        paused = [stuck.enter_context(begin(study, "GET", LARGE_EXPORT)).getresponse() for _ in range(8)]
        for _ in range(14):
            stuck.enter_context(begin(study, *save, Content_Type="application/json", Content_Length="100"))
            stuck.enter_context(begin(study, "POST", "rounds/main/classifiers/", **upload)).send(b"--x\r\n")

        study.score("B", "calibration")
        assert len(study.saved("calibration")) == 20
        assert paused.pop().read() == study.researcher.get(LARGE_EXPORT).content

        site.server.kill()
        with pytest.raises((http.client.IncompleteRead, ConnectionError)):
            paused.pop().read()


def test_silent_clients_are_let_go_and_a_chunked_body_is_read(new_site):
    site = new_site().override(CLIENT_SILENCE_SECONDS=1).serve("--no-worker")
    study = study_with_a_large_export(site)
    rating, as_json = first_rating(study), {"Content-Type": "application/json"}

    def holds_a_download():
        descriptors = [Path(f"/proc/{process.pid}/fd") for process in site.server.family()]
        with suppress(FileNotFoundError):
            files = [file.stat() for folder in descriptors for file in folder.iterdir()]
            return any(file.st_nlink == 0 and file.st_size > 10**7 for file in files)

    with begin(study, "GET", LARGE_EXPORT) as connection:
        download = connection.getresponse()
        wait_until(lambda: holds_a_download() is False, "the download was given up")
        with pytest.raises(http.client.IncompleteRead):
            download.read()
    with begin(study, "PUT", rating, "A", Content_Length="100") as connection:
        assert connection.getresponse().status == 408

    keys = [category["key"] for category in study.api["A"].get("").json()["categories"]]
    body = json.dumps({"scores": dict.fromkeys(keys, 4)}).encode()
    assert study.api["A"].put(rating, content=iter([body[:9], body[9:]]), headers=as_json).status_code == 200
    assert list(study.saved("calibration").values()) == [[4] * 8]
    assert study.api["A"].put(rating, content=iter([b" " * 5_000_001]), headers=as_json).status_code == 413


def test_a_database_that_fails_during_an_export_gives_an_error_and_no_file(postgres, database, new_site):
    nginx = Nginx()
    with relay_to(postgres.port) as relay:
        relayed = database.replace(f":{postgres.port}/", f":{relay.port}/")
        public = f"https://127.0.0.1:{nginx.port}"
        site = new_site(DATABASE_URL=relayed, COMMONSCORE_URL=public).serve("--no-worker")
        study = study_with_a_large_export(site)
        nginx.follow_the_manual(site.port)
        with nginx:
            trust = ssl.create_default_context(cafile=nginx.certificate)

            def download(origin):
                url = f"{origin}/api/v1/studies/{study.slug}/{LARGE_EXPORT}"
                return httpx.get(url, headers=study.researcher.headers, verify=trust, timeout=120)

            relay.cut_after = 15_000_000
            for origin in (site.url, public):
                cut = download(origin)
                assert cut.status_code == 503 and "Content-Disposition" not in cut.headers
            relay.cut_after = None
            whole = download(public)
    assert whole.text.count("\n") == 6_001 and int(whole.headers["Content-Length"]) == len(whole.content)


def test_saves_overtake_a_burst_of_sign_ins_and_connections_stay_bounded(postgres_store, new_site):
    site = new_site(**postgres_store).serve("--no-worker")
    study = site.create_study()
    with (
        httpx.Client(base_url=site.url, timeout=300, verify=NO_TLS) as stranger,
        closing(psycopg2.connect(postgres_store["DATABASE_URL"])) as database,
        ThreadPoolExecutor(60) as burst,
    ):
        database.autocommit = True
        stranger.get("/sign-in/")
        form = {"csrfmiddlewaretoken": csrf_token(stranger.cookies), "password": "not the password"}
        list(burst.map(lambda _: study.researcher.get("").raise_for_status(), range(120)))
        sign_ins = [burst.submit(stranger.post, "/sign-in/", data=form | {"username": n}) for n in range(60)]
        wait_until(lambda: any(sign_in.done() for sign_in in sign_ins), "the sign-ins began")

        study.score("A", "calibration")
        assert sum(sign_in.done() for sign_in in sign_ins) < 45
        cursor = database.cursor()
        cursor.execute("SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()")
        assert cursor.fetchone()[0] <= 9 + 2  # the manual's figure, with `serve` and this test
        site.server.kill()
