import csv
import io
import json
import random
import subprocess
import sys
import zipfile

import pandas as pd
import pytest

from analysis.data.category import CategoryRow
from analysis.data.prompt import PromptRow
from analysis.data.scale_text import parse_scale
from analysis.data.simulation import simulate_ratings
from analysis.data.study import StudyData
from analysis.datasets import cycic3
from annotation.release.redaction import Redaction
from annotation.services import guidelines, importing, meeting, participation, prompts, sampling
from annotation.services.adjudication import adjudicate
from annotation.services.reports import request_report
from tests.annotation.crowd import Visitor, add_check, crowd_trial
from tests.annotation.model_members import Program
from tests.annotation.studies import Trial, browser, computed, table_in
from tests.harness.site import CHECKOUT

NAME, ADDRESS = "Zebulon Quillfeather", "zq_1@example.org"
CATEGORIES = [
    "Time",
    CategoryRow("=Stance", scale=parse_scale("for,NA"), allows_cannot_tell=True),
    CategoryRow("Force", scale=parse_scale("1-2/0.5")),
]
ROWS = [
    PromptRow(
        f"00{n}", {"text": f"True or False: Unlicensed *statement* {n}."}, f"g{n // 2}", {"topic": "hush"}
    )
    for n in range(40)
]


@pytest.fixture
def study():
    """Simulated scores, and a name and a prompt's text in every place where people write."""
    trial, chance = (
        Trial(rows=ROWS, calibration=4, categories=CATEGORIES, credit=cycic3.CREDIT),
        random.Random(1),
    )
    trial.add("Zebby", name=NAME, email=ADDRESS)
    people, said = ["A", "B", "Zebby"], f"quillfeather ({ADDRESS}) on “unlicensed *statement* 1”"

    def answer(entry, category):
        return chance.choice([*category["points"], *["cannot_tell"] * category["allows_cannot_tell"]])

    trial.score(people, "calibration", answer, note=f"A note. {said}")
    trial.move("review")
    first = trial.study.prompts.get(source_id="000").pk
    meeting.decide(trial.coordinator, "calibration", first, f"Ruled. {said}", "time")
    meeting.save_notes(trial.coordinator, "calibration", f"A note. {said}")
    guidelines.edit_instructions(trial.coordinator, f"Ask Zebby. {said}", f"By {NAME}")
    prompts.edit_prompt(trial.coordinator, "000", {"text": "True or False: Unlicensed wording, mended."})
    trial.move("main")
    trial.score(people, "main", answer)
    participation.leave_comments(trial["A"], f"A comment. {said}")
    trial.move("closed")
    adjudicate(trial.coordinator, first, "stance", "NA", f"Settled. {said}")
    adjudicate(trial.coordinator, first, "force", None)
    return trial


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def released(trial, query=""):
    response = trial.api("Coordinator", "GET", f"release.zip{query}")
    assert response.status_code == 200, response.content
    return unzipped(response.content)


def holding(files, *words):
    inside = {
        f"{name}/{part}": content
        for name in files
        if name.endswith(".xlsx")
        for part, content in unzipped(files[name]).items()
    }
    return {
        name
        for name, content in (files | inside).items()
        if any(word.encode() in content.lower() for word in words)
    }


def reproduce(folder):
    return subprocess.run(
        [sys.executable, CHECKOUT / "manage.py", "reproduce", "."], cwd=folder, capture_output=True, text=True
    )


def test_by_default_a_release_names_nobody_and_holds_no_note_attribute_or_cycic3_text(study):
    files = released(study)
    assert not holding(
        files,
        "zebulon",
        "quillfeather",
        "zebby",
        "example.org",
        "unlicensed",
        "hush",
        "a note.",
        "a comment.",
    )
    assert b"Ruled. [name removed] ([address removed]) on" in files["decisions.csv"]
    assert b"- [prompt 000] (Ruled." in files["guidelines/version-2.md"]
    assert b"corrected the wording of prompt 000" in files["amendments.csv"]


def test_what_is_chosen_goes_in_and_still_names_nobody(study):
    files = released(study, "?texts=true&attributes=true&notes=true&comments=true")
    assert not holding(files, "zebulon", "quillfeather", "zebby", "example.org")
    assert {"prompts.csv", "report/report.html"} <= holding(files, "unlicensed")
    assert holding(files, "a note.") == {"notes.csv"} and "prompts.csv" in holding(files, "hush")
    assert {"comments.csv", "report/report.html"} <= holding(files, "a comment.")


