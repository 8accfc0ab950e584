import csv
import re
from collections import Counter
from urllib.parse import urlsplit

import pytest
from django.test import Client

from annotation.models import Participant
from annotation.queries import coverage
from annotation.services import categories, erasure, members, settling
from annotation.services.reports import request_report
from tests.annotation.crowd import API, CHECK, Visitor, add_check, crowd_trial
from tests.annotation.sharing import counts, finish
from tests.annotation.studies import Trial, computed, table_in, text_of
from tests.annotation.views.pages import STUDY


def approvals(trial):
    rows = csv.DictReader(text_of(trial.api("Coordinator", "GET", "enrolment/approvals.csv")).splitlines())
    return {row["participant_id"]: row for row in rows}


def private_link(page):
    return re.search(r"/resume/\w+/", page)[0]


def with_qualification(**options):
    trial = crowd_trial(prompts=8, settings={"screen_out_code": "SORRY7", "pass_mark": 60}, **options)
    settling.add_qualification_prompt(trial.coordinator, "p0", {"time": 5, "space": 0}, 1, "It names a day.")
    settling.add_qualification_prompt(trial.coordinator, "p1", {"space": 4})
    return trial


def test_the_code_shows_only_once_every_score_is_stored():
    trial = crowd_trial()
    page = text_of(Client().get(trial.address, {"PROLIFIC_PID": "one"}))
    assert page.count("<button") == 1 and not Participant.objects.exists()

    one = Visitor(trial, "one", SESSION_ID="visit-1").joined().score(count=3, seconds=2.5)
    seen = [one.standing, *(text_of(one.client.get(url)) for url in (API, f"{STUDY}score/"))]
    assert "3 of your 4" in seen[0] and not any("DONE42" in text for text in [page, *seen])
    assert approvals(trial)["one"]["approve"] == "no"

    one.score(seconds=2.5)
    assert "DONE42" in text_of(one.client.get(f"{STUDY}score/", follow=True))
    assert "https://app.prolific.com/submissions/complete?cc=DONE42" in one.standing
    wanted = {"submission_id": "visit-1", "pseudonym": "P1", "approve": "yes", "active_seconds": "10"}
    assert wanted.items() <= approvals(trial)["one"].items()


@pytest.mark.slow
@pytest.mark.parametrize("copies", [None, 3])
def test_places_that_just_cover_the_work_give_each_person_their_prompts_and_each_prompt_its_ratings(copies):
    trial = crowd_trial(places=11, prompts_each=6, prompts=22, annotators_per_prompt=copies)
    crowd = [Visitor(trial, f"id{number}").joined() for number in range(11)]
    late = Visitor(trial, "late").join()
    assert late.status_code == 409 and "Every place" in text_of(late)
    assert {len(each.score().queue()) for each in crowd} == {6}
    assert Counter(counts(trial).values()) == {3: 22}
    assert len({frozenset(entry["text"] for entry in each.queue()) for each in crowd}) == 11


def test_knowing_an_id_opens_nothing_but_the_cookie_and_the_private_link_do():
    trial = crowd_trial()
    one = Visitor(trial, "one").joined().score(count=1)
    stranger = Visitor(trial, " ONE ")
    assert stranger.join().status_code == 409 and stranger.client.get(API).status_code == 401
    assert "1 of your 4" in text_of(one.join())

    link, phone = private_link(one.standing), Client()
    assert phone.get(link).status_code == 200 and phone.get(API).status_code == 401
    assert phone.post(link[:-2] + "x/").status_code == 404
    assert "1 of your 4" in text_of(phone.post(link, follow=True))
    assert "1 of your 4" in text_of(Client().post(link, follow=True))

    issued = trial.api("Coordinator", "POST", f"enrolment/links/{one.row.member.uid}/").json()["link"]
    assert Client().post(link).status_code == 404 and phone.get(API).status_code == 401
    assert "1 of your 4" in text_of(Client().post(urlsplit(issued).path, follow=True))
    assert Participant.objects.count() == 1


