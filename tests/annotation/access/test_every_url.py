import io
import json
import re
import zipfile
from contextlib import contextmanager
from functools import cache
from http.cookies import SimpleCookie

import pytest
from django.core.files.base import ContentFile
from django.db import connection, transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve, reverse
from django.utils import timezone

from annotation.access.blinding import reveal_round
from annotation.access.enrolment import resume_secret
from annotation.access.roles import membership
from annotation.models import (
    Assignment,
    AuditEntry,
    Member,
    Rating,
    Report,
    ReportFile,
    Revision,
    Role,
    Study,
)
from annotation.services import accounts, enrolment, members, participation, settling, taking_part
from annotation.services.model_members import add_model, save_answer
from annotation.views.base import Action
from tests.annotation.access import url_table as table
from tests.annotation.studies import PHASES, Trial, browser, text_of

NAME, ADDRESS = "Planted Name", "planted@example.org"
USES = table.all_uses()
NEXT = dict(zip(PHASES, [*PHASES[1:], "main"], strict=True))


@cache
def routes():
    """{name: (view class or None, parameter names)} for every URL."""

    def walk(patterns, namespace, parameters):
        for each in patterns:
            names = [*parameters, *each.pattern.converters]
            if isinstance(each, URLResolver):
                yield from walk(
                    each.url_patterns, f"{each.namespace}:" if each.namespace else namespace, names
                )
            else:
                yield f"{namespace}{each.name}", (getattr(each.callback, "view_class", None), names)

    return dict(walk(get_resolver().url_patterns, "", []))


def test_every_url_and_method_has_an_entry():
    offered = set()
    for name, (view, _) in routes().items():
        if view is None:
            methods = {"GET"}
        else:
            methods = {method.upper() for method in view.http_method_names if hasattr(view, method)}
        # An action's GET only leads to its page, which has a test below.
        unlisted = {"OPTIONS", "HEAD", "GET"} if view and issubclass(view, Action) else {"OPTIONS", "HEAD"}
        offered |= {(name, method) for method in methods - unlisted}
    assert offered == {(use.name, use.method) for use in USES}


