"""Grading again: after marking, with new tests, beside markers, and after locks and kills."""

import shutil
import signal
import sqlite3

import psutil
import pytest

from autograder.commands.demo import answers
from autograder.reports.files import ClassFiles
from tests.support.classroom import add_cell, add_test, delete, rewrite
from tests.support.gradebook_work import standing, start_grading, until
from tests.support.small_course import NAME
from tests.support.term import WITH_PENALTY, Term, work

SLIPS_ON_100 = rewrite("double", "def double(number):\n    return 2 * number * (number != 100)")
WRONG_ON_LONG_WORDS = answers("start_knowledge", 'return ["_"] * min(length, 99)')
ENDLESS = rewrite("double", "def double(number):\n    return sum(range(10**14))")


def test_a_new_test_regrades_the_kept_work_keeps_marks_and_lists_the_changes(small_course):
    course, marker = small_course, Term(small_course.root)
    course.hand_in("right")
    course.hand_in("slips", SLIPS_ON_100, rewrite("why", "My own."))
    course.grade()
    shutil.rmtree(course.root / "submitted")
    marker.in_formgrader("slips", manual_score=3, comment="<b>Well</b> put")
    output = course.grade()
    assert "0 had to be run" in output and "right:" not in output
    assert "slips: 10 → 13 (why 0 → 3)" in output

    course.edit_masters(add_test("cell-4f2a", "assert double(100) == 200", after="test_double"))
    output = course.grade()
    assert "right: 10 → 12 (double 4 → 6)" in output and "slips:" not in output
    assert "&lt;b&gt;Well&lt;/b&gt; put" in course.feedback_page("slips").read_text()
    with course.gradebook() as book:
        assert book.find_submission(NAME, "slips").score == 13
        assert book.find_assignment(NAME).max_score == 18

    course.edit_masters(delete("cell-4f2a"))
    assert "right: 12 → 10" in course.grade()
    course.edit_masters(delete("why"))
    assert "manual marks" in course.grade(succeeds=False)


def test_the_instructor_hears_of_idle_or_impossible_tests_and_blank_work(small_course):
    course = small_course
    for student in "abc":
        course.hand_in(student)
    shutil.copytree(course.root / "assignments" / NAME, course.root / "submitted" / "blank" / NAME)
    course.edit_masters(add_cell("assert double(1)", after="test_double"))
    course.edit_masters(rewrite("test_double", "assert double(1) == 'typo'"))
    output = course.grade()
    assert "(assert double(1)) earns no points" in output and "Nobody passes test_double." in output
    assert "blank handed in no answers" in output and output.count("Warning") == 3
    assert standing(course, "blank") == ("graded", "0")


def test_the_statuses_are_told_apart_and_names_stay_text(term):
    with term.editing() as book:
        book.add_student("absent")
    odd = {
        "Smith, Jr.": work(),
        "=1+1": work("<script>alert(1)</script>"),
        "<i>": work(damaged=True),
    }
    term.grade(term.download(**odd))
    assert {student: standing(term, student) for student in term.grades()} == {
        "Smith, Jr.": ("graded", "10"),
        "'=1+1": ("needs_manual", "10"),
        "<i>": ("needs_attention", "10"),
        "absent": ("missing", ""),
    }
    assert "<i>" not in (term.root / "grades" / NAME / "report.html").read_text()
    assert "<script>" not in term.feedback_page("=1+1").read_text()
    assert "<script>" not in (term.root / "autograded/=1+1" / NAME / "1_double.ipynb").read_text()


