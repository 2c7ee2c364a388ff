"""The facts' own table, in SQLite and in MariaDB."""

import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest

from autograder.course.errors import CourseError
from autograder.course.folder import open_course
from autograder.gradebook.connection import open_gradebook
from autograder.gradebook.rows import has_todays_cells
from autograder.gradebook.store import parse_fact
from tests.hangman_games.conftest import mariadb  # noqa: F401
from tests.support.small_course import NAME
from tests.support.term import CHECKPOINT, WITH_CHECKPOINT, WITH_PENALTY, work

# As format 1 is written. Never edit these: add the next format beside them.
FORMAT_1 = {
    "students": """{"group": "Pair", "extension": 86400.0, "lms_due": "2027-03-02T23:59:00",
      "adjustments": {"test_a": {"override": 1.0, "extra_credit": null, "work": "c0",
      "automatic": 0.0, "out_of": 2.0}}, "settled": "c0", "reveal": true, "is_listed": true,
      "first_run": 1}""",
    "attempts": """[{"author": "ann", "work": "c0", "content": "ff", "is_kept": true,
      "timestamp": "2027-03-01T12:00:00", "flagged_late": false, "upload": 5, "origin":
      {"system": "Canvas", "user": "1", "attachment": 5, "file": "a\\udcff.zip"}, "notes": [],
      "attention": [], "secret": "", "notebooks": [], "place": "5 None", "saved_at": 0,
      "first_run": 1, "last_run": 2, "answers": {"why": ["a1"]}}]""",
    "marks": """{"id": "m1", "question": "why", "answer": "a1", "marker": "Bo", "score": null,
      "rubric": [{"text": "Why.", "points": 1.0, "earned": true}], "comment": "Good.",
      "is_second": false, "from_sheet": false, "assignment": "sums", "out_of": 4.0,
      "is_comment_only": false, "only_for": [], "only_here": false, "ends_own_for": [],
      "old_comment": ""}""",
    "written": """{"work": "c0", "rows": {"why": [null, 1.0, null, "Good.",
      false]}, "answers": {"why": ["a1"]}, "points": {"why": 4.0}}""",
    "graded": """{"verdicts": {"test_a": {"score": 2}}, "masters": "5e"}""",
}


def test_format_1_opens_whole():
    student, (attempt,), mark, written, graded = (parse_fact(k, "", c) for k, c in FORMAT_1.items())
    assert (student.extension.days, student.adjustments["test_a"].override) == (1, 1)
    assert (attempt.timestamp.hour, attempt.origin.file) == (12, "a\udcff.zip")
    assert mark.rubric[0].earned and written.rows["why"].comment == "Good."
    assert graded.verdicts["test_a"].score == 2


@pytest.mark.parametrize(
    ("change", "message"),
    [("content = '[{'", "damaged.*Restore it"), ("kind = 'future'", "newer Hangman Kit")],
)
def test_a_fact_that_is_damaged_or_from_a_newer_kit_is_refused(term, change, message):
    term.grade(term.download(ann=work()))
    with closing(sqlite3.connect(term.root / "gradebook.db")) as db, db:
        db.execute(f"UPDATE hangman_fact_1 SET {change} WHERE kind = 'attempts'")
    with pytest.raises(CourseError, match=message):
        term.publish()


def test_a_built_course_needs_no_slow_update_of_its_cells(course):
    opened = open_course(course.root)
    with open_gradebook(opened) as gradebook, gradebook.reading() as db:
        assert all(has_todays_cells(db, opened.master(name)) for name in opened.assignments())


@pytest.mark.slow
def test_a_term_in_mariadb(term, mariadb):  # noqa: F811
    url = mariadb.replace("mariadb:", "mysql+pymysql:", 1)
    term.configure(f"{WITH_PENALTY}\n{WITH_CHECKPOINT}\nc.CourseDirectory.db_url = {url!r}")
    download = term.download(ann=(work("Café ✓"), 12), cy=work("Mine."))
    pair = term.groups(ann="Pair", bo="Pair")
    term.grade(download, CHECKPOINT, groups=pair)
    term.mark_on_the_page("Café ✓", [0, 1], "Très bien.", CHECKPOINT)
    term.mark("Mine.", score=1 / 3, name=CHECKPOINT, marker="Ann")
    term.grade(download, groups=pair)
    with term.editing() as book:
        book.find_submission(NAME, "bo").extension = timedelta(days=2)
    term.in_formgrader("bo", "test_double", extra_credit=1)
    term.grade(groups=term.groups(ann="Pair", bo=""))
    term.grade(groups=pair)
    assert term.scores() == {"ann": 9.6, "bo": 13, "cy": 10.33}
    term.check_that_all_agree()
    assert [mark.marker for mark in term.results().facts.history.marks.values()] == ["Tutor", "Ann"]