@pytest.mark.parametrize("id", ["one", ""])
def test_a_join_whose_answer_was_lost_can_be_sent_again(id):
    trial = crowd_trial()
    one = Visitor(trial, id)
    one.client.get(trial.address)
    before = {name: cookie.value for name, cookie in one.client.cookies.items()}
    one.joined()
    one.client.cookies.clear()
    one.client.cookies.load(before)
    one.joined()
    assert Participant.objects.count() == 1


def test_two_people_can_take_turns_at_one_browser():
    trial = crowd_trial()
    first = Visitor(trial, "first").joined().score()
    second = Visitor(trial, "second")
    second.client = first.client
    assert all(entry["scores"] is None for entry in second.joined().queue())


def test_a_class_is_asked_for_ids_and_an_unfilled_placeholder_is_no_id():
    trial = crowd_trial(settings={"asks_for_id": True})
    assert Visitor(trial).join().status_code == 400
    assert Visitor(trial).join(id="=s123").status_code == 200
    for odd in ("{{%PROLIFIC_PID%}}", "x" * 201, "a\0b"):
        assert Visitor(trial, odd).join().status_code == 400
    assert list(approvals(trial)) == ["'=s123"]


def test_a_crowd_behind_one_proxy_is_not_counted_as_signing_in(monkeypatch):
    monkeypatch.setattr("annotation.views.accounts.ATTEMPTS_A_MINUTE", 1)
    trial = crowd_trial()
    for number in range(3):
        Visitor(trial, f"id{number}").joined()
    assert Client().post("/sign-in/", {"username": "nobody", "password": "wrong"}).status_code == 400


def test_mechanical_turks_frame_leads_to_a_tab_and_submits_only_to_mechanical_turk():
    trial = crowd_trial()

    def framed(**query):
        return Client().get(trial.address, {"hitId": "H", **query}, headers={"Sec-Fetch-Dest": "iframe"})

    page = framed(assignmentId="A1", workerId="W1", turkSubmitTo="https://www.mturk.com/")
    assert 'action="https://www.mturk.com/mturk/externalSubmit"' in text_of(page)
    assert 'name="assignmentId" value="A1"' in text_of(page) and "X-Frame-Options" not in page
    assert "frame-ancestors https://*.mturk.com" in page["Content-Security-Policy"]
    assert "<form" not in text_of(framed(assignmentId="A1", turkSubmitTo="https://elsewhere.example"))
    preview = {"assignmentId": "ASSIGNMENT_ID_NOT_AVAILABLE"}
    assert "<form" not in text_of(framed(turkSubmitTo="https://www.mturk.com", **preview))
    assert Client().post(trial.address, query_params=preview).status_code == 409
    assert "frame-ancestors 'none'" in Client().get(trial.address)["Content-Security-Policy"]

    worker = Visitor(trial, "W1", "workerId", assignmentId="A1").joined().score()
    assert "DONE42" in worker.standing and "prolific.com" not in worker.standing
    assert approvals(trial)["W1"]["submission_id"] == "A1"


def test_the_ruling_follows_each_answer_and_only_the_first_answer_is_marked():
    trial = with_qualification()
    one = Visitor(trial, "one").joined()
    assert one.client.get(f"{API}rounds/main/queue/").json()["error"]["code"] == "calibration_needed"
    question = text_of(one.client.get(f"{STUDY}qualification/?question=2"))
    assert "Statement 0" in question and "It names a day" not in question
    assert one.answer(1, time=4).status_code == 400

    ruling = text_of(one.answer(1, time=4, space=3))
    assert "It names a day" in ruling and "Close enough" in ruling and "Not right" in ruling
    assert "Not right" in text_of(one.answer(1, time=5, space=0))
    one.answer(2, space=4)
    assert "You have qualified" in one.standing and approvals(trial)["one"]["qualification_percent"] == "66"
    assert not {"Statement 0 is true.", "Statement 1 is true."} & {entry["text"] for entry in one.queue()}


