import json
from pathlib import Path
from typing import Any

from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandParser
from rest_framework.exceptions import ValidationError

from analysis.errors import InputError
from analysis.reading.source import Source
from annotation.db.turns import in_turns
from annotation.errors import Refusal
from annotation.inputs.fields import Line, described
from annotation.inputs.new_studies import NewStudy
from annotation.models import Member, Role
from annotation.services import accounts
from annotation.services.members import Invitee, invite
from annotation.services.starting import download_cycic3
from annotation.services.studies import building_study

# Each option's name in the form.
FIELDS = {
    "scale": "calibration_scale",
    "fields": "fields",
    "markdown": "is_markdown",
    "side_by_side": "is_side_by_side",
    "calibration": "calibration_size",
    "annotators_per_prompt": "annotators_per_prompt",
}


class Command(BaseCommand):
    help = "Create a study, and print each person's sign-in link and API token."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        create = parser.add_subparsers(dest="action", required=True).add_parser("create", help=self.help)
        create.add_argument("slug", help="the study's short name, for its address")
        prompts = create.add_mutually_exclusive_group(required=True)
        prompts.add_argument("--prompts", nargs="+", type=Path, metavar="FILE")
        prompts.add_argument("--cycic3", action="store_true", help="download the CycIC3 development set")
        create.add_argument(
            "--groups", type=Path, metavar="FILE", help="related prompts, such as entangled pairs"
        )
        create.add_argument(
            "--categories", type=Path, metavar="FILE", help="default: the eight of Gordon and Hobbs"
        )
        create.add_argument("--scale", help="for categories without their own (default: relevance, 0-5)")
        create.add_argument("--fields", metavar="COL,COL", help="the columns that annotators see")
        create.add_argument("--markdown", action="store_true", help="the prompts are Markdown")
        create.add_argument("--side-by-side", action="store_true", help="of the last two fields")
        create.add_argument(
            "--calibration", type=int, metavar="N", help="prompts in calibration (default: 20; 0 for none)"
        )
        create.add_argument("--annotators-per-prompt", type=int, metavar="N", help="default: everyone")
        create.add_argument("--annotators", required=True, metavar="A,G,H", help="their pseudonyms")
        create.add_argument("--json", action="store_true", help="print nothing but JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        call_command("migrate", verbosity=0, interactive=False)
        try:
            people = self.create(options)
        except ValidationError as error:
            raise InputError(described(error)) from None
        except Refusal as refusal:
            raise InputError(str(refusal)) from None
        if options["json"]:
            self.stdout.write(json.dumps(people))
            return
        phase = "its main round" if options["calibration"] == 0 else "calibration"
        self.stdout.write(f"The study {options['slug']} is in {phase}. Each link works once.")
        for name, keys in {
            **people.pop("annotators"),
            **{f"({role})": keys for role, keys in people.items()},
        }.items():
            self.stdout.write(f"\n{name}\n  link   {keys['link']}\n  token  {keys['token']}")

    def create(self, options: dict[str, Any]) -> dict[str, Any]:
        files = {"groups": options["groups"], "categories_file": options["categories"]}
        given: dict[str, Any] = {field: Source.from_path(path) for field, path in files.items() if path}
        if options["cycic3"]:
            *given["prompts"], pairs = download_cycic3()
            given.setdefault("groups", pairs)
        else:
            given["prompts"] = list(map(Source.from_path, options["prompts"]))
        given |= {field: options[option] for option, field in FIELDS.items() if options[option] is not None}
        form = NewStudy(data={**given, "slug": options["slug"], "title": options["slug"]})
        form.is_valid(raise_exception=True)
        setup = form.setup()
        names = [Line().run_validation(name) for name in options["annotators"].split(",") if name.strip()]

        owner = accounts.create_user(is_owner=True)
        try:
            with building_study(owner, setup) as coordinator:
                return _add_people(coordinator, names)
        except InputError, Refusal:
            owner.delete()
            raise


def _add_people(coordinator: Member, names: list[str]) -> dict[str, Any]:
    assert coordinator.user is not None
    (researcher,) = invite(coordinator, [Invitee()], Role.RESEARCHER)
    annotators = {}

    def add(batch: list[str]) -> None:
        for each in invite(coordinator, [Invitee(pseudonym=name) for name in batch]):
            annotators[each.member.pseudonym] = _keys(each.member, each.link)

    in_turns(names, add)
    return {
        "coordinator": _keys(coordinator, accounts.issue_link(coordinator.user)),
        "researcher": _keys(researcher.member, researcher.link),
        "annotators": annotators,
    }


def _keys(member: Member, link: str) -> dict[str, str]:
    assert member.user is not None
    return {"token": accounts.issue_token(member.user, "Made with the study")[1], "link": link}