def test_only_files_that_are_out_of_date_or_replaced_are_written_again(term):
    term.configure(WITH_PENALTY)
    term.grade(term.download(ann=(work("A."), 12), bo=(work("B."), 12)))
    untouched = term.feedback_page("bo").stat().st_mtime_ns
    term.in_formgrader("ann", manual_score=4)
    term.grade(student="bo")
    assert "ann: 8 → 11.2 (" in term.said and "11.2 / 16" in term.feedback("ann")
    assert term.feedback_page("bo").stat().st_mtime_ns == untouched

    notebook = term.root / "autograded" / "bo" / NAME / "1_double.ipynb"
    notebook.write_text("{}")
    term.feedback_page("bo").unlink()
    with term.editing() as book:  # As nbgrader's own Autograde might.
        book.find_grade("test_double", "1_double", NAME, "bo").auto_score = 0
    term.check_that_all_agree()
    assert "For the marker" in notebook.read_text() and "8 / 16" in term.feedback("bo")


def test_marks_saved_while_grading_runs_are_kept_and_published(term):
    def mark_both():
        term.in_formgrader("again", manual_score=3, comment="Meanwhile.")
        term.mark("Same.", score=2, comment="Meanwhile.")
        assert term.scores() == {"again": 13, "same": 12, "new": ("missing", 0)}

    term.grade(term.download(again=work("Old."), same=work("Same.")))
    results = term.grade(term.download(again=work("New."), new=work()), meanwhile=mark_both)
    assert results.standings["again"].stale  # The old answer was marked.
    assert [row["score"] for row in term.grades().values()] == ["13", "10", "12"]
    assert all("Meanwhile." in term.feedback(student) for student in ("again", "same"))


def test_a_mark_saved_while_the_pages_are_made_is_kept(term, monkeypatch):
    def stage_and_mark(*arguments):
        stage(*arguments)
        term.in_formgrader("ann", manual_score=3)

    term.grade(term.download(ann=work("A.")))
    stage = ClassFiles.stage
    with monkeypatch.context() as patch:
        patch.setattr(ClassFiles, "stage", stage_and_mark)
        term.grade(term.download(ann=work("A.", "wrong")))
    assert term.scores() == {"ann": 9}


@pytest.mark.slow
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


@pytest.mark.slow
def test_it_waits_for_a_locked_gradebook(small_course):
    course = small_course
    course.hand_in("right")
    lock = sqlite3.connect(course.root / "gradebook.db", isolation_level=None)
    lock.execute("BEGIN EXCLUSIVE")
    grader = start_grading(course, "--jobs", "1")
    assert "locked" in grader.stderr.readline()
    assert "being graded already" in course.grade(succeeds=False)
    lock.close()
    assert grader.wait() == 0
    assert course.grades()["right"]["score"] == "10"


def is_running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def start_a_long_run(course, jobs):
    """It returns once the hand-ins are read. The endless one then takes seconds to judge."""
    course.hand_in("a-endless", ENDLESS)
    for number in range(3):
        course.hand_in(f"s{number}", rewrite("why", f"Reason {number}."))
    grader = start_grading(course, "--jobs", str(jobs))
    until(lambda: list(course.root.glob("grades/*/attempts/*")))
    return grader


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_grader_leaves_no_child_and_the_next_run_finishes(small_course, how):
    grader = start_a_long_run(small_course, jobs=2)
    family = grader.children(recursive=True)
    grader.send_signal(how)
    grader.wait()
    assert len(family) >= 4
    until(lambda: not any(map(is_running, family)))
    shutil.rmtree(small_course.root / "submitted" / "a-endless")
    small_course.grade()
    assert [small_course.grades()[f"s{number}"]["score"] for number in range(3)] == ["10"] * 3


@pytest.mark.slow
def test_a_worker_that_dies_costs_nobody_anything(small_course):
    grader = start_a_long_run(small_course, jobs=1)
    next(child for child in grader.children() if child.children()).kill()
    assert grader.wait() == 0
    rows = small_course.grades().values()
    assert [(row["status"], row["score"]) for row in rows] == [
        ("needs_manual", score) for score in ("6", "10", "10", "10")
    ]


def test_bad_arguments_get_a_plain_message(small_course):
    small_course.hand_in("right")
    for arguments, message in [
        (["hangman"], f"This course has: {NAME}"),
        ([NAME, "nowhere", "--jobs", 1], "nowhere"),
    ]:
        assert message in small_course.hangman("grade", *arguments, succeeds=False)
