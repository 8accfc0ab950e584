import pytest

from tests.browser.desk import Desk
from tests.browser.owner import Owner
from tests.harness.browser import Visitors, chromium
from tests.harness.site import Site


# No wider: while Playwright runs, so does an event loop, and Django's ORM refuses to work beside one.
@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def visitors(browser):
    with Visitors(browser) as visitors:
        yield visitors


@pytest.fixture(scope="package")
def owner(tmp_path_factory):
    """Of the one site that these tests share."""
    with Site(tmp_path_factory.mktemp("site")) as site:
        yield Owner(site.serve("--processes", "1"))


@pytest.fixture
def home(owner, visitors):
    page = visitors.new(owner.site, owner.keys["cookies"])
    page.goto(owner.site.url)
    return page


@pytest.fixture
def study(owner):
    """Four prompts, three categories, and the annotators A and B."""
    return owner.new_study()


@pytest.fixture
def desk_of(visitors):
    def open_desk(study, name=None, **options):
        """The first annotator's, unless another is named."""
        return Desk(visitors.at(study, name or min(study.annotators), "score/", **options))

    return open_desk


@pytest.fixture
def desk(study, desk_of):
    return desk_of(study)
