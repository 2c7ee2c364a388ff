"""An answer is run once and marked once, for a checkpoint and what follows it, or for a group."""

import csv
import shutil

from autograder.commands.demo import ASSIGNMENT, answers
from tests.support.classroom import rewrite
from tests.support.gradebook_work import (
    THIRD,
    mark,
    publish_now,
    set_comment,
    set_grade,
    standing,
)


def hand_in_on(course, student, day, *changes):
    shutil.rmtree(course.root / "submitted" / student, ignore_errors=True)
    folder = course.hand_in(student, *changes)
    (folder / "timestamp.txt").write_text(f"2021-03-{day:02} 12:00 UTC")
    return folder


def week_1(course):
    with (course.root / "grades" / "week_1" / "grades.csv").open() as file:
        rows = csv.DictReader(file)
        return {row["student"]: (row["status"], row["score"], row["max_score"]) for row in rows}


def test_a_checkpoint_has_its_own_dates_and_marks_and_passes_written_marks_on(course):
    course.configure(
        f'c.Hangman.checkpoints = {{"week_1": {{"of": "{ASSIGNMENT}", "through": "{THIRD}"}}}}\n'
        f'c.Hangman.due = {{"week_1": "2021-03-01 23:59", "{ASSIGNMENT}": "2021-03-20 23:59"}}\n'
        'c.Hangman.extensions = {"week_1": {"cy": "2021-03-02 23:59"}}'
    )
    hand_in_on(course, "ann", 1, answers("clever_turn", "while True: pass"))
    (hand_in_on(course, "bo", 2) / "04_clever_hangman.ipynb").unlink()
    hand_in_on(course, "cy", 2)
    course.hangman("grade", "week_1")
    for student in ("ann", "bo"):
        set_grade(course, student, "why_largest", THIRD, "week_1", manual_score=4)
    set_comment(course, "ann", "Well put.", "week_1")
    publish_now(course, "week_1")
    marked = {
        "ann": ("graded", "77", "77"),
        "bo": ("graded", "69.3", "77"),
        "cy": ("needs_manual", "73", "77"),
    }
    assert week_1(course) == marked
    page = (course.root / "feedback" / "ann" / "week_1" / "feedback.html").read_text()
    assert "77 / 77" in page and "clever_turn" not in page and "another edition" not in page

    hand_in_on(course, "ann", 20)
    hand_in_on(course, "bo", 20, rewrite("why_largest", "I have thought again."))
    course.grade()
    assert [row["why_largest"] for row in course.grades().values()] == ["4", "", ""]
    assert course.grades()["ann"]["score"] == "96" and "Well put." in course.feedback("ann")

    assert f"ann, bo handed in {ASSIGNMENT} again" in course.hangman("grade", "week_1")
    assert week_1(course) == marked
    with course.gradebook() as book:
        assert book.find_submission("week_1", "ann").score == 77


def test_a_group_is_run_once_and_shares_what_is_marked_for_one_member(course):
    groups = course.root / "groups.csv"
    groups.write_text("id,name,group_name\nann,Ann A,Pair\nbo,Bo B,Pair\ncy,Cy C,\n")
    course.hand_in("ann")
    course.hand_in("cy", answers("start_knowledge", "return []"))
    assert "3 handed in, and 2 had to be run" in course.grade("--groups", groups)

    mark(course, "bo", "Good.")
    set_grade(course, "bo", "why_largest", THIRD, extra_credit=1)
    publish_now(course)
    assert [row["score"] for row in course.grades().values()] == ["98", "99", "90"]
    assert "Good." in course.feedback("ann")
    mark(course, "ann", score=4)
    course.grade()
    assert [row["score"] for row in course.grades().values()] == ["100", "101", "90"]
    assert "Good." not in course.feedback("bo")
    with course.gradebook() as book:
        assert book.find_submission(ASSIGNMENT, "bo").score == 101

    mark(course, "ann", score=1)
    mark(course, "bo", score=2)
    assert "marked differently" in " ".join(publish_now(course).warnings)
    assert [row["score"] for row in course.grades().values()] == ["94", "97", "90"]

    groups.write_text("id,name,group_name\nann,Ann A,Pair\nbo,Bo B,\ncy,Cy C,\ndi,Di D,Pair\n")
    course.grade("--groups", groups)
    assert standing(course, "bo") == ("missing", "") and standing(course, "di") == ("graded", "94")
    assert not list((course.root / "feedback" / "bo").rglob("*.html"))
