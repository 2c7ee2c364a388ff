"""A course in mid-term, as release 2's own code wrote it, that goes on with today's kit."""

import csv
import re
import shutil
import subprocess
import sys
from datetime import timedelta

import pytest
from bs4 import BeautifulSoup

from autograder.commands.demo import ASSIGNMENT, STUDENTS, writes
from tests.support.classroom import Classroom

CHECKPOINT = "week_1"
SETTINGS = f"""
c.Hangman.checkpoints = {{"{CHECKPOINT}": {{"of": "{ASSIGNMENT}", "through": "03_word_families"}}}}
c.Hangman.due = {{"{CHECKPOINT}": "2027-03-01 23:59", "{ASSIGNMENT}": "2027-03-15 23:59"}}
c.Hangman.settled = {{"{ASSIGNMENT}": ["eve"]}}
"""
ROSTER = "id,name,group_name\nann,Ann A,pair\nbo,Bo B,pair\n"
ROSTER += "cy,Cy C,\ndi,Di D,\neve,Eve E,\nfay,Fay F,\n"
# What a marker does with each written answer: the rubric's items to tick, and a comment.
MARKING = {
    "The pair's reason.": ([1, 2, 3], "Name the cost too."),
    "A reason that two gave.": ([2], "Say more."),
    "Every word still fits.": ([1, 4], "And the old answers?"),
}
BUILD_UNPROVED = """
from unittest.mock import patch
from autograder.building.notebook_proof import Findings
from hangman_cli import app

with patch("autograder.building.proof._run_everything", return_value=Findings()):
    app(["build"])
"""


