"""The course under nbgrader's own commands, and in Formgrader."""

import os
import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from autograder.commands.demo import ASSIGNMENT, answers
from tests.support.classroom import SCRIPTS, cell, rewrite
from tests.support.jupyter_driver import serving

ONE_PIXEL = "R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7"
FIRST_COPY = answers("find_positions", "return [secret.find(guess)] if guess in secret else []")
HIDDEN_ONLY = answers(
    "find_positions", "return [i for i, c in enumerate(secret[:4]) if c == guess]"
)


def nbgrader(folder, *arguments):
    environment = os.environ | {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"}
    command = [SCRIPTS / "nbgrader", *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("assignment", [ASSIGNMENT, "hangman_player"])
def test_unconfigured_nbgrader_gives_right_work_everything_and_the_handout_nothing(
    course, assignment
):
    (course.root / "nbgrader_config.py").unlink()
    for student, folder in (("right", "solutions"), ("blank", "assignments")):
        shutil.copytree(course.root / folder, course.root / "submitted" / student)
    nbgrader(course.root, "autograde", assignment)
    with course.gradebook() as book:
        right, blank = (book.find_submission(assignment, student) for student in ("right", "blank"))
        assert right.code_score == right.max_code_score > 80
        assert blank.score == 0 and not blank.needs_manual_grade


def test_validate_agrees_with_the_grader_on_the_visible_tests(course):
    folder = course.hand_in("slips", FIRST_COPY)
    handout = course.root / "assignments" / ASSIGNMENT
    shutil.copytree(handout, folder, ignore=shutil.ignore_patterns("*.ipynb"), dirs_exist_ok=True)
    worked = course.root / "solutions" / ASSIGNMENT
    assert "Success" in nbgrader(worked, "validate", "02_change_knowledge.ipynb")
    said = nbgrader(folder, "validate", "01_basic_game.ipynb")
    course.grade()
    assert "FAILED ON 1 CELL" in said
    assert 'find_positions("o", "too")' in said
    assert 'find_positions("o", "too")' in course.feedback("slips")


def test_feedback_on_renamed_work_goes_through_the_exchange(course, tmp_path):
    home, exchange = tmp_path / "home", tmp_path / "exchange"
    exchange.mkdir(mode=0o777)
    shutil.move(course.hand_in("scratch", HIDDEN_ONLY), home / ASSIGNMENT)
    for path in list((home / ASSIGNMENT).iterdir()):
        path.rename(path.with_stem(f"{path.stem} (1)"))
    flags = [ASSIGNMENT, "--course=hangman", f"--Exchange.root={exchange}"]
    flags.append(f"--Exchange.cache={tmp_path / 'cache'}")
    nbgrader(course.root, "release_assignment", *flags)
    nbgrader(home, "submit", *flags)
    nbgrader(course.root, "collect", *flags)
    course.hand_in("by email")
    course.grade()
    nbgrader(course.root, "release_feedback", *flags)
    nbgrader(home, "fetch_feedback", *flags)
    page = min((home / ASSIGNMENT / "feedback").glob("*/*.html")).read_text()
    assert "We used 01_basic_game (1).ipynb" in page and "lemon" not in page

    # A checkpoint's feedback arrives with the assignment that the student handed in.
    week_1 = {"week_1": {"of": ASSIGNMENT, "through": "01_basic_game"}}
    course.configure(f"c.Hangman.checkpoints = {week_1}")
    course.hangman("grade", "week_1")
    nbgrader(course.root, "release_feedback", "week_1", *flags[1:])
    nbgrader(home, "fetch_feedback", *flags)
    assert "week_1" in min((home / ASSIGNMENT / "feedback").glob("*/*.html")).read_text()


def test_nbgraders_own_feedback_shows_no_hidden_test_and_no_rubric(course):
    course.hand_in("slips", HIDDEN_ONLY)
    course.grade()
    nbgrader(course.root, "generate_feedback", ASSIGNMENT, "--force")
    folder = course.root / "feedback" / "slips" / ASSIGNMENT
    pages = "".join(path.read_text() for path in folder.glob("0*.html"))
    assert "find_positions" in pages
    assert "unfortunately" not in pages and "possesses" not in pages and "Rubric" not in pages


def test_a_mark_saved_in_formgrader_reaches_the_grades_and_the_feedback(course, page, tmp_path):
    def paste_a_picture(notebooks):
        cell(notebooks, "why_largest")["attachments"] = {"a.gif": {"image/gif": ONE_PIXEL}}

    answer = rewrite("why_largest", "It keeps <b>more</b> words. ![](attachment:a.gif)")
    course.hand_in("slips", FIRST_COPY, answer, paste_a_picture)
    course.grade()
    with course.gradebook() as book:
        notebook = book.find_submission_notebook("03_word_families", ASSIGNMENT, "slips").id
    with serving(course.root, tmp_path) as lab:
        page.goto(f"{lab.url}lab?token={lab.token}")  # This signs in.
        page.goto(f"{lab.url}formgrader/submissions/{notebook}/")
        expect(page.get_by_text("It keeps <b>more</b> words.")).to_be_visible()
        expect(page.get_by_text("For the marker.")).to_be_visible()
        page.wait_for_load_state("networkidle")
        assert page.get_by_alt_text("Picture 1").evaluate("picture => picture.naturalWidth")
        for box, text in (("#why_largest", "2.5"), ("#why_largest-comment", "Say what it costs.")):
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.locator(box).fill(text)
                page.locator(box).blur()
    course.grade()
    assert course.grades()["slips"]["why_largest"] == "2.5"
    assert "Say what it costs." in course.feedback("slips")
    assert "2.5 / 4" in course.feedback("slips")
