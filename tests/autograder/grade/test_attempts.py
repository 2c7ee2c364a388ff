"""Attempts are kept, older work never replaces newer, and the latest or the best counts."""

import shutil
from datetime import datetime
from itertools import permutations

import pytest
from autograder.model.record import Attempt

from autograder.commands.demo import ASSIGNMENT, answers
from autograder.model.attempts import with_attempt
from autograder.model.hand_ins import Origin
from autograder.model.results import Result
from tests.support.classroom import add_test
from tests.support.gradebook_work import mark, standing

WRONG = answers("start_knowledge", "return []")


def attempt(work, day=None, **more):
    return Attempt(work, Result(), timestamp=day and datetime(2027, 3, day), **more)


def after(*arrivals, in_place=False):
    """The attempts that are kept, the oldest first, as their work and their day."""
    kept = ()
    for each in arrivals:
        kept = with_attempt(kept, each, in_place)
    return " ".join(f"{a.work}{a.timestamp.day if a.timestamp else ''}" for a in kept)


def test_dated_or_numbered_downloads_may_be_graded_in_any_order_and_again():
    for order in permutations([attempt("a", 1), attempt("b", 2), attempt("c", 3)] * 2):
        assert after(*order) == "a1 b2 c3"
    for order in permutations([attempt("a", upload=500), attempt("b", upload=510)] * 2):
        assert after(*order) == "a b"


@pytest.mark.parametrize(
    ("arrivals", "kept"),
    [
        ([attempt("a"), attempt("b"), attempt("a")], "a b"),
        # Moodle's newer worksheet gives the old download the new time.
        ([attempt("a", 1), attempt("b", 2), attempt("a", 2)], "a1 b2"),
        ([attempt("a", 1), attempt("b"), attempt("b", 3)], "a1 b3"),
        ([attempt("a", 1), attempt("a", origin=Origin("Moodle"))], "a1"),
        # The student went back to their first version.
        ([attempt("a", 1), attempt("b", 2), attempt("a", 3), attempt("a", 1)], "a1 b2 a3"),
        ([attempt("a", 1), attempt("a", 3)], "a1 a3"),
        # The instructor corrected timestamp.txt, removed it, or mended a file.
        ([attempt("a", 3), attempt("a", 1)], "a1"),
        ([attempt("a", 3), attempt("a")], "a"),
        ([attempt("a", 3), attempt("b", 3)], "a3 b3"),
        # Release 1 stored a result and a time, and no digest of the work.
        ([attempt("", 2), attempt("a", 2)], "a2"),
        ([attempt("", 2), attempt("a", 1)], "a1 2"),
        ([attempt("", 2), attempt("a", 3)], "2 a3"),
    ],
)
def test_the_order_of_attempts(arrivals, kept):
    assert after(*arrivals) == kept


def test_an_old_version_that_is_saved_afresh_in_submitted_is_the_latest():
    first, second = attempt("a", saved_at=1), attempt("b", saved_at=2)
    assert after(first, second, first, in_place=True) == "a b"
    assert after(first, second, attempt("a", saved_at=3), in_place=True) == "a b a"


def download(course, name, day, *changes):
    """A folder that holds only ann's work."""
    folder = course.hand_in("ann", *changes)
    (folder / "timestamp.txt").write_text(f"2021-03-0{day} 12:00 UTC")
    (course.root / name).mkdir()
    shutil.move(folder, course.root / name / "ann")
    return name


def test_older_work_never_replaces_newer_and_the_best_counts_lateness(course):
    course.configure(f'c.Hangman.due = {{"{ASSIGNMENT}": "2021-03-01 23:59"}}')
    first, second = download(course, "first", 1, WRONG), download(course, "second", 2)
    course.grade(first)
    mark(course, "ann")
    course.grade(second)
    output = course.grade(first)
    assert "Newer work was already graded for ann" in output and "0 had to be run" in output
    assert standing(course, "ann") == ("graded", "88.2")
    assert "Of your 2 attempts, the latest counts." in course.feedback("ann")

    course.configure('c.Hangman.attempts = "best"')
    course.grade(second)
    assert standing(course, "ann") == ("graded", "96")
    formgrader = course.root / "autograded" / "ann" / ASSIGNMENT / "01_basic_game.ipynb"
    assert "return []" in formgrader.read_text()

    # A new test reaches both attempts, although their files have gone.
    shutil.rmtree(course.root / first)
    shutil.rmtree(course.root / second)
    test = "assert start_knowledge(1) == ['_']"
    course.edit_masters(add_test("more", test, after="test_start_knowledge", points=20))
    course.hand_in("bo")
    assert "3 had to be run" in course.grade()
    assert standing(course, "ann") == ("graded", "106.2")
