"""Mark as Formgrader does, publish, and work beside a grader that is running."""

import subprocess
import sys
import time

import psutil

from autograder.commands.demo import ASSIGNMENT
from autograder.course.folder import open_course
from autograder.grade.publish import publish

THIRD = "03_word_families"


def set_grade(course, student, cell, notebook, assignment=ASSIGNMENT, **values):
    with course.gradebook() as book:
        grade = book.find_grade(cell, notebook, assignment, student)
        for column, value in values.items():
            setattr(grade, column, value)
        grade.needs_manual_grade = grade.manual_score is None and grade.auto_score is None
        book.db.commit()


def set_comment(course, student, text, assignment=ASSIGNMENT):
    with course.gradebook() as book:
        book.find_comment("why_largest", THIRD, assignment, student).manual_comment = text
        book.db.commit()


def mark(course, student, comment=None, score=3):
    """Mark both written answers."""
    set_grade(course, student, "why_largest", THIRD, manual_score=score)
    set_grade(course, student, "never_caught", "04_clever_hangman", manual_score=score)
    set_comment(course, student, comment)


def publish_now(course, name=ASSIGNMENT):
    opened = open_course(course.root)
    return publish(opened, opened.master(name))


def standing(course, student):
    row = course.grades()[student]
    return row["status"], row["score"]


def start_grading(course, *arguments, before=(), **options):
    command = [*before, sys.executable, "-m", "hangman_cli", "grade", course.assignment, *arguments]
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    return psutil.Popen(command, cwd=course.root, **pipes | options)


def until(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found
