"""Grading again: after marking, resubmission, new tests, new dates, locks and kills."""

import shutil
import signal
import sqlite3
from datetime import datetime, timedelta
from pathlib import Path

import psutil
import pytest

from autograder.commands.demo import ASSIGNMENT, answers
from autograder.course.master import read_master
from autograder.model.record import Mark, Record
from autograder.model.results import Result, Verdict
from autograder.model.standing import with_result
from tests.support.classroom import add_cell, add_test, cell, delete, rewrite
from tests.support.gradebook_work import (
    THIRD,
    mark,
    publish_now,
    set_grade,
    standing,
    start_grading,
    until,
)

WRONG_ON_LONG_WORDS = answers("start_knowledge", 'return ["_"] * min(length, 99)')


def test_a_new_test_regrades_keeps_manual_marks_and_lists_the_changes(course):
    course.hand_in("right")
    course.hand_in("slips", WRONG_ON_LONG_WORDS)
    course.grade()
    mark(course, "slips", "<b>Well</b> put")
    output = course.grade()
    assert "0 had to be run" in output and "right:" not in output
    assert "slips: 92 → 98 (why_largest 0 → 3, never_caught 0 → 3)" in output
    assert standing(course, "slips") == ("graded", "98")

    test = "assert len(start_knowledge(100)) == 100"
    course.edit_masters(add_test("cell-4f2a", test, after="test_start_knowledge"))
    course.hangman("build")
    output = course.grade()
    assert "right: 92 → 94 (start_knowledge 2 → 4)" in output and "slips:" not in output
    assert standing(course, "slips") == ("graded", "98")
    assert "&lt;b&gt;Well&lt;/b&gt; put" in course.feedback_page("slips").read_text()
    with course.gradebook() as book:
        assert book.find_submission(ASSIGNMENT, "slips").score == 98
        assert book.find_assignment(ASSIGNMENT).max_score == 102

    course.edit_masters(delete("cell-4f2a"))
    assert "right: 94 → 92" in course.grade()
    course.edit_masters(delete("why_largest"))
    assert "manual marks" in course.hangman("build", succeeds=False)


def test_the_instructor_hears_of_idle_or_impossible_tests_blank_work_and_old_marks(course):
    for student in "abc":
        course.hand_in(student)
    handout = course.root / "assignments" / ASSIGNMENT
    shutil.copytree(handout, course.root / "submitted" / "blank" / ASSIGNMENT)
    course.edit_masters(add_cell("assert start_knowledge(1)", after="test_start_knowledge"))
    course.edit_masters(rewrite("test_start_knowledge", "assert start_knowledge(1) == 'typo'"))
    output = course.grade()
    assert "(assert start_knowledge(1)) earns no points" in output
    assert "Nobody passes test_start_knowledge." in output
    assert "blank handed in no answers" in output and output.count("Warning") == 3
    assert standing(course, "blank") == ("graded", "0")

    course.edit_masters(rewrite("test_start_knowledge", "assert start_knowledge(1) == ['_']"))
    assert "b: Today's tests haven't run" in course.grade("--student", "a")
    assert standing(course, "a") == ("needs_manual", "92")


def test_grading_again_restores_the_notebooks_that_nbgrader_replaced(course):
    course.hand_in("right")
    course.grade()
    folder = course.root / "autograded" / "right" / ASSIGNMENT
    shutil.copytree(course.root / "solutions" / ASSIGNMENT, folder, dirs_exist_ok=True)
    assert "0 had to be run" in course.grade()
    assert "For the marker" in (folder / f"{THIRD}.ipynb").read_text()


def test_a_resubmission_is_regraded_and_a_changed_answer_is_flagged_until_marked_again(course):
    folder = course.hand_in("again", answers("start_knowledge", "return []"))
    course.grade()
    mark(course, "again")
    folder.rename(course.root / "first-try")
    course.hand_in("again", rewrite("why_largest", "I have thought again."))
    for _ in range(2):
        assert "Changed an answer after it was marked (1): again" in course.grade()
        assert standing(course, "again") == ("needs_manual", "98")
    mark(course, "again")
    course.grade()
    assert standing(course, "again") == ("graded", "98")


