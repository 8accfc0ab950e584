"""The in-process tests' settings, on a PostgreSQL server that tests/live/test_on_postgres.py has started."""

import os

from tests.settings import *  # noqa: F403

DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.postgresql",
        "HOST": "127.0.0.1",
        "PORT": os.environ["TEST_POSTGRES_PORT"],
        "USER": "postgres",
        "NAME": "postgres",
        "TEST": {"NAME": f"in_process_{os.getpid()}", "TEMPLATE": os.environ["TEST_POSTGRES_TEMPLATE"]},
    }
}
