"""A large change to a running study is made in turns. People score meanwhile, and it ends up whole."""

from datetime import timedelta
from functools import partial

import pytest
from django.db.models import F
from django.utils import timezone

from analysis.data.prompt import PromptRow
from annotation.db.turns import in_turns
from annotation.jobs.housekeeping import keep_house
from annotation.jobs.running import run_waiting_reports
from annotation.models import Prompt, Seat, Study
from annotation.services import adding_prompts, categories, sampling
from annotation.services.adding_prompts import add_prompts
from annotation.services.long_changes import kinds, making
from annotation.services.reports import request_report
from tests.annotation.services.test_long_acts import Crash, crash, row_counts
from tests.annotation.studies import Trial, computed

MORE = [PromptRow.plain(f"new{number}", f"Addition {number}.") for number in range(7)]
A_TURN = 3
ACTS = {
    "AddPrompts": lambda trial: add_prompts(trial.coordinator, MORE),
    "AddPrompts for models": lambda trial: add_prompts(trial.coordinator, MORE, is_for_models=True),
    "LeaveToModels": lambda trial: sampling.leave_unscored(trial.coordinator),
    "DrawSample": lambda trial: sampling.draw_sample(trial.coordinator, 7),
    "SendCategoryBack": lambda trial: categories.edit_category(
        trial.coordinator, "time", definition="Something else.", changes_meaning=True
    ),
}


@pytest.fixture(autouse=True)
def short_turns(monkeypatch):
    monkeypatch.setattr(making, "in_turns", partial(in_turns, largest_batch=A_TURN))
    monkeypatch.setattr(kinds, "FEW_ROWS", 0)


def half_scored(act, title, **options):
    trial = Trial(prompts=18, calibration=0, title=title, **options)
    trial.score("AB", "main", count=4)
    if act == "DrawSample":
        sampling.leave_unscored(trial.coordinator)
    return trial


def after_the_first_turn(monkeypatch, event):
    """`event` comes between two turns, when the lock is free."""

    def interrupted(ids, take_turn, **options):
        take_turn(ids[:A_TURN])
        monkeypatch.setattr(making, "in_turns", partial(in_turns, largest_batch=A_TURN))
        event()
        in_turns(ids[A_TURN:], take_turn, largest_batch=A_TURN)

    monkeypatch.setattr(making, "in_turns", interrupted)


def outcome(trial):
    """All but which prompts a random sample holds."""
    prompts = Prompt.objects.filter(study=trial.study).order_by("position")
    seats = Seat.objects.filter(round__study=trial.study).order_by("member__pseudonym")
    return {
        "prompts": list(prompts.values_list("position", "source_id")),
        "states": sorted(prompts.values_list("is_retired", "sampling")),
        "count": trial.rounds["main"].prompt_count,
        "tallies": list(seats.values_list("assigned", "rated")),
        "scores": trial.export("main"),
        "amendments": list(trial.study.amendments.values_list("text", flat=True)),
    }


@pytest.mark.parametrize("act", ACTS)
@pytest.mark.parametrize("event", [crash, keep_house], ids=["a crash", "a worker joins in"])
def test_it_ends_as_it_would_have_in_one_step(monkeypatch, act, event):
    undisturbed, disturbed = half_scored(act, "Undisturbed"), half_scored(act, "Disturbed")
    with monkeypatch.context() as patch:
        patch.setattr(kinds, "FEW_ROWS", 1_000)
        ACTS[act](undisturbed)

    after_the_first_turn(monkeypatch, event)
    if event is crash:
        with pytest.raises(Crash):
            ACTS[act](disturbed)
        Study.objects.update(created_at=F("created_at") - timedelta(days=1))  # The server stays down.
        keep_house()
    else:
        ACTS[act](disturbed)
    assert outcome(disturbed) == outcome(undisturbed)
    assert Study.objects.count() == 2


@pytest.mark.parametrize("act", ACTS)
@pytest.mark.parametrize("options", [{"is_shuffled": True}, {"annotators_per_prompt": 2}], ids=str)
def test_people_score_meanwhile_and_nobody_sees_half_of_it(monkeypatch, act, options):
    trial = half_scored(act, "Trial", **options)
    report = request_report(trial.coordinator, "main")

    def meanwhile():
        queue = trial.queue("A", "main")
        assert trial.save("A", "main", queue[0], score=5) == 2
        assert trial.browser("A").get("/studies/trial/score/", follow=True).status_code == 200
        for method, path in (("GET", "rounds/main/scores.csv"), ("PUT", "retired/p0/")):
            refusal = trial.api("Coordinator", method, path)
            assert (refusal.status_code, refusal.json()["error"]["code"]) == (409, "study_is_changing")
        coordinator, link = trial.browser("Coordinator"), "/api/v1/studies/trial/rounds/main/scores.csv"
        assert "A large change is being made" in coordinator.get("/studies/trial/").text
        page = coordinator.get(link, headers={"Upgrade-Insecure-Requests": "1"})
        assert (page.status_code, page["Content-Type"]) == (409, "text/html; charset=utf-8")
        run_waiting_reports()
        assert computed(report).status == "queued"

    after_the_first_turn(monkeypatch, meanwhile)
    ACTS[act](trial)
    assert computed(report).status == "done"
    for name in "AB":
        trial.score(name, "main")
        seat = trial.seat(name, "main")
        assert seat.rated == seat.assigned == trial.rounds["main"].prompt_count


def test_a_score_by_the_new_meaning_is_kept_though_its_turn_had_not_come(monkeypatch):
    trial = half_scored("SendCategoryBack", "Trial")
    after_the_first_turn(monkeypatch, lambda: trial.score("B", "main", 5, count=4))
    ACTS["SendCategoryBack"](trial)
    assert [entry["scores"] for entry in trial.queue("B", "main")[:4]] == [{"time": 5, "space": 5}] * 4
    assert [entry["kept_scores"] for entry in trial.queue("A", "main")[:4]] == [{"space": 3}] * 4
    assert [trial.seat(name, "main").rated for name in "AB"] == [0, 4]


def test_an_addition_that_stops_before_it_is_noted_leaves_nothing(trial, monkeypatch):
    before = row_counts()
    monkeypatch.setattr(adding_prompts, "begin", crash)
    monkeypatch.setattr(adding_prompts, "delete_hidden", lambda study: None)
    with pytest.raises(Crash):
        add_prompts(trial.coordinator, MORE)
    assert trial.study.prompts.count() == 6
    Study.objects.update(created_at=timezone.now() - timedelta(minutes=61))
    keep_house()
    assert row_counts() == before


def test_two_coordinators_can_add_prompts_at_once(trial, monkeypatch):
    store = adding_prompts.store_prompts

    def store_while_another_adds(*arguments):
        monkeypatch.setattr(adding_prompts, "store_prompts", store)
        add_prompts(trial.coordinator, [PromptRow.plain("theirs", "From a colleague.")])
        store(*arguments)

    monkeypatch.setattr(adding_prompts, "store_prompts", store_while_another_adds)
    add_prompts(trial.coordinator, MORE)
    stored = list(trial.study.prompts.order_by("position").values_list("position", "source_id"))
    assert stored[6:] == list(enumerate(["theirs", *(row.id for row in MORE)], 6))


def test_the_board_does_not_take_someone_whose_screens_were_sent_back_for_a_newcomer():
    trial = Trial(prompts=12, calibration=0)
    trial.score("A", "main", seconds=0.1)
    ACTS["SendCategoryBack"](trial)
    board = trial.browser("Coordinator").get("/studies/trial/").text
    assert board.count("To score again") == board.count("Not started") == 1 and "Rushing" in board