def test_whoever_fails_the_qualification_gets_the_other_code_and_no_work_and_frees_their_place():
    trial = with_qualification(places=1)
    one = Visitor(trial, "one").joined()
    one.answer(1, time=0, space=5)
    assert "SORRY7" not in one.standing
    one.answer(2, space=4)
    assert "cc=SORRY7" in one.standing and "DONE42" not in one.standing
    trial.add("Latecomer")  # which works out afresh who is calibrated
    assert one.client.get(f"{API}rounds/main/queue/").status_code == 409
    assert one.client.get(f"{STUDY}score/", follow=True).request["PATH_INFO"] == f"{STUDY}take-part/"
    assert Visitor(trial, "one").join().status_code == 409
    Visitor(trial, "two").joined()


def test_abandoned_work_and_its_place_go_to_the_next_person():
    trial = crowd_trial(places=3, prompts_each=4, prompts=6)
    leaver, *others = (Visitor(trial, f"id{number}").joined() for number in range(3))
    stale = leaver.score(count=1).queue()
    for each in others:
        each.score().stay_away()  # without fetching their codes
    assert Visitor(trial, "early").join().status_code == 409
    leaver.stay_away()
    heir = Visitor(trial, "heir").joined().score()
    assert Counter(counts(trial).values()) == {2: 6} and len(heir.queue()) == 3
    assert "gone to someone else" in leaver.standing and "DONE42" not in leaver.standing
    assert all("DONE42" in each.standing for each in [*others, heir])

    assert leaver.save(stale[1]).status_code == 200 and "DONE42" not in leaver.standing
    for entry in stale[2:]:
        leaver.save(entry)
    assert "DONE42" in leaver.standing
    assert coverage.totals(trial.coordinator.study.main_round) == coverage.Totals(15, 12, surplus=3)


def test_someone_who_comes_back_while_a_place_is_free_goes_on_to_a_full_share():
    trial = crowd_trial(places=3, prompts_each=4, prompts=12)
    add_check(trial)
    one = Visitor(trial, "one").joined().score(count=2)
    one.stay_away()
    Visitor(trial, "two").joined()
    assert one.row.state == "abandoned" and "2 of your 5" in one.standing
    assert "DONE42" in one.score().standing and approvals(trial)["one"]["ratings"] == "4"


def test_nobody_gets_a_code_for_no_work():
    trial = crowd_trial(places=3, prompts_each=6, annotators_per_prompt=2)
    *_, third = (Visitor(trial, f"id{number}").joined() for number in range(3))
    assert third.queue() == [] and "DONE42" not in third.standing


def test_an_attention_check_looks_like_any_other_entry_and_stays_out_of_the_scores():
    trial = crowd_trial(places=12, prompts_each=3)
    add_check(trial)
    crowd = [Visitor(trial, f"id{number}").joined() for number in range(12)]
    places, names = set(), []
    for each in crowd:
        queue = each.queue()
        places |= {index for index, entry in enumerate(queue) if entry["text"] == CHECK}
        names += [entry["id"] for entry in queue]
        own = ("id", "source_id", "text", "fields")
        assert len({str({key: entry[key] for key in entry if key not in own}) for entry in queue}) == 1
        assert all(entry["source_id"] == f"prompt-{entry['id'].split('-')[0]}" for entry in queue)
        assert each.client.get(f"{API}rounds/main/ratings/{queue[0]['id']}/").json() == queue[0]
        assert len({tuple(each.save(entry).json().items())[1:] for entry in queue}) == 1
    assert len(places) > 1 and len(set(names)) == 48
    assert "check" not in trial.export("main") and len(trial.export("main").splitlines()) == 1 + 36 * 2
    assert coverage.totals(trial.coordinator.study.main_round) == coverage.Totals(36, 36)
    assert trial.api("Coordinator", "DELETE", "retired/check-1/").status_code == 409


def test_a_change_of_meaning_sends_a_participants_screens_back_and_the_tallies_hold():
    trial = crowd_trial()
    add_check(trial)
    one = Visitor(trial, "one").joined().score()
    categories.edit_category(trial.coordinator, "time", definition="Other.", changes_meaning=True)
    assert "DONE42" not in one.standing
    assert "DONE42" in one.score().standing
    assert (approvals(trial)["one"]["ratings"], approvals(trial)["one"]["checks_failed"]) == ("4", "0")


