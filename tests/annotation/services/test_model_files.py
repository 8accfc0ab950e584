from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.test import Client

from analysis.data.prompt import PromptRow
from analysis.errors import InputError
from analysis.reading.options import ReadOptions
from analysis.reading.source import Source
from annotation.access.blinding import reveal_model_answers
from annotation.errors import Conflict
from annotation.jobs.housekeeping import keep_house
from annotation.models import ModelAnswer, Upload
from annotation.queries.reports import data_version
from annotation.queries.study_data import study_data
from annotation.queries.uploads import Files
from annotation.services import (
    accounts,
    categories,
    model_files,
    model_members,
    participation,
    prompts,
    uploads,
)
from annotation.services.adding_prompts import add_prompts
from annotation.services.long_changes import kinds, making
from annotation.services.model_members import remove_model
from tests.annotation.model_members import Program
from tests.annotation.services.test_long_acts import Crash, crash
from tests.annotation.studies import Trial, text_of
from tests.annotation.views.pages import STUDY, submit

HEADER = "id,Time,Space\n"


@pytest.fixture
def trial():
    return Trial(prompts=4, calibration=0)


def upload(trial, rows, name="llama"):
    source = Source(f"{name}.csv", (HEADER + "\n".join(rows.split())).encode())
    return model_files.import_files(trial.coordinator, [source])


def give_up_scoring(trial):
    reveal_model_answers(trial.coordinator)


def stored(trial):
    lines = text_of(trial.api("Coordinator", "GET", "rounds/main/model_answers.csv")).splitlines()[1:]
    cells = (line.split(",") for line in lines)
    return " ".join(f"{prompt}:{category}={score}" for prompt, _, category, score, _ in cells)


def test_a_model_from_a_file_is_given_the_rest_on_its_page_and_stays_one_model(trial):
    client = trial.browser("Coordinator")
    assert "Label the rest" in text_of(client.get(f"{STUDY}models/"))
    [model] = upload(trial, "p0,1,2").models
    give_up_scoring(trial)
    add_prompts(trial.coordinator, [PromptRow.plain("r0", "It is left.")], is_for_models=True)
    version = data_version(trial.rounds["main"])
    page = client.get(f"{STUDY}models/{model.uid}/")
    page = submit(page, answers=ContentFile(f"{HEADER}p0,1,2\nr0,3,4\n", "everything.csv"))
    assert "to 1 screen are stored with the earlier ones of “llama”" in text_of(page)
    assert "2 of 5" in text_of(page)
    assert stored(trial) == "p0:Time=1 p0:Space=2 r0:Time=3 r0:Space=4"
    assert study_data(trial.rounds["main"]).runs_tried == 1
    assert data_version(trial.rounds["main"]) != version
    assert "uploaded further answers of" in text_of(client.get(f"{STUDY}audit/"))


def test_the_api_adds_answers_and_refuses_the_whole_of_a_file_that_changes_one(trial):
    headers = {"Authorization": f"Bearer {accounts.issue_token(trial.users['Coordinator'], 'test')[1]}"}

    def post(rows):
        sent = {"answers": ContentFile(HEADER + rows, "run.csv"), "model": "LLaMA"}
        return Client().post(f"/api/v1/studies/{trial.slug}/models/answers/", sent, headers=headers)

    upload(trial, "p0,1,0.1")
    give_up_scoring(trial)
    refused = post("p1,3,3\np0,1,0.2\n")
    assert refused.status_code == 409
    assert "'p0' on Space" in refused.json()["error"]["message"]
    assert stored(trial) == "p0:Time=1 p0:Space=0.1"
    for _ in range(2):
        [model] = post("p1,3,3\np0,1.0,0.10\n").json()["results"]
        assert (model["name"], model["answered"]) == ("llama", 2)


@pytest.mark.parametrize("has_joined", [True, False])
def test_a_coordinator_who_may_score_can_neither_change_a_score_nor_learn_it_by_guessing(trial, has_joined):
    upload(trial, "p0,1,")
    if has_joined:
        participation.start_annotating(trial.coordinator)
    refusals = set()
    for guess in (1, 5):
        with pytest.raises(Conflict, match="repeat 1 of the answers") as refusal:
            upload(trial, f"p0,{guess},2")
        refusals.add(str(refusal.value))
    assert len(refusals) == 1
    upload(trial, "p0,,2")
    assert [answer.scores for answer in ModelAnswer.objects.all()] == [{"time": 1, "space": 2}]


def test_a_screen_that_was_answered_in_part_gains_the_other_scores(trial):
    upload(trial, "p0,1, p1,2,")
    upload(trial, "p0,,4")
    assert stored(trial) == "p0:Time=1 p0:Space=4 p1:Time=2"


