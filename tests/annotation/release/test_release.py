import csv
import io
import json
import random
import subprocess
import sys
import zipfile
from dataclasses import replace

import pandas as pd
import pytest
from django.urls import reverse

from analysis.data.category import CategoryRow
from analysis.data.prompt import PromptRow
from analysis.data.scale_text import parse_scale
from analysis.data.simulation import simulate_ratings
from analysis.data.study import StudyData
from analysis.datasets import cycic3
from analysis.release.results import compute_results, differing_tables
from annotation.queries.systems import system_attributes
from annotation.release.redaction import Redaction
from annotation.services import guidelines, importing, meeting, participation, prompts, settling
from annotation.services.adding_prompts import add_prompts
from annotation.services.adjudication import adjudicate
from annotation.services.reports import request_report
from tests.annotation.crowd import Visitor, add_check, crowd_trial
from tests.annotation.model_members import Program
from tests.annotation.studies import Trial, browser, computed, table_in
from tests.annotation.views.pages import form_with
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
    assert "corrected the wording of prompt “000" in files["amendments.csv"].decode()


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
    add_prompts(trial.coordinator, [PromptRow.plain("extra", "Only for models.")], is_for_models=True)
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
    assert "labels that a model gave" in datasheet and "1 more prompt was left to models" in datasheet
    verdict = table_in(on_the_server, "models.csv").set_index("category").verdict["Time"]
    assert f"| Time | 1 | 41 | judge | {verdict} |" in datasheet


@pytest.fixture
def judged():
    """Four people err widely around the truth, which a model gives. One more prompt is left to the model."""
    trial, chance = Trial("ABCD", prompts=60, categories=["Time"], calibration=0), random.Random(0)

    def truth(entry):
        return 2 + sum(entry["text"].encode()) % 2

    trial.score("ABCD", "main", lambda entry, _: truth(entry) + chance.randint(-2, 2))
    add_prompts(trial.coordinator, [PromptRow.plain("extra", "Only for models.")], is_for_models=True)
    Program(trial).score(truth)
    trial.move("closed")
    return trial


def test_the_datasheet_says_when_a_pass_means_little(judged):
    assert "| judge | passes, but the annotators agree too little" in released(judged)["README.md"].decode()


def test_every_final_label_has_its_prompt_in_the_export(judged):
    prompts, labels = (
        pd.read_csv(io.BytesIO(judged.api("Coordinator", "GET", f"rounds/main/{name}").getvalue()))
        for name in ("prompts.csv", "labels.csv")
    )
    assert "extra" in set(labels.prompt_id) and set(labels.prompt_id) == set(prompts.id)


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


@pytest.mark.parametrize(
    ("member", "said", "left"),
    [
        (
            {"name": "Bo Chen"},
            "Bo agrees with chen, bo chen. Both boîtes.",
            "_ agrees with _, _. Both boîtes.",
        ),
        ({"email": "carl.berg7+lab@example.org"}, "Carl, or berg, in the lab", "_, or _, in the lab"),
        ({"email": "coder2@example.org"}, "Each coder, and coder2", "Each coder, and _"),
        ({"name": "Ana Núñez"}, "nunez, NÚÑEZ and Nu\u0301n\u0303ez at the café", "_, _ and _ at the café"),
        ({"name": "Jose de Müller"}, "José, Mueller, muller, de facto", "_, _, _, de facto"),
        ({"name": "李明"}, "我同意李明的看法", "我同意_的看法"),
        ({"pseudonym": "KM"}, "KM chose B for 5 km", "_ chose B for 5 km"),
    ],
)
def test_a_name_goes_however_it_is_spelled(trial, member, said, left):
    trial.add(**{"pseudonym": "C"} | member)
    assert Redaction(trial.study, keeps_texts=True)(said) == left.replace("_", "[name removed]")


def test_a_name_leaves_a_labels_meaning_and_the_datasheet_owns_up_to_pseudonyms():
    scale = replace(parse_scale("for,against"), names=("As Bo reads it", "As B does"))
    trial = Trial(categories=[CategoryRow("Stance", scale=scale)], calibration=0)
    trial.add("C", name="Bo Chen")
    trial.score("AB", "main", "for")
    trial.move("closed")
    files = released(trial)
    assert not holding(files, "as bo ") and "categories.csv" in holding(files, "as b does")
    assert "B need not be `annotator-2`" in files["README.md"].decode()


def test_the_dashboard_offers_to_compare_systems_and_a_release_with_attributes_does():
    rows = [PromptRow(f"p{n}", {"text": f"Text {n}"}, "", {"System": "xy"[n % 2]}) for n in range(4)]
    trial = Trial(rows=rows, categories=["Time"], calibration=0)
    trial.score("AB", "main", lambda entry, _: int(entry["source_id"][1]))
    trial.move("closed")
    dashboard = trial.browser("Coordinator").get(reverse("dashboard", args=[trial.slug, "main"]))
    assert form_with(dashboard, "by")[1]["by"] == "System"
    assert "report/by.csv" not in released(trial)
    files = released(trial, "?attributes=true")
    assert pd.read_csv(io.BytesIO(files["report/by.csv"]))["mean"].tolist() == [2, 1]
    changed = files | {"prompts.csv": files["prompts.csv"].replace(b",x", b",z")}
    assert "report/by.csv" in differing_tables(changed, compute_results(changed)[1])


@pytest.mark.parametrize(
    ("attributes", "scale", "compared"),
    [
        ({"topic": "xy", "system_prompt": "xy"}, "1-5", ()),
        ({"system": "xx"}, "1-5", ()),
        ({"model_b": "xy", "model_a": "yx"}, "A,B,tie", ("model_a", "model_b")),
        ({"model_b": "xy", "model_a": "yx"}, "1-5", ()),
    ],
)
def test_only_attributes_that_name_several_systems_are_compared(attributes, scale, compared):
    rows = [
        PromptRow(f"p{n}", {"text": "Text"}, "", {name: values[n] for name, values in attributes.items()})
        for n in range(2)
    ]
    trial = Trial("", rows=rows, categories=[CategoryRow("Better", scale=parse_scale(scale))])
    assert system_attributes(trial.rounds["main"]) == compared


def test_the_datasheet_says_why_qualification_prompts_have_no_label():
    trial = crowd_trial(prompts=5)
    settling.add_qualification_prompt(trial.coordinator, "p0", {"time": 5})
    for name in ("one", "two"):
        visitor = Visitor(trial, name).joined()
        visitor.answer(1, time=5, space=0)
        visitor.score()
    trial.move("closed")
    files = released(trial)
    assert b"p0" in files["prompts.csv"] and b"p0" not in files["labels.csv"]
    assert b"no row in `labels.csv`: p0." in files["README.md"]
