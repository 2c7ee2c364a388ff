"""How far the marking has come, and what else needs a person."""

from typing import Any

from autograder.course.folder import Course
from autograder.gradebook.students import read_records
from autograder.mark.book import MarkBook
from autograder.mark.saves import SAVES
from autograder.mark.ticks import read_ticks
from autograder.model.standing import standing_of


def overview(course: Course, book: MarkBook) -> dict[str, Any]:
    """The values that overview.html shows. This reads the whole class, so it takes a moment."""
    master = book.master
    with book.engine.connect() as db:
        records = read_records(db, master.name)
    standings = [standing_of(record, master, course.settings) for record in records.values()]
    _, second_marks = read_ticks(book.gradebook, master, records)
    fresh = MarkBook(book.gradebook, master)  # The markers' threads are using the other.
    with book.engine.connect() as db:
        answers = {id: list(fresh.answers(db, id).values()) for id in book.questions}
        saves = {(s.question, s.answer): s for s in reversed(book.saves(db, ~SAVES.c.is_second))}
    every_answer = [answer for found in answers.values() for answer in found]
    tests = {test.id: test for test in master.tests}
    return {
        "questions": book.questions,
        "answers": answers,
        "saves": saves,
        "changed": [a for a in every_answer if any(x.entry.has_changed for x in a.authors)],
        "too_high": [a for a in every_answer if (a.score or 0) > book.questions[a.question].points],
        "stale": [
            (standing.record.student, tests[cell], reason)
            for standing in standings
            for cell, reason in standing.stale.items()
            if cell in tests
        ],
        "attention": [standing for standing in standings if standing.attention],
        "second_marks": second_marks,
    }