class World:
    """A study in one phase, with someone in every role and another person's scores planted."""

    def __init__(self, phase):
        self.phase, self.next_phase = phase, NEXT[phase]
        self.trial = trial = Trial([table.ANNOTATOR, table.WITHDRAWN])
        self.other = trial.add("other", name=NAME, email=ADDRESS).member
        self.link = trial.add(table.RESEARCHER, Role.RESEARCHER).link.split("/")[-2]
        trial.add(table.BLIND, Role.COORDINATOR)
        participation.start_annotating(trial[table.BLIND])
        members.withdraw(trial.coordinator, trial[table.WITHDRAWN])
        scorers = [table.ANNOTATOR, table.BLIND, "other"]
        trial.score(scorers, "calibration", 1, note="A first note.")
        self._enrol()
        if phase != "calibration":
            trial.move("review")
        trial.add(table.LATE)
        if phase in ("main", "closed"):
            trial.move("main")
            trial.score(scorers, "main", 1, count=3, note="A first note.")
            trial.queue(table.PARTICIPANT, "main")
        self.model = add_model(trial.coordinator, "judge")[0]
        for round in trial.study.rounds.exclude(state="waiting"):
            screen = f"{trial.study.prompts.get(position=0).pk}-0"
            save_answer(self.model, round.slug, screen, {"scores": {"time": 1, "space": 1}})
        if phase == "closed":
            trial.move("closed")
        self.reports = {}
        for round in trial.study.rounds.all():
            for is_live in (True, False):
                self.reports[round.slug] = self._stored_report(round, is_live)
        self.token = accounts.issue_token(trial.users[table.RESEARCHER], "theirs")[0].pk
        self.users = trial.users | {
            table.COORDINATOR: trial.users["Coordinator"],
            table.OUTSIDER: Trial("", title="Elsewhere").users["Coordinator"],
        }
        self.prompt = trial.study.prompts.get(position=0).pk
        # So that the participant, too, knows the first prompt's screen by this id.
        Assignment.objects.filter(prompt=self.prompt).update(place=self.prompt)

    def _enrol(self):
        """Two participants, let in early so that every phase has them. One's id is the planted address."""
        coordinator = self.trial.coordinator
        self.check = settling.add_check(coordinator, {"text": "Choose 5."}, {"time": 5})
        Study.objects.update(hides_ids=False)  # which has tests of its own
        self.enrolment = enrolment.open_enrolment(coordinator, places=3, prompts_each=6)
        self.joiner = taking_part.admit(self.enrolment, taking_part.Visitor("one", external_id=ADDRESS))
        self.private_link = resume_secret(self.joiner)
        participant = taking_part.admit(self.enrolment, taking_part.Visitor("two"))
        self.trial.users[table.PARTICIPANT] = participant.user

    def _stored_report(self, round, is_live):
        now = Study.objects.get(pk=round.study_id).created_at
        done = {"status": "done", "score_count": 1, "read_at": now, "finished_at": now}
        report = Report.objects.create(round=round, is_live=is_live, **done)
        for name in ("dashboard.html", "pairwise.csv"):
            report.files.create(name=name, content=b"First results.")
        return report.pk

    def change_the_others_scores(self):
        Rating.objects.filter(seat__member=self.other).update(
            scores={"time": 5, "space": 4}, note="Another note.", confidence=5
        )
        Revision.objects.filter(rating__seat__member=self.other).update(scores={"time": 5, "space": 4})
        self.model.answers.update(scores={"time": 5, "space": 4})
        ReportFile.objects.update(content=b"Other results.")

    def requests(self, role, uses):
        """Yields each use's response in each round. Whatever it changed is undone before the next."""
        client = Client() if role == table.ANONYMOUS else browser(self.users[role])
        cookies = {name: cookie.value for name, cookie in client.cookies.items()}
        for use in uses:
            parameters = routes()[use.name][1]
            in_round = "round" in parameters or ("report" in use.name and "id" in parameters)
            for round in ("calibration", "main") if in_round else [None]:
                client.cookies = SimpleCookie(cookies)
                with rolled_back():
                    yield use, round, self._send(client, use, self.url(use, round))

    def url(self, use, round):
        ids = {"api:rating": f"{self.prompt}-0", "api:decision": self.prompt}
        ids |= {"api:token": self.token, "revoke-token": self.token}
        values = {
            "slug": "trial",
            "round": round,
            "uid": self.other.uid,
            "secret": self.link,
            "kind": "agreement",
        }
        values |= {"name": "pairwise.csv", "id": ids.get(use.name, self.reports.get(round))}
        values |= self._filled(use.path)
        parameters = routes()[use.name][1]
        return reverse(use.name, kwargs={parameter: values[parameter] for parameter in parameters})

    def _filled(self, values):
        return {key: value(self) if callable(value) else value for key, value in values.items()}

    def _send(self, client, use, url):
        data = self._filled(use.data)
        files = {
            key: ContentFile(value[1], value[0]) for key, value in data.items() if isinstance(value, tuple)
        }
        if use.method == "GET":
            return client.get(url, data)
        if files or not use.name.startswith("api:"):
            return client.post(url, data | files)
        return client.generic(use.method, url, json.dumps(data), "application/json")


@contextmanager
def rolled_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def slow_but_for(values, *quick):
    """The whole table takes minutes, so `make check` tries every URL with two roles in one phase."""
    return [pytest.param(value, marks=() if value in quick else pytest.mark.slow) for value in values]


ROLES = slow_but_for(sorted(table.EVERYONE), table.ANNOTATOR, table.COORDINATOR)


@pytest.fixture(scope="module", params=slow_but_for(PHASES, "review"))
def world(request, django_db_setup, django_db_blocker):
    """Built once for each phase. Each test runs in a savepoint, which undoes what it changed."""
    with django_db_blocker.unblock(), rolled_back():
        yield World(request.param)


