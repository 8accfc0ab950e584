import io

import pandas as pd
import pytest
from django.core.files.base import ContentFile

from analysis.data.prompt import PromptRow
from analysis.errors import InputError
from analysis.reading.options import ReadOptions
from analysis.reading.scores import read_scores
from analysis.reading.source import Source
from annotation.errors import Conflict
from annotation.models import ModelAnswer
from annotation.queries.reports import dashboard_html, data_version
from annotation.queries.study_data import study_data
from annotation.services import accounts, categories, erasure, participation, prompts, sampling
from annotation.services.adding_prompts import add_prompts
from annotation.services.importing import import_study
from annotation.services.model_files import import_files
from annotation.services.reports import request_report
from tests.annotation.access.test_every_url import USES, World, routes
from tests.annotation.model_members import Program
from tests.annotation.studies import Trial, browser, computed, table_in, text_of
from tests.annotation.views.pages import STUDY, submit


def number_in(entry, *category):
    return int(entry["text"].split()[1]) % 6


def report_on(trial, **parameters):
    return computed(request_report(trial.coordinator, "main", parameters={"resamples": 0, **parameters}))


def test_a_model_is_in_nothing_that_is_about_people():
    trial = Trial("ABC", prompts=12, annotators_per_prompt=2)
    program = Program(trial)
    trial.score("ABC", "calibration")
    trial.move("review")  # though the model has not scored

    def about_people(round):
        paths = [f"rounds/{round}/{name}.csv" for name in ("scores", "details", "history")]
        paths += ["members/", "rounds/calibration/review/"]
        return [text_of(trial.api("Coordinator", "GET", path)) for path in paths]

    before = about_people("calibration")
    program.score(5, "calibration")
    assert about_people("calibration") == before
    assert not study_data(trial.rounds["calibration"]).models

    trial.move("main")
    program.score(5)
    trial.score("ABC", "main", number_in)
    assert set(pd.read_csv(io.StringIO(trial.export("main"))).groupby("prompt_id").annotator.nunique()) == {2}
    assert "judge" not in str(about_people("main")) + text_of(trial.api("Coordinator", "GET", "progress/"))
    report = report_on(trial)
    assert list(table_in(report, "verdicts.csv").alpha) == [1, 1]
    assert list(table_in(report, "models.csv").model) == ["judge", "judge"]
    assert "judge (model)" in text_of(trial.browser("Coordinator").get(f"{STUDY}audit/"))


def test_a_models_token_opens_its_queue_its_saves_and_what_it_must_read_and_nothing_else():
    world = World("main")
    program, opened = Program(world.trial, "caller"), set()
    for use in USES:
        if (routes()[use.name][1] and "slug" in routes()[use.name][1]) or use.name.startswith("api:"):
            response = program.send(use.method, world.url(use, "main"))
            if response.status_code not in (302, 403):
                opened.add((use.method, use.name))
    reads = {("GET", f"api:{name}") for name in ("study", "guidelines", "queue", "rating", "schema")}
    assert opened == reads | {("PUT", "api:rating")}
    assert program.send("GET", "/api/v1/studies/elsewhere/").status_code == 404
    assert "A first note" not in str(program.queue())
    assert {entry["scores"] for entry in program.queue()} == {None}


def test_a_model_saves_as_a_person_does(trial):
    program = Program(trial)
    assert program.send("GET", "rounds/main/queue/").json()["error"]["code"] == "round_not_open"
    trial.open_main().move("closed")
    entry = program.queue()[0]
    assert entry.keys() == trial.queue("A", "main")[0].keys()
    path, version = f"rounds/main/ratings/{entry['id']}/", data_version(trial.rounds["main"])

    def put(time, **more):
        return program.send("PUT", path, {"scores": {"time": time, "space": 0}, **more})

    assert "a whole number from 0 to 5" in put(2.5).json()["error"]["message"]
    assert [put(1).json()["revision"], put(1).json()["revision"], put(2, revision=1).json()["revision"]] == [
        1,
        1,
        2,
    ]
    assert put(3, revision=1).status_code == 409
    assert program.send("GET", path).json()["scores"] == {"time": 2, "space": 0}
    assert data_version(trial.rounds["main"]) != version


