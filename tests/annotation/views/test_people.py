import pytest
from django.test import Client

from annotation.models import Report, Role
from annotation.services import erasure, meeting, members, participation
from annotation.services.reports import request_report
from tests.annotation.studies import Trial, text_of
from tests.annotation.views.pages import STUDY, form_with, submit


def invite(trial, people):
    return submit(trial.browser("Coordinator").get(f"{STUDY}people/"), people=people)


def page_of(trial, name, viewer="Coordinator"):
    return trial.browser(viewer).get(f"{STUDY}people/{trial[name].uid}/")


def pseudonyms(trial):
    return list(trial.study.members.order_by("pk").values_list("pseudonym", flat=True))


def test_a_known_address_is_pointed_out_and_nobody_is_invited(trial):
    invite(trial, "Olga <olga@example.org>")
    again = invite(trial, "new@example.org\nOLGA@example.org")
    assert again.status_code == 409
    assert "OLGA@example.org is in this study already, as C." in text_of(again)
    assert form_with(again, "people")[1]["people"].startswith("new@example.org")
    assert trial.study.members.count() == 4


def test_a_known_name_is_pointed_out(trial):
    assert "same name" not in text_of(invite(trial, "Olga"))
    assert "D has the same name as C" in text_of(invite(trial, "olga"))


@pytest.mark.parametrize(
    "line", ["Ann, Bob, Cy", "Ann; Bob", "Ann Lee, Bob Ray", "Ann and Bob <a@example.org>"]
)
def test_several_names_on_a_line_are_refused(trial, line):
    assert "Line 2 looks like several people" in text_of(invite(trial, f"First\n{line}"))
    assert trial.study.members.count() == 3


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("Lee, Ann", "Lee, Ann"),
        ("Ren&eacute; Roy", "Ren&eacute; Roy"),
        ("Ann Lee, ann@example.org", "Ann Lee"),
        ('"van der Berg, Anna Maria" <a@example.org>', "van der Berg, Anna Maria"),
    ],
)
def test_a_name_with_a_comma_is_one_person(trial, line, name):
    invite(trial, line)
    assert trial.study.members.latest("pk").user.name == name


def test_a_corrected_address_cancels_the_link_that_went_astray(trial):
    link = trial.add("C", name="Olag", email="wrong@example.org").link
    submit(page_of(trial, "C"), name="Olga")
    assert Client().get(link).status_code == 200
    submit(page_of(trial, "C"), email="olga@example.org")
    assert Client().get(link).status_code == 404
    assert trial.study.members.values_list("user__name", "user__email").get(pseudonym="C") == (
        "Olga",
        "olga@example.org",
    )


def test_two_coordinators_edit_one_person_without_loss(trial):
    trial.add("Second", Role.COORDINATOR)
    first, second, third = page_of(trial, "A"), page_of(trial, "A", "Second"), page_of(trial, "A", "Second")
    submit(first, name="Olga")
    submit(second, email="olga@example.org")
    assert submit(third, name="Helga").status_code == 409
    person = trial.api("Coordinator", "PATCH", f"members/{trial['A'].uid}/", {}).json()
    assert (person["name"], person["email"]) == ("Olga", "olga@example.org")


def test_someone_invited_in_the_wrong_role_no_longer_holds_up_the_review(trial):
    trial.add("C")
    trial.score("AB", "calibration")
    submit(page_of(trial, "C"), role="researcher")
    trial.move("review")
    assert (trial["C"].role, trial["C"].annotates) == ("researcher", False)


def test_an_annotator_who_has_scored_stays_blind_in_a_new_role(trial):
    trial.score("AB", "calibration", count=1)
    submit(page_of(trial, "A"), role="researcher")
    assert trial.api("A", "GET", "rounds/calibration/scores.csv").status_code == 403


