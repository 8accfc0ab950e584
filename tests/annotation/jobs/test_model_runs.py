import json
import threading
import time
from collections import Counter
from datetime import timedelta
from email.utils import formatdate

import pytest
from django.core import serializers
from django.utils import timezone

from analysis.data.category import CategoryRow
from analysis.data.prompt import PromptRow
from analysis.data.scale_text import parse_scale
from annotation.errors import Conflict, Forbidden
from annotation.jobs import model_runs as job
from annotation.jobs import model_server
from annotation.jobs.sweeping import sweep
from annotation.models import AuditEntry, ModelRun
from annotation.queries.model_members import model_progress
from annotation.queries.study_data import study_data
from annotation.services import guidelines, model_runs, participation, prompts
from annotation.services.adding_prompts import add_prompts
from annotation.services.model_members import remove_model
from tests.annotation.studies import Trial, text_of
from tests.annotation.views.pages import STUDY
from tests.harness.model_server import CUT_OFF, StandIn, completion, error

KEY = "sk-planted-key"


@pytest.fixture
def server(settings, monkeypatch):
    monkeypatch.setattr(job, "PAUSE_SECONDS", 0.001)
    monkeypatch.setattr(job, "TICK_SECONDS", 0.02)
    with StandIn() as server:
        settings.MODEL_URL, settings.MODEL_KEY = server.url, KEY
        yield server


@pytest.fixture
def trial():
    return Trial(prompts=12, calibration=0)


def finished(run):
    job.run_models()
    run.refresh_from_db()
    return run


def run_on(trial, name="tiny", **options):
    return finished(model_runs.start_run(trial.coordinator, name, **options))


def counts(run):
    [progress] = model_progress(run.member.study, [run.member])
    return progress.answered, progress.refused, progress.malformed


def after_each_answer(monkeypatch, act):
    """In the job's own thread, which holds the test's transaction."""
    store = job.Turn._store
    monkeypatch.setattr(job.Turn, "_store", lambda turn, *answer: (store(turn, *answer), act(turn.run)))


def test_a_model_gets_what_people_get_and_the_page_shows_that_very_message(server):
    rows = [
        PromptRow(f"doc{n}-gpt", {"q": f"Why {n}?", "a": "<b>So</b>."}, "", {"system": "secret"})
        for n in range(3)
    ]
    tone = CategoryRow("Tone", "How kind it is.", scale=parse_scale("cold<warm"), allows_cannot_tell=True)
    trial = Trial(rows=rows, categories=["Time", tone], calibration=0, hides_ids=True)
    trial.score("A", "main", lambda entry, category: category["points"][1], note="planted note")
    page = trial.browser("Coordinator").get(f"{STUDY}models/run/")
    assert not server.calls
    run = run_on(trial)

    assert (run.status, run.calls, run.host, counts(run)) == ("done", 3, server.host, (3, 0, 0))
    assert page.context["sent"] in [call.body["messages"] for call in server.calls]
    assert server.host in text_of(page) and "3 calls" in text_of(page)
    call = server.calls[0]
    assert call.guidelines.startswith(trial.study.guidelines.latest().text.strip())
    assert call.keys["tone"] == {"type": "string", "enum": ["cold", "warm", "cannot_tell"]}
    assert (call.body["model"], call.body["temperature"]) == ("tiny", 0)
    assert call.headers["Authorization"] == f"Bearer {KEY}"
    assert not any(word in json.dumps(call.body) for word in ("secret", "-gpt", "planted"))


def test_calls_run_side_by_side_up_to_the_operators_number(server, trial, settings):
    together = threading.Barrier(settings.MODEL_PARALLEL, timeout=20)
    server.reply = lambda call: (together.wait(), call.answer())[1]
    assert counts(run_on(trial)) == (12, 0, 0)
    assert len(server.calls) == 12


