"""A large file takes several rows and several transactions, and is still read whole or not at all."""

from datetime import timedelta

import pytest
from django.utils import timezone

from analysis.reading.source import Source
from annotation.db.files import read_files
from annotation.jobs import running
from annotation.jobs.housekeeping import keep_house
from annotation.models import Report, ReportFile, Upload, UploadedFile
from annotation.models.files import FilePart
from annotation.queries.reports import file_content, file_names
from annotation.queries.uploads import Files, kept_files
from annotation.services import reports, uploads
from tests.annotation.services.test_long_acts import Crash, crash
from tests.annotation.studies import computed

SCORES = Source("scores.csv", b"prompt_id,annotator,score\n" + b"1,A,0\n" * 500)


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(FilePart, "BYTES", 1_000)


@pytest.mark.parametrize("size", [0, 999, 1_000, 1_001, 9_500])
def test_files_come_back_as_they_were_even_if_their_names_are_alike(trial, size):
    files = [Source("model.csv", (bytes(range(256)) * 40)[:size]), Source("model.csv", b"Another.")]
    report = reports.request_report(trial.coordinator, "calibration", uploads={"models": files})
    assert read_files(report.files.all()) == files
    assert trial.browser("Coordinator").get("/studies/trial/reports/").text.count("model.csv") == 2


def test_kept_ratings_come_back_as_they_were(trial):
    upload = uploads.keep_upload(trial.users["Coordinator"], "", Files([SCORES]))
    assert upload.files.count() == 4 and kept_files(upload).scores == [SCORES]


def test_uploads_that_a_crash_cut_short_are_never_seen_and_do_not_stay(trial, monkeypatch):
    def store_a_part_and_crash(files, add_part):
        add_part(name="scores.csv", part=0, content=b"The first part.")
        crash()

    owner = trial.users["Coordinator"]
    for service in (reports, uploads):
        monkeypatch.setattr(service, "store_files", store_a_part_and_crash)
    with pytest.raises(Crash):
        reports.request_report(trial.coordinator, "calibration", uploads={"gold": [SCORES]})
    with pytest.raises(Crash):
        uploads.keep_upload(owner, "", Files([SCORES]))
    running.run_waiting_reports()
    assert trial.api("Coordinator", "GET", "reports/").json()["results"] == [] and not owner.uploads.exists()

    for model in (Report, Upload):
        model.objects.update(created_at=timezone.now() - timedelta(days=2))
    keep_house()
    assert not any(model.objects.exists() for model in (Report, ReportFile, Upload, UploadedFile))


def test_a_dashboard_shows_its_last_whole_result_while_the_next_is_stored(trial, monkeypatch):
    def shown(report):
        return [(name, file_content(report, name)) for name in file_names(report)]

    def refreshed():
        return computed(reports.dashboard(trial.coordinator, "main"))

    trial.open_main().score("AB", "main", count=3)
    report = refreshed()
    first = shown(report)
    trial.score("AB", "main", score=lambda entry, category: len(entry["id"]) % 5)
    with monkeypatch.context() as patch:
        patch.setattr(running, "finish", crash)
        with pytest.raises(Crash):
            refreshed()
    keep_house()
    assert shown(report) == first and report.files.values("run").distinct().count() == 2

    Report.objects.update(status="queued")
    assert shown(refreshed()) != first and report.files.values("run").distinct().count() == 1