def test_results_are_given_with_and_without_those_whom_the_rules_exclude():
    trial = crowd_trial(places=4, prompts_each=12, prompts=12, settings={"fewest_seconds": 2})
    add_check(trial)

    def careful(entry):
        return int(entry["text"].split()[1]) % 6 if entry["text"] != CHECK else 0

    for id in ("one", "two"):
        Visitor(trial, id).joined().score(score=careful, seconds=5)
    Visitor(trial, "careless").joined().score(score=0, attends=False, seconds=5)
    Visitor(trial, "hasty").joined().score(score=1, seconds=0.5)
    assert [(row["approve"], row["excluded_for"]) for row in approvals(trial).values()] == [
        ("yes", ""),
        ("yes", ""),
        ("review", "failed 1 attention check"),
        ("review", "took 0.5 s a screen"),
    ]

    board = text_of(trial.browser("Coordinator").get(STUDY))
    assert (
        "2 annotators are excluded, so the results leave out 24 of" in board
        and board.count(">Excluded<") == 2
    )

    trial.add("Reader", "researcher")
    report = computed(request_report(trial["Reader"], "main", parameters={"resamples": 0}))
    assert table_in(report, "verdicts.csv")["alpha"].tolist() == [1, 1]
    assert (table_in(report, "with_excluded.csv")["alpha"] < 0.5).all()
    page = bytes(report.files.get(name="report.html").content).decode()
    assert "Rules set before anyone joined" in page and "hasty" not in page
    assert {line.split(",")[1] for line in trial.export("main").splitlines()[1:]} == {"P1", "P2", "P3", "P4"}


def test_a_team_and_a_crowd_share_one_round():
    trial = crowd_trial(places=2, prompts_each=4, prompts=10, annotators_per_prompt=2)
    for name in "AB":
        trial.add(name)
    finish(trial, "AB")
    assert all(len(Visitor(trial, id).joined().score().queue()) == 4 for id in ("one", "two"))
    trial.api("Coordinator", "PATCH", "enrolment/", {"is_open": False})
    finish(trial, "AB")
    assert Counter(counts(trial).values()) == {2: 10}


def test_a_team_that_scores_everything_still_does_beside_a_crowd():
    trial = crowd_trial()
    trial.add("A")
    Visitor(trial, "one").joined().score()
    assert len(trial.queue("A", "main")) == 6


def test_a_withdrawn_or_erased_participant_frees_a_place_and_an_erased_id_is_gone():
    trial = crowd_trial(places=2, prompts_each=6)
    one, two = (Visitor(trial, id).joined().score(count=2) for id in ("one", "two"))
    link = private_link(two.standing)
    members.withdraw(trial.coordinator, one.row.member)
    erasure.erase_member(trial.coordinator, two.row.member, "P2")
    assert list(approvals(trial)) == ["one"] and Client().post(link).status_code == 404
    for id in ("three", "four"):
        Visitor(trial, id).joined().score()
    assert Counter(counts(trial).values()) == {2: 6} and approvals(trial)["four"]["pseudonym"] == "P4"


def test_nobody_joins_before_the_main_round_while_paused_or_after_the_close():
    trial = Trial()
    opened = trial.api("Coordinator", "POST", "enrolment/", {"places": 3, "prompts_each": 2})
    trial.address = urlsplit(opened.json()["url"]).path
    assert Visitor(trial, "early").join().status_code == 409
    trial.open_main()
    inside = Visitor(trial, "inside").joined()
    trial.api("Coordinator", "PATCH", "enrolment/", {"is_open": False})
    assert Visitor(trial, "paused").join().status_code == 409
    inside.score(count=1)
    trial.move("closed")
    assert "is over" in text_of(Visitor(trial, "late").join())
    assert "has closed" in inside.standing and approvals(trial)["inside"]["approve"] == "review"


def test_someone_who_never_opened_the_page_with_the_code_ended_at_their_last_save():
    trial = crowd_trial()
    Visitor(trial, "done").joined().score()
    Visitor(trial, "busy").joined().score(count=1)
    rows = approvals(trial)
    assert rows["done"]["ended_at"] >= rows["done"]["joined_at"] and not rows["busy"]["ended_at"]
