"""The marking page in Chromium, worked by keyboard, with the real command behind it."""

import subprocess
import sys
import time
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.autograder.mark.small_class import ITEMS, NAME

expect.set_options(timeout=60_000)
SCROLLS = """[document.documentElement, ...document.querySelectorAll("main, fieldset, .prose")]
    .some((each) => each.scrollHeight > each.clientHeight + 1
        || each.scrollWidth > each.clientWidth)"""


@pytest.fixture
def sit_down(browser):
    """A function that opens the link in a browser of its own, on a small laptop."""
    contexts = []

    def open_as(name, link):
        contexts.append(browser.new_context(viewport={"width": 1280, "height": 640}))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.goto(link)
        page.keyboard.type(f"{name}\n")
        page.wait_for_selector("#desk:visible")
        return settled(page)

    yield open_as
    for context in contexts:
        context.close()


def settled(page):
    page.wait_for_selector("body:not([aria-busy])")
    return page


def press(page, keys):
    page.keyboard.type(keys)
    settled(page)


def skip_to(page, text):
    for _ in range(5):
        if text in page.inner_text("#answer"):
            return
        press(page, "n")
    pytest.fail(f"No answer holds {text!r}.")


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def test_two_markers_mark_40_answers_at_once_by_keyboard(small, sit_down):
    sentence = "Each turn of the loop takes one item from the list, so the list gets shorter. "
    for number in range(35):
        small.hand_in(f"s{number}", f"Answer {number}. {sentence * 5}")
    small.grade()
    with small.marking() as (_, link):
        pages = {"Ann": sit_down("Ann", link), "Bo": sit_down("Bo", link)}
        keys, seen, loads = {"Ann": "12\n", "Bo": "134\n"}, {}, []
        for page in pages.values():
            page.on("framenavigated", loads.append)
        for _ in range(20):
            for name, page in pages.items():
                assert not page.evaluate(SCROLLS)
                assert seen.setdefault(page.inner_text("#answer").strip(), name) == name
            for name, page in pages.items():  # Both marks are on their way before either is back.
                page.keyboard.type(keys[name])
            for page in pages.values():
                settled(page)
        assert len(seen) == 40 and not loads
        expect(pages["Ann"].locator("#notes")).to_contain_text("A second opinion")
        until(lambda: sum(bool(row["why"]) for row in small.grades().values()) == 42)
        for number in range(35):
            by = seen[f"Answer {number}. {sentence * 5}".strip()]
            assert small.grades()[f"s{number}"]["why"] == {"Ann": "2", "Bo": "3"}[by]
        until(lambda: f"✓ {ITEMS[0]}" in small.feedback("s0"))


def test_a_mark_survives_a_reload_a_lost_reply_a_kill_and_a_grading_run(small, sit_down):
    with small.marking() as (server, link):
        page = sit_down("Ann", link)
        skip_to(page, "counter")
        press(page, "12cHalf typed")
        page.reload()
        expect(page.locator("#comment")).to_have_value("Half typed")
        settled(page).route("**/save?*", lambda route: (route.fetch(), route.abort()))
        page.keyboard.press("Enter")
        expect(page.locator("#status")).to_contain_text("keeps trying")
        page.reload()
        expect(page.locator("#status")).to_contain_text("keeps trying")
        page.unroute("**/save?*")
        expect(page.locator("#status")).to_contain_text("saved")
        assert small.marks() == {"max": (2, "Half typed")}
        press(settled(page), "u")
        assert small.marks() == {}  # It was sent many times, and counted once.
        press(page, "\n")
        press(page, "o")
        press(page, "\n")
        skip_to(page, "Café")
        server.kill()
        server.wait()
        page.keyboard.type("4\n")
        expect(page.locator("#status")).to_contain_text("keeps trying")
    with small.marking(urlsplit(link).port) as (server, same_link):
        assert same_link == link
        expect(page.locator("#status")).to_contain_text("Saved 1 / 4")
        assert "running already" in small.hangman("mark", NAME, "--port", 0, succeeds=False)
        press(settled(page), "o")
        press(page, "\n")
        small.write_master()  # New cell ids, so every submission runs again.
        command = [sys.executable, "-m", "hangman_cli", "grade", NAME, "--jobs", "1"]
        with subprocess.Popen(command, cwd=small.root, stdout=subprocess.DEVNULL) as grading:
            while grading.poll() is None:
                press(page, "1\n")
                press(page, "u")
                press(page, "1")
        assert grading.returncode == 0
        for _ in range(3):
            press(page, "123\n")
        expect(page.locator("#overview")).to_contain_text("All marked")
    assert server.returncode == 0
    scores = {student: row["why"] for student, row in small.grades().items()}
    assert scores == dict.fromkeys(scores, "3") | {"max": "2", "zoe": "1", "blank": "0"}
    with small.marking() as (_, new_link):
        assert urlsplit(new_link).query != urlsplit(link).query


def test_comments_typed_marks_and_clashes(small, sit_down):
    with small.marking() as (_, link):
        page = sit_down("Ann", link)
        skip_to(page, "counter")
        press(page, "1cSay why 2 is no use.\n")
        press(page, "o")
        press(page, "\n")
        skip_to(page, "shrinks")
        small.in_formgrader("twin-a", 4)
        small.in_formgrader("twin-b", 4)
        press(page, "am9\n")
        expect(page.locator("#status")).to_have_text("Type a mark from 0 to 4.")
        press(page, "2,5\n")
        expect(page.locator("#status")).to_contain_text("Formgrader gave it 4")
        assert small.marks()["twin-a"] == (4, None)
        press(page, "\n")
        assert small.marks()["twin-a"] == (2.5, "Say why 2 is no use.")
        page.select_option("#question", "opinion")
        expect(page.locator("#score")).to_be_focused()
        press(settled(page), "\n")
        assert small.marks("opinion") == {}
        press(page, "1.5cFine.\n")
        assert small.marks("opinion") == {"twin-a": (1.5, "Fine.")}
        press(page, "\n")
        skip_to(page, "Café")
        page.keyboard.type("2cno use")
        page.keyboard.press("ArrowDown")
        press(page, "\n\n")
        assert small.marks()["zoe"] == (1, "Say why 2 is no use.")


def test_the_page_is_accessible_and_students_text_stays_text(small, sit_down, serious_faults):
    with small.marking() as (_, link):
        page, asked = sit_down("<i>Ann</i>", link), []
        page.on("request", lambda request: asked.append(urlsplit(request.url)))
        skip_to(page, "<script>")
        assert page.locator("#answer").locator("script, img, a").count() == 0
        press(page, "1c<b>Bold</b>\n")
        for key, scheme, width in (("", "light", 1280), ("", "dark", 375), ("o", "dark", 375)):
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size({"width": width, "height": 700})
            press(page, key)
            assert serious_faults(page) == []
            assert page.locator("main").evaluate("(main) => main.scrollWidth") <= width
        assert page.locator("#overview").locator("script, i, img").count() == 0
        press(page, "\n")
        skip_to(page, "Drawn")
        assert page.get_by_alt_text("Picture 1").evaluate("(image) => image.naturalWidth") == 1
        assert {url.netloc for url in asked if url.scheme != "data"} == {urlsplit(link).netloc}
