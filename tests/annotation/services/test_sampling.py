import pytest

from analysis.data.prompt import PromptRow
from annotation.services import sampling
from annotation.services.adding_prompts import add_prompts
from tests.annotation.studies import Trial, text_of
from tests.annotation.views.pages import STUDY, submit


def leaving(count):
    trial = Trial(prompts=2, calibration=0)
    rest = [PromptRow.plain(f"r{number}", f"Statement {number} is left.") for number in range(count)]
    add_prompts(trial.coordinator, rest, is_for_models=True)
    return trial


@pytest.mark.parametrize(("left", "size"), [(51, 50), (150, 75), (5000, 200)])
def test_the_usual_sample_is_half_of_the_rest_within_bounds(left, size):
    assert sampling.usual_size(left) == size


def test_the_page_offers_a_sample_that_fits_and_says_what_to_do_about_one_that_does_not():
    trial = leaving(90)
    page = trial.browser("Coordinator").get(f"{STUDY}models/")
    assert page.context["sample_form"]["size"].value() == 50
    assert "Choose a sample of at most 89." in text_of(submit(page, size="90"))
    assert [trial.api("Coordinator", "POST", "rest/sample/").json()["prompts"] for _ in range(2)] == [50, 0]
    assert page.client.get(f"{STUDY}models/").context["sample_form"]["size"].value() == 70


def test_too_few_prompts_for_a_sample_get_advice_and_no_form():
    trial = leaving(50)
    page = text_of(trial.browser("Coordinator").get(f"{STUDY}models/"))
    assert "leave more than 50 prompts" in page
    assert "Draw at random" not in page
    assert "Leave more prompts" in trial.api("Coordinator", "POST", "rest/sample/").json()["error"]["message"]