def test_a_refused_or_malformed_answer_is_missing_and_counted_and_never_asked_again(server, trial):
    replies = [
        completion("Sure! I would say 3."),
        completion('{"time": 3, "space": 9}'),
        completion('{"time": "3", "space": 3}'),
        completion('{"time": 3}'),
        completion('{"time": 3, "spa', finish_reason="length"),
        completion("[" * 100_000),
        completion(None, refusal="I cannot help with that."),
        error(400, code="content_filter"),
        error(400, "The prompt is longer than the context."),
    ]
    server.reply = lambda call: replies[call.number] if call.number < len(replies) else call.answer()
    run = run_on(trial)
    assert (run.status, counts(run), len(server.calls)) == ("done", (3, 3, 6), 12)
    [model] = study_data(trial.rounds["main"]).models
    assert len(model.prompts) == 3
    assert "3 were refusals and 6 malformed" in model.origin
    finished(model_runs.continue_run(trial.coordinator, run.member))
    assert len(server.calls) == 12


def test_slow_failing_and_cut_off_calls_are_made_again(server, trial, monkeypatch):
    monkeypatch.setattr(model_server, "SECONDS_A_CALL", 1)
    let_go = threading.Event()
    replies = [error(500), error(503), CUT_OFF, (200, "<html>Welcome</html>"), (200, {"choices": []})]

    def reply(call):
        if call.number == 0:
            let_go.wait(20)
        return replies[call.number - 1] if 0 < call.number <= len(replies) else call.answer()

    server.reply = reply
    run = run_on(trial)
    let_go.set()
    assert (run.status, counts(run)) == ("done", (12, 0, 0))
    assert run.calls == len(server.calls) >= 18


@pytest.mark.parametrize("as_date", [False, True])
def test_no_call_is_made_before_retry_after(server, trial, settings, as_date):
    settings.MODEL_PARALLEL = 1

    def reply(call):
        wait = formatdate(time.time() + 1.5, usegmt=True) if as_date else "0.5"
        return error(429, Retry_After=wait) if call.number == 3 else call.answer()

    server.reply = reply
    assert counts(run_on(trial)) == (12, 0, 0)
    assert server.calls[4].time - server.calls[3].time >= 0.5


@pytest.mark.parametrize(
    ("reply", "most_calls", "said"),
    [
        (error(401, f"Incorrect key: {KEY[:9]}"), 4, "does not accept the operator's key"),
        (error(404, f"No such model for {KEY}\0"), 4, "No such model for [hidden]"),
        (error(429, "Pay up.", code="insufficient_quota"), 4, "Pay up."),
        (error(429, Retry_After="86400"), 4, "429"),
        (error(307, Location="/elsewhere"), 4, "307"),
        (error(400, "Unsupported temperature."), 12, "Unsupported temperature."),
        (error(500), 20, "500"),
    ],
)
def test_a_server_that_never_answers_stops_the_run_with_the_reason(
    server, trial, caplog, reply, most_calls, said
):
    server.reply = lambda call: reply
    run = run_on(trial)
    assert (run.status, counts(run)) == ("failed", (0, 0, 0))
    assert said in run.detail
    assert len(server.calls) <= most_calls
    page = text_of(trial.browser("Coordinator").get(f"{STUDY}models/{run.member.uid}/"))
    assert KEY[:9] not in page + caplog.text + serializers.serialize("json", [run, *AuditEntry.objects.all()])

    server.reply = lambda call: call.answer()
    assert counts(finished(model_runs.continue_run(trial.coordinator, run.member))) == (12, 0, 0)


def test_one_prompt_that_breaks_the_server_holds_up_no_other(server, trial):
    server.reply = lambda call: error(500) if "Statement 7 " in call.prompt else call.answer()
    run = run_on(trial)
    assert (run.status, counts(run), len(server.calls)) == ("failed", (11, 0, 0), 14)


def test_a_cancelled_run_makes_no_further_call_and_resumes_where_it_stopped(server, trial, monkeypatch):
    with monkeypatch.context() as patch:
        after_each_answer(patch, lambda run: model_runs.cancel_run(trial.coordinator, run.member))
        run = run_on(trial)
    assert (run.status, counts(run), len(server.calls)) == ("cancelled", (4, 0, 0), 4)
    assert finished(model_runs.continue_run(trial.coordinator, run.member)).status == "done"
    assert set(Counter(call.prompt for call in server.calls).values()) == {1}


def test_a_model_that_is_removed_midway_leaves_no_answer(server, trial, monkeypatch):
    after_each_answer(monkeypatch, lambda run: remove_model(trial.coordinator, run.member))
    model = model_runs.start_run(trial.coordinator, "tiny").member
    job.run_models()
    assert (model.answers.count(), len(server.calls)) == (0, 4)


