import re

import pytest
from django.contrib.sessions.models import Session
from django.test import Client
from django.urls import reverse
from django.utils.html import strip_tags

from analysis.data.category import CategoryRow
from analysis.data.prompt import PromptRow
from analysis.data.scale import Nominal
from annotation.models import ApiToken, Role, SignInLink, Study
from annotation.services import accounts, participation
from annotation.services.study_settings import change_settings
from tests.annotation.studies import Trial, browser, text_of
from tests.annotation.views.pages import STUDY, form_with, submit


def links_on(response):
    return re.findall(r'value="(http[^"]+/link/[^"]+)"', text_of(response))


def test_new_links_are_shown_once_and_a_reload_invites_nobody(trial):
    client = trial.browser("Coordinator")
    page = client.post(f"{STUDY}people/invite/", {"people": "One\nTwo"}, follow=True)
    assert page.redirect_chain == [(f"{STUDY}people/", 302)]
    links = links_on(page)
    assert links_on(client.get(f"{STUDY}people/")) == []
    assert [Client().get(link).status_code for link in links] == [200, 200]
    assert trial.study.members.count() == 5
    assert "/link/" not in str([session.get_decoded() for session in Session.objects.all()])


def test_a_reload_after_a_new_link_leaves_it_working(trial):
    client, person = trial.browser("Coordinator"), f"{STUDY}people/{trial['A'].uid}/"
    (link,) = links_on(client.post(f"{person}link/", follow=True))
    client.get(person)
    assert Client().get(link).status_code == 200
    assert SignInLink.objects.filter(user=trial.users["A"]).count() == 1


def test_another_tab_does_not_use_up_a_new_token(trial):
    client = trial.browser("Coordinator")
    client.post("/account/add-token/", {"name": "Script"})
    assert 'value="cs_' not in text_of(client.get(STUDY))
    assert ['value="cs_' in text_of(client.get("/account/")) for _ in range(2)] == [True, False]
    assert ApiToken.objects.count() == 1


def test_an_invalid_form_comes_back_on_its_page_as_typed(trial):
    typed = {"people": "One <one@example>", "role": "researcher"}
    response = trial.browser("Coordinator").post(f"{STUDY}people/invite/", typed)
    assert response.status_code == 400
    for part in ("One &lt;one@example&gt;</textarea>", '"researcher" selected', "is not an e-mail address"):
        assert part in text_of(response)


def test_what_a_service_refuses_comes_back_as_typed_but_for_passwords(trial):
    typed = {"username": trial.users["B"].username, "password": "a long enough phrase"}
    response = trial.browser("A").post("/account/save/", typed)
    assert response.status_code == 409
    assert "is taken" in text_of(response)
    assert f'value="{typed["username"]}"' in text_of(response)
    assert typed["password"] not in text_of(response)


@pytest.fixture
def settings_pages(trial):
    """As two coordinators have opened them."""
    trial.add("Second", Role.COORDINATOR)
    change_settings(trial.coordinator, consent_text="First line.\nSecond line.\n")
    return [trial.browser(name).get(f"{STUDY}settings/") for name in ("Coordinator", "Second")]


def stored(trial):
    return trial.coordinator.study.title, trial.coordinator.study.consent_text


def test_a_field_that_was_left_alone_overwrites_nothing(trial, settings_pages):
    first, second = settings_pages
    submit(first, consent_text="Mine.")
    submit(second, title="Renamed")
    assert stored(trial) == ("Renamed", "Mine.")


def test_renaming_does_not_ask_for_consent_again(trial, settings_pages):
    participation.give_consent(trial["A"])
    submit(settings_pages[0], title="Renamed")
    assert not trial["A"].owes_consent


def test_a_clash_shows_both_texts_and_a_second_save_decides(trial, settings_pages):
    first, second = settings_pages
    submit(first, consent_text="Theirs.", title="Their title")
    clash = submit(second, consent_text="Mine.")
    assert (clash.status_code, stored(trial)) == (409, ("Their title", "Theirs."))
    assert '<p class="typed" dir="auto">Theirs.</p>' in text_of(clash)
    assert form_with(clash, "title")[1]["consent_text"] == "Mine."
    submit(clash, consent_text="Mine.")
    assert stored(trial) == ("Their title", "Mine.")


def test_an_error_in_between_does_not_hide_a_clash(trial, settings_pages):
    first, second = settings_pages
    invalid = submit(second, consent_text="Mine.", main_scale="nonsense")
    submit(first, consent_text="Theirs.")
    assert submit(invalid, main_scale="0-5").status_code == 409


