import gc
import hashlib
import os
import shutil
import sqlite3
from contextlib import ExitStack, closing
from functools import cache
from importlib.metadata import version

import pytest
from django.db import connection

import commonscore.celery  # noqa: F401
from tests.harness.servers import Postgres, Redis
from tests.harness.site import CHECKOUT, Site

# Each takes a minute or more. Begun last, one would leave the other workers idle.
LONGEST = ("test_on_postgres.py", "test_fuzzed_api.py")


def pytest_configure():
    # At its usual pace, the collector spends a tenth of a run rescanning the libraries.
    gc.set_threshold(50_000)
    # The same engine without a window's furniture. It opens a page in a third of the time.
    if shutil.which("chromium-headless-shell"):
        os.environ.setdefault("CHROMIUM", "chromium-headless-shell")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.name not in LONGEST)


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def start_sites_cheaply(pytestconfig, tmp_path_factory):
    @cache
    def empty_store():
        """Kept in pytest's cache until a migration changes."""
        digest = hashlib.sha256(f"{version('django')} {version('django-axes')}".encode())
        for migration in sorted(CHECKOUT.glob("annotation/migrations/*.py")):
            digest.update(migration.name.encode() + migration.read_bytes())
        folder = tmp_path_factory.mktemp("empty")
        kept = pytestconfig.cache.mkdir("stores") if hasattr(pytestconfig, "cache") else folder
        if not (store := kept / digest.hexdigest()).exists():
            (site := Site(folder)).run("migrate")
            # Renamed into place, since another worker may be looking for it.
            shutil.copy(site.home / "commonscore.sqlite3", draft := kept / f"draft-{os.getpid()}")
            draft.replace(store)
        return shutil.copy(store, folder / "commonscore.sqlite3")

    Site.empty_store = staticmethod(empty_store)
    Site.serve_options += ("--processes", "1")  # A test of races between processes asks for more.


@pytest.fixture(scope="session")
def django_db_modify_db_settings(django_db_modify_db_settings, start_sites_cheaply):
    """Fills the in-process store before Django opens it, so that it finds nothing to migrate."""
    with ExitStack() as stack:
        if connection.vendor == "sqlite":
            name = connection.settings_dict["TEST"]["NAME"] = "file:tests?mode=memory&cache=shared"
            with closing(sqlite3.connect(Site.empty_store())) as empty:
                empty.backup(stack.enter_context(closing(sqlite3.connect(name, uri=True))))
        yield


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture
def redis():
    with Redis() as server:
        yield server


@pytest.fixture(scope="session")
def migrated_template(postgres, tmp_path_factory):
    database = postgres.new_database()
    Site(tmp_path_factory.mktemp("template"), DATABASE_URL=database).run("migrate")
    return database.rpartition("/")[2]


@pytest.fixture
def database(postgres, migrated_template):
    """The address of a new, migrated PostgreSQL database."""
    return postgres.new_database(f"TEMPLATE {migrated_template}")


@pytest.fixture
def postgres_store(database, redis):
    return {"DATABASE_URL": database, "REDIS_URL": redis.url}


@pytest.fixture(params=["embedded", "postgres"])
def store(request):
    """The settings for each of the two ways to run."""
    return request.getfixturevalue("postgres_store") if request.param == "postgres" else {}


@pytest.fixture(params=["embedded", "postgres"])
def unmigrated_store(request):
    if request.param == "embedded":
        return {}
    database = request.getfixturevalue("postgres").new_database()
    return {"DATABASE_URL": database, "REDIS_URL": request.getfixturevalue("redis").url}


@pytest.fixture
def new_site(tmp_path):
    """Makes sites, and kills them after the test, since a clean stop takes a second or more."""

    def make(name="site", **settings):
        site = stack.enter_context(Site(tmp_path / name, **settings))
        stack.callback(site.kill)
        return site

    with ExitStack() as stack:
        yield make


@pytest.fixture
def site(store, new_site):
    return new_site(**store).serve()
