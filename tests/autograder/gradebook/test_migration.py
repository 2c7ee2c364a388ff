"""What releases 1 and 2 stored opens whole, with no mark or comment changed."""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import datetime

import pytest

from autograder.course.errors import CourseError
from autograder.gradebook.migration import read_record
from autograder.gradebook.store import Store
from autograder.model.marks import answer_digest
from tests.support.classroom import Classroom, rewrite
from tests.support.small_course import NAME, RUBRIC
from tests.support.term import CHECKPOINT, WITH_CHECKPOINT, Term

# As format 1 is written. Never edit this: add the next format beside it.
FORMAT_1 = """{"format": 1, "changed_answers": ["why_largest"], "flagged_late": true, "result": {
  "fingerprint": "1a2b3c4d-5e", "answers": {"why_largest": "More words."},
  "repairs": ["We used a.ipynb."], "attention": ["b.ipynb is cut short."],
  "verdicts": {"test_take_turn": {"score": 0.5, "passed": false, "state": "wrong",
    "mistake": "a kind", "hint": "Why?", "shown": "s", "detail": "d", "followed_through": true}}}}
"""


FORMAT_2 = """{"format": 2, "changed_answers": [], "flagged_late": false, "counted": 1,
  "reveal": true, "shared_marks": {"why_largest": 3.0}, "shared_comments": {"why_largest": "Good."},
  "result": {"fingerprint": "1a-2b", "verdicts": {}, "answers": {"why_largest": "New."}},
  "attempts": [
    {"work": "", "result": {"verdicts": {}, "answers": {"why_largest": "Old."}}, "fault": "",
     "saved_at": 0, "timestamp": null, "flagged_late": false, "upload": 0, "origin": null,
     "group": null, "notes": [], "attention": [], "secret": "", "notebooks": []},
    {"work": "c0ffee", "result": null, "fault": "", "saved_at": 1.5,
     "timestamp": "2027-03-01T12:00:00", "flagged_late": false, "upload": 520,
     "origin": {"format": 1, "system": "Canvas", "user": "102", "attachment": 520, "file": "w.zip"},
     "group": {"name": "Team 1", "members": ["ann", "bo"], "author": "ann"},
     "notes": ["A note."], "attention": [], "secret": "s3", "notebooks": ["01_basic_game"]}]}
"""


def test_format_1_opens_whole():
    record = read_record(FORMAT_1, "ann", datetime(2027, 3, 1))
    ((attempt, result),) = record.attempts
    assert (attempt.author, attempt.timestamp.day, attempt.flagged_late) == ("ann", 1, True)
    assert record.changed == ["why_largest"] and not attempt.is_kept
    assert result.answers == {"why_largest": "More words."}
    assert result.repairs + result.attention == ["We used a.ipynb.", "b.ipynb is cut short."]
    verdict = result.verdicts["test_take_turn"]
    assert (verdict.score, verdict.hint, verdict.followed_through) == (0.5, "Why?", True)


def test_format_2_opens_whole():
    record = read_record(FORMAT_2, "bo", None)
    answers = [result.answers["why_largest"] for _, result in record.attempts]
    assert (answers, record.group, record.reveal) == (
        ["Old.", "New."],
        ("Team 1", ("ann", "bo")),
        True,
    )
    latest = record.attempts[record.counted][0]
    assert (latest.author, latest.work, latest.origin.attachment) == ("ann", "c0ffee", 520)
    assert (latest.timestamp, latest.secret) == (datetime(2027, 3, 1, 12), "s3")


def test_a_newer_format_is_refused():
    with pytest.raises(CourseError, match="Upgrade"):
        read_record('{"format": 999}', "ann", None)


def sql(term, statement, *values):
    with closing(sqlite3.connect(term.root / "gradebook.db")) as db, db:
        return db.execute(statement, values).fetchall()


def dump(term):
    with closing(sqlite3.connect(term.root / "gradebook.db")) as db:
        return list(db.iterdump())


def stored_marks(term):
    """Every mark, extra credit and comment that a person gave, and whether it needs a look."""
    grades = "SELECT id, manual_score, extra_credit, needs_manual_grade FROM grade"
    grades += " WHERE coalesce(manual_score, extra_credit) IS NOT NULL"
    comments = "SELECT id, manual_comment FROM comment WHERE manual_comment != ''"
    return {*sql(term, grades), *sql(term, comments)}


