"""The report, as read in a browser and in JupyterLab."""

import pytest
from playwright.sync_api import expect

from autograder.commands.demo import ASSIGNMENT, answers
from tests.support.classroom import rewrite
from tests.support.jupyter_driver import serving

REPORT = f"grades/{ASSIGNMENT}/report.html"
FIRST_COPY = answers("find_positions", "return [secret.find(guess)] if guess in secret else []")
LONG_ID = "a.student.with.a.very.long.address.indeed@a.faculty.example"


def own(student, words):
    """Written answers and an invented input that nobody else has, unless the arguments match."""
    texts = [
        rewrite(name, f"<i>{student}</i> on {name}") for name in ("why_largest", "never_caught")
    ]
    return [*texts, answers("tie_words", f"return {words}")]


@pytest.fixture(scope="module")
def graded(new_course):
    course = new_course()
    course.hand_in("slips #1", FIRST_COPY, *own("slips", "['ab', 'ba']"))
    course.hand_in(
        "idle", answers("play_clever", "raise NotImplementedError()"), *own("idle", "[]")
    )
    course.hand_in("same-words", *own("other", '[\n    "ba",  # Mine.\n    "ab",\n]'))
    course.hand_in("twin-1", *own("twins", "['to', 'of']"))
    course.hand_in("twin-2", *own("twins", "['to', 'of']"))
    course.hand_in("pair-1", *own("pair", "['up', 'pa']"))
    short = course.hand_in(LONG_ID, *own("idle", "['x']"))
    (short / "02_change_knowledge.ipynb").write_text("{")
    (course.root / "groups.csv").write_text("id,group_name\npair-1,Pair\npair-2,Pair\n")
    course.summary = course.grade("--groups", "groups.csv")
    return course


def below(page, heading):
    """The text of each item in the list or table under a heading."""
    items = page.locator(f"h2:text-is('{heading}') ~ :is(ul, table)").first.locator("li, tbody tr")
    return [" ".join(text.split()) for text in items.all_inner_texts()]


def test_it_names_the_students_behind_each_finding(graded, page):
    page.goto((graded.root / REPORT).as_uri())
    assert any("find_positions" in t and "slips #1" in t for t in below(page, "Mistakes by kind"))
    assert below(page, "Not started") == ["play_clever idle"]  # Not the damaged notebook's tasks.
    whole, *written, invented = below(page, "Look-alikes")
    assert whole == "The whole submission 2 students twin-1, twin-2"
    assert len(written) == 2 and all(text.endswith(f"{LONG_ID}, idle") for text in written)
    assert "<i>idle</i> on" in written[0]
    assert "tie_words" in invented and invented.endswith("same-words, slips #1")
    expect(page.locator(".tiles")).to_contain_text("8 to mark")
    assert f"`hangman mark {ASSIGNMENT}` (8)" in graded.summary


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_it_fits_a_phone_is_accessible_and_leads_to_feedback(graded, page, serious_faults, theme):
    page.emulate_media(color_scheme=theme)
    page.set_viewport_size({"width": 375, "height": 700})
    for student in (None, LONG_ID, "slips #1"):
        page.goto((graded.root / REPORT).as_uri())
        if student:
            page.get_by_role("link", name=student).first.click()
            expect(page.get_by_role("heading", level=1)).to_have_text(student)
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        assert serious_faults(page) == []
    with page.expect_popup() as opened:
        page.get_by_role("link", name="feedback.html").click()
    expect(opened.value.get_by_text("Hint:").first).to_be_visible()
    assert serious_faults(opened.value) == []


def test_it_speaks_in_headings_and_shows_no_backticks(graded, page):
    page.goto((graded.root / REPORT).as_uri())
    text = page.text_content("main").replace("on why_largest", "")  # As the students wrote.
    assert "Question 3.6" in text and "why_largest" not in text and "`" not in text


def test_a_student_can_be_opened_in_jupyterlab(graded, page, tmp_path):
    with serving(graded.root, tmp_path) as lab:
        page.goto(f"{lab.url}lab/tree/{REPORT}?token={lab.token}")
        report = page.frame_locator(".jp-HTMLViewer iframe")
        report.get_by_role("link", name="slips #1").first.click()
        card = report.get_by_role("article")
        expect(card.get_by_text("finds every copy of the letter")).to_be_visible(timeout=60_000)
        card.get_by_role("link", name="The class").click()
        expect(report.get_by_role("heading", name="Students")).to_be_visible()
