import sqlite3
from contextlib import closing

import pytest

from tests.harness.processes import free_port, wait_until


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("COMMONSCORE_URL", "example.org"),
        ("COMMONSCORE_URL", "https://example.org/?page=1"),
        ("COMMONSCORE_URL", "https://me:hunter2@example.org"),
        ("COMMONSCORE_TIME_ZONE", "Oslo"),
        ("COMMONSCORE_REQUESTS_A_MINUTE", "many"),
        ("COMMONSCORE_HOME", "/dev/null/home"),
        ("DATABASE_URL", "mysql://me:hunter2@127.0.0.1/study"),
        ("DATABASE_URL", "postgres://me:hunter2/x@127.0.0.1/study"),
        ("REDIS_URL", "127.0.0.1:6379"),
        ("EMAIL_URL", "mail.example.org"),
        ("EMAIL_URL", "smtp://me:hunter2@:25"),
    ],
)
def test_a_malformed_setting_is_named_and_its_password_is_not(new_site, name, value):
    site = new_site(**{name: value})
    message = site.refusal("serve", "--port", site.port)
    assert name in message and "hunter2" not in message


@pytest.mark.parametrize("command", ["serve", "link", "backup all.zip", "migrate"])
def test_an_unreachable_database_is_named(new_site, command):
    site = new_site(DATABASE_URL=f"postgres://me:hunter2@127.0.0.1:{free_port()}/study")
    message = site.refusal(*command.split(), *["--port", site.port] * (command == "serve"))
    assert "Check that PostgreSQL is running" in message and "hunter2" not in message


def test_an_empty_store_is_named_and_a_worker_waits_for_it(unmigrated_store, new_site):
    site = new_site(**unmigrated_store)
    assert "commonscore migrate" in site.refusal("serve", "--port", site.port, "--no-migrate")
    assert "is empty" in site.refusal("link")
    assert "is empty" in site.refusal("backup", "all.zip")
    assert not list(site.folder.glob("*all.zip*"))

    worker = site.spawn("worker")
    worker.wait_for(lambda: "The worker is waiting" in site.logs, "it said that it waits")
    site.serve("--no-worker")
    wait_until(lambda: site.health()["worker"] == "ok", "the worker was up")


def test_a_store_from_a_newer_release_or_a_damaged_one_is_left_alone(new_site):
    site = new_site()
    site.copy_empty_store()
    with closing(sqlite3.connect(file := site.home / "commonscore.sqlite3")) as store, store:
        store.execute("INSERT INTO django_migrations VALUES (999, 'annotation', '9999_later', '2030-01-01')")
    assert "newer Commonscore" in site.refusal("serve", "--port", site.port)

    file.write_text("Not a database. " * 100)
    assert "restore a backup" in site.refusal("serve", "--port", site.port)
    assert file.read_text() == "Not a database. " * 100


def test_a_database_that_cannot_hold_every_letter_is_refused(postgres, new_site):
    site = new_site(DATABASE_URL=postgres.new_database("ENCODING LATIN1 TEMPLATE template0"))
    assert "--encoding UTF8" in site.refusal("serve", "--port", site.port)


def test_risky_ways_to_run_on_postgres_are_pointed_out(postgres, database, new_site):
    first = new_site("first", DATABASE_URL=database).serve("--no-worker")
    assert "Set REDIS_URL" in first.logs and "COMMONSCORE_SECRET_KEY" not in first.logs

    postgres.execute(f"ALTER DATABASE {database.rpartition('/')[2]} SET synchronous_commit = off")
    second = new_site("second", DATABASE_URL=database, REDIS_URL=f"redis://127.0.0.1:{free_port()}")
    second.serve("--no-worker")
    for remedy in ("the same COMMONSCORE_SECRET_KEY", "Start Redis", "Set synchronous_commit = on"):
        assert remedy in second.logs


def test_the_deployment_check_is_clean_under_https(new_site):
    site = new_site(COMMONSCORE_URL="HTTPS://Example.org:443/commonscore/")
    assert "no issues" in site.run("check", "--deploy", "--fail-level", "DEBUG").stdout
    site.run("migrate")
    assert site.run("link").stdout.startswith("https://example.org/commonscore/link/")