def test_scores_that_a_change_of_meaning_took_out_may_be_given_anew_and_do_not_return_unasked(trial):
    upload(trial, "p0,1,1 p1,1,1 p2,1,1")
    prompts.edit_prompt(trial.coordinator, "p0", {"text": "Another thing."}, changes_meaning=True)
    categories.edit_category(trial.coordinator, "space", definition="Anew.", changes_meaning=True)
    give_up_scoring(trial)
    upload(trial, "p0,5, p1,1,5")
    assert stored(trial) == "p0:Time=5 p1:Time=1 p1:Space=5 p2:Time=1"


def test_a_file_adds_nothing_to_a_programs_model_or_a_removed_one(trial):
    Program(trial, "program")
    remove_model(trial.coordinator, *upload(trial, "p0,1,1", "removed").models)
    for name in ("program", "removed"):
        with pytest.raises(Conflict, match="is taken"):
            upload(trial, "p1,1,1", name)


def while_storing(monkeypatch, event):
    """`event` comes once the files' answers are stored, and before any of them counts."""
    insert = model_files._insert

    def interrupted(*arguments):
        insert(*arguments)
        monkeypatch.setattr(model_files, "_insert", insert)
        event()

    monkeypatch.setattr(model_files, "_insert", interrupted)


def test_an_addition_that_a_crash_cuts_short_early_is_absent(trial, monkeypatch):
    upload(trial, "p0,1,")
    while_storing(monkeypatch, crash)
    with pytest.raises(Crash):
        upload(trial, "p0,,2 p1,3,4")
    monkeypatch.setattr(model_members, "ABANDONED_AFTER", timedelta(seconds=-2))
    keep_house()
    assert stored(trial) == "p0:Time=1" and ModelAnswer.objects.count() == 1


def test_an_addition_that_a_crash_cuts_short_late_is_hidden_until_a_worker_has_made_it_whole(
    trial, monkeypatch
):
    def first_turn_only(ids, take_turn, **_):
        take_turn(ids[:1])
        crash()

    upload(trial, "p0,1, p2,5,")
    monkeypatch.setattr(kinds, "FEW_ROWS", 0)
    with monkeypatch.context() as patch, pytest.raises(Crash):
        patch.setattr(making, "in_turns", first_turn_only)
        upload(trial, "p0,,2 p1,3,4 p2,,0")
    assert trial.api("Coordinator", "GET", "rounds/main/model_answers.csv").status_code == 409

    monkeypatch.setattr(model_members, "ABANDONED_AFTER", timedelta(seconds=-2))
    keep_house()
    assert stored(trial) == "p0:Time=1 p0:Space=2 p1:Time=3 p1:Space=4 p2:Time=5 p2:Space=0"
    assert trial.study.members.filter(kind="model").count() == 1


def test_a_model_that_is_removed_during_an_addition_keeps_no_answers(trial, monkeypatch):
    [model] = upload(trial, "p0,1,1").models
    while_storing(monkeypatch, lambda: remove_model(trial.coordinator, model))
    with pytest.raises(Conflict, match="has been removed"):
        upload(trial, "p1,1,1")
    assert not ModelAnswer.objects.exists()


def test_of_two_additions_at_once_the_later_replaces_nothing(trial, monkeypatch):
    upload(trial, "p0,1,")
    while_storing(monkeypatch, lambda: upload(trial, "p0,,2"))
    with pytest.raises(Conflict, match="at the same time"):
        upload(trial, "p0,,5")
    assert stored(trial) == "p0:Time=1 p0:Space=2"


def test_unknown_ids_get_one_message_that_says_what_to_do(trial):
    with pytest.raises(InputError, match=r"'q0', and lacks 29 more .* add them first") as error:
        upload(trial, " ".join(f"q{number},1,1" for number in range(30)))
    assert len(error.value.problems) == 1


def test_a_first_upload_that_a_crash_cuts_short_leaves_the_name_free_and_nothing_behind(trial, monkeypatch):
    store = model_files.store_answers
    with monkeypatch.context() as patch:
        patch.setattr(model_files, "store_answers", lambda *arguments: crash(store(*arguments)))
        with pytest.raises(Crash):
            upload(trial, "p0,1,2")
    assert stored(trial) == ""
    upload(trial, "p1,3,4")
    keep_house()
    assert ModelAnswer.objects.count() == 2  # It may still be being stored.

    monkeypatch.setattr(model_members, "ABANDONED_AFTER", timedelta(seconds=-2))
    keep_house()
    assert stored(trial) == "p1:Time=3 p1:Space=4" and ModelAnswer.objects.count() == 1


def test_a_new_reading_of_imported_scores_cannot_lose_a_model_that_was_added_later():
    scores = Source("scores.csv", b"prompt_id,annotator,category,score\np0,A,Time,0\np0,B,Time,5\n")
    owner = accounts.create_user(is_owner=True)
    coordinator = uploads.import_files(owner, "Imported", Files([scores]), ReadOptions(), [])
    model_files.import_files(coordinator, [Source("llama.csv", b"id,Time\np0,1\n")])
    with pytest.raises(Conflict, match="a new reading would lose"):
        uploads.correct_reading(coordinator, Upload.objects.get(), based_on=0)
