from tests.browser.enrolment import crowd_study, join

LINES = """cell => {
  const text = new Range();
  text.selectNodeContents(cell);
  return text.getClientRects().length;
}"""


def test_a_small_laptop_shows_every_tab_and_a_short_participant_id_whole(owner, visitors):
    study = crowd_study(owner)
    join(visitors.new(study.site), study, "worker0007")
    page = visitors.at(study, "coordinator", "enrolment/", viewport={"width": 900, "height": 700})
    assert page.locator(".tabs").evaluate("tabs => tabs.scrollWidth <= tabs.clientWidth")
    assert page.get_by_role("cell", name="worker0007").evaluate(LINES) == 1
