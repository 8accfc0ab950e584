from smtplib import SMTPRecipientsRefused

import pytest
from django.apps import apps
from django.core import serializers
from django.core.mail.backends.locmem import EmailBackend

from analysis.errors import InputError
from annotation.errors import Conflict, Forbidden
from annotation.models import Rating, Report, Role, SignInLink, Study, User
from annotation.services import erasure, members, participation
from annotation.services.reports import dashboard, request_report
from tests.annotation.studies import Trial, browser, computed
from tests.harness.processes import free_port


def invite(trial, people, **more):
    return trial.api("Coordinator", "POST", "members/", {"people": people, **more})


def test_a_pasted_list_becomes_people_with_pseudonyms(trial):
    people = 'First Person <one@example.org>\n\n two@example.org \nThird\n"Person, Fourth"\tfour@example.org'
    found = [each["member"] for each in invite(trial, people).json()["results"]]
    assert [(each["pseudonym"], each["name"], each["email"]) for each in found] == [
        ("C", "First Person", "one@example.org"),
        ("D", "", "two@example.org"),
        ("E", "Third", ""),
        ("F", "Person, Fourth", "four@example.org"),
    ]


@pytest.mark.parametrize("line", ["bad@", "a@example.org, b@example.org", "ONE@example.org", "x" * 201])
def test_one_bad_line_invites_nobody(trial, line):
    response = invite(trial, f"one@example.org\n{line}")
    assert (response.status_code, trial.study.members.count()) == (400, 3)
    assert "Line 2" in response.json()["error"]["message"]


def test_a_refused_invitation_leaves_no_account_and_no_link(trial):
    invite(trial, "one@example.org")
    before = User.objects.count(), SignInLink.objects.count()
    assert invite(trial, "two@example.org\none@example.org").status_code == 409
    assert (User.objects.count(), SignInLink.objects.count()) == before


def test_links_are_mailed_with_the_title_kept_out_of_the_headers(settings, mailoutbox):
    settings.SENDS_EMAIL = True
    trial = Trial(title="Q&A\r\nBcc: other@example.org")
    mailed, unmailed = invite(trial, "one@example.org\nNo Address", send_email=True).json()["results"]
    (message,) = mailoutbox
    assert (mailed["emailed"], unmailed["emailed"]) == (True, False)
    assert message.message()["Subject"] == "Your link for Q&A Bcc: other@example.org"
    assert message.recipients() == ["one@example.org"]
    assert mailed["link"] in message.body


def test_a_mail_server_that_is_down_loses_no_invitation(trial, settings):
    settings.SENDS_EMAIL = True
    settings.MAILERS = {"default": {"OPTIONS": {"host": "127.0.0.1", "port": free_port()}}}
    (invitation,) = invite(trial, "one@example.org", send_email=True).json()["results"]
    assert not invitation["emailed"]
    assert trial.browser("A").get(invitation["link"]).status_code == 200


def test_a_coordinator_gets_no_key_to_an_account_that_opens_other_studies(trial):
    trial.add("Deputy", Role.COORDINATOR)
    with pytest.raises(Forbidden, match="more than this study"):
        members.reissue_link(trial["Deputy"], trial.coordinator)
    with pytest.raises(Forbidden, match="only another owner"):
        members.revoke_access(trial["Deputy"], trial.coordinator)


def test_a_study_keeps_a_coordinator(trial):
    with pytest.raises(Conflict, match="Another coordinator"):
        members.withdraw(trial.coordinator, trial.coordinator)


def everything_stored():
    rows = [row for model in apps.get_app_config("annotation").get_models() for row in model.objects.all()]
    return serializers.serialize("json", rows).encode() + b"".join(
        bytes(getattr(row, "content", b"")) for row in rows
    )


def test_erasing_leaves_no_trace_of_a_person_and_keeps_everyone_else(trial):
    traces = {"pseudonym": "Trace-1", "name": "Trace-2", "email": "trace-3@example.org"}
    person = trial.add(**traces).member
    trial.open_main(["A", "B", "Trace-1"]).score("AB", "main")
    trial.score(["Trace-1"], "main", note="Trace-4")
    participation.leave_comments(trial["Trace-1"], "Trace-5")
    report = computed(request_report(trial.coordinator, "main"))
    computed(dashboard(trial.coordinator, "main"))
    session = browser(person.user)
    assert all(f"trace-{number}".encode() in everything_stored().lower() for number in range(1, 6))

    with pytest.raises(InputError, match="type their pseudonym"):
        erasure.erase_member(trial.coordinator, person, "yes")
    erasure.erase_member(trial.coordinator, person, "Trace-1")

    assert b"trace-" not in everything_stored().lower()
    assert "erased" in Report.objects.get(pk=report.pk).detail
    assert session.get("/api/v1/studies/").status_code == 401
    assert Rating.objects.count() == 2 * (2 + 6)
    assert computed(dashboard(trial.coordinator, "main")).score_count == 2 * 6 * 2
    assert trial.study.audit_entries.first().act == "erased"


def test_deleting_a_study_takes_its_name_and_spares_other_studies(trial):
    other = Trial(owner=trial.users["Coordinator"]).open_main()
    trial.open_main().score("AB", "main")
    with pytest.raises(InputError, match="type its short name"):
        erasure.delete_study(trial.coordinator, "Trial?")
    erasure.delete_study(trial.coordinator, "trial")
    assert list(Study.objects.all()) == [other.study]
    assert (Rating.objects.count(), set(User.objects.all())) == (4, set(other.users.values()))


def test_deleting_an_account_deletes_no_score(trial):
    trial.score("A", "calibration")
    trial.users["A"].delete()
    assert trial.export("calibration").count(",A,") == 4


def test_an_invited_coordinator_cannot_remove_the_owner(trial):
    trial.add("Deputy", Role.COORDINATOR)
    with pytest.raises(Forbidden, match="only another owner"):
        members.withdraw(trial["Deputy"], trial.coordinator)


def test_one_refused_address_does_not_stop_the_other_invitations(trial, settings, mailoutbox, monkeypatch):
    settings.SENDS_EMAIL, send = True, EmailBackend.send_messages

    def picky(backend, messages):
        if messages[0].to == ["two@example.org"]:
            raise SMTPRecipientsRefused({})
        return send(backend, messages)

    monkeypatch.setattr(EmailBackend, "send_messages", picky)
    response = invite(trial, "one@exa\u200emple.org\ntwo@example.org\nthree@example.org", send_email=True)
    assert [each["emailed"] for each in response.json()["results"]] == [True, False, True]
    assert mailoutbox[0].to == ["one@example.org"]
