"""The marking page in Chromium, worked by keyboard, with the real command behind it."""

import signal
import subprocess
import sys
import time
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.autograder.mark.small_class import ITEMS, NAME, RUBRIC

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


def arrow(page, direction):
    page.keyboard.press(f"Arrow{direction}")
    return settled(page).inner_text("#answer").strip()


def find(page, query):
    page.keyboard.type(f"/{query}\n")
    page.wait_for_selector("#search", state="hidden")
    settled(page)


def form(page):
    """The ticked items, the mark and the comment."""
    ticked = settled(page).locator("fieldset:visible :checked")
    items = ticked.evaluate_all("(boxes) => boxes.map((box) => box.dataset.text)")
    return items, page.input_value("#score"), page.input_value("#comment")


def says(page, text):
    expect(page.locator("#status")).to_contain_text(text)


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


def test_two_markers_lose_nothing_through_ctrl_c_a_crash_and_a_new_rubric(small, sit_down):
    for number in range(4):
        small.hand_in(f"s{number}", f"Answer {number}.")
    small.grade()
    given = {}

    def save_while_it_is_down(page, keys, mark):
        given[page.inner_text("#answer").strip()] = mark
        page.keyboard.type(f"{keys}\n")
        says(page, "keeps trying")

    with small.marking() as (server, link):
        port, ann, bo = urlsplit(link).port, sit_down("Ann", link), sit_down("Bo", link)
        bos_answer = bo.inner_text("#answer")
        press(bo, "13cBo's draft")
        server.send_signal(signal.SIGINT)
        assert server.wait() == 0
        save_while_it_is_down(ann, "12cAfter Ctrl+C", (3, "After Ctrl+C"))
    with small.marking(port) as (server, _):
        says(ann, "Saved 2 / 4")
        assert settled(ann).inner_text("#answer") != bos_answer
        assert "running already" in small.hangman("mark", NAME, "--port", 0, succeeds=False)
        server.kill()
        server.wait()
        save_while_it_is_down(ann, "1cAfter a crash", (2.5, "After a crash"))
        browser = ann.context
        ann.close()
    small.write_master(f"Rubric:\n- {ITEMS[3]}\n- {ITEMS[2]}\n- {ITEMS[1]}\n- {ITEMS[0]} (2.5 pts)")
    with small.marking(port):
        ann = browser.new_page()
        ann.goto(link)
        says(ann, "Your last mark is saved")
        assert settled(ann).inner_text("#answer") != bos_answer
        bo.select_option("#question", "why")
        says(bo, "rubrics have been edited")
        assert form(bo) == ([ITEMS[2], ITEMS[0]], "3", "Bo's draft")
        assert bo.inner_text("#answer") == bos_answer
        given[bos_answer.strip()] = 3, "Bo's draft"
        press(bo, "\n")
        assert set(small.marks().values()) == set(given.values())

        find(ann, "bell anna")
        press(ann, "0\n")
        find(bo, "Anna Bell")  # Its Enter is the first key after the name.
        assert bo.inner_text("#trail") == "Anna Bell (max): 1 of 1"
        press(bo, "4\n")
    assert small.grades()["max"]["why"] == "2.5"


def test_a_mark_counts_once_through_a_reload_a_lost_reply_and_a_grading_run(small, sit_down):
    with small.marking() as (_, link):
        page = sit_down("Ann", link)
        find(page, "counter")
        press(page, "12cHalf typed")
        page.reload()
        expect(page.locator("#comment")).to_have_value("Half typed")
        settled(page).route("**/save?*", lambda route: (route.fetch(), route.abort()))
        page.keyboard.press("Enter")
        says(page, "keeps trying")
        page.reload()
        says(page, "keeps trying")
        page.unroute("**/save?*")
        says(page, "saved")
        assert small.marks() == {"max": (2, "Half typed")}
        press(settled(page), "u")
        assert small.marks() == {}  # It was sent many times, and counted once.
        press(page, "\n")
        small.write_master()  # New cell ids, so every submission runs again.
        command = [sys.executable, "-m", "hangman_cli", "grade", NAME, "--jobs", "1"]
        with subprocess.Popen(command, cwd=small.root, stdout=subprocess.DEVNULL) as grading:
            while grading.poll() is None:
                for keys in ("1\n", "u", "1"):
                    press(page, keys)
        assert grading.returncode == 0
        for _ in range(4):
            press(page, "123\n")
        expect(page.locator("#overview")).to_contain_text("All marked")
    scores = {student: row["why"] for student, row in small.grades().items()}
    assert scores == dict.fromkeys(scores, "3") | {"max": "2", "blank": "0"}


