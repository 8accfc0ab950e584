import csv
import io
import zipfile

from playwright.sync_api import expect

from tests.harness.browser import follow, press, sees

STANCES = {"A": ["for", "for", "for"], "B": ["for", "against", "neutral"]}


def test_disagreements_are_settled_from_the_keyboard_and_released(owner, visitors):
    categories = [{"name": "Stance", "scale": "for,against,neutral"}]
    study = owner.new_study(prompts=3, categories=categories, calibration_size=0)
    for name, stances in STANCES.items():
        study.score(name, "main", lambda entry, _, stances=stances: stances[int(entry["source_id"]) - 1])
    study.move("closed")

    page = visitors.at(study, "coordinator")
    follow(page, "Final labels")
    follow(page, "Start")
    sees(page, "Statement 2 is true.")
    page.keyboard.type("wa 1 reason\n")
    with page.expect_navigation():
        page.keyboard.press("2")
    sees(page, "Statement 3 is true.")
    page.reload()
    expect(page.locator("[data-key=a]")).to_have_count(0)  # "A" is a label wherever two replies are compared
    with page.expect_navigation():
        page.keyboard.press("x")
    sees(page, "Every disagreement is settled.")

    follow(page, "Prepare the release")
    expect(page.get_by_label("The prompts' texts")).to_be_checked()
    page.get_by_label("The prompts' texts").uncheck()
    with page.expect_download() as download:
        press(page, "Download release.zip")
    with zipfile.ZipFile(download.value.path()) as release:
        labels = list(csv.DictReader(io.TextIOWrapper(release.open("labels.csv"), "utf-8-sig")))
        assert b"Statement" not in release.read("prompts.csv")
        assert b"a 1 reason" in release.read("decisions.csv")
    assert [(row["label"], row["source"]) for row in labels] == [
        ("for", "estimated"),
        ("against", "adjudicated"),
        ("", "ambiguous"),
    ]


def test_a_key_that_comes_before_its_prompt_stops_the_keys_after_it(owner, visitors):
    categories = [{"name": "Stance", "scale": "for,against,neutral"}]
    study = owner.new_study(prompts=3, categories=categories, calibration_size=0)
    study.score("A", "main", lambda *_: "for")
    study.score("B", "main", lambda *_: "against")
    study.move("closed")
    page = visitors.at(study, "coordinator", "labels/")
    follow(page, "Start")

    held = []
    page.route(page.url, lambda route: held.append(route), times=1)
    page.keyboard.type("3x")
    sees(page, "was not used")
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    sees(page, "Statement 2 is true.")
    page.keyboard.press("1")
    sees(page, "Keys are off until you press Esc")
    page.keyboard.press("Escape")
    page.keyboard.press("x")
    sees(page, "Statement 3 is true.")
    page.keyboard.press("ArrowLeft")
    expect(page.get_by_text("Settled by")).to_contain_text("ambiguous")
    sees(page, "2 settled")

    visitors.expect_failed_requests("ERR_FAILED")
    page.route(page.url, lambda route: route.abort(), times=1)
    page.keyboard.press("1")
    sees(page, "may not have been saved")
