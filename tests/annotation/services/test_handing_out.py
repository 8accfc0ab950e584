import sqlite3
from collections import Counter
from itertools import combinations

import pytest
from django.db import connection

from analysis.data.prompt import PromptRow
from annotation.errors import Conflict, NotFound
from annotation.models import Assignment, Opening, Study
from annotation.queries import coverage
from annotation.queries.progress import progress
from annotation.services import categories, erasure, members, participation, prompts, sampling
from annotation.services.adding_prompts import add_prompts
from annotation.services.copying import copy_study
from annotation.services.sharing_settings import change_sharing
from tests.annotation.sharing import counts, due, finish, loads, shared_trial, stay_away
from tests.annotation.studies import Trial
from tests.annotation.views.pages import submit

SIXTEEN = [f"Area {number}" for number in range(16)]


def ids(entries):
    return {entry["id"] for entry in entries}


def totals(trial):
    return coverage.totals(trial.seat("Coordinator", "main").round)


def test_shared_work_is_even_and_a_drop_outs_open_work_is_handed_on():
    names = "ABCDEF"
    trial = Trial(names, prompts=30, categories=SIXTEEN, annotators_per_prompt=3).open_main(names)
    held = {name: ids(trial.queue(name, "main")) for name in names}
    assert {len(each) for each in held.values()} == {30}
    overlaps = [len(held[one] & held[other]) for one, other in combinations(names, 2)]
    assert max(overlaps) - min(overlaps) <= 4
    with pytest.raises(NotFound):
        trial.save(
            "A", "main", next(each for each in trial.queue("B", "main") if each["id"] not in held["A"])
        )

    trial.score("F", "main", count=5)
    members.withdraw(trial.coordinator, trial["F"])
    finish(trial, "ABCDE")
    assert (len(counts(trial)), set(counts(trial).values())) == (60, {3})
    assert all(abs(load - 35) <= 1 for load in loads(trial, "ABCDE"))


def test_pairs_overlap_evenly_when_people_ask_for_a_few_at_a_time():
    trial = shared_trial("ABCDE", 2, prompts=100)
    finish(trial, "ABCDE")
    held = {name: ids(trial.queue(name, "main")) for name in "ABCDE"}
    assert {len(held[one] & held[other]) for one, other in combinations(held, 2)} <= {9, 10, 11}


def test_asking_hands_out_only_what_was_asked_for_and_inviting_moves_nothing():
    trial = shared_trial("ABC", 2, prompts=3_000)
    assert not Assignment.objects.exists() and not Opening.objects.exists()
    first = trial.queue("A", "main", 10)
    trial.add("D")
    assert trial.queue("A", "main", 10) == first
    assert Assignment.objects.count() == 10 and Opening.objects.count() < 1_500


def test_someone_who_joins_while_desks_are_open_causes_no_surplus():
    trial = shared_trial("ABCDEF", 3, prompts=100)
    open_desks = {name: trial.queue(name, "main") for name in "AB"}
    trial.add("G")
    finish(trial, "CDEFG")
    for name, entries in open_desks.items():
        for entry in entries:
            trial.save(name, "main", entry)
    assert Counter(counts(trial).values()) == {3: 100}
    assert loads(trial, "AB") == [50, 50] and all(abs(load - 40) <= 2 for load in loads(trial, "CDEFG"))


def test_a_script_that_reads_the_queue_once_by_its_pages_does_its_whole_share():
    trial = shared_trial("ABCD", 3, prompts=40)
    for name in "ABCD":
        entries, path = [], "rounds/main/queue/?limit=7"
        while path:
            page = trial.api(name, "GET", path).json()
            entries += page["results"]
            path = page["next"] and page["next"].split(f"{trial.slug}/")[1]
        assert len(ids(entries)) == len(entries) == page["count"] == 30
        for entry in entries:
            trial.save(name, "main", entry)
    assert Counter(counts(trial).values()) == {3: 40}


@pytest.mark.parametrize("comes_back", [False, True])
def test_a_replacement_or_readmitted_annotator_gets_a_fair_share(comes_back):
    trial = shared_trial("ABC", 2, prompts=30)
    person = trial["C"]
    trial.queue("C", "main")
    members.withdraw(trial.coordinator, person)
    if comes_back:
        members.readmit(trial.coordinator, person)
    else:
        trial.add("D")
    names = "ABC" if comes_back else "ABD"
    finish(trial, names)
    assert loads(trial, names) == [20, 20, 20] and set(counts(trial).values()) == {2}