def test_a_run_whose_worker_died_is_taken_up_once_it_falls_silent(server, trial, settings, monkeypatch):
    settings.MODEL_PARALLEL = 1

    def die(run):
        if run.member.answers.count() == 5:
            raise SystemExit

    run = model_runs.start_run(trial.coordinator, "tiny")
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        after_each_answer(patch, die)
        job.run_models()
    assert (finished(run).status, len(server.calls)) == ("running", 5)
    ModelRun.objects.update(due_at=timezone.now() - timedelta(seconds=1))
    assert (finished(run).status, len(server.calls)) == ("done", 12)


def test_runs_take_turns(server, trial, monkeypatch):
    monkeypatch.setattr(job, "TURN_SECONDS", 0)
    model_runs.start_run(trial.coordinator, "first")
    second = run_on(trial, "second")
    order = [call.body["model"] for call in server.calls]
    assert (counts(second), len(order)) == ((12, 0, 0), 24)
    assert "first" in order[order.index("second") :]


def test_the_cap_refuses_a_longer_run_and_stops_one_that_retries_past_it(server, trial, settings):
    settings.MODEL_MAX_CALLS = 11
    with pytest.raises(Conflict, match=r"12 calls.*allows 11"):
        run_on(trial)
    assert not trial.study.members.filter(kind="model").exists()
    settings.MODEL_MAX_CALLS = 14
    server.reply = lambda call: error(429, Retry_After="0")
    assert "14 calls that this server allows" in run_on(trial).detail
    assert len(server.calls) == 14


def test_a_trial_grows_into_a_run_and_then_the_rest_under_its_first_guidelines(server, trial):
    run = run_on(trial, scope="trial")
    assert (len(server.calls), study_data(trial.rounds["main"]).models) == (5, [])
    guidelines.edit_instructions(trial.coordinator, "Newer words.", "", None)
    add_prompts(trial.coordinator, [PromptRow.plain("extra", "Only for models.")], is_for_models=True)
    finished(model_runs.continue_run(trial.coordinator, run.member, "peoples"))
    assert len(server.calls) == 12
    prompts.edit_prompt(trial.coordinator, "p0", {"text": "Something else."}, changes_meaning=True)
    finished(model_runs.continue_run(trial.coordinator, run.member, "everything"))
    assert {call.prompt for call in server.calls[12:]} == {"Only for models.", "Something else."}
    assert not any("Newer words" in call.guidelines for call in server.calls)
    again = run_on(trial)
    assert (again.member.pseudonym, "Newer words" in server.calls[-1].guidelines) == ("tiny (run 2)", True)
    assert study_data(trial.rounds["main"]).runs_tried == 2


def test_a_stale_form_or_a_second_click_starts_nothing(server, trial):
    for seen in ({"host": "elsewhere:1"}, {"guidelines_version": 99}):
        with pytest.raises(Conflict):
            model_runs.start_run(trial.coordinator, "tiny", **seen)
    model_runs.start_run(trial.coordinator, "tiny")
    with pytest.raises(Conflict, match="already under way"):
        model_runs.start_run(trial.coordinator, "tiny")


def test_prompts_go_only_to_the_host_that_was_shown(server, trial, settings):
    run = model_runs.start_run(trial.coordinator, "tiny")
    with StandIn() as other:
        settings.MODEL_URL = other.url
        assert (finished(run).status, other.calls, server.calls) == ("failed", [], [])


def test_a_coordinator_who_still_scores_may_run_a_model_but_not_try_it(server, trial):
    participation.start_annotating(trial.coordinator)
    with pytest.raises(Forbidden):
        run_on(trial, scope="trial")
    run = run_on(trial)
    assert trial.browser("Coordinator").get(f"{STUDY}models/{run.member.uid}/answers/").status_code == 403


def test_with_no_server_named_the_page_says_how_and_a_waiting_run_stops(server, trial, settings):
    run = model_runs.start_run(trial.coordinator, "tiny")
    settings.MODEL_URL = ""
    sweep()
    assert (finished(run).status, server.calls) == ("failed", [])
    assert "COMMONSCORE_MODEL_URL" in text_of(trial.browser("Coordinator").get(f"{STUDY}models/"))
    refusal = trial.api("Coordinator", "POST", "models/runs/", {"model_name": "other"})
    assert refusal.json()["error"]["code"] == "no_model_server"
