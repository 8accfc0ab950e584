import csv
import io

import numpy as np
import pandas as pd
import pytest
from django.core.files.base import ContentFile

from analysis.data.prompt import PromptRow
from analysis.reading.options import ReadOptions
from analysis.reading.scores import read_scores
from analysis.reading.source import Source
from annotation.errors import Conflict
from annotation.models import Prompt, Rating, Revision, Study
from annotation.queries.categories import described
from annotation.queries.export import scores_csv
from annotation.queries.reports import file_content
from annotation.services import accounts, copying, phases, starting
from annotation.services.demo import create_demo
from annotation.services.reports import request_report
from tests.annotation.studies import Trial, browser, computed, table_in
from tests.shared_data import shared


@pytest.fixture
def owner():
    return accounts.create_user(is_owner=True)


def upload(owner, content, **fields):
    data = {"title": "Mine", "prompts": ContentFile(content, "prompts.csv"), **fields}
    return browser(owner).post("/api/v1/new/prompts/", data)


def test_a_preview_stores_nothing_and_shows_the_prompts_that_are_then_used(owner):
    content = "text\n" + "".join(f"Prompt {number}\n" for number in range(50))
    choice = {"calibration_size": 5, "calibration_choice": "random"}
    preview = upload(owner, content, preview=True, **choice).json()
    assert (preview["prompt_count"], Study.objects.count()) == (50, 0)
    assert upload(owner, content, **choice).status_code == 201
    used = Prompt.objects.exclude(round_prompts=None).values_list("source_id", flat=True)
    assert set(used) == set(preview["calibration_ids"]) != set("12345")


@pytest.mark.parametrize(
    ("content", "fields", "cause"),
    [
        ("id,text\n1,One\n2,\n", {}, "row 3"),
        ("id,text\n1,One\n", {"calibration_ids": "1, 9"}, "'9' is not among"),
        ("id,text\n1,One\n", {"calibration_scale": "5-0"}, "runs upwards"),
        ("id,text\n1,One\n", {"groups": ContentFile("id,group\n7,a\n", "pairs.csv")}, "No id in pairs.csv"),
        ("id,text\n1,One\n", {"categories": "Time\ntime"}, "ime"),
    ],
)
def test_a_faulty_set_up_names_the_cause_and_stores_nothing(owner, content, fields, cause):
    response = upload(owner, content, **fields)
    assert (response.status_code, Study.objects.count()) == (400, 0)
    assert cause in response.json()["error"]["message"]


def test_other_prompts_calibrate_on_the_first_twenty_and_keep_their_spelling(owner):
    upload(owner, "id,text\n007,NA\n" + "".join(f"x{number},Prompt\n" for number in range(30)))
    calibration = Study.objects.get().rounds.get(slug="calibration").prompts
    assert list(calibration.values_list("position", flat=True)) == list(range(20))
    assert (calibration[0].source_id, calibration[0].text) == ("007", "NA")


def test_a_copy_has_the_set_up_and_none_of_the_people():
    trial = Trial(is_shuffled=True, consent_text="")
    trial.open_main()
    copy = copying.copy_study(trial.coordinator, "Again").study

    def set_up(study):
        prompts = study.prompts.order_by("position").values_list(
            "source_id", "fields", "round_prompts__round__slug"
        )
        return (
            list(prompts),
            [described(each) for each in study.main_round.categories],
            study.is_shuffled,
            study.guidelines.latest().text,
        )

    assert set_up(copy) == set_up(trial.study)
    assert (copy.phase, copy.members.count()) == ("calibration", 1)


def test_the_demo_is_marked_as_simulated_wherever_its_scores_show(owner):
    create_demo(owner)
    finished, opened = (member for member in owner.memberships.order_by("pk"))
    assert (finished.study.phase, opened.study.phase, opened.annotates) == ("closed", "calibration", True)
    rows = list(csv.DictReader("".join(scores_csv(finished.study.rounds.get(slug="main"))).splitlines()))
    assert len(rows) == 8_000
    assert all(row["annotator"].startswith("Simulated") for row in rows)
    assert "model-written" in copying.copy_study(finished, "Mine").study.credit
    report = computed(request_report(finished, "main"))
    for name in ("report.html", "report.json", "summary.csv", "pairwise.csv", "tables.tex"):
        assert b"simulated" in file_content(report, name).lower(), name


def test_imported_scores_come_back_out_as_they_went_in(owner):
    rows = [f"q{n},{name},Area {c},{(n + c) % 7 - 3}" for n in range(3) for name in "AB" for c in range(10)]
    rows = rows[2:-5]  # gaps within a block, and a whole block missing
    text = "\n".join(["prompt_id,annotator,category,score", *rows])
    form = {"title": "Mine", "files": ContentFile(text, "scores.csv"), "scale": "-3..3"}
    assert browser(owner).post("/api/v1/new/scores/", form).status_code == 201
    study = Study.objects.get()
    assert sorted("".join(scores_csv(study.rounds.get())).splitlines()[1:]) == sorted(rows)
    assert Revision.objects.count() == Rating.objects.count()
    assert computed(request_report(owner.memberships.get(), "main")).score_count == len(rows)
    with pytest.raises(Conflict, match="imported"):
        phases.move_to(owner.memberships.get(), "main")


def test_an_export_keeps_formulas_as_text_and_reads_back():
    ids, names, categories = ["=1+1", 'a,"b"'], ["@SUM(A1)", "-x"], ["+cmd", "Time"]
    trial = Trial(names, rows=[PromptRow.plain(id, "Text.") for id in ids], categories=categories)
    trial.score(names, "calibration", note="=HYPERLINK()")
    details = trial.api("Coordinator", "GET", "rounds/calibration/details.csv").getvalue().decode()
    for text in (trial.export("calibration"), details):
        assert not [
            cell for row in csv.reader(io.StringIO(text)) for cell in row if cell.startswith(tuple("=+-@"))
        ]
    ratings = read_scores(
        [Source("scores.csv", trial.export("calibration").encode())], ReadOptions(scale="0-5")
    ).ratings
    assert list(map(set, (ratings.prompts, ratings.annotators, ratings.categories))) == list(
        map(set, (ids, names, categories))
    )


def test_the_replicated_study_gives_the_published_values(owner):
    files = [*shared("paper/upstream").glob("*.csv"), *shared("cycic3").glob("*dev*")]
    member = starting.start_replication(owner, list(map(Source.from_path, files)))
    report = computed(request_report(member, "main"))
    key = ["category", "threshold", "gold", "other"]
    published = pd.read_csv(shared("paper/published.csv"), index_col=key)
    ours = table_in(report, "pairwise.csv").set_index(key).loc[published.index, published.columns]
    np.testing.assert_allclose(ours, published, rtol=0, atol=1e-9)
    assert b"Santos" in bytes(report.files.get(name="report.html").content)