def test_pages_of_a_models_queue_cover_every_screen_once():
    program = Program(Trial(prompts=5, calibration=0, categories=[f"Kind {n}" for n in range(17)]))
    pages = [program.send("GET", f"rounds/main/queue/?limit=4&offset={at}").json() for at in range(0, 20, 4)]
    assert [entry for page in pages for entry in page["results"]] == program.queue()
    assert len({entry["id"] for entry in program.queue()}) == pages[0]["count"] == 15


def test_a_change_of_meaning_takes_a_models_scores_out_too():
    trial = Trial(prompts=3, calibration=0)
    program = Program(trial).score(4)
    prompts.edit_prompt(trial.coordinator, "p0", {"text": "Another thing."}, changes_meaning=True)
    categories.edit_category(trial.coordinator, "space", definition="Anew.", changes_meaning=True)
    prompts.retire_prompt(trial.coordinator, "p2")
    assert [entry["kept_scores"] for entry in program.queue()] == [{}, {"time": 4}]
    exported = text_of(trial.api("Coordinator", "GET", "rounds/main/model_answers.csv"))
    assert exported.splitlines()[1:] == ["p1,judge,Time,4,model-labelled"]
    assert not any(entry["is_sent_back"] for entry in program.score(4).queue())


def test_whoever_looks_at_a_models_answers_can_never_score_though_no_person_has_yet():
    trial = Trial(prompts=3, calibration=0)
    client, program = trial.browser("Coordinator"), Program(trial).score()
    for page in ("models/", f"models/{program.uid}/"):
        assert client.get(STUDY + page).status_code == 200
    question = client.get(f"{STUDY}models/{program.uid}/answers/")
    assert "/look/" in question["Location"]
    assert not trial.seat("Coordinator", "main").is_locked
    assert "Model-labelled" in text_of(client.post(question["Location"], follow=True))
    with pytest.raises(Conflict):
        participation.start_annotating(trial.coordinator)


def test_a_removed_model_loses_its_token_and_answers_but_still_counts_as_tried():
    trial = Trial(prompts=3, calibration=0)
    poor, unused, _ = Program(trial, "poor").score(), Program(trial, "unused"), Program(trial, "good").score()
    for program in (poor, unused):
        assert trial.api("Coordinator", "DELETE", f"models/{program.uid}/").status_code == 204
    assert poor.send("GET", "").status_code == 401
    data = study_data(trial.rounds["main"])
    assert ([model.name for model in data.models], data.runs_tried) == (["good"], 2)
    for name in ("Good", "a", "poor"):
        assert trial.api("Coordinator", "POST", "models/", {"name": name}).status_code == 409
    erasure.delete_study(trial.coordinator, trial.slug)
    assert not ModelAnswer.objects.exists()


def test_a_file_of_a_metrics_decimals_is_stored_whole_or_not_at_all():
    trial = Trial(prompts=3, calibration=0)
    trial.score("AB", "main", number_in)
    for text, message in (("p0,0.1\np9,0.2", "no prompt with the id 'p9'"), ("p0,0.1\np1,high", "row 3")):
        with pytest.raises(InputError, match=message):
            import_files(trial.coordinator, [Source("rouge.csv", f"id,Time\n{text}\n".encode())])
    page = trial.browser("Coordinator").get(f"{STUDY}models/")
    assert not page.context["models"]
    submit(page, answers=ContentFile("id;Time\np0;0,125\np1;0,5\np2;0,75\n", "rouge.csv"))
    following = table_in(report_on(trial), "following.csv")
    assert following[["category", "model", "kendall_tau"]].to_numpy().tolist() == [["Time", "rouge", 1]]
    exported = text_of(trial.api("Coordinator", "GET", "rounds/main/model_answers.csv"))
    files = [Source("scores.csv", trial.export("main").encode()), Source("m.csv", exported.encode())]
    again = read_scores(files, ReadOptions(scale="0-5"))
    assert (again.ratings.annotators, list(again.models[0].values[:, 0])) == (("A", "B"), [0.125, 0.5, 0.75])


