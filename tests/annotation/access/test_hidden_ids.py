"""An id such as doc7-gpt4 gives the answer away, so it reaches nobody who has the main round to score."""

import pytest
from django.db.models import Value
from django.db.models.functions import Concat
from django.urls import reverse

from analysis.data.prompt import PromptRow
from annotation.access.blinding import reveal_round
from annotation.errors import Forbidden
from annotation.models import Report, Study
from annotation.queries.reports import file_names
from annotation.services import meeting, participation, prompts, reports, settling
from annotation.services.copying import copy_study
from tests.annotation.access import url_table as table
from tests.annotation.access.test_every_url import USES, World, content_of, slow_but_for
from tests.annotation.studies import Trial, computed, text_of

SECRET = "-gpt4"


def planted_world(phase):
    world = World(phase)
    trial, study = world.trial, world.trial.study
    Study.objects.filter(pk=study.pk).update(hides_ids=True, attribute_names=["system"])
    study.prompts.update(source_id=Concat("source_id", Value(SECRET)), attributes={"system": SECRET})
    study.prompts.filter(position__lt=2).update(group=SECRET)
    prompts.edit_prompt(trial.coordinator, f"p0{SECRET}", {"text": "Corrected."})
    prompts.retire_prompt(trial.coordinator, f"p5{SECRET}")
    meeting.decide(trial.coordinator, "calibration", world.prompt, "It is about time.")

    Report.objects.filter(round__slug="calibration").delete()
    computed(reports.dashboard(trial.coordinator, "calibration"))
    world.reports["calibration"] = computed(reports.request_report(trial.coordinator, "calibration")).pk
    return world


def showing_ids(world, role):
    reads = [use for use in USES if use.method == "GET"]
    return {
        (use.name, round)
        for use, round, answer in world.requests(role, reads)
        if SECRET in content_of(answer)
    }


@pytest.mark.parametrize("phase", ["review", *slow_but_for(["main", "closed"])])
def test_no_address_shows_an_id_to_someone_who_has_the_main_round_to_score(phase):
    world = planted_world(phase)
    if phase == "review":
        reveal_round(world.trial[table.BLIND], "calibration")
    for role in (table.BLIND, table.ANNOTATOR, table.LATE, table.PARTICIPANT):
        assert showing_ids(world, role) == set(), role
    shown = {name for name, _ in showing_ids(world, table.COORDINATOR)}
    assert shown >= {"audit", "api:audit", "categories", "api:details", "api:history", "api:prompts"}


def test_a_coordinator_who_annotates_reads_the_calibration_report_and_gets_its_files_after_the_main_round():
    world = planted_world("main")
    trial, report = world.trial, Report.objects.get(pk=world.reports["calibration"])
    client = trial.browser(table.BLIND)
    by_system = reports.request_report(trial.coordinator, "calibration", parameters={"by": ["system"]})
    trial.score([table.BLIND], "main")
    addresses = [reverse("api:report-file", args=["trial", report.pk, name]) for name in file_names(report)]
    addresses.append(reverse("api:report", args=["trial", by_system.pk]))
    assert {client.get(address).status_code for address in addresses} == {403}

    participation.lock_round(trial[table.BLIND], "main")
    assert {client.get(address).status_code for address in addresses} == {200}


def test_a_coordinator_who_annotates_builds_a_qualification_without_seeing_an_id():
    trial = Trial(hides_ids=True, rows=[PromptRow.plain(f"p{n}{SECRET}", f"Text {n}.") for n in range(4)])
    participation.start_annotating(trial.coordinator)
    trial.score(["A", "B", "Coordinator"], "calibration")
    trial.move("review")
    discussed = trial.rounds["calibration"].round_prompts.first()
    page = trial.browser("Coordinator").get(
        reverse("qualification-prompts", args=["trial"]), {"from": discussed.pk}
    )
    known_as = page.context["form"]["source_id"].value()
    assert SECRET not in text_of(page)

    settled = settling.add_qualification_prompt(trial.coordinator, known_as, {"time": 1})
    assert settled.prompt == discussed.prompt


def test_a_coordinator_who_annotates_searches_by_the_stand_in_ids_and_cannot_copy_the_study():
    trial = Trial(hides_ids=True, rows=[PromptRow.plain(f"p{n}{SECRET}", f"Text {n}.") for n in range(4)])
    participation.start_annotating(trial.coordinator)
    prompt, client = trial.study.prompts.last(), trial.browser("Coordinator")

    def found(words):
        return list(client.get(reverse("prompts", args=["trial"]), {"search": words}).context["page"])

    assert found(prompt.annotators_id) == [prompt] and found(SECRET) == []
    with pytest.raises(Forbidden, match="stay hidden"):
        copy_study(trial.coordinator, "Copy")
