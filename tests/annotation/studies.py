"""Small studies, built through the services."""

import io
import json
from dataclasses import replace

import pandas as pd
from django.db import connection
from django.test import Client

from analysis.data.category import CategoryRow
from analysis.data.prompt import PromptRow
from annotation.access.roles import membership, seat_in
from annotation.jobs.running import run_report
from annotation.models import Role, Round, Study
from annotation.queries.categories import described
from annotation.queries.queue import entries
from annotation.queries.reports import file_content
from annotation.queries.screens import screens
from annotation.services import accounts, members, phases
from annotation.services.handing_out import hand_out
from annotation.services.presets import with_default_scale
from annotation.services.scoring import save_rating
from annotation.services.studies import Setup, create_study

PHASES = ["calibration", "review", "main", "closed"]


def as_row(category):
    return CategoryRow(category) if isinstance(category, str) else category


def setup(prompts=6, categories=("Time", "Space"), calibration=2, rows=None, **changes):
    rows = rows or [
        PromptRow.plain(f"p{number}", f"Statement {number} is true.") for number in range(prompts)
    ]
    plain = Setup(
        title="Trial",
        prompts=rows,
        categories=with_default_scale([as_row(category) for category in categories], None),
        calibration_ids=[row.id for row in rows[:calibration]],
    )
    return replace(plain, **changes)


class Trial:
    """A study with a coordinator and some annotators. `trial["A"]` is a member as they are now."""

    def __init__(self, annotators="AB", owner=None, **options):
        owner = owner or accounts.create_user(is_owner=True)
        self.study = create_study(owner, setup(**options)).study
        self.slug, self.users = self.study.slug, {"Coordinator": owner}
        self.blocks = {}
        for name in annotators:
            self.add(name)

    def __getitem__(self, name):
        return membership(self.users[name], self.slug)

    @property
    def coordinator(self):
        return self["Coordinator"]

    @property
    def rounds(self):
        return {round.slug: round for round in Round.objects.filter(study=self.study)}

    def add(self, pseudonym, role=Role.ANNOTATOR, **details):
        (invitation,) = members.invite(
            self.coordinator, [members.Invitee(pseudonym=pseudonym, **details)], role
        )
        self.users[pseudonym] = invitation.member.user
        return invitation

    def seat(self, name, round):
        return seat_in(self[name], round)

    def queue(self, name, round, length=1_000):
        """Shared-out work is handed out up to `length`."""
        seat = self.seat(name, round)
        hand_out(seat, length)
        return entries(seat, list(screens(seat)))

    def save(self, name, round, entry, score=3, **more):
        block = self._blocks(round)[entry["block"]]
        scores = {each["key"]: score(entry, each) if callable(score) else score for each in block}
        return save_rating(
            self.users[name], self.slug, round, entry["id"], {"scores": scores, **more}
        ).revision

    def _blocks(self, round):
        """Read again only after a change, since that takes longer than a save."""
        with connection.cursor() as cursor:  # Through the ORM, this would be a fifth of each save.
            cursor.execute(f"SELECT desk_version FROM {Study._meta.db_table} WHERE id = %s", [self.study.pk])
            key = round, cursor.fetchone()
        if key not in self.blocks:
            self.blocks[key] = [list(map(described, block)) for block in self.rounds[round].blocks]
        return self.blocks[key]

    def score(self, names, round, score=3, count=None, **more):
        for name in names:
            for entry in self.queue(name, round)[:count]:
                self.save(name, round, entry, score, **more)

    def move(self, *path):
        for phase in path:
            phases.move_to(self.coordinator, phase)

    def open_main(self, names="AB"):
        self.score(names, "calibration")
        self.move("review", "main")
        return self

    def browser(self, name):
        return browser(self.users[name])

    def api(self, name, method, path, body=None):
        token = accounts.issue_token(self.users[name], "test")[1]
        data = body if isinstance(body, str) else json.dumps(body or {})
        url, headers = f"/api/v1/studies/{self.slug}/{path}", {"Authorization": f"Bearer {token}"}
        return Client().generic(method, url, data, "application/json", headers=headers)

    def export(self, round):
        return text_of(self.api("Coordinator", "GET", f"rounds/{round}/scores.csv"))


def browser(user):
    client = Client()
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


def text_of(response):
    return response.getvalue().decode()


def computed(report):
    run_report(str(report.pk))
    report.refresh_from_db()
    return report


def table_in(report, name):
    return pd.read_csv(io.BytesIO(file_content(report, name)))
