import csv
from dataclasses import replace

import pytest

from analysis.data.category import CategoryRow
from analysis.data.prompt import PromptRow
from analysis.data.scale import Nominal, Ordered
from analysis.errors import InputError
from annotation.errors import Conflict
from annotation.models import Rating
from annotation.queries.amendments import screens_sent_back
from annotation.queries.study_data import study_data
from annotation.services import categories, examples, guidelines, meeting, members, prompts
from annotation.services.adding_prompts import add_prompts
from tests.annotation.studies import Trial, text_of

NINE = [f"Topic {number}" for number in range(9)]


@pytest.fixture
def scored(trial):
    trial.open_main().score("AB", "main")
    return trial


def tallies(trial, round="main", names="AB"):
    return [(trial.seat(name, round).rated, trial.seat(name, round).assigned) for name in names]


def rows(trial, name, round="main"):
    return list(
        csv.DictReader(text_of(trial.api("Coordinator", "GET", f"rounds/{round}/{name}")).splitlines())
    )


def latest_text(trial):
    return trial.study.guidelines.latest().text


def test_a_correction_keeps_the_scores_and_the_old_wording(scored):
    before = scored.export("main")
    answer = scored.api("Coordinator", "PATCH", "prompts/p3/", {"fields": {"text": "Mended."}}).json()
    assert answer["earlier_versions"] == [{"version": 1, "fields": {"text": "Statement 3 is true."}}]
    entry = scored.queue("A", "main")[3]
    assert (entry["text"], entry["prompt_version"], entry["scores"]) == (
        "Mended.",
        2,
        {"time": 3, "space": 3},
    )
    assert scored.export("main") == before
    scored.save("A", "main", entry, 1)
    seen = [(row["annotator"], row["prompt_version"]) for row in rows(scored, "history.csv")]
    assert seen.count(("A", "2")) == 2 and ("B", "2") not in seen
    assert study_data(scored.rounds["main"]).amendments == [
        "During the main round, a coordinator corrected the wording of prompt “p3”, keeping its scores."
    ]


def test_an_edit_before_the_first_score_is_no_amendment(trial):
    prompts.edit_prompt(trial.coordinator, "p0", {"text": "Mended."})
    assert not trial.study.amendments.exists()


def test_an_id_may_hold_a_slash_or_a_percent_sign():
    trial = Trial("", rows=[PromptRow.plain("a/b 100%", "One."), PromptRow.plain("a", "Two.")])
    assert (
        trial.api("Coordinator", "PATCH", "prompts/a%2Fb%20100%25/", {"fields": {"text": "1."}}).json()[
            "source_id"
        ]
        == "a/b 100%"
    )


def test_a_change_of_meaning_sends_just_that_prompt_back_and_destroys_nothing(scored):
    assert screens_sent_back(scored.coordinator.study, prompt=scored.study.prompts.get(source_id="p0")) == 2
    prompts.edit_prompt(scored.coordinator, "p0", {"text": "The opposite."}, changes_meaning=True)
    entry = scored.queue("A", "main")[0]
    assert (entry["scores"], entry["kept_scores"], entry["is_sent_back"]) == (None, {}, True)
    assert tallies(scored) == [(5, 6), (5, 6)] and "p0," not in scored.export("main")
    assert "p0,A" in scored.export("calibration")
    assert [row["counts"] for row in rows(scored, "history.csv") if row["prompt_id"] == "p0"] == ["False"] * 4
    scored.save("A", "main", entry, 3, prompt_version=2, revision=1)
    assert tallies(scored) == [(6, 6), (5, 6)] and "p0,A,Time,3" in scored.export("main")


def test_a_rating_that_waited_offline_through_a_change_of_meaning_is_kept_but_does_not_count(trial):
    held = trial.open_main().queue("A", "main")[0]
    prompts.edit_prompt(trial.coordinator, "p0", {"text": "The opposite."}, changes_meaning=True)
    body = {"scores": {"time": 4, "space": 4}, "prompt_version": 1, "revision": 0}
    for _ in ("sent", "sent again"):
        answer = trial.api("A", "PUT", f"rounds/main/ratings/{held['id']}/", body).json()
        assert (answer["revision"], answer["is_sent_back"]) == (1, True)
    assert tallies(trial)[0] == (0, 6) and "p0," not in trial.export("main")
    assert [(row["score"], row["counts"]) for row in rows(trial, "history.csv")] == [("4", "False")] * 2


def test_a_category_that_changes_meaning_sends_back_its_own_screens_with_the_other_scores_kept():
    trial = Trial(categories=NINE).open_main()
    trial.score("AB", "main")
    category = trial.study.categories.get(key="topic_0")
    assert screens_sent_back(trial.coordinator.study, category=category) == 12
    categories.edit_category(trial.coordinator, "topic_0", definition="Something else.", changes_meaning=True)
    assert tallies(trial) == [(6, 12), (6, 12)]
    due = [entry for entry in trial.queue("A", "main") if entry["scores"] is None]
    assert {entry["block"] for entry in due} == {0}
    assert due[0]["kept_scores"] == {"topic_1": 3, "topic_2": 3, "topic_3": 3}
    assert {row["category"] for row in rows(trial, "scores.csv")} == set(NINE[1:])
    assert study_data(trial.rounds["main"]).ratings.score_count == 2 * 6 * 8

    trial.save("A", "main", due[0], 1, guidelines_version=1)
    assert trial.queue("A", "main")[0]["kept_scores"] == {"topic_1": 1, "topic_2": 1, "topic_3": 1}
    trial.save("A", "main", due[0], 1, guidelines_version=2)
    assert tallies(trial) == [(7, 12), (6, 12)]