@pytest.fixture(scope="module")
def untidy(release_2, new_small_course):
    """A gradebook from release 2, with all the ways in which its copies of a mark could differ."""
    term = Term(new_small_course().root)
    term.configure(WITH_CHECKPOINT)
    (term.root / "gradebook.db").unlink()
    texts = {"ann": "Ours.", "cy": "Same.", "di": "Same.", "ed": "Same.", "flo": "Old.", "gus": ""}
    for student, text in (texts | {"hal": "Ticked."}).items():
        term.hand_in(student, rewrite("why", text), rewrite("opinion", ""))
    groups = term.groups(ann="Pair", bo="Pair")
    for name in (CHECKPOINT, NAME):
        release_2.hangman("grade", name, "--groups", groups, "--jobs", 1, cwd=term.root)
    for student, score in {"ann": 1, "bo": 2, "cy": 3, "di": 2.5, "flo": 4, "gus": 1}.items():
        term.in_formgrader(student, manual_score=score, comment=f"For {student}.")
    term.in_formgrader("cy", name=CHECKPOINT, manual_score=0.5)
    term.in_formgrader("ed", comment="No mark yet.")
    term.in_formgrader("flo", "test_double", manual_score=1)
    term.in_formgrader("bo", "test_double", extra_credit=2)
    # Two ticks, from when the question was worth 2 points and not 4.
    rubric = [{"text": text, "points": 0.5, "earned": text in RUBRIC[:2]} for text in RUBRIC]
    values = NAME, NAME, answer_digest("Ticked."), json.dumps(rubric)
    row = "1, 'a1', ?, ?, 'why', ?, 'Tutor', 1, ?, '', 0, 0, '{}'"
    sql(term, f"INSERT INTO hangman_marking_1 VALUES ({row})", *values)
    term.in_formgrader("hal", manual_score=1)
    shutil.rmtree(term.root / "submitted" / "flo")
    other = rewrite("double", "def double(number):\n    return 2 * number")
    term.hand_in("flo", rewrite("why", "New."), rewrite("opinion", ""), other)
    release_2.hangman("grade", NAME, "--jobs", 1, cwd=term.root)
    return term


@pytest.fixture
def old(untidy, tmp_path):
    return Term(shutil.copytree(untidy.root, tmp_path / "course"))


@pytest.mark.parametrize("first", [NAME, CHECKPOINT])
def test_no_stored_mark_or_comment_changes(old, untidy, first):
    old.in_formgrader("hal", manual_score=2)  # Its ticks are the subject of the next test.
    before = stored_marks(old)
    old.publish(first)
    Classroom(old.root, NAME).grade()
    old.publish(CHECKPOINT)
    assert stored_marks(old) >= before and len(before) == 17
    then, now = untidy.grades(), old.grades()
    del then["hal"]
    assert {who: {key: now[who][key] for key in then[who]} for who in then} == then
    assert set(old.results().standings["flo"].stale) == {"why", "test_double"}


def test_with_no_note_of_the_last_scores_the_changes_are_still_listed(old):
    (old.root / "grades" / NAME / ".published-1.json").unlink()
    sql(old, "UPDATE grade SET auto_score = 5 WHERE auto_score = 6")
    assert "di: 11.5 → 12.5 (quadruple 5 → 6)" in Classroom(old.root, NAME).grade()


def test_ticks_from_before_the_points_changed_keep_their_total_and_need_a_look(old):
    hal = old.publish().standings["hal"]
    assert hal.score == 11 and "was given 1 out of 2, and is now worth 4" in hal.stale["why"]
    assert f"✓ {RUBRIC[1]}" in old.feedback("hal")


def test_reading_an_old_gradebook_changes_nothing(old):
    before = dump(old)
    assert old.results().standings["bo"].score == 14 and dump(old) == before


@pytest.mark.parametrize("error", [KeyboardInterrupt, MemoryError])
def test_a_migration_that_is_stopped_leaves_the_gradebook_as_it_was(old, monkeypatch, error):
    def save_and_stop(*arguments):
        save(*arguments)
        raise error

    before, save = dump(old), Store.save
    with monkeypatch.context() as patch, pytest.raises(error):
        patch.setattr(Store, "save", save_and_stop)
        old.publish()
    assert dump(old) == before
    assert old.scores()["bo"] == 14


@pytest.mark.parametrize(
    "command", [["grade", NAME, "--jobs", 1], ["export", "code", NAME, "--out", "c"]]
)
def test_a_migration_that_fails_leaves_the_gradebook_as_it_was(old, command):
    full = "BEGIN SELECT RAISE(FAIL, 'disk is full'); END"
    sql(old, f"CREATE TRIGGER full BEFORE UPDATE ON hangman_result {full}")
    before = dump(old)
    assert "disk is full" in old.hangman(*command, succeeds=False) and dump(old) == before


def test_a_damaged_old_result_loses_no_mark(old):
    sql(old, "UPDATE hangman_result SET content = substr(content, 1, 99)")
    assert old.scores()["di"] == ("needs_attention", 12.5)
    Classroom(old.root, NAME).grade()
    assert (old.scores()["di"], old.comments()["di"]) == (12.5, "For di.")


def test_release_2_refuses_a_migrated_gradebook(old, release_2):
    old.publish()
    with pytest.raises(AssertionError, match="A newer Hangman Kit"):
        release_2.hangman("export", "code", NAME, "--out", "code", cwd=old.root)