@pytest.mark.slow
def test_a_release_has_the_servers_figures_and_its_command_reproduces_them(study, tmp_path):
    files = released(study)
    on_the_server = table_in(computed(request_report(study.coordinator, "main")), "verdicts.csv")
    columns = ["category", "alpha", "ci_low", "ci_high"]
    pd.testing.assert_frame_equal(
        pd.read_csv(io.BytesIO(files["report/verdicts.csv"]))[columns], on_the_server[columns]
    )
    labels = [
        row
        for row in csv.DictReader(io.StringIO(files["labels.csv"].decode("utf-8-sig")))
        if row["prompt_id"] == "000"
    ]
    assert [(row["label"], row["source"]) for row in labels[1:]] == [("NA", "adjudicated"), ("", "ambiguous")]
    assert [sum(json.loads(row["answers"]).values()) for row in labels] == [3, 3, 3]

    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    assert "    commonscore reproduce .\n" in files["README.md"].decode()
    result = reproduce(tmp_path)
    assert result.returncode == 0 and "come out as they were released" in result.stdout, result.stderr
    (tmp_path / "scores.csv").write_bytes(files["scores.csv"].replace(b",Time,5", b",Time,0"))
    result = reproduce(tmp_path)
    assert result.returncode == 1 and "report/verdicts.csv" in result.stderr


def test_a_crowd_and_a_model_are_released_with_the_servers_figures_and_no_participant_id():
    trial = crowd_trial(places=3, prompts_each=40, prompts=40)
    add_check(trial)

    def careful(entry):
        return sum(entry["text"].encode()) % 6

    for id in ("pid-one", "pid-two"):
        Visitor(trial, id).joined().score(score=careful, note=f"I am {id}, not pid-careless.")
    Visitor(trial, "pid-careless").joined().score(score=0, attends=False)
    sampling.add_rest(trial.coordinator, [PromptRow.plain("extra", "Only for models.")])
    Program(trial).score(careful)
    trial.move("closed")

    files = released(trial, "?notes=true")
    assert not holding(files, "pid-", "give every category")
    assert trial.api("Coordinator", "GET", "disagreements/").json()["count"] == 0
    on_the_server = computed(request_report(trial.coordinator, "main"))
    for name in ("verdicts.csv", "with_excluded.csv", "models.csv"):
        pd.testing.assert_frame_equal(
            pd.read_csv(io.BytesIO(files[f"report/{name}"])), table_in(on_the_server, name)
        )
    labels = pd.read_csv(io.BytesIO(files["labels.csv"]))
    assert set(labels[labels.source == "model"].prompt_id) == {"extra"}
    assert b"judge" not in files["scores.csv"] and b"model-labelled" in files["model_scores.csv"]
    assert b"Rules set before anyone joined" in files["report/report.html"]
    datasheet = files["README.md"].decode()
    assert "without those of the excluded annotators" in datasheet and "Rules set before" in datasheet
    assert "Each prompt was scored by 2 annotators, not counting those who were excluded." in datasheet
    assert "changed sides" not in datasheet


def test_the_datasheet_of_a_small_comparison_gives_no_interval_and_says_that_sides_were_swapped():
    rows = [PromptRow(f"p{n}", {"first": f"One {n}", "second": f"Other {n}"}) for n in range(6)]
    better = CategoryRow("Better", scale=parse_scale("A,B,tie"))
    trial = Trial(rows=rows, categories=[better], calibration=0, is_side_by_side=True)
    trial.score("AB", "main", lambda entry, category: "A")
    trial.move("closed")
    datasheet = released(trial)["README.md"].decode()
    assert "| none | too little data |" in datasheet and "changed sides" in datasheet
    assert "Each prompt was scored by 2 annotators." in datasheet and "was scored on " in datasheet


def test_a_name_that_is_also_a_word_goes_only_where_it_is_a_name(trial):
    trial.add("C", name="Will Ng")
    trial.add("D", name="Coder 2")
    redact = Redaction(trial.study, keeps_texts=True)
    said = "Will says that each Coder will ask will ng, or Coder 2. William will not."
    assert redact(said) == (
        "[name removed] says that each Coder will ask [name removed], or [name removed]. William will not."
    )


def test_imported_annotators_are_not_named_either(trial):
    ratings = simulate_ratings(prompts=30, annotators=2, categories=1)
    named = type(ratings)(**vars(ratings) | {"annotators": ("Quillfeather", "A2XWORKERID")})
    data = StudyData(named, attributes={"checked by": {"p1": "Quillfeather"}})
    study = importing.import_study(trial.users["Coordinator"], data, "Quillfeather's simulated scores").study
    response = browser(trial.users["Coordinator"]).get(
        f"/api/v1/studies/{study.slug}/release.zip?attributes=true"
    )
    assert not holding(unzipped(response.content), "quillfeather", "workerid")
