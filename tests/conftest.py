import os
import shutil

import pytest
from django.db import connection
from hypothesis import HealthCheck, settings
from playwright.sync_api import expect, sync_playwright

pytest.register_assert_rewrite("tests.lab", "tests.server")

from tests.lab import Lab  # noqa: E402
from tests.server import IN_CODING, Server, missing  # noqa: E402

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")
expect.set_options(timeout=40_000)


def pytest_collection_modifyitems(items):
    for item in items:
        if not ({"db", "server", "coding"} & set(item.fixturenames) or item.get_closest_marker("django_db")):
            item.add_marker("standalone")


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    """A live server's threads can outlast it, and PostgreSQL will not drop a database that they hold open."""
    yield
    if connection.vendor == "postgresql":
        others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
        with django_db_blocker.unblock(), connection.cursor() as cursor:
            cursor.execute(f"SELECT pg_terminate_backend(pid) {others}")


@pytest.fixture
def lab(db):
    return Lab()


@pytest.fixture
def server(tmp_path):
    """The real `serve` command, with its worker, on a new database. INSTALLED_COMMAND names another copy of it."""
    installed = os.environ.get("INSTALLED_COMMAND")
    options = {"command": [installed], "cwd": tmp_path, "PYTHONPATH": ""} if installed else {}
    with Server(tmp_path / "data", **options) as running:
        yield running


@pytest.fixture
def coding(tmp_path):
    """As `server`, with the `lab` study in its blind passes."""
    with Server(tmp_path / "data", seed=IN_CODING) as running:
        yield running


@pytest.fixture(scope="session")
def chromium():
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if path is None:
        missing("Chromium is not on the PATH")
    # Playwright runs an event loop in this thread, which Django takes for asynchronous code.
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def open_page(chromium):
    """Make a page in a browser profile of its own. A script error or a CSP violation fails the test."""
    contexts, problems = [], []

    def make(base_url, **options):
        contexts.append(chromium.new_context(base_url=base_url, viewport={"width": 1366, "height": 768}, **options))
        context = contexts[-1]
        context.set_default_timeout(40_000)
        context.on("weberror", lambda error: problems.append(error.error.message))
        context.on("console", lambda note: "Content Security Policy" in note.text and problems.append(note.text))
        page = context.new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        return page

    yield make
    for context in contexts:
        context.close()
    assert problems == []


@pytest.fixture
def page_of(live_server, open_page):
    """A page signed in as a member of the `lab`, on a server inside the test's process."""

    def make(member, **options):
        page = open_page(live_server.url, **options)
        cookies = Lab.client(member).cookies.values()
        page.context.add_cookies([{"name": one.key, "value": one.value, "url": live_server.url} for one in cookies])
        return page

    return make
