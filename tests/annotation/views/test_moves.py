import pytest

from analysis.data.category import CategoryRow
from analysis.data.scale import Ordered
from annotation.services import categories, meeting, participation
from tests.annotation.studies import Trial, text_of
from tests.annotation.views.pages import STUDY, submit

TOPICS = [CategoryRow(name, checklist="Topics") for name in ("Money", "Health")]


@pytest.fixture
def reviewed():
    trial = Trial(prompts=8, categories=["Time", "Space", *TOPICS])
    trial.score("AB", "calibration", lambda entry, category: category["points"][0])
    trial.move("review")
    return trial


def asked(trial, round):
    round = trial.rounds[round]
    return [category.name for category in round.categories], round.prompt_count


def test_the_board_only_leads_to_the_moves_that_cannot_be_undone(reviewed):
    client = reviewed.browser("Coordinator")
    assert 'name="to"' not in text_of(client.get(STUDY))
    for page in ("open-main/", "calibrate-again/"):
        assert "This cannot be undone" in text_of(client.get(STUDY + page))
    assert reviewed.coordinator.study.phase == "review"


def test_opening_the_main_round_says_when_examples_leave_too_few_prompts_for_a_verdict():
    trial = Trial(prompts=40, categories=["Time"])
    trial.score("AB", "calibration", lambda entry, category: 0)
    trial.move("review")
    client = trial.browser("Coordinator")
    assert "A verdict needs" not in text_of(client.get(f"{STUDY}open-main/"))
    meeting.decide(
        trial.coordinator, "calibration", trial.rounds["calibration"].prompts[0].pk, "Yes.", "time"
    )
    page = text_of(client.get(f"{STUDY}open-main/"))
    assert "A verdict needs 40 prompts, and this round has 39 besides its examples" in page


def test_opening_the_main_round_names_answers_that_nobody_has_tried(reviewed):
    categories.rescale_category(reviewed.coordinator, "space", Ordered.between(1, 3))
    page = text_of(reviewed.browser("Coordinator").get(f"{STUDY}open-main/"))
    assert "Nobody has yet tried <bdi>Space</bdi> with" in page


def test_a_repeat_takes_the_chosen_categories_and_a_checklist_whole(reviewed):
    page = reviewed.browser("Coordinator").get(f"{STUDY}calibrate-again/")
    submit(page, categories=["space", "money"], prompts="3")
    assert asked(reviewed, "calibration-2") == (["Space", "Money", "Health"], 3)
    assert submit(page, categories=["time"]).status_code == 409

    reviewed.score("AB", "calibration-2", lambda entry, category: category["points"][0])
    reviewed.move("review", "main")
    assert asked(reviewed, "main") == (["Time", "Space", "Money", "Health"], 8)


def test_a_repeat_of_no_category_is_refused(reviewed):
    page = reviewed.browser("Coordinator").get(f"{STUDY}calibrate-again/")
    assert "Choose at least one category" in text_of(submit(page, categories=[]))


def test_the_api_repeats_some_categories_too(reviewed):
    body = {"to": "calibration", "categories": ["time"], "prompts": 5}
    assert reviewed.api("Coordinator", "POST", "phase/", body).json()["round"] == "calibration-2"
    assert asked(reviewed, "calibration-2") == (["Time"], 5)
    assert "## Space" in reviewed.study.guidelines.latest().text


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ({"to": "calibration", "categories": ["colour"]}, "no category with the key 'colour'"),
        ({"to": "calibration", "prompts": 7}, "the study has 6 left"),
        ({"to": "main", "categories": ["time"]}, "only for a repeat calibration"),
    ],
)
def test_a_repeat_that_cannot_be_had_changes_nothing(reviewed, body, words):
    assert words in reviewed.api("Coordinator", "POST", "phase/", body).json()["error"]["message"]
    assert (reviewed.coordinator.study.phase, len(reviewed.rounds)) == ("review", 2)


def test_the_board_links_to_whoever_holds_up_the_review(trial):
    trial.score("A", "calibration")
    board = text_of(trial.browser("Coordinator").get(STUDY))
    assert f'not finished by <a href="{STUDY}people/{trial["B"].uid}/">B</a>.' in board


def test_a_closed_study_expects_no_finish_and_lists_closing_comments(trial):
    trial.open_main().score("AB", "main", count=3, seconds=5)
    trial.move("closed")
    participation.leave_comments(trial["A"], "Time was hard.")
    client = trial.browser("Coordinator")
    assert "minute" not in text_of(client.get(STUDY))
    assert "1 <small>to read" in text_of(client.get(STUDY))
    assert "Time was hard." in text_of(client.get(f"{STUDY}rounds/main/remarks/"))


def test_a_study_without_calibration_speaks_of_none():
    trial = Trial("", calibration=0)
    client = trial.browser("Coordinator")
    assert "Add annotators" in text_of(client.get(STUDY))
    trial.add("A")
    trial.score("A", "main", count=2)
    client.post(f"{STUDY}rounds/main/look/")
    for page in ("", "people/", "settings/", "reports/", "guidelines/", "rounds/main/dashboard/"):
        text = text_of(client.get(STUDY + page, follow=True)).lower()
        assert "calibrat" not in text and ">review" not in text, page