def test_two_people_score_a_fifth_of_the_prompts_and_one_the_rest():
    trial = shared_trial("ABC", 2, prompts=100)
    page = trial.browser("Coordinator").get(f"/studies/{trial.slug}/sharing/")
    assert submit(page, overlap_percent=20).status_code == 200
    finish(trial, "ABC")
    assert Counter(counts(trial).values()) == {2: 20, 1: 80}
    assert loads(trial, "ABC") == [40, 40, 40] and totals(trial) == coverage.Totals(120, 120)

    with pytest.raises(Conflict, match="settled"):
        change_sharing(trial.coordinator, overlap_percent=30)
    change_sharing(trial.coordinator, overlap_percent=100, annotators_per_prompt=3)
    finish(trial, "ABC")
    assert Counter(counts(trial).values()) == {3: 100}
    with pytest.raises(Conflict, match="only rise"):
        change_sharing(trial.coordinator, annotators_per_prompt=2)


def test_a_second_coordinators_form_overwrites_no_setting_unseen():
    trial = shared_trial("AB", 2)
    page = trial.browser("Coordinator").get(f"/studies/{trial.slug}/sharing/")
    change_sharing(trial.coordinator, quota=4)
    assert submit(page, hold_hours=5).status_code == 200
    assert submit(page, quota=9).status_code == 409
    assert (trial.coordinator.study.quota, trial.coordinator.study.hold_hours) == (4, 5)


def test_a_copy_shares_work_out_in_the_same_way():
    trial = shared_trial("", 2)
    change_sharing(trial.coordinator, overlap_percent=20, quota=3)
    copy = Study.objects.get(pk=copy_study(trial.coordinator, "Copy").study_id)
    assert (copy.annotators_per_prompt, copy.overlap_percent, copy.quota) == (2, 20, 3)


def test_a_quota_that_only_just_covers_the_work_is_met_exactly():
    trial = shared_trial("ABCDEF", 3, prompts=40, categories=SIXTEEN)
    change_sharing(trial.coordinator, quota=20)
    finish(trial, "ABC", batch=3)
    finish(trial, "DEF", batch=7)
    assert Counter(counts(trial).values()) == {3: 80} and set(loads(trial, "ABCDEF")) == {40}


def test_withdrawing_people_who_never_came_takes_nobody_past_the_quota():
    absent = [f"Absent {number}" for number in range(6)]
    trial = shared_trial(["A", "B", *absent], 2, prompts=40)
    change_sharing(trial.coordinator, quota=10)
    finish(trial, "AB")
    for name in absent:
        members.withdraw(trial.coordinator, trial[name])
    assert due(trial, "A") == [] and loads(trial, "AB") == [10, 10]
    assert totals(trial).missing == 60


def test_the_totals_count_what_the_export_holds_and_name_the_short_prompts():
    trial = shared_trial("ABC", 3, prompts=12)
    kept = trial.queue("C", "main")[:4]
    trial.score("C", "main", count=4)
    members.withdraw(trial.coordinator, trial["C"])
    finish(trial, "AB")
    answer = trial.api("Coordinator", "GET", "sharing/").json()
    assert (answer["rated"], answer["wanted"], answer["missing"]) == (28, 36, 8)
    assert answer["rated"] * 2 == len(trial.export("main").splitlines()) - 1
    short = {f"p{number}" for number in range(12)} - {entry["source_id"] for entry in kept}
    assert {(each["source_id"], each["ratings"]) for each in answer["short_prompts"]} == {
        (id, 2) for id in short
    }
    rows = progress(trial.coordinator, trial.seat("A", "main").round)
    assert [(row.rated, row.assigned) for row in rows] == [(12, 12), (12, 12), (4, 4)]


def test_a_withdrawn_persons_ratings_stay_in_the_totals_of_a_round_that_is_not_shared_out():
    trial = Trial(calibration=0)
    trial.score("AB", "main", count=2)
    members.withdraw(trial.coordinator, trial["B"])
    assert totals(trial) == coverage.Totals(rated=4, wanted=8)


def test_held_work_goes_to_others_only_after_the_hold_and_is_still_saved_as_a_surplus():
    trial = shared_trial("ABC", 2, prompts=9)
    stale = trial.queue("C", "main")
    finish(trial, "AB")
    assert loads(trial, "AB") == [6, 6]
    stay_away([trial.seat("C", "main")])
    finish(trial, "AB")
    assert loads(trial, "AB") == [9, 9] and trial.queue("C", "main") == []

    trial.save("C", "main", stale[0])
    assert ids(trial.queue("C", "main")) == {stale[0]["id"]}
    assert totals(trial) == coverage.Totals(rated=19, wanted=18, surplus=1) and totals(trial).missing == 0
    (surplus,) = trial.api("Coordinator", "GET", "sharing/").json()["surplus_prompts"]
    assert surplus == {"source_id": stale[0]["source_id"], "ratings": 3, "wanted": 2}


