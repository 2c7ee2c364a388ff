import os
import shutil
import signal
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import settings

pytest_plugins = [
    "tests.support.quick_start",
    "tests.support.student_side",
    "tests.support.tiny_assignment",
]
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
NO_GPU = ["--disable-gpu", "--disable-software-rasterizer"]  # Imitating one is slow.
SLOW_FIXTURES = {
    "browser": "browser",
    "new_course": "whole_class",
    "new_small_course": "whole_class",
}
SLOW_FIXTURES |= dict.fromkeys(["release_1", "release_2", "sample_class"], "slow")


@pytest.fixture(scope="session", autouse=True)
def ctrl_c_works():
    """A run in the background ignores Ctrl-C, and so would every program that a test starts."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def shared():
    """The folder of reference files that we may test against but not ship."""
    if not os.environ.get("HANGMAN_SHARED"):
        pytest.skip("set HANGMAN_SHARED to the folder of reference files")
    return Path(os.environ["HANGMAN_SHARED"])


def copies_of(write, assignment, tmp_path_factory):
    """Build the course that `write` writes, and return a function that makes a fresh copy."""
    from autograder.build.build import build
    from autograder.build.running import Findings
    from autograder.course.folder import open_course
    from tests.support.classroom import Classroom

    built = tmp_path_factory.mktemp("built") / "course"
    write(built)
    # The build's own tests cover the proof. Here it is only recorded as done.
    with patch("autograder.build.proof.run_everything", return_value=Findings()):
        build(open_course(built), check_only=False)

    def copy():
        root = tmp_path_factory.mktemp("class") / "course"
        return Classroom(shutil.copytree(built, root), assignment)

    return copy


@pytest.fixture(scope="session")
def new_course(tmp_path_factory):
    """A function that returns the kit's own course, fresh and built, as a `Classroom`."""
    from autograder.course.new import write_course

    return copies_of(write_course, "clever_hangman", tmp_path_factory)


@pytest.fixture(scope="session")
def new_small_course(tmp_path_factory):
    """The same for the small course. Use it wherever the full one adds nothing."""
    from tests.support.small_course import NAME, write_small_course

    return copies_of(write_small_course, NAME, tmp_path_factory)


@pytest.fixture
def course(new_course):
    return new_course()


@pytest.fixture
def small_course(new_small_course):
    return new_small_course()


@pytest.fixture(scope="session")
def release_1(tmp_path_factory):
    from tests.support.releases import Release

    return Release("41a2028", tmp_path_factory.mktemp("release_1"))


@pytest.fixture(scope="session")
def release_2(tmp_path_factory):
    from tests.support.releases import Release

    return Release("be542e3", tmp_path_factory.mktemp("release_2"))


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("install Chromium to run the browser tests")
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=NO_GPU)
        yield launched
        launched.close()


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1280, "height": 1000})
    context.set_default_timeout(60_000)
    yield context.new_page()
    context.close()


@pytest.fixture
def serious_faults():
    """A function from a page, and a CSS selector in it, to axe-core's serious findings."""
    from axe_playwright_python.sync_playwright import Axe

    def find(page, selector="html"):
        found = Axe().run(page, context=selector).response["violations"]
        return [
            (fault["id"], [node["html"][:200] for node in fault["nodes"]])
            for fault in found
            if fault["impact"] in ("serious", "critical")
        ]

    return find


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark what `make quick` leaves out, and keep each file on one worker, for its fixtures."""
    for item in items:
        if not item.get_closest_marker("corpus"):
            item.add_marker(pytest.mark.xdist_group(item.nodeid.partition(".py")[0]))
        for fixture, mark in SLOW_FIXTURES.items():
            if fixture in item.fixturenames:
                item.add_marker(mark)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI, a test that would skip fails."""
    report = yield
    if report.skipped and os.environ.get("HANGMAN_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"No test may skip here: {report.longrepr}"
    return report