def test_closing_comments_from_another_device_are_not_overwritten_unseen(trial):
    trial.open_main().move("closed")
    first, second = (trial.browser("A").get(f"{STUDY}score/") for _ in range(2))
    submit(first, comments="From my phone.")
    assert "From my phone." in text_of(submit(second, comments="From my laptop."))
    assert trial["A"].closing_comments == "From my phone."


def test_trying_the_demo_again_leads_to_the_same_one():
    client = browser(accounts.create_user(is_owner=True))
    first, second = (client.post("/new/demo/")["Location"] for _ in range(2))
    assert (first, Study.objects.count()) == (second, 2)


def test_a_live_pages_refresh_leaves_another_tabs_message(trial):
    client = trial.browser("Coordinator")
    client.post(f"{STUDY}settings/save/", {"title": "Renamed"})
    assert "are saved" not in text_of(client.get(STUDY, headers={"X-Refresh": "yes"}))
    assert "are saved" in text_of(client.get(f"{STUDY}settings/"))


def twice(trial, path):
    return [trial.browser("Coordinator").get(STUDY + path) for _ in range(2)]


def test_after_a_clash_a_categorys_untouched_wording_follows_what_is_stored(trial):
    first, second = twice(trial, "category/time/")
    submit(first, name="When", **{"point_names[0]": "never"})
    invalid = submit(second, definition="Mine.", summary="Too long. " * 2_000)
    clash = submit(invalid, definition="Mine.", summary="")
    assert (invalid.status_code, clash.status_code) == (400, 409)
    submit(clash, definition="Mine.")
    asked = trial.rounds["main"].categories[0]
    assert (asked.name, asked.category.definition, asked.scale.name_of(0)) == ("When", "Mine.", "never")


def test_after_a_clash_an_untouched_box_follows_what_is_stored(trial):
    first, second = twice(trial, "category/time/")
    submit(first, answer="numbers", allows_cannot_tell="on")
    submit(submit(second, high="3", point_names=""), high="3")
    asked = trial.rounds["main"].categories[0]
    assert (str(asked.scale), asked.allows_cannot_tell) == ("0-3", True)


def test_after_a_clash_a_prompts_untouched_field_and_heading_follow_what_is_stored():
    trial = Trial("", rows=[PromptRow("p", {"a": "One", "b": "Two"})])
    for path, name in ((f"prompts/{trial.study.prompts.get().pk}/", "fields"), ("prompts/", "headings")):
        first, second = twice(trial, path)
        submit(first, **{f"{name}.a": "Theirs"})
        clash = submit(second, **{f"{name}.b": "Mine"})
        assert (clash.status_code, form_with(clash, f"{name}.b")[1][f"{name}.b"]) == (409, "Mine")
        submit(clash, **{f"{name}.b": "Mine"})
    assert trial.study.prompts.get().fields == {"a": "Theirs", "b": "Mine"}
    assert [each["heading"] for each in trial.coordinator.study.prompt_fields] == ["Theirs", "Mine"]


def test_a_clash_on_the_instructions_is_shown_like_any_other(trial):
    first, second = twice(trial, "guidelines/edit/")
    submit(first, text="Theirs.")
    clash = submit(second, text="Mine.")
    assert clash.context["form"].clashes == {"text": "Theirs."}
    submit(clash, text="Mine.")
    assert trial.coordinator.study.instructions == "Mine."


def test_a_study_with_labels_says_that_their_spelling_will_be_fixed():
    trial = Trial(categories=[CategoryRow("Tone", scale=Nominal(("Praise", "Complant")))])
    trial.score("AB", "calibration", "Praise")
    trial.move("review")
    client = trial.browser("Coordinator")
    assert "Praise, Complant" in strip_tags(text_of(client.get(reverse("open-main", args=[trial.slug]))))
    trial.move("main")
    trial.score("A", "main", "Praise", count=1)
    assert "spelling can no longer be corrected" in text_of(client.get(f"{STUDY}category/tone/"))


def test_respelling_one_label_keeps_the_meanings_of_the_others():
    scale = Nominal(("Praise", "Complant"), ("Likes it", "Dislikes it"))
    trial = Trial("", categories=[CategoryRow("Tone", scale=scale)])
    submit(trial.browser("Coordinator").get(f"{STUDY}category/tone/"), choices="Complaint\nPraise")
    assert trial.rounds["main"].categories[0].scale.names == ("", "Likes it")
