"""A course, a gradebook, a handout and a server's database, as release 1's own code wrote them."""

import re
import shutil
import subprocess
import sys

import pytest
from fastapi.testclient import TestClient

from autograder.commands.demo import ASSIGNMENT
from hangman_games.server.app import make_app
from hangman_games.server.database import open_database
from tests.support.classroom import Classroom

MARKED = {"all-right": 3, "no-tie-rule": 2.5}
COMMENT = "Name the cost too."
A_STUDENTS_SESSION = """
import hangman_lab.screens
from hangman_lab import *
from hangman_lab.widgets.rehearsal import rehearsal

load_earlier(before="05_perfect_host")
with rehearsal() as seen:
    tile_game(), fair_game(), family_explorer(), clever_game()
print(len(seen.widgets), "widgets, with the faults", seen.faults)

def find_positions(guess, secret):
    return [secret.find(guess)] if guess in secret else []

try:
    with check("find_positions", "finds every copy of the letter") as case:
        case("t", "at", gives=[1])
        case("o", "too", gives=[1, 2])
except AssertionError as failure:
    print(failure)
"""


@pytest.fixture(scope="module")
def old_course(release_1, tmp_path_factory):
    """Release 1's sample class, graded by it, with marks and a comment from Formgrader."""
    home = tmp_path_factory.mktemp("old")
    release_1.python("-m", "autograder.demo", cwd=home)
    course = Classroom(home / "demo")
    with course.gradebook() as book:
        for student, points in MARKED.items():
            place = "why_largest", "03_word_families", ASSIGNMENT, student
            book.find_grade(*place).manual_score = points
            book.find_grade(*place).needs_manual_grade = False
            book.find_comment(*place).manual_comment = COMMENT
        book.db.commit()
    release_1.hangman("grade", ASSIGNMENT, cwd=course.root)
    return course


@pytest.fixture(scope="module")
def upgraded(old_course, tmp_path_factory):
    """A copy of that course, built and graded again by today's kit."""
    course = Classroom(shutil.copytree(old_course.root, tmp_path_factory.mktemp("new") / "demo"))
    course.hangman("build")
    course.grade()
    return course


def test_the_class_keeps_its_marks_manual_marks_and_comments(old_course, upgraded):
    before, after = old_course.grades(), upgraded.grades()
    assert float(before["no-tie-rule"]["why_largest"]) == 2.5
    assert {
        student: {key: after[student][key] for key in before[student]} for student in after
    } == before
    assert COMMENT in upgraded.feedback("all-right")
    assert re.search("Hint.*copies", upgraded.feedback("first-copy-only"))


def test_its_stored_results_are_exported_without_grading_again(old_course, tmp_path):
    course = Classroom(shutil.copytree(old_course.root, tmp_path / "demo"))
    course.hangman("export", "code", ASSIGNMENT, "--out", tmp_path / "code")
    assert "secret.find(guess)" in next((tmp_path / "code").rglob("first-copy-only*")).read_text()


def test_its_masters_get_the_kits_own_hints_and_widgets(upgraded):
    assert not (upgraded.root / "source" / ASSIGNMENT / "lab").exists()
    command = [sys.executable, "-X", "utf8", "-c", A_STUDENTS_SESSION]
    said = subprocess.check_output(
        command, cwd=upgraded.root / "solutions" / ASSIGNMENT, encoding="utf-8"
    )
    assert "4 widgets, with the faults []" in said and re.search("Hint: .*copies", said), said


def test_its_students_notebooks_earn_todays_marks_in_todays_course(old_course, course):
    shutil.copytree(old_course.root / "submitted", course.root / "submitted")
    course.grade()
    scores = {student: float(row["score"]) for student, row in course.grades().items()}
    assert [scores[student] for student in ("all-right", "lost-metadata")] == [92, 92]
    assert 80 < scores["first-copy-only"] < 92


def test_a_game_in_its_servers_database_goes_on(release_1, tmp_path):
    url = f"sqlite:///{tmp_path / 'games.db'}"
    program = f"""
from fastapi.testclient import TestClient
from hangman_games.server.app import make_app
from hangman_games.server.database import open_database

with open_database({url!r}) as engine, TestClient(make_app(engine, ["HIS TRUTH"], 3, 99)) as client:
    token = client.get("/play?name=Ada").json()["token"]
    for guess in "tz":
        client.get("/play", params={{"token": token, "guess": guess}})
print(token)
"""
    token = release_1.python("-c", program, cwd=tmp_path).strip()
    with open_database(url) as engine, TestClient(make_app(engine, ["OTHER"], 3, 99)) as client:
        game = client.get("/play", params={"token": token, "guess": "h"}).json()
    assert (game["state"], game["remaining_guesses"]) == ("H__ T__TH", 2)