def test_a_screen_sent_back_in_calibration_holds_up_the_gate_and_retiring_it_does_not(trial):
    trial.score("AB", "calibration")
    prompts.edit_prompt(trial.coordinator, "p1", {"text": "The opposite."}, changes_meaning=True)
    with pytest.raises(Conflict, match="not finished by A, B"):
        trial.move("review")
    prompts.retire_prompt(trial.coordinator, "p1")
    assert tallies(trial, "calibration") == [(1, 1), (1, 1)]
    with pytest.raises(Conflict, match="no prompt in the round “Calibration”"):
        prompts.retire_prompt(trial.coordinator, "p0")
    trial.move("review")


def test_a_closed_study_takes_corrections_only(scored):
    scored.move("closed")
    prompts.edit_prompt(scored.coordinator, "p0", {"text": "Mended."})
    with pytest.raises(Conflict, match="Reopen"):
        prompts.edit_prompt(scored.coordinator, "p0", {"text": "The opposite."}, changes_meaning=True)
    assert scored.study.prompts.get(source_id="p0").version == 2


@pytest.mark.parametrize("options", [{}, {"is_shuffled": True}])
def test_retiring_adding_and_restoring_move_no_other_prompt_and_lose_no_score(options):
    trial = Trial(prompts=12, **options).open_main()
    before = trial.queue("A", "main")
    trial.score("A", "main", count=5)
    done, held = before[2], before[7]
    for entry in (done, held):
        prompts.retire_prompt(trial.coordinator, entry["source_id"])
    add_prompts(trial.coordinator, [PromptRow.plain("new", "One more.")])
    order = [entry["source_id"] for entry in trial.queue("A", "main")]
    assert [id for id in order if id != "new"] == [e["source_id"] for e in before if e not in (done, held)]
    trial.save("A", "main", held)
    assert tallies(trial) == [(4, 11), (0, 11)] and len(rows(trial, "scores.csv")) == 8
    assert len(study_data(trial.rounds["main"]).ratings.prompts) == 11
    for entry in (done, held):
        prompts.restore_prompt(trial.coordinator, entry["source_id"])
    assert tallies(trial) == [(6, 13), (0, 13)] and len(rows(trial, "scores.csv")) == 12


def test_prompts_without_ids_are_numbered_on_and_never_added_twice():
    trial = Trial("", rows=[PromptRow.plain("1", "One."), PromptRow.plain("2", "Two.")])
    more = [PromptRow.plain("1", "Three.")]
    add_prompts(trial.coordinator, more)
    with pytest.raises(InputError, match="already has the prompt 'Three"):
        add_prompts(trial.coordinator, more)
    with pytest.raises(InputError, match="the id '2'"):
        add_prompts(trial.coordinator, [PromptRow.plain("2", "Four.")])
    assert [row["id"] for row in rows(trial, "prompts.csv")] == ["1", "2", "3"]


def test_a_renamed_category_keeps_its_key_and_its_scores(scored):
    answer = scored.api("Coordinator", "PATCH", "categories/time/", {"name": "When"})
    assert (answer.status_code, answer.json()["key"]) == (200, "time")
    assert "p0,A,When,3" in scored.export("main") and "## When" in latest_text(scored)
    with pytest.raises(InputError, match="already has a category"):
        categories.edit_category(scored.coordinator, "time", name="space")


def test_between_rounds_categories_are_added_dropped_and_rescaled_and_calibration_keeps_its_own(trial):
    trial.score("AB", "calibration")
    trial.move("review")
    categories.add_category(trial.coordinator, CategoryRow("Tone", scale=Nominal(("warm", "cold"))))
    categories.drop_category(trial.coordinator, "space")
    categories.rescale_category(
        trial.coordinator, "time", Ordered(("never", "often")), allows_cannot_tell=True
    )
    trial.move("main")
    answers = {"time": "cannot_tell", "tone": "cold"}
    trial.score("AB", "main", lambda entry, category: answers[category["key"]])
    data = study_data(trial.rounds["main"])
    assert (data.ratings.categories, data.calibrations["Calibration"].categories) == (
        ("Time", "Tone"),
        ("Time", "Space"),
    )
    assert data.ratings.cannot_tell[:, 0].all() and data.ratings.score_count == 12
    assert len(data.amendments) == 3
    trial.add("Late")
    trial.score(["Late"], "calibration", 5)
    with pytest.raises(Conflict, match="has begun"):
        categories.drop_category(trial.coordinator, "tone")