def test_a_hold_that_ran_out_costs_nothing_while_others_have_work_of_their_own():
    trial = shared_trial("ABC", 2, prompts=90)
    held = trial.queue("C", "main", 10)
    stay_away([trial.seat("C", "main")])
    trial.queue("A", "main", 30)
    assert trial.queue("C", "main", 10) == held


def test_no_hold_runs_out_while_the_study_is_closed():
    trial = shared_trial("ABC", 2, prompts=9)
    trial.move("closed")
    stay_away(trial.rounds["main"].seats.all())
    trial.move("main")
    assert len(trial.queue("A", "main")) == 6


def test_retired_restored_and_added_prompts_end_with_their_ratings():
    trial = shared_trial("ABC", 2, prompts=9)
    held = trial.queue("A", "main")
    trial.save("A", "main", held[0])
    for entry in held[:2]:
        prompts.retire_prompt(trial.coordinator, entry["source_id"])
    assert not ids(held[:2]) & ids(trial.queue("A", "main"))
    finish(trial, "ABC")
    assert Counter(counts(trial).values()) == {2: 7}
    for entry in held[:2]:
        prompts.restore_prompt(trial.coordinator, entry["source_id"])
    add_prompts(trial.coordinator, [PromptRow.plain("new", "One more.")])
    finish(trial, "ABC")
    assert Counter(counts(trial).values()) == {2: 10} and totals(trial) == coverage.Totals(20, 20)


def test_prompts_that_are_left_to_models_leave_the_queues_until_they_are_drawn():
    trial = shared_trial("AB", 2, prompts=9)
    trial.score("A", "main", count=2)
    sampling.leave_unscored(trial.coordinator)
    assert trial.seat("A", "main").assigned == len(trial.queue("A", "main")) == 2
    sampling.draw_sample(trial.coordinator, 3)
    finish(trial, "AB")
    assert Counter(counts(trial).values()) == {2: 5}


def test_a_screen_that_was_sent_back_returns_to_its_annotator_or_if_they_have_left_to_another():
    trial = shared_trial("ABC", 2, prompts=6)
    finish(trial, "ABC")
    leaver, stayer = (name for name in "ABC" if "p0" in {e["source_id"] for e in trial.queue(name, "main")})
    members.withdraw(trial.coordinator, trial[leaver])
    prompts.edit_prompt(trial.coordinator, "p0", {"text": "Quite different."}, changes_meaning=True)
    assert [entry["is_sent_back"] for entry in due(trial, stayer)] == [True]
    finish(trial, set("ABC") - {leaver})
    assert Counter(counts(trial).values()) == {2: 6}


def test_the_work_of_someone_who_is_erased_or_stops_annotating_is_done_again():
    trial = shared_trial("ABC", 2, prompts=12)
    trial.add("Second", "coordinator")
    participation.start_annotating(trial["Second"])
    trial.queue("Second", "main")
    finish(trial, "ABC")
    participation.stop_annotating(trial["Second"])
    erasure.erase_member(trial.coordinator, trial["C"], "C")
    finish(trial, "AB")
    assert Counter(counts(trial).values()) == {2: 12}


def test_a_new_layout_of_screens_starts_the_sharing_afresh():
    trial = shared_trial("AB", 2, categories=SIXTEEN[:9])
    assert len(trial.queue("A", "main")) == 12
    categories.drop_category(trial.coordinator, trial.study.categories.last().key)
    finish(trial, "AB")
    assert Counter(counts(trial).values()) == {2: 6}


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL has no such limit.")
def test_no_statement_grows_with_the_study():
    """A stock SQLite takes 32,766 variables, and a study can have millions of screens."""
    trial = shared_trial("ABC", 2, prompts=4_500)
    before = connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 2_600)
    try:
        for name in "ABC":
            trial.api(name, "GET", "rounds/main/queue/?offset=2990")
        trial.add("D")
        members.withdraw(trial.coordinator, trial["A"])
        assert trial.api("D", "GET", "rounds/main/queue/?offset=2990").json()["count"] == 3_000
        assert len(trial.api("Coordinator", "GET", "sharing/").json()["short_prompts"]) == 1_000
    finally:
        connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, before)
