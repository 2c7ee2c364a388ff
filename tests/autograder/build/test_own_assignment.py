"""The manual's assignment of one's own, made from its code blocks, then built and graded."""

import csv
import re

import pytest

from autograder.course.files import write_whole
from tests.autograder.build.small_lab import graded
from tests.support.classroom import Classroom
from tests.support.handouts import ROOT
from tests.support.tiny_assignment import cell, notebook


@pytest.mark.whole_class
def test_it_is_built_from_an_empty_folder_and_its_hint_reaches_the_student(tmp_path):
    manual = (
        (ROOT / "docs" / "teaching.md")
        .read_text("utf-8")
        .partition("## An assignment of your own")[2]
    )
    setup, answer, test, hints = re.findall(r"```python\n(.*?)```", manual, re.S)
    cells = [cell(setup, "setup", locked=True), cell(answer, "first_vowel", solution=True)]
    files = {
        "nbgrader_config.py": "",
        "source/vowels/lab_1.ipynb": notebook(*cells, graded(test, "test_first_vowel")),
        "source/vowels/lab/hints.py": hints,
        "submitted/right/vowels/lab_1.ipynb": notebook(cell(answer)),
        "submitted/slip/vowels/lab_1.ipynb": notebook(cell(answer.replace("min(", "1 + min("))),
    }
    for name, content in files.items():
        write_whole(tmp_path / name, content)
    course = Classroom(tmp_path)
    assert "vowels is built: 1 task" in course.hangman("build")
    course.hangman("grade", "vowels")
    rows = csv.DictReader((tmp_path / "grades/vowels/grades.csv").read_text().splitlines())
    assert {row["student"]: float(row["score"]) for row in rows} == {"right": 2, "slip": 0}
    page = (tmp_path / "feedback/slip/vowels/feedback.html").read_text("utf-8")
    assert "What is the index of a word" in page and "strength" not in page