def test_a_scale_changed_twice_is_stated_once_and_a_persons_text_is_kept(trial):
    trial.score("A", "calibration")
    guidelines.edit_instructions(trial.coordinator, "Use the **whole** scale.")
    for scale in ("1-7", "0-10"):
        trial.api("Coordinator", "PATCH", "", {"main_scale": scale})
    text = latest_text(trial)
    assert "Use the **whole** scale." in text and "from 0 to 10" in text and "1 to 7" not in text


def test_an_example_has_one_record():
    texts = [PromptRow.plain("p0", "Time flies"), PromptRow.plain("p1", "Time flies (like an arrow)")]
    trial = Trial(rows=[*texts, PromptRow.plain("p2", "Other")])
    trial.score("AB", "calibration")
    trial.move("review")
    short, long = trial.study.prompts.order_by("position").values_list("pk", flat=True)[:2]
    meeting.decide(trial.coordinator, "calibration", long, "", "time")
    meeting.decide(trial.coordinator, "calibration", short, "Score it 1.", "time")
    meeting.decide(trial.coordinator, "calibration", short, "Score it 5.")
    assert "(Score it 5.)" in latest_text(trial) and "Score it 1." not in latest_text(trial)
    meeting.decide(trial.coordinator, "calibration", short, drop_example=True)
    assert latest_text(trial).count("Time flies") == 1
    assert study_data(trial.rounds["main"]).examples == {"p1"}
    guidelines.publish_document(
        trial.coordinator, latest_text(trial).replace("- Time flies (like an arrow)", "")
    )
    assert not study_data(trial.rounds["main"]).examples


def test_a_whole_document_sets_the_definitions_and_repeats_nothing(trial):
    examples.add_example(trial.coordinator, "time", "Noon follows dawn.", "A 5.")
    guidelines.publish_document(trial.coordinator, latest_text(trial).replace("## Time", "## Time\n\nWhen."))
    assert trial.study.categories.get(key="time").definition == "When."
    categories.edit_category(trial.coordinator, "space", definition="Where.")
    for once in ("When.", "Noon follows dawn. (A 5.)", "## The scale", "most relevant", "Work alone"):
        assert latest_text(trial).count(once) == 1


def test_a_withdrawn_persons_sent_back_scores_stop_counting(scored):
    members.withdraw(scored.coordinator, scored["B"])
    prompts.edit_prompt(scored.coordinator, "p0", {"text": "The opposite."}, changes_meaning=True)
    assert Rating.objects.filter(is_sent_back=True).count() == 2


def test_a_second_coordinator_is_shown_what_they_would_overwrite(trial):
    page, url = (
        trial.browser("Coordinator"),
        f"/studies/trial/prompts/{trial.study.prompts.get(position=0).pk}/",
    )
    assert page.post(url, {"fields.text": "First.", "based_on": 1}).status_code == 302
    refused = page.post(url, {"fields.text": "Second.", "based_on": 1})
    assert refused.status_code == 409 and "First." in text_of(refused) and "Second." in text_of(refused)
    assert page.post(url, {"fields.text": "Second.", "based_on": 2}).status_code == 302

    url = "/studies/trial/category/time/wording/"
    page.post(url, {"name": "Time", "definition": "First.", "based_on": 1})
    refused = page.post(url, {"name": "Time", "definition": "Second.", "based_on": 1})
    assert refused.status_code == 409 and "First." in text_of(refused) and "Second." in text_of(refused)


def test_the_page_finds_a_prompt_by_its_words_in_any_script():
    trial = Trial("", rows=[PromptRow.plain("a", "Der Bär, 100%."), PromptRow.plain("b", "שלום 1000")])
    for words, found in (("bär", ["a"]), ("שלום", ["b"]), ("100%", ["a"]), ("text", [])):
        page = trial.browser("Coordinator").get("/studies/trial/prompts/", {"search": words})
        assert [prompt.source_id for prompt in page.context["page"]] == found


@pytest.mark.parametrize(
    ("built", "scale"),
    [
        (
            {"low": 1, "high": 2, "step": 0.5, "point_names": "poor, or worse\r\ngood"},
            replace(Ordered.between(1, 2, 0.5), names=("poor, or worse", "", "good")),
        ),
        ({"answer": "words", "choices": "<5\r\n\r\n5, or more"}, Ordered(("<5", "5, or more"))),
        ({"answer": "labels", "choices": "1\n2"}, Nominal(("1", "2"))),
        ({"answer": "checklist", "checklist": "Faults"}, Nominal(("no", "yes"))),
    ],
)
def test_a_category_is_built_with_no_syntax_and_its_form_comes_back_the_same(trial, built, scale):
    page = trial.browser("Coordinator")
    assert page.post("/studies/trial/categories/add/", {"name": "New", **built}).status_code == 302
    assert trial.rounds["main"].categories[-1].scale == scale
    shown = page.get("/studies/trial/category/new/").context["scale_form"].initial
    page.post("/studies/trial/category/new/answers/", shown)
    assert trial.study.guidelines.count() == 2
