import os
import signal
import threading
from contextlib import contextmanager, suppress

from playwright.sync_api import Error, expect, sync_playwright

from tests.harness.servers import program

LAPTOP = {"width": 1366, "height": 768}
PHONE = {"width": 390, "height": 844}
PATIENCE = 60_000
SECONDS_TO_CLOSE = 20
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"

expect.set_options(timeout=PATIENCE)


def launch(browser_type, **options):
    executable = program(os.environ.get("CHROMIUM", "chromium"), "chromium")
    return browser_type.launch(executable_path=executable, args=[LOOPBACK_ONLY], **options)


@contextmanager
def chromium(**options):
    with sync_playwright() as playwright:
        yield launch(playwright.chromium, **options)


def process_id(browser):
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    return next(process["id"] for process in processes if process["type"] == "browser")


class Visitors:
    """People at their own browsers. Leaving fails if any page logged an error or asked another host."""

    def __init__(self, browser):
        self.browser, self.contexts, self.faults, self.expected = browser, [], [], []

    def __enter__(self):
        if not self.browser.is_connected():
            self.browser = launch(self.browser.browser_type)
        self.process_id = process_id(self.browser)
        return self

    def __exit__(self, *exception):
        faults = [fault for fault in self.faults if not any(words in fault for words in self.expected)]
        # Chromium may never answer a request to close, for which Playwright has no time-out.
        watchdog = threading.Timer(SECONDS_TO_CLOSE, os.kill, [self.process_id, signal.SIGKILL])
        watchdog.start()
        with suppress(Error):
            for context in self.contexts:
                context.close()
        watchdog.cancel()
        assert not faults, "\n".join(faults)

    def expect_failed_requests(self, *causes):
        """Chromium logs each as an error. A cause is a status, or the name of a network error."""
        self.expected += [
            f"Failed to load resource: the server responded with a status of {cause}"
            if isinstance(cause, int)
            else f"Failed to load resource: net::{cause}"
            for cause in causes
        ]

    def new(self, site, cookies=None, **options):
        def note_message(message):
            # Violations of the content security policy arrive here too.
            if message.type == "error":
                self.faults.append(f"{message.text} at {message.location['url']}")

        def note_request(request):
            if not request.url.startswith(f"{site.url}/"):
                self.faults.append(f"A request left the site: {request.url}")

        context = self.browser.new_context(**{"viewport": LAPTOP, **options})
        self.contexts.append(context)
        context.set_default_timeout(PATIENCE)
        context.on("console", note_message)
        context.on("request", note_request)
        context.on("weberror", lambda failure: self.faults.append(failure.error.stack or str(failure.error)))
        for name, value in (cookies or {}).items():
            context.add_cookies([{"name": name, "value": value, "url": site.url}])
        return context.new_page()

    def at(self, study, name, path="", **options):
        """A member who is signed in already, at one of the study's pages."""
        page = self.new(study.site, study.keys[name]["cookies"], **options)
        page.goto(study.url + path)
        return page


def sign_in(page, link):
    page.goto(link)
    press(page, "Sign in")
    page.wait_for_url(lambda url: "/link/" not in url)
    return page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name, exact=True).click()


def send(page, name):
    """Presses a button that leads to a new page."""
    with page.expect_navigation():
        press(page, name)


def sees(page, text):
    expect(page.get_by_text(text).filter(visible=True).first).to_be_visible()


def text_file(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
