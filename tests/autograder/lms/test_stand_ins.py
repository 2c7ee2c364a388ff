"""A whole term through the real commands, with a stand-in for the LMS at both ends."""

import csv
import io
import re
import zipfile
from datetime import datetime, timedelta

import pytest
from bs4 import BeautifulSoup

from autograder.course.folder import open_course
from tests.support.classroom import rewrite
from tests.support.lms_samples import WRONG, notebooks, save, zipped
from tests.support.lms_stand_ins import Canvas, Moodle, as_csv
from tests.support.small_course import NAME

ALPHA, BETA, GAMMA, DELTA = 101, 102, 103, 104
WEEK_1, FINAL = datetime(2027, 3, 1, 23, 59), datetime(2027, 3, 15, 23, 59)
HOUR = timedelta(hours=1)
SETTINGS = f"""
c.Hangman.checkpoints = {{"week_1": {{"of": "{NAME}", "through": "1_double"}}}}
c.Hangman.due = {{"week_1": "{WEEK_1}", "{NAME}": "{FINAL}"}}
c.Hangman.late_percent_per_day = 10
c.Hangman.timezone = "America/New_York"
"""
MARKS = {"A full answer.": 4, "Half an answer.": 2, "An opinion.": 2}


class Instructor:
    """One who uses only the commands, and the files that the LMS gives and takes."""

    def __init__(self, course, lms, folder):
        self.course, self.lms, self.folder = course, lms, folder

    def grade(self, name, assignment, download=None):
        arguments = [save(self.folder / "download.zip", download or self.lms.download(assignment))]
        if not download:
            arguments += ["--roster", save(self.folder / "roster.csv", self.lms.roster(assignment))]
            if groups := self.lms.groups_csv(assignment):
                arguments += ["--groups", save(self.folder / "groups.csv", groups)]
        return self.course.hangman("grade", name, *arguments, "--jobs", 1)

    def mark(self, name):
        """Fill in a sheet, and return the answers that it asked about."""
        sheets = self.folder / f"sheets-{name}"
        self.course.hangman("export", "sheets", name, "--markers", "ann", "--out", sheets)
        with (sheets / "ann.csv").open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file))
        for row in rows:
            row |= {"mark": MARKS[row["answer"]], "comment": f"Seen in {name}."}
        save(sheets / "ann.csv", as_csv([rows[0], *(row.values() for row in rows)]))
        self.course.hangman("mark", name, "--from", sheets)
        return sorted(row["answer"] for row in rows)

    def return_all(self, name, assignment):
        """Upload the marks and the feedback. Return the text of the page that each user sees."""
        roster = save(self.folder / "fresh.csv", self.lms.roster(assignment))
        filled, packed = self.folder / "filled.csv", self.folder / "feedback.zip"
        self.course.hangman("export", "grades", name, "--roster", roster, "--out", filled)
        assert "Not finally" not in self.course.hangman("export", "feedback", name, "--out", packed)
        self.lms.take_grades(assignment, filled.read_text(encoding="utf-8"))
        assert self.lms.take_feedback(assignment, packed) == []
        return {user: opened(files) for user, files in assignment.feedback.items()}


def opened(files):
    [(name, content)] = files.items()
    if name.endswith(".zip"):
        content = zipfile.ZipFile(io.BytesIO(content)).read("feedback.html")
    return BeautifulSoup(content, "html.parser").main.get_text()


def scores_on(pages):
    return {user: float(re.search(r"([\d.]+) / \d+", page)[1]) for user, page in pages.items()}


@pytest.mark.slow
@pytest.mark.parametrize("system", [Canvas, Moodle])
def test_a_term(system, small_course, tmp_path):
    course = small_course

    def work(answer, *changes):
        answers = [rewrite("why", answer), rewrite("opinion", "An opinion.")]
        return {"work.zip": zipped(notebooks(course, *answers, *changes))}

    course.configure(SETTINGS)
    lms = system()
    instructor = Instructor(course, lms, tmp_path)
    most = open_course(course.root).master("week_1").max_score
    # The pairs change after the checkpoint.
    week_1 = lms.add("Sums, week 1", most, WEEK_1, {"pair_1": [ALPHA, BETA], "pair_2": [GAMMA]})
    final = lms.add("Sums", 32, FINAL, {"pair_1": [BETA], "pair_2": [ALPHA, GAMMA]})

    lms.submit(week_1, BETA, WEEK_1 - HOUR, work("A full answer."))
    lms.submit(week_1, GAMMA, WEEK_1 - HOUR, work("Half an answer.", rewrite("double", "")))
    assert "Warning" not in instructor.grade("week_1", week_1)
    assert instructor.mark("week_1") == ["A full answer.", "Half an answer."]
    pages = instructor.return_all("week_1", week_1)
    at_week_1 = {ALPHA: most, BETA: most, GAMMA: most - 6}  # 4 for the code and 2 for the answer.
    assert week_1.grades == scores_on(pages) == at_week_1
    assert all("Seen in week_1." in page for page in pages.values())
    assert not final.grades

    lms.submit(final, BETA, FINAL - HOUR, work("A full answer."))
    lms.submit(final, ALPHA, FINAL - HOUR, work("Half an answer.", WRONG))
    first_download = lms.download(final)
    instructor.grade(NAME, final)
    lms.submit(final, GAMMA, FINAL + HOUR, work("Half an answer."))
    assert "Warning" not in instructor.grade(NAME, final)
    instructor.grade(NAME, final, first_download)  # By mistake, and with no other file.
    instructor.mark(NAME)
    pages = instructor.return_all(NAME, final)
    assert scores_on(pages) == {ALPHA: 12.6, BETA: 16, GAMMA: 12.6}  # 14, and a day late.
    assert final.grades == {ALPHA: 25.2, BETA: 32, GAMMA: 25.2}
    assert week_1.grades == at_week_1
    assert "Béta Exémple" in pages[BETA] and DELTA not in pages


def test_moodles_teams_each_get_their_own_page_and_the_default_group_gets_none(
    small_course, tmp_path
):
    lms = Moodle()
    instructor = Instructor(small_course, lms, tmp_path)
    final = lms.add("Sums", 16, FINAL, {"Reds": [ALPHA, BETA], "Blues": [GAMMA]})
    for user, changes in {ALPHA: [], GAMMA: [WRONG], DELTA: []}.items():
        answers = [rewrite("why", ""), rewrite("opinion", "")]
        lms.submit(final, user, FINAL, notebooks(small_course, *answers, *changes))
    instructor.grade(NAME, final)
    assert scores_on(instructor.return_all(NAME, final)) == {ALPHA: 10, BETA: 10, GAMMA: 4}
    assert final.grades == {ALPHA: 10, BETA: 10, GAMMA: 4, DELTA: 10}


def test_partners_who_hand_in_alone_on_moodle_each_get_their_own_page(small_course, tmp_path):
    lms = Moodle()
    lms.groups_csv = lambda _: "name,group\nAlpha Sample,Pair\nBéta Exémple,Pair\n"
    instructor = Instructor(small_course, lms, tmp_path)
    final = lms.add("Sums", 16, FINAL, {})
    lms.submit(
        final, ALPHA, FINAL, notebooks(small_course, rewrite("why", ""), rewrite("opinion", ""))
    )
    instructor.grade(NAME, final)
    pages = instructor.return_all(NAME, final)
    assert scores_on(pages) == {ALPHA: 10, BETA: 10}
    assert "Alpha Sample" in pages[ALPHA] and "Béta Exémple" in pages[BETA]
