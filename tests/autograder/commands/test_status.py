"""`hangman status`: where each assignment stands, and the next command."""

import re
import shlex

import pytest

from tests.support.classroom import add_test, rewrite
from tests.support.lms_samples import mark_by_hand

ROSTER = "Student,ID,SIS Login ID,sums (7)\n    Points Possible,,,16\n"
ROSTER += '"Sample, Ada",1,ada,\n"Sample, Bo",2,bo,\n"Sample, Cy",3,cy,\n"Sample, Di",4,di,\n'


def rows(course, *arguments):
    said = course.hangman("status", *arguments)
    return {title.strip(): text for title, text in re.findall(r"^  (\S.{15}) (.*)", said, re.M)}


def files_of(course):
    return {path: path.read_bytes() for path in course.root.rglob("*") if path.is_file()}


@pytest.fixture
def graded(small_course):
    """Ada is on time, Bo is late, Cy's file is damaged, and Di is missing."""
    course = small_course
    course.configure('c.Hangman.due = {"sums": "2027-03-01 23:59"}')
    course.hand_in("ada")
    (course.hand_in("bo") / "timestamp.txt").write_text("2027-03-03 12:00 UTC")
    (course.hand_in("cy", rewrite("why", "Mine.")) / "2_quadruple.ipynb").write_text("{")
    (course.root / "lms.csv").write_text(ROSTER)
    course.grade("--roster", "lms.csv")
    return course


def test_it_names_who_is_missing_late_or_needs_a_person_and_changes_nothing(graded):
    mark_by_hand(graded, "ada")  # Formgrader's edits count, though nothing has read them yet.
    before = files_of(graded)
    said = graded.hangman("status")
    assert files_of(graded) == before
    assert re.search(r"Graded +3 of 4 students, on today's masters", said)
    assert re.search(r"Missing +Di Sample \(di\)\n +Late +Bo Sample \(bo\) by 2 days\n", said)
    assert re.search(r"Needs attention +Cy Sample \(cy\): .*2_quadruple", said)
    assert re.search(r"To mark +Question 1.2, for 1 student\n", said)


def test_following_the_next_command_ends_with_the_marks_returned(graded):
    def follow(expected):
        command = rows(graded)["Next"]
        assert command.startswith(f"hangman {expected}")
        graded.hangman(*shlex.split(command)[1:])

    graded.edit_masters(add_test("test_double__zero", "assert double(0) == 0", "test_double"))
    assert rows(graded)["Graded"].endswith("but not on today's masters")
    assert "test_double__zero" not in graded.hangman("status")
    follow("build")
    follow("grade")
    assert rows(graded)["Next"] == "hangman mark sums"
    mark_by_hand(graded, "ada", "bo", "cy")
    assert "c.Hangman.settled" in rows(graded)["Next"]
    graded.configure('c.Hangman.settled = {"sums": ["Cy Sample"]}')
    follow("export grades")
    assert rows(graded)["Next"].startswith("hangman export feedback")

    graded.configure("c.Hangman.late_percent_per_day = 10")
    assert rows(graded)["Grades"] == "exported, and since changed for Bo Sample (bo)"
    assert rows(graded)["Next"].startswith("hangman export grades")


def test_a_new_course_is_told_to_build_and_gets_no_gradebook(small_course):
    (small_course.root / "gradebook.db").unlink()
    small_course.edit_masters(rewrite("why", "Another model answer."))
    assert rows(small_course, "sums")["Next"] == "hangman build"
    assert not (small_course.root / "gradebook.db").exists()


def test_work_that_was_collected_is_graded_next(small_course):
    assert "download.zip" in rows(small_course)["Next"]
    small_course.hand_in("ada")
    assert rows(small_course)["Next"] == "hangman grade sums"


def test_a_long_list_is_whole_only_for_a_named_assignment(small_course):
    small_course.hand_in("s0")
    names = "".join(f"s{number},Student \x1b{number}\n" for number in range(30))
    (small_course.root / "roster.csv").write_text(f"id,name\n{names}")
    small_course.grade("--roster", "roster.csv")
    assert rows(small_course)["Missing"].endswith(" more")
    missing = rows(small_course, "sums")["Missing"]
    assert missing.count("Student") == 29 and "\x1b" not in missing


def test_a_broken_assignment_hides_no_other(small_course):
    (small_course.root / "source" / "broken").mkdir()
    (small_course.root / "source" / "broken" / "1.ipynb").write_text("{")
    said = small_course.hangman("status", succeeds=False)
    assert "1.ipynb" in said and re.search(r"^sums\n +Built +yes", said, re.M)


def test_it_says_when_the_course_came_from_another_version(small_course):
    assert "made with" not in small_course.hangman("status")
    (small_course.root / "kit-version.txt").write_text("2.9.0\r\n")
    assert "made with kit 2.9.0, and this is" in small_course.hangman("status")