def test_lateness_follows_the_dates_and_extensions(course):
    for student, stamp in {"early": "01 22:58", "late": "02 23:00", "excused": "04 12:00"}.items():
        (course.hand_in(student) / "timestamp.txt").write_text(f"2027-03-{stamp}:00.123456 UTC")
    course.configure('c.Hangman.timezone = "Europe/Paris"')
    course.configure(f'c.Hangman.due = {{"{ASSIGNMENT}": "2027-03-01 23:59"}}')
    course.configure(
        f'c.Hangman.extensions = {{"{ASSIGNMENT}": {{"excused": "2027-03-04 12:00"}}}}'
    )
    course.grade()
    scores = {student: row["score"] for student, row in course.grades().items()}
    assert scores == {"early": "92", "late": "73.6", "excused": "82.8"}
    assert "2 days late" in course.feedback("late")
    with course.gradebook() as book:
        submission = book.find_submission(ASSIGNMENT, "late")
        assert submission.late_submission_penalty == pytest.approx(18.4)
        submission.assignment.duedate = datetime(2027, 3, 1)
        submission.extension = timedelta(days=2)
        book.db.commit()
    course.configure("c.Hangman.due = {}")
    output = course.grade("--student", "early")
    assert "0 had to be run" in output and "late: 73.6 → 92 (late penalty 18.4 → 0)" in output
    assert standing(course, "early") == ("needs_manual", "82.8")


def test_the_statuses_are_told_apart_and_names_stay_text(course):
    blank = [rewrite(question, "YOUR ANSWER HERE") for question in ("why_largest", "never_caught")]
    course.hand_in("Smith, Jr.", *blank)
    course.hand_in("=1+1", rewrite("why_largest", "<script>alert(1)</script>"))
    (course.hand_in("<i>") / f"{THIRD}.ipynb").unlink()
    with course.gradebook() as book:
        book.add_student("absent")
    course.grade()
    assert {student: standing(course, student) for student in course.grades()} == {
        "Smith, Jr.": ("graded", "92"),
        "'=1+1": ("needs_manual", "92"),
        "<i>": ("needs_attention", "65"),
        "absent": ("missing", ""),
    }
    assert "<i>" not in (course.root / "grades" / ASSIGNMENT / "report.html").read_text()
    assert "<script>" not in course.feedback_page("=1+1").read_text()
    autograded = course.root / "autograded" / "=1+1" / ASSIGNMENT / f"{THIRD}.ipynb"
    assert "<script>" not in autograded.read_text()
    course.configure(f'c.Hangman.settled = {{"{ASSIGNMENT}": ["<i>", "typo"]}}')
    assert "names typo" in course.grade()
    assert standing(course, "<i>") == ("needs_manual", "65")


def test_plain_test_cells_see_changed_arguments_errors_input_and_partial_credit(course):
    tests = {
        "test_change_knowledge__same": (
            "k = ['_']\nchange_knowledge('a', 'a', k)\nassert k == ['_']"
        ),
        "test_load_words__absent": (
            "try:\n    load_words('absent.txt', 1)\nexcept FileNotFoundError:\n    pass\n"
            "else:\n    assert False"
        ),
        "test_play_hangman__mock": (
            "from unittest.mock import patch\nwith patch('builtins.input', side_effect=['a']):\n"
            "    assert play_hangman('a', 1)"
        ),
        "test_start_knowledge__part": "2 if len(start_knowledge(100)) == 100 else 0.5",
    }
    for name, source in tests.items():
        course.edit_masters(add_test(name, source, after="test_play_hangman"))
    in_place = "for i in find_positions(guess, secret):\n    knowledge[i] = guess\nreturn knowledge"
    course.hand_in("right")
    course.hand_in("slips", answers("change_knowledge", in_place), WRONG_ON_LONG_WORDS)
    course.grade()
    right, slips = course.grades()["right"], course.grades()["slips"]
    assert right["score"] == "100"
    assert (slips["change_knowledge"], slips["start_knowledge"]) == ("6", "2.5")


def test_it_waits_for_a_locked_gradebook(course):
    course.hand_in("right")
    lock = sqlite3.connect(course.root / "gradebook.db", isolation_level=None)
    lock.execute("BEGIN EXCLUSIVE")
    grader = start_grading(course)
    assert "locked" in grader.stderr.readline()
    assert "being graded already" in course.hangman("grade", ASSIGNMENT, succeeds=False)
    lock.close()
    assert grader.wait() == 0
    assert course.grades()["right"]["score"] == "92"


def is_running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_grader_leaves_no_child_and_the_next_run_finishes(course, how):
    course.hand_in("a-endless", answers("start_knowledge", "return sum(range(10**14))"))
    for number in range(6):
        course.hand_in(f"s{number}")
    grader = start_grading(course, "--jobs", "2")
    until((course.root / "feedback" / "s1").exists)
    family = grader.children(recursive=True)
    grader.send_signal(how)
    grader.wait()
    assert len(family) >= 5
    until(lambda: not any(map(is_running, family)))
    course.grade("--jobs", "3")
    assert [row["score"] for row in course.grades().values()] == ["90"] + ["92"] * 6


def test_a_worker_that_dies_costs_nobody_anything(course):
    for number in range(6):
        course.hand_in(f"s{number}")
    grader = start_grading(course, "--jobs", "1")
    until((course.root / "feedback" / "s0").exists)
    next(child for child in grader.children() if child.children()).kill()
    assert grader.wait() == 0
    assert [row["score"] for row in course.grades().values()] == ["92"] * 6


