"""In-process tests run on SQLite. Those whose outcome rests on the store are run again on PostgreSQL."""

import os
import subprocess
import sys

import pytest

from tests.harness.site import CHECKOUT

SUITES = {
    "sharing": ["tests/annotation/services/test_sharing_is_exact.py"],
    "long changes": [
        f"tests/annotation/services/test_{name}.py"
        for name in ("long_changes", "files_in_parts", "model_files")
    ],
    "hidden ids": ["tests/annotation/access/test_hidden_ids.py", "-m", "not slow"],
    "every URL": ["tests/annotation/access/test_every_url.py", "-k", "let_in_exactly"],
}


@pytest.mark.timeout(900)
@pytest.mark.parametrize("suite", SUITES)
def test_they_pass_on_postgresql_too(postgres, migrated_template, suite):
    command = [sys.executable, "-m", "pytest", "-q", "--ds=tests.postgres_settings", *SUITES[suite]]
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    environment = inherited | {
        "TEST_POSTGRES_PORT": str(postgres.port),
        "TEST_POSTGRES_TEMPLATE": migrated_template,
    }
    run = subprocess.run(command, cwd=CHECKOUT, env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout[-5_000:] + run.stderr[-2_000:]