def test_a_researcher_becomes_an_annotator_only_before_seeing_scores(trial):
    trial.add("Researcher", Role.RESEARCHER)
    trial.add("Reader", Role.RESEARCHER)
    trial.score("A", "calibration")
    trial.api("Reader", "GET", "rounds/calibration/scores.csv")
    assert "has had sight of others" in text_of(submit(page_of(trial, "Reader"), role="annotator"))
    submit(page_of(trial, "Researcher"), role="annotator")
    assert (trial["Researcher"].pseudonym, len(trial.queue("Researcher", "calibration"))) == ("C", 2)


def test_someone_whose_access_is_revoked_shows_as_needing_a_link(trial):
    Client().post(trial.add("C").link)
    members.revoke_access(trial.coordinator, trial["C"])
    page = text_of(trial.browser("Coordinator").get(f"{STUDY}people/"))
    assert (page.count("Has signed in"), page.count("Needs a new link")) == (1, 1)


def test_no_pseudonym_is_issued_twice(trial):
    erasure.erase_member(trial.coordinator, trial["A"], "A")
    participation.start_annotating(trial.coordinator)
    participation.stop_annotating(trial.coordinator)
    participation.start_annotating(trial.coordinator)
    participation.stop_annotating(trial.coordinator)
    for role in (Role.ANNOTATOR, Role.COORDINATOR):
        members.invite(trial.coordinator, [members.Invitee("New")], role)
    assert pseudonyms(trial) == ["C", "A", "B", "D", "Coordinator 2"]


def test_a_pseudonym_that_may_be_a_name_is_erased_too():
    trial = Trial(["Olga", "MK"])
    for name in ("Olga", "MK"):
        erasure.erase_member(trial.coordinator, trial[name], name)
    assert pseudonyms(trial) == ["Coordinator", "Person 1", "Person 2"]


def test_erasing_shows_the_texts_that_hold_the_name(trial):
    trial.add("C", name="Olga Petrova")
    trial.score("AC", "calibration", note="Nothing about Volga or the like.")
    trial.score("B", "calibration", note="As PETROVA said, I gave 3.")
    trial.move("review")
    meeting.save_notes(trial.coordinator, "calibration", "Olga's reading of Time is wider.")
    report = request_report(trial.coordinator, "calibration")
    before = page_of(trial, "C")
    for page in map(text_of, (before, submit(before, confirm="C"))):
        assert "reading of Time is wider." in page
        assert "A note on a prompt by B" in page
        assert "by A" not in page
        assert "I gave 3" not in page
    assert Report.objects.get(pk=report.pk).status == "removed"
    assert "erased <strong>C</strong>" in text_of(trial.browser("Coordinator").get(f"{STUDY}audit/"))


def test_the_board_expects_no_more_of_someone_who_has_locked_their_round():
    trial = Trial(calibration=0)
    participation.start_annotating(trial.coordinator)
    trial.score("AB", "main")
    for entry in trial.queue("Coordinator", "main")[:3]:
        trial.save("Coordinator", "main", entry, 3)
    participation.lock_round(trial.coordinator, "main")
    board = text_of(trial.browser("Coordinator").get(STUDY))
    assert "Locked their round" in board and "Under way" not in board
    assert "Nobody has work left in the main round." in board and "<dd>Done</dd>" in board
    listed = trial.api("Coordinator", "GET", "progress/").json()["results"]
    assert [each["expected_finish"] for each in listed] == [None] * 3


def test_a_coordinator_who_stops_in_calibration_is_offered_only_what_works():
    trial = Trial(prompts=8)
    participation.start_annotating(trial.coordinator)
    trial.score("A", "calibration", count=1, seconds=60)
    client = trial.browser("Coordinator")
    board = text_of(client.get(STUDY))
    assert "Finish calibration first" in board and "Lock my round" not in board
    assert "lose their access as a coordinator" in text_of(
        client.get(f"{STUDY}people/{trial.coordinator.uid}/")
    )
    assert "&nbsp;min" in board
    members.withdraw(trial.coordinator, trial["A"])
    assert "&nbsp;min" not in text_of(client.get(STUDY))