def test_imported_scores_keep_their_models_and_the_prompts_that_only_those_answered():
    text = "id,annotator,score\n1,A,1\n1,B,2\n1,judge,1.5\n2,judge,5\n"
    data = read_scores(
        [Source("s.csv", text.encode())], ReadOptions(scale="1-5", model_annotators=("judge",))
    )
    study = import_study(accounts.create_user(is_owner=True), data, "Imported").study
    stored = study_data(study.main_round)
    assert (stored.ratings.annotators, stored.rest) == (("A", "B"), None)
    assert stored.models[0].on(["1", "2"]).tolist() == [[1.5], [5]]


def test_the_rest_is_corrected_once_people_have_scored_a_sample_that_was_drawn_for_them():
    trial = Trial(prompts=4, categories=["Time"], calibration=0)
    rest = [PromptRow.plain(f"r{number}", f"Statement {number} is left.") for number in range(300)]
    add_prompts(trial.coordinator, rest, is_for_models=True)
    assert len(trial.queue("A", "main")) == 4
    lenient = "".join(f"r{number},{min(number % 6 + 2, 5)}\n" for number in range(300))
    import_files(trial.coordinator, [Source("lenient.csv", f"id,Time\n{lenient}".encode())])
    trial.score("AB", "main", number_in)
    assert "no random sample has been drawn" in dashboard_html(report_on(trial))

    assert [sampling.draw_sample(trial.coordinator, size) for size in (50, 50, 60)] == [50, 0, 10]
    drawn = [entry["source_id"] for entry in trial.queue("A", "main")[4:]]
    assert len(drawn) == 60
    assert drawn != [row.id for row in rest[:60]]
    with pytest.raises(Conflict, match="A sample has been drawn"):
        add_prompts(trial.coordinator, [PromptRow.plain("late", "Too late.")], is_for_models=True)
    assert "yet to score 60" in dashboard_html(report_on(trial))

    trial.score("A", "main", number_in)
    row = table_in(report_on(trial), "rest.csv").iloc[0]
    assert (row.source, row.n, row.sampled, row.model_alone) == ("prediction-powered", 300, 60, 4)
    assert row["mean"] == pytest.approx(2.5, abs=0.6)


def test_unscored_prompts_can_be_left_to_models_in_a_study_that_is_shared_out():
    trial = Trial(prompts=80, calibration=0, annotators_per_prompt=2)
    trial.score("AB", "main", count=3)
    held = next(entry for entry in trial.queue("A", "main") if not entry["scores"])
    left = sampling.leave_unscored(trial.coordinator)
    trial.save("A", "main", held)  # from a browser that held it
    assert 74 <= left == len(study_data(Program(trial).trial.rounds["main"]).rest)
    sampling.draw_sample(trial.coordinator, left - 1)
    trial.score("AB", "main")
    assert [(seat.rated, seat.assigned) for seat in (trial.seat(name, "main") for name in "AB")] == [
        (79, 79)
    ] * 2


def test_the_report_form_compares_by_an_attribute():
    rows = [
        PromptRow(f"p{n}", {"text": f"Statement {n % 2} it is."}, "", {"system": "xy"[n % 2]})
        for n in range(12)
    ]
    trial = Trial(rows=rows, calibration=0)
    trial.score("AB", "main", number_in)
    trial.move("closed")
    form = trial.browser("Coordinator").get(f"{STUDY}rounds/main/new/agreement/")
    assert "Allowance to a model" not in text_of(form)
    report = computed(submit(form, seed="0", by=["system"]).context["report"])
    assert table_in(report, "by.csv")[["value", "mean"]].to_numpy().tolist()[:2] == [["y", 1], ["x", 0]]
    assert trial.api("Coordinator", "POST", "rounds/main/reports/", {"by": ["model"]}).status_code == 400


def test_the_upload_page_can_be_told_who_is_a_model():
    client = browser(accounts.create_user(is_owner=True))
    rows = "".join(f"{n},{who},{n % 5 + 1}\n" for n in range(10) for who in ("A", "B", "judge"))
    page = client.post(
        "/new/scores/", {"files": ContentFile(f"id,annotator,score\n{rows}", "s.csv")}, follow=True
    )
    assert "3 annotators" in text_of(page)
    assert "2 annotators" in text_of(submit(page, models="judge"))
