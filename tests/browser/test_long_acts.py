import fcntl
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

COUNTED = re.compile(r"(Storing|Adding) prompts: [\d,]+ of 9,000")


def test_a_slow_act_shows_that_it_is_still_at_work(study, visitors):
    page = visitors.at(study, "coordinator", "settings/")
    form = page.locator("form[action$='/copy/']")
    form.get_by_role("textbox").fill("A copy")
    # Playwright cannot look at a page that is being left, so the page reports what it shows.
    form.evaluate("""form => new MutationObserver(() => console.log(form.innerText))
        .observe(form, {childList: true, subtree: true})""")

    with (study.site.home / "writer.lock").open("ab") as store:
        fcntl.flock(store, fcntl.LOCK_EX)
        with page.expect_console_message(lambda message: "Still working" in message.text):
            form.get_by_role("button").click(no_wait_after=True)
    page.wait_for_url("**/studies/a-copy/**")


@contextmanager
def slow_store(site):
    """Each of the site's transactions has to wait half a second."""
    has_ended = threading.Event()

    def hold_up():
        while not has_ended.wait(0.002):
            with (site.home / "writer.lock").open("ab") as store:
                fcntl.flock(store, fcntl.LOCK_EX)
                has_ended.wait(0.5)

    with ThreadPoolExecutor(1) as thread:
        thread.submit(hold_up)
        try:
            yield
        finally:
            has_ended.set()


def test_a_large_addition_shows_how_many_prompts_are_stored(study, visitors, tmp_path):
    page = visitors.at(study, "coordinator", "prompts/")
    (file := tmp_path / "more.txt").write_text("".join(f"Addition {number}.\n" for number in range(9_000)))
    form = page.locator("form[action$='/add/']")
    form.locator("input[type=file]").set_input_files(file)
    form.evaluate("""form => new MutationObserver(() => console.log(form.innerText))
        .observe(form, {characterData: true, subtree: true})""")

    with slow_store(study.site), page.expect_console_message(lambda message: COUNTED.search(message.text)):
        form.get_by_role("button", name="Add").click(no_wait_after=True)
    page.get_by_text("9,000 more prompts").first.wait_for()
