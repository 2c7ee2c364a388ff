"""An assignment's written answers in the gradebook, read quickly enough to do at every key."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import ColumnElement, Connection, select

from autograder.course.errors import CourseError
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.gradebook.connection import open_gradebook, retry_while_locked
from autograder.gradebook.stored import RESULTS, from_stored
from autograder.gradebook.tables import (
    COMMENTS,
    GRADES,
    NOTEBOOKS,
    SUBMISSIONS,
    read_ids,
    require_submissions,
)
from autograder.mark.answers import Answer, Author, Entry
from autograder.mark.saves import SAVES, Save, read_saves
from autograder.mark.written import answer_digest
from autograder.model.results import Result


class MarkBook:
    """Marks are read afresh every time. Answers' texts are remembered until `reread`."""

    def __init__(self, gradebook: Any, master: Master) -> None:
        self.gradebook, self.engine, self.master = gradebook, gradebook.engine, master
        self.questions = {question.id: question for question in master.questions}
        # By submission, then question: the answer's digest and its text.
        self._written: dict[str, dict[str, tuple[str, str]]] = {}

    def answers(
        self, db: Connection, question: str, among: Collection[str] | None = None
    ) -> dict[str, Answer]:
        """By digest, in an order that says nothing of the authors. `among` names submissions."""
        rows = self._marks(db, question, among)
        self.reread(db, {row[1] for row in rows} - self._written.keys())
        answers: dict[str, Answer] = {}
        for student, submission, grade_id, comment_id, score, comment, awaits in rows:
            digest, text = self._written.get(submission, {}).get(question, ("", ""))
            if digest and (text or awaits or score is not None):  # A blank scores 0 by itself.
                entry = Entry(score, comment or "", awaits or score is None)
                if digest not in answers:
                    answers[digest] = Answer(question, digest, text, [])
                author = Author(student, submission, grade_id, comment_id, entry)
                answers[digest].authors.append(author)
        return dict(sorted(answers.items()))

    def current(self, db: Connection, question: str, digest: str) -> Answer | None:
        """One answer, checked against the stored work, which a grading run may have replaced."""
        authors = [
            submission
            for submission, written in self._written.items()
            if written.get(question, ("",))[0] == digest
        ]
        self.reread(db, authors)
        return self.answers(db, question, among=authors).get(digest)

    def reread(self, db: Connection, submissions: Collection[str]) -> None:
        for submission, result in self._results(db, submissions):
            texts = {id: each.answer_in(result.answers) for id, each in self.questions.items()}
            if not (result.verdicts or result.answers):  # Only nbgrader has graded this one.
                texts = {}
            self._written[submission] = {id: (answer_digest(t), t) for id, t in texts.items()}

    def pictures(self, db: Connection, answer: Answer) -> list[str]:
        results = self._results(db, [answer.authors[0].submission_id])
        return [uri for _, result in results for uri in result.pictures.get(answer.question, [])]

    def saves(
        self, db: Connection, *conditions: ColumnElement[bool], most: int | None = None
    ) -> list[Save]:
        return read_saves(db, SAVES.c.assignment == self.master.name, *conditions, most=most)

    def last_save(self, db: Connection, answer: Answer) -> Save | None:
        """The save behind the answer's mark, unless Formgrader has changed that since."""
        same = SAVES.c.answer == answer.digest, SAVES.c.question == answer.question
        found = self.saves(db, *same, ~SAVES.c.is_second, most=1) or read_saves(
            db, *same, ~SAVES.c.is_second, SAVES.c.source == self.master.assignment, most=1
        )
        return found[0] if found and found[0].score == answer.score else None

    def _results(self, db: Connection, ids: Collection[str]) -> Iterator[tuple[str, Result]]:
        query = select(RESULTS.c.submission_id, RESULTS.c.content)
        for id, content in db.execute(query.where(RESULTS.c.submission_id.in_(ids))) if ids else ():
            yield id, from_stored(content)["result"]

    def _marks(self, db: Connection, question: str, among: Collection[str] | None) -> list[Any]:
        ids = read_ids(db, self.master.name)
        if question not in ids.graded:  # It was added to the master after the last grading run.
            return []
        (_, grade_cell), (_, comment_cell) = ids.graded[question], ids.commented[question]
        query = (
            select(SUBMISSIONS.c.student_id, SUBMISSIONS.c.id, GRADES.c.id, COMMENTS.c.id)
            .add_columns(GRADES.c.manual_score, COMMENTS.c.manual_comment)
            .add_columns(GRADES.c.needs_manual_grade)
            .select_from(SUBMISSIONS.join(NOTEBOOKS).join(GRADES).join(COMMENTS))
            .where(GRADES.c.cell_id == grade_cell, COMMENTS.c.cell_id == comment_cell)
            .order_by(SUBMISSIONS.c.student_id)
        )
        if among is not None:
            query = query.where(SUBMISSIONS.c.id.in_(among))
        return list(db.execute(query))


@contextmanager
def open_book(course: Course, master: Master) -> Iterator[MarkBook]:
    if not master.questions:
        raise CourseError(f"{master.name} has no written questions, so there is nothing to mark.")
    with open_gradebook(course) as gradebook:
        require_submissions(gradebook, master.name)
        for table in (RESULTS, SAVES):
            retry_while_locked(table.create)(gradebook.engine, checkfirst=True)
        yield MarkBook(gradebook, master)
