import io
import zipfile

import pandas as pd
import pytest

from annotation.queries.adjudication import disagreements
from annotation.services.reports import request_report
from tests.annotation.studies import Trial, computed, table_in


@pytest.fixture
def closed():
    """A and B agree on everything, and C and D on nothing with them."""
    trial = Trial("ABCD", prompts=12, calibration=0)
    trial.score("AB", "main", lambda entry, category: int(entry["source_id"][1:]) % 2)
    trial.score("CD", "main", 5)
    trial.move("closed")
    return trial


def exclusion(trial, method, name):
    return trial.api("Coordinator", method, f"members/{trial[name].uid}/exclusion/")


def labels(trial):
    return trial.api("Coordinator", "GET", "rounds/main/labels.csv").content


def test_an_excluded_annotator_counts_nowhere_but_keeps_their_scores(closed):
    scores = closed.export("main")
    assert [exclusion(closed, "POST", name).status_code for name in "CDD"] == [204] * 3
    report = computed(request_report(closed.coordinator, "main"))
    assert table_in(report, "verdicts.csv").alpha.tolist() == [1, 1]
    assert (table_in(report, "with_excluded.csv").alpha < 0.5).all()
    assert set(pd.read_csv(io.BytesIO(labels(closed))).label) == {0, 1}
    assert not disagreements(closed.rounds["main"]) and closed.export("main") == scores

    release = zipfile.ZipFile(io.BytesIO(closed.api("Coordinator", "GET", "release.zip").content))
    assert release.read("amendments.csv").count(b"excluded an annotator by their own judgment") == 2
    assert b"These annotators were excluded" in release.read("README.md")


def test_they_can_be_put_back(closed):
    before = labels(closed)
    exclusion(closed, "POST", "C")
    assert labels(closed) != before
    exclusion(closed, "DELETE", "C")
    assert labels(closed) == before


def test_two_annotators_have_to_be_left(closed):
    assert [exclusion(closed, "POST", name).status_code for name in "ABC"] == [204, 204, 409]
    assert "no scores" in exclusion(closed, "POST", "Coordinator").json()["error"]["message"]
