"""Give a mark, or take it back. nbgrader's rows and our own change in one transaction."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from sqlalchemy import Connection, bindparam, false

from autograder.course.errors import CourseError
from autograder.gradebook.tables import COMMENTS, GRADES
from autograder.mark.answers import Answer, Author, Entry
from autograder.mark.book import MarkBook
from autograder.mark.saves import SAVES, Save, add_save
from autograder.mark.written import digest_of

MAX_COMMENT = 5000
MAX_NAME = 60


class Clash(CourseError):
    """The gradebook isn't as the marker saw it, so nothing was saved."""


@contextmanager
def writing(book: MarkBook) -> Iterator[Connection]:
    """A transaction in which what we read can't change before we write."""
    with book.engine.begin() as db:
        db.execute(SAVES.delete().where(false()))  # SQLite takes its lock at the first write.
        yield db


def version_of(answer: Answer, last: Save | None) -> str:
    """Sent out with an answer, and back with its mark, to show that nothing came between."""
    return digest_of([answer.state, last and last.id])


def who_marked(answer: Answer, last: Save | None) -> str:
    return f"{last.marker if last else 'Someone in Formgrader'} gave it {answer.score:g}"


def record(db: Connection, book: MarkBook, answer: Answer, save: Save) -> None:
    entries = {} if save.is_second else answer.marked(save.score, save.comment)
    _set_entries(db, entries)
    replaced = {
        author.student: {"before": list(author.entry), "after": list(entry)}
        for author, entry in entries.items()
    }
    add_save(db, book.master.assignment, book.master.name, replace(save, replaced=replaced))


def give_mark(book: MarkBook, save: Save, seen_version: str) -> None:
    with writing(book) as db:
        if book.saves(db, SAVES.c.id == save.id):
            return  # It was sent again, because our reply was lost.
        answer = book.current(db, save.question, save.answer)
        if not answer:
            raise Clash("Not saved: the student has handed in a different answer meanwhile.")
        last = book.last_save(db, answer)
        if not save.is_second and version_of(answer, last) != seen_version:
            news = "its comment or its authors changed"
            if answer.score is not None:
                news = who_marked(answer, last)
            raise Clash(f"Not saved: {news} while you had it open.")
        record(db, book, answer, save)


def undo_mark(book: MarkBook, id: str) -> None:
    with writing(book) as db:
        for save in book.saves(db, SAVES.c.id == id):  # There is none if this was sent again.
            if not save.is_second:
                _set_entries(db, _entries_before(db, book, save))
            db.execute(SAVES.delete().where(SAVES.c.id == id))


def _entries_before(db: Connection, book: MarkBook, save: Save) -> dict[Author, Entry]:
    answer = book.current(db, save.question, save.answer)
    authors = [a for a in answer.authors if a.student in save.replaced] if answer else []
    if not answer or not authors:
        raise Clash("Not undone: the student has handed in a different answer since.")
    last = book.last_save(db, answer)
    untouched = all(list(a.entry) == save.replaced[a.student]["after"] for a in authors)
    if not untouched or not last or last.id != save.id:
        raise Clash("Not undone: someone has changed that mark since. Open it from the overview.")
    return {author: Entry(*save.replaced[author.student]["before"]) for author in authors}


def _set_entries(db: Connection, entries: Mapping[Author, Entry]) -> None:
    """Write what Formgrader would."""
    if not entries:
        return
    db.execute(
        GRADES.update().where(GRADES.c.id == bindparam("row")),
        [
            {"row": author.grade_id, "manual_score": e.score, "needs_manual_grade": e.awaits}
            for author, e in entries.items()
        ],
    )
    db.execute(
        COMMENTS.update().where(COMMENTS.c.id == bindparam("row")),
        [{"row": a.comment_id, "manual_comment": e.comment or None} for a, e in entries.items()],
    )