def test_stepping_back_and_forth_keeps_its_order_and_every_draft(small, sit_down):
    with small.marking() as (_, link):
        page, texts = sit_down("Ann", link), []
        for keys in ("1\n", "12\n", "123\n", "4cNot sure"):
            texts.append(page.inner_text("#answer").strip())
            press(page, keys)
        page.keyboard.press("Escape")
        assert [arrow(page, "Left") for _ in range(4)] == [texts[2], texts[1], texts[0], texts[0]]
        press(page, "4\n")
        assert form(page) == (ITEMS[:2], "2", "")
        press(page, "3")
        assert arrow(page, "Left") == texts[0] and form(page) == ([ITEMS[0], ITEMS[3]], "2", "")
        assert arrow(page, "Right") == texts[1] and form(page) == (ITEMS[:3], "3", "")
        page.get_by_text("Discard it").click()
        assert form(page) == (ITEMS[:2], "2", "")
        press(page, "\n")
        says(page, "Left as it was")
        assert arrow(page, "Right") == texts[3] and form(page) == ([ITEMS[3]], "1", "Not sure")
        press(page, "u")
        assert page.inner_text("#answer").strip() == texts[0]
        press(page, "\n")
        page.select_option("#question", "opinion")
        settled(page).select_option("#question", "why")
        assert form(page) == ([ITEMS[3]], "1", "Not sure")

        small.write_master(RUBRIC.replace(ITEMS[3], "Something else."))
        page.reload()
        expect(page.locator("#draft")).to_contain_text(f"You ticked “{ITEMS[3]}”")
        assert form(page) == ([], "", "Not sure")


def test_the_reports_card_opens_an_answer_and_holds_no_token(small, sit_down):
    with small.marking() as (_, link):
        page = sit_down("Ann", link)
        assert link.partition("token=")[2] not in small.report_page().read_text(encoding="utf-8")
        page.goto(small.report_page().as_uri())
        page.get_by_role("link", name="zoe").last.click()
        with page.expect_popup() as opened:
            page.get_by_role("link", name="Open it on the marking page").click()
        expect(opened.value.locator("#answer")).to_have_text("Café: it just stops.")


def test_zeros_comments_typed_marks_and_clashes(small, sit_down):
    with small.marking() as (_, link):
        page = sit_down("Ann", link)
        find(page, "counter")
        press(page, "1cSay why 2 is no use.\n")
        page.clock.install()
        page.clock.fast_forward(5000)
        press(page, "\n")
        says(page, "press 0 and then Enter")
        assert len(small.marks()) == 1
        find(page, "shrinks")
        small.in_formgrader("twin-a", 4)
        small.in_formgrader("twin-b", 4)
        press(page, "am9\n")
        says(page, "Type a mark from 0 to 4.")
        press(page, "2,5\n")
        says(page, "Formgrader gave it 4")
        assert small.marks()["twin-a"] == (4, None)
        press(page, "\n")
        assert small.marks()["twin-a"] == (2.5, "Say why 2 is no use.")
        find(page, "Café")
        page.keyboard.type("2cno use")
        page.keyboard.press("ArrowDown")
        press(page, "\n\n")
        assert small.marks()["zoe"] == (1, "Say why 2 is no use.")
        page.select_option("#question", "opinion")
        expect(page.locator("#score")).to_be_focused()
        press(settled(page), "\n")
        assert small.marks("opinion") == {}
        press(page, "1.5cFine.\n")
        assert small.marks("opinion") == {"twin-a": (1.5, "Fine.")}


def test_a_comment_keeps_its_key_until_the_marker_moves_it(small, sit_down):
    with small.marking() as (_, link):
        page = sit_down("Ann", link)
        for keys in ("1cRare.\n", "1cCommon.\n", "1s\n"):
            press(page, keys)
        page.select_option("#question", "opinion")
        settled(page).select_option("#question", "why")
        settled(page).reload()
        expect(page.locator("#reusable button")).to_have_text(["ARare.", "SCommon."])
        press(settled(page), "cNew.")
        page.keyboard.press("Escape")
        page.keyboard.press("Shift+A")
        expect(page.locator("#reusable button")).to_have_text(["ANew.", "SCommon."])


def test_a_tab_that_is_left_open_stops_holding_its_answer(small, sit_down):
    with small.marking() as (_, link):
        page = sit_down("Ann", link)
        page.clock.install()
        page.reload()
        page.wait_for_selector("#desk:visible")
        settled(page).evaluate("() => { holds = 0; sendOnce = () => new Promise(() => holds++); }")
        page.clock.run_for("11:00")
        holds = page.evaluate("holds")
        page.clock.run_for("05:00")
        assert 0 < holds == page.evaluate("holds")
        page.keyboard.press("t")
        page.clock.run_for("00:20")
        assert page.evaluate("holds") > holds


def test_the_page_is_accessible_and_students_text_stays_text(small, sit_down, serious_faults):
    with small.marking() as (_, link):
        page, asked = sit_down("<i>Ann</i>", link), []
        page.on("request", lambda request: asked.append(urlsplit(request.url)))
        find(page, "<script>")
        assert page.locator("#answer").locator("script, img, a").count() == 0
        press(page, "1c<b>Bold</b>\n")
        for key, scheme, width in (("", "light", 1280), ("", "dark", 375), ("o", "dark", 375)):
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size({"width": width, "height": 700})
            press(page, key)
            assert serious_faults(page) == []
            assert page.locator("main").evaluate("(main) => main.scrollWidth") <= width
        page.keyboard.type("/<i")
        expect(page.locator("#found")).to_contain_text("<i>Ann</i>")
        assert serious_faults(page) == []
        page.keyboard.press("ArrowDown")
        expect(page.locator("#found button").first).to_be_focused()
        assert page.locator("#overview, #found").locator("script, i, img").count() == 0
        page.keyboard.press("Escape")
        find(page, "Drawn")
        assert page.get_by_alt_text("Picture 1").evaluate("(image) => image.naturalWidth") == 1
        assert {url.netloc for url in asked if url.scheme != "data"} == {urlsplit(link).netloc}