def test_a_mark_saved_while_grading_runs_is_kept_and_published(course):
    folder = course.hand_in("again")
    course.hand_in("same")
    course.grade()
    shutil.rmtree(folder)
    course.hand_in("again", rewrite("why_largest", "I have thought again."))
    course.hand_in("z-slow", answers("start_knowledge", "return sum(range(10**14))"))
    grader = start_grading(course, "--jobs", "1")
    until(lambda: list(course.root.glob("feedback/again/*/.*.graded")))
    grader.suspend()
    for student in ("again", "same"):
        mark(course, student, "Saved meanwhile.")
    publish_now(course)
    assert standing(course, "z-slow") == ("missing", "")
    grader.resume()
    assert grader.wait() == 0
    assert standing(course, "same") == ("graded", "98")
    assert standing(course, "again") == ("needs_manual", "98")  # The old answer was marked.
    assert all("Saved meanwhile." in course.feedback(student) for student in ("again", "same"))


def test_feedback_agrees_with_the_grades_whoever_is_graded(course):
    for student in "ab":
        (course.hand_in(student) / "timestamp.txt").write_text("2021-03-03 12:00 UTC")
    course.configure(f'c.Hangman.due = {{"{ASSIGNMENT}": "2021-03-01 23:59"}}')
    course.grade()
    mark(course, "b")
    assert "b: 73.6 → 78.4 (" in course.grade("--student", "a")
    assert standing(course, "b") == ("graded", "78.4") and "78.4 / 100" in course.feedback("b")

    shutil.rmtree(course.root / "submitted")
    untouched = course.feedback_page("b").stat().st_mtime_ns
    mark(course, "a", score=4)
    publish_now(course)
    assert standing(course, "a") == ("graded", "80") and "80 / 100" in course.feedback("a")
    assert course.feedback_page("b").stat().st_mtime_ns == untouched
    with course.gradebook() as book:
        assert book.find_submission(ASSIGNMENT, "a").late_submission_penalty == pytest.approx(20)
    course.feedback_page("b").unlink()
    publish_now(course)
    assert "78.4 / 100" in course.feedback("b")


def test_extra_credit_on_a_mended_task_and_a_mark_above_the_most_are_flagged(course):
    folder = course.hand_in("mends", answers("start_knowledge", "return []"))
    course.hand_in("overridden")
    course.grade()
    for student in ("mends", "overridden"):
        mark(course, student, score=4)
    test = "test_start_knowledge"
    set_grade(course, "mends", test, "01_basic_game", extra_credit=2)
    set_grade(course, "overridden", test, "01_basic_game", manual_score=2)
    assert "look at again" not in course.grade()

    shutil.rmtree(folder)
    course.hand_in("mends")
    course.edit_masters(
        lambda masters: cell(masters, test)["metadata"]["nbgrader"].update(points=1)
    )
    output = course.grade()
    assert "mends: start_knowledge changed after it got 2 of extra credit." in output
    assert "overridden: start_knowledge has a mark of 2, and the most is now 1." in output
    assert {row["status"] for row in course.grades().values()} == {"needs_manual"}
    set_grade(course, "mends", test, "01_basic_game", extra_credit=None)
    set_grade(course, "overridden", test, "01_basic_game", manual_score=1)
    publish_now(course)
    assert standing(course, "mends") == standing(course, "overridden") == ("graded", "99")


@pytest.mark.parametrize(
    ("code", "score", "flagged"),
    [
        ("def f():\n    return 1", 0, False),
        ("def f():\n    return 1", 1, True),
        ("import random\n\ndef f():\n    return 2", 0, True),
        ("", 0, True),
    ],
)
def test_an_override_is_flagged_when_the_code_changes_and_not_its_listing(code, score, flagged):
    master = read_master(Path(__file__).parents[3] / "source" / ASSIGNMENT)
    test = master.tests[0]
    old = Result("", {test.id: Verdict()}, {test.task: "import random\n\ndef f():\n    return 1"})
    record = Record("ann", result=old, marks={test.id: Mark(0, manual=1)})
    new = Result("", {test.id: Verdict(score)}, {test.task: code})
    assert with_result(record, new, master).is_flagged(test.id) == flagged


def test_bad_arguments_get_a_plain_message(course):
    course.hand_in("right")
    for arguments, message in [
        (["hangman"], f"This course has: {ASSIGNMENT}"),
        ([ASSIGNMENT, "nowhere"], "nowhere"),
        ([ASSIGNMENT, "--student", "nobody"], "no submission from 'nobody'"),
    ]:
        assert message in course.hangman("grade", *arguments, succeeds=False)
