import csv

import pytest
from django.utils.html import strip_tags

from analysis.data.category import CategoryRow
from analysis.data.scale import Nominal
from annotation.models import Role
from annotation.services import meeting, prompts
from tests.annotation.studies import Trial, text_of

STANCE = CategoryRow("Stance", scale=Nominal(("for", "against", "3")), allows_cannot_tell=True)
ANSWERS = {
    "p0": ("for", "for", "for"),
    "p1": ("for", "for", "against"),
    "p2": ("for", "against", "3"),
    "p3": ("cannot_tell", "cannot_tell", "cannot_tell"),
}


@pytest.fixture
def closed():
    trial = Trial("ABC", prompts=4, calibration=0, categories=[STANCE])
    for place, name in enumerate("ABC"):
        trial.score(
            name, "main", lambda entry, _, place=place: ANSWERS[entry["source_id"]][place], note="Hard."
        )
    trial.move("closed")
    return trial


def queue(trial):
    return trial.api("Coordinator", "GET", "disagreements/").json()["results"]


def settle(trial, place, name="Coordinator", **ruling):
    return trial.api(name, "PUT", f"disagreements/{queue(trial)[place]['id']}/stance/", ruling)


def labels(trial):
    text = text_of(trial.api("Coordinator", "GET", "rounds/main/labels.csv"))
    return {row["prompt_id"]: (row["label"], row["source"]) for row in csv.DictReader(text.splitlines())}


def test_the_worst_disagreement_comes_first_and_agreement_is_no_disagreement(closed):
    assert [(each["source_id"], round(each["size"], 2)) for each in queue(closed)] == [
        ("p2", 1),
        ("p1", 0.67),
        ("p3", 0),  # nobody could tell, so it has no label yet
    ]


def test_a_ruling_becomes_the_final_label_and_changes_no_score(closed):
    before = closed.export("main")
    assert settle(closed, 0, label=None).status_code == settle(closed, 1, label="against").status_code == 200
    assert labels(closed) == {
        "p0": ("for", "estimated"),
        "p1": ("against", "adjudicated"),
        "p2": ("", "ambiguous"),
        "p3": ("", "ambiguous"),
    }
    assert closed.export("main") == before


@pytest.mark.parametrize("label", [3, "maybe", "cannot_tell", ["for"]])
def test_a_label_off_the_scale_is_refused(closed, label):
    assert settle(closed, 0, label=label).status_code == 400


def test_a_second_adjudicator_overwrites_nothing_unseen(closed):
    closed.add("Second", Role.RESEARCHER)
    settle(closed, 0, label="for", based_on=0)
    refused = settle(closed, 0, "Second", label="against", based_on=0)
    assert refused.status_code == 409 and "Coordinator has settled this" in refused.json()["error"]["message"]
    assert settle(closed, 0, "Second", label="against", based_on=1).status_code == 200


def test_a_ruling_survives_a_correction_but_not_a_change_of_meaning(closed):
    settle(closed, 1, label="against")
    prompts.edit_prompt(closed.coordinator, "p1", {"text": "Mended."})
    assert labels(closed)["p1"] == ("against", "adjudicated")
    closed.move("main")
    prompts.edit_prompt(closed.coordinator, "p1", {"text": "The opposite."}, changes_meaning=True)
    assert "p1" not in labels(closed)


def test_the_page_goes_on_to_what_is_left_and_keeps_a_label_that_looks_like_a_number(closed):
    page = closed.browser("Coordinator")
    settle(closed, 2, label=None)
    worst, other = (f"/studies/trial/labels/{each['id']}/stance/" for each in queue(closed)[:2])
    assert "Hard." in text_of(page.get(other))
    assert page.post(other, {"label": "null", "based_on": 0}).url == worst
    assert (
        page.post(worst, {"label": '"3"', "based_on": 0, "reason": "Why not."}).url
        == "/studies/trial/labels/"
    )
    assert labels(closed)["p2"] == ("3", "adjudicated") and labels(closed)["p1"] == ("", "ambiguous")


def test_a_prompt_on_which_most_could_not_tell_has_no_label_until_it_is_settled():
    trial = Trial("ABCD", prompts=2, calibration=0, categories=[STANCE])
    trial.score("A", "main", "for")
    trial.score("B", "main", lambda entry, _: "for" if entry["source_id"] == "p0" else "cannot_tell")
    trial.score("CD", "main", "cannot_tell")
    trial.move("closed")
    assert labels(trial) == {"p0": ("for", "estimated"), "p1": ("", "ambiguous")}
    page = trial.browser("Coordinator").get(f"/studies/trial/labels/{queue(trial)[1]['id']}/stance/")
    assert "no label unless you pick one" in text_of(page)
    settle(trial, 1, label="for")
    assert labels(trial)["p1"] == ("for", "adjudicated")


def test_the_page_shows_the_reviews_decision_once_and_each_number_once(trial):
    first = trial.study.prompts.get(source_id="p0").pk
    trial.score("AB", "calibration")
    trial.move("review")
    meeting.decide(trial.coordinator, "calibration", first, "Dates count.", "time")
    trial.move("main", "closed")
    page = text_of(trial.browser("Coordinator").get(f"/studies/trial/labels/{first}/time/"))
    assert page.count("Dates count.") == 1
    assert strip_tags(page.partition('data-key="0">')[2]).split()[:3] == ["0", "not", "relevant"]