def stored():
    """In SQL, since it is read after every refusal, and the ORM would take as long as the request."""
    counted = (AuditEntry, Revision, Report, Study)
    counts = ", ".join(f"(SELECT count(*) FROM {model._meta.db_table})" for model in counted)
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {counts}, * FROM {Member._meta.db_table} ORDER BY id")
        return cursor.fetchall()


def content_of(response):
    """An archive is unpacked, since a name in it would otherwise go unseen."""
    if response.get("Content-Type") != "application/zip":
        return text_of(response)
    with zipfile.ZipFile(io.BytesIO(response.getvalue())) as archive:
        return "".join(archive.read(name).decode(errors="replace") for name in archive.namelist())


def was_let_in(use, response):
    location = response.get("Location", "")
    if location.startswith("/sign-in/?next=") or (
        use.method == "GET" and use.name != "study" and location.endswith("/score/")
    ):
        return False
    if use.method == "POST" and response.status_code == 200 and not use.name.startswith("api:"):
        # A form that was taken redirects, so that a reload does not send it again. A preview stores nothing.
        return use.ends_in == 200
    return response.status_code < 400 or response.status_code == use.ends_in


@pytest.mark.parametrize("role", ROLES)
def test_each_role_is_let_in_exactly_where_the_table_says(world, role):
    phase, wrong = world.phase, []
    before = stored()
    for use, round, response in world.requests(role, USES):
        status, is_allowed = response.status_code, role in use.roles(phase, round)
        if role == table.OUTSIDER and "slug" in routes()[use.name][1]:
            is_right = status == 404
        else:
            is_right = was_let_in(use, response) == is_allowed and (
                is_allowed or status in (302, 401, 403, 404, 409)
            )
        if not is_right or (not is_allowed and stored() != before):
            wrong.append((use.method, use.name, round, status))
    assert wrong == []


@pytest.mark.parametrize("world", ["review"], indirect=True)
def test_opening_an_actions_address_changes_nothing_and_leads_to_a_page(world):
    client, before = browser(world.users[table.COORDINATOR]), stored()
    for use in USES:
        view = routes()[use.name][0]
        if view and issubclass(view, Action):
            page = resolve(client.get(world.url(use, "calibration"))["Location"]).func.view_class
            assert not issubclass(page, Action), use.name
    assert stored() == before


@pytest.mark.parametrize("role", ROLES)
def test_anothers_scores_and_name_reach_only_those_who_may_see_them(world, role, monkeypatch):
    """Every answer is fetched before and after the other person's scores change, so aggregates count too."""
    phase, reads = world.phase, [use for use in USES if use.method == "GET"]

    # Before a first look, the pages only ask.
    for round in ("calibration", "main"):
        if role in table.ANALYSES[round][phase]:
            reveal_round(membership(world.users[role], "trial"), round)
    now = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now)

    def answers():
        return {
            (use.name, round): re.sub(r'csrfmiddlewaretoken" value="\w+', "", content_of(response))
            for use, round, response in world.requests(role, reads)
        }

    before = answers()
    world.change_the_others_scores()
    after = answers()

    def expected(is_shown):
        uses = {use.name: use for use in reads if is_shown(use)}
        return {
            (name, round) for name, round in before if name in uses and role in uses[name].roles(phase, round)
        }

    # The main round is empty until it opens, but for its planted reports.
    is_empty = phase in ("calibration", "review")
    unplanted = {
        (name, "main")
        for name in ("remarks", "api:remarks", "api:scores", "api:details", "api:history", "api:labels")
        if is_empty
    }
    unplanted |= {("api:model-answers", "main"), ("model-answers", None)} if is_empty else set()
    changed = {key for key in before if before[key] != after[key]}
    assert changed == expected(lambda use: use.shows_scores) - unplanted
    named = {key for key, text in before.items() if NAME in text or ADDRESS in text}
    assert named == expected(lambda use: use.shows_names)