class OldTerm:
    """Release 2's commands, in one course."""

    def __init__(self, release, home):
        self.release, self.home = release, home
        release.hangman("init", "course", cwd=home)
        self.course = Classroom(home / "course")
        self.course.configure(SETTINGS)
        release.python("-c", BUILD_UNPROVED, cwd=self.course.root)
        (home / "roster.csv").write_text(ROSTER)

    def hangman(self, *arguments):
        return self.release.hangman(*arguments, cwd=self.course.root)

    def grade(self, name, download):
        roster = self.home / "roster.csv"
        self.hangman("grade", name, download, "--roster", roster, "--groups", roster, "--jobs", 1)

    def mark(self, name):
        sheets = self.home / f"sheets-{name}"
        self.hangman("export", "sheets", name, "--markers", "tutor", "--out", sheets)
        with (sheets / "tutor.csv").open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file))
        for row in rows:
            if row["answer"] in MARKING:
                items, row["comment"] = MARKING[row["answer"]]
                row |= {f"item {item}": "x" for item in items}
        with (sheets / "tutor.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
        self.hangman("mark", name, "--from", sheets)


def hand_in(course, download, student, time, reason, *changes):
    answers = writes("why_largest", reason), writes("never_caught", "Every word still fits.")
    folder = course.hand_in(student, *answers, *changes)
    (folder / "timestamp.txt").write_text(f"{time} UTC")
    shutil.move(folder.parent, download / student)


@pytest.fixture(scope="module")
def old_course(release_2, tmp_path_factory):
    """A pair, a late second attempt, an extension, a settled accident and a missing student."""
    term = OldTerm(release_2, tmp_path_factory.mktemp("old"))
    course, first, second = term.course, term.home / "first", term.home / "second"
    early, late = "2027-03-01 12:00", "2027-03-17 12:00"
    hand_in(course, first, "ann", early, "The pair's reason.", *STUDENTS["no-tie-rule"])
    hand_in(course, first, "cy", early, "A reason that two gave.", *STUDENTS["first-copy-only"])
    hand_in(course, first, "eve", early, "A reason that nobody read.", *STUDENTS["cut-short"])
    hand_in(course, second, "cy", late, "A reason that two gave.")
    hand_in(course, second, "di", late, "A reason that two gave.", *STUDENTS["edits-the-list"])
    term.grade(CHECKPOINT, first)
    term.mark(CHECKPOINT)
    term.grade(ASSIGNMENT, first)
    term.grade(ASSIGNMENT, second)
    with course.gradebook() as book:
        book.find_submission(ASSIGNMENT, "di").extension = timedelta(days=3)
        test = "test_start_knowledge", "01_basic_game", ASSIGNMENT
        book.find_grade(*test, "bo").extra_credit = 1.5
        book.find_grade(*test, "cy").manual_score = 0.5
        book.find_comment("start_knowledge", *test[1:], "cy").manual_comment = "See me."
        book.db.commit()
    term.mark(ASSIGNMENT)
    return course


def copy_of(course, folder):
    return Classroom(shutil.copytree(course.root, folder / "course"))


@pytest.fixture(scope="module")
def upgraded(old_course, tmp_path_factory):
    """Built, which proves its own masters and both labs, and then graded with no download."""
    course = copy_of(old_course, tmp_path_factory.mktemp("new"))
    course.hangman("build")
    for name in (CHECKPOINT, ASSIGNMENT):
        course.hangman("grade", name, "--jobs", 1)
    return course


def what_a_page_says(course, student):
    """Its score, each part's points, the rubric's items as they are ticked, and the comments."""
    page = BeautifulSoup(course.feedback_page(student).read_bytes(), "html.parser")
    parts = {part["id"]: part for part in page.select("section[id], details[id]")}
    texts = {name: " ".join(part.get_text(" ").split()) for name, part in parts.items()}
    comments = [comment for _, comment in MARKING.values()] + ["See me."]
    return {
        "score": page.select_one(".score").get_text().strip(),
        "points": {name: re.findall(r"[\d.]+ / [\d.]+", text)[:1] for name, text in texts.items()},
        "ticks": {name: re.findall(r"✓ \S+ \S+ \S+", text) for name, text in texts.items()},
        "comments": {name: [c for c in comments if c in text] for name, text in texts.items()},
    }


def test_the_old_course_holds_what_this_test_is_about(old_course):
    grades = old_course.grades()
    assert {student: row["status"] for student, row in grades.items()} == {
        **dict.fromkeys(["ann", "bo", "cy", "di"], "graded"),
        **{"eve": "needs_manual", "fay": "missing"},
    }
    assert float(grades["bo"]["score"]) == float(grades["ann"]["score"]) + 1.5
    assert float(grades["cy"]["score"]) < 80 < float(grades["di"]["score"])
    page = what_a_page_says(old_course, "bo")
    assert len(page["ticks"]["why_largest"]) == 3
    assert page["comments"]["why_largest"] == ["Name the cost too."]


@pytest.mark.parametrize("name", [CHECKPOINT, ASSIGNMENT])
def test_the_marks_and_the_pages_are_the_same(old_course, upgraded, name):
    old, new = Classroom(old_course.root, name), Classroom(upgraded.root, name)
    before, after = old.grades(), new.grades()
    assert {who: {key: after[who][key] for key in before[who]} for who in after} == before
    for student in (student for student in before if before[student]["status"] != "missing"):
        assert what_a_page_says(new, student) == what_a_page_says(old, student), student


def test_the_term_goes_on(old_course, upgraded, tmp_path):
    course, download = copy_of(upgraded, tmp_path), tmp_path / "third"
    hand_in(course, download, "bo", "2027-03-10 12:00", "The pair's reason.")
    course.grade(download)
    before, after = old_course.grades(), course.grades()
    assert [float(after[member]["score"]) for member in ("ann", "bo")] == [97, 98.5]
    assert all(after[other]["score"] == before[other]["score"] for other in ("cy", "di", "eve"))
    assert "Name the cost too." in course.feedback("ann")


def test_its_own_lab_gives_its_own_hints_on_todays_engine(upgraded):
    program = """
from hangman_lab import *

def find_positions(guess, secret):
    return [secret.find(guess)] if guess in secret else []

try:
    with check("find_positions", "finds every copy of the letter") as case:
        case("t", "at", gives=[1])
        case("o", "too", gives=[1, 2])
except AssertionError as failure:
    print(failure)
"""
    folder = upgraded.root / "assignments" / ASSIGNMENT
    said = subprocess.check_output(
        [sys.executable, "-X", "utf8", "-c", program], cwd=folder, encoding="utf-8"
    )
    assert re.search("Hint: .*copies", said), said
