"""List an assignment's written answers, and save marks on them, for the marking page and sheets."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace

from sqlalchemy import Connection

from autograder.course.errors import CourseError
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.course.questions import Question
from autograder.gradebook.connection import Gradebook, open_gradebook
from autograder.gradebook.results import ClassBook
from autograder.gradebook.rows import write_rows
from autograder.gradebook.students import read_directory
from autograder.model.facts import ClassFacts, Row
from autograder.model.marks import FORMGRADER, History, Mark, short_digest, worth
from autograder.model.standing import CellScore, question_score
from autograder.roster.identity import Identity

NOT_SHOWN = "*This answer can't be shown until `hangman grade` has run again.*"
Cells = dict[str, CellScore]  # Where each author of one answer stands on it.


class Clash(CourseError):
    """The gradebook isn't as the marker saw it, so nothing was saved."""


class Answer:
    """One answer to a question, with every student who gave it."""

    def __init__(self, question: Question, cells: Cells, own: ClassFacts, history: History) -> None:
        self.students = sorted(cells)
        # One author's mark stands for the answer's: if possible, one with none of their own.
        student = min(self.students, key=lambda each: _how_personal(cells[each]))
        result = own.graded.get(own.written[student].work)
        self.question, self.digest = question.id, cells[student].answer
        self.text = question.answer_in(result.answers) if result else NOT_SHOWN
        self.pictures = result.pictures.get(question.id, []) if result else []
        # What an earlier answer got isn't offered for this one.
        shown = CellScore() if cells[student].given.is_old else cells[student]
        self.mark = None if shown.manual is None else shown.given.mark
        self.score, self.ticks = shown.manual, shown.ticks  # By today's rubric.
        self.comment = _common_comment(cells) if shown.given.is_own else shown.comment
        # Nobody has marked it, or its mark needs another look for the reasons in `doubts`.
        self.awaits = any(cell.row.awaits for cell in cells.values())
        self.doubts = list(dict.fromkeys(_doubt(cell) for cell in cells.values() if cell.doubt))
        # Of those with their own mark from Formgrader, the ones whose mark differs will keep it.
        self.apart = [s for s in self.students if _is_apart(cells[s], shown)]
        self.rejoining = tuple(s for s in cells if _has_own_mark(cells[s]) and s not in self.apart)
        seconds = history.second_opinions(question.id, self.digest)
        self.seconds = [(mark, worth(mark, question).score or 0) for mark in seconds]

    @property
    def version(self) -> str:
        """Sent out with an answer, and back with its mark, to show that nothing came between."""
        mark = self.mark
        # An edit in Formgrader has no lasting id until it is saved. A new rubric changes nothing.
        given = mark and (mark.score if mark.marker == FORMGRADER else mark.id)
        return short_digest([given, self.comment, self.apart])

    @property
    def who_marked(self) -> str:
        assert self.mark
        marker = "Someone in Formgrader" if self.mark.marker == FORMGRADER else self.mark.marker
        return f"{marker} gave it {self.score:g}"


class MarkBook:
    """It always gives what the gradebook has now, though other processes write to it too.

    Reading a large class is slow, so the facts and answers are kept until someone else writes.
    """

    def __init__(self, gradebook: Gradebook, master: Master) -> None:
        self.gradebook, self.master = gradebook, master
        self.questions = {question.id: question for question in master.questions}
        book = ClassBook(gradebook, master)
        results = book.save()  # From here on, the facts say who gave which answer.
        results.require_work()
        self._store, self._facts = book.store, results.facts
        self._stamp: object = None
        self._answers: dict[str, dict[str, Answer | None]] = {}  # By question and digest.
        self._new_rows: dict[str, dict[str, Row]] | None = None  # None outside a transaction.

    def answers(self, question: str) -> dict[str, Answer]:
        """By digest, which is an order that says nothing of the authors."""
        self._catch_up()
        if question not in self._answers:
            alike = sorted(self._cells(question).items())
            self._answers[question] = {d: self._answer(question, cells) for d, cells in alike}
        return {digest: answer for digest, answer in self._answers[question].items() if answer}

    def history(self) -> list[Mark]:
        """What was saved on the page and from sheets, here or at a checkpoint. The latest first."""
        self._catch_up()
        return [m for m in reversed(self._facts.history.marks.values()) if m.marker != FORMGRADER]

    def directory(self) -> dict[str, Identity]:
        with self.gradebook.reading() as db:
            return read_directory(db)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Whatever is saved within this is saved together or not at all, with nbgrader's rows."""
        if self._new_rows is not None:
            yield
            return
        with self.gradebook.writing() as db:
            self._read(db, lock=True)
            self._stamp, self._new_rows = None, {}  # So after a failure, we read it all again.
            try:
                yield
                write_rows(db, self._own, self._new_rows)
            finally:
                self._new_rows = None
            self._store.save(db, self._facts)
            stamp = self.gradebook.stamp(db)
        self._stamp = stamp

    def save(self, mark: Mark, seen_version: str | None = None) -> None:
        with self.transaction():
            if mark.id in self._facts.history.marks:
                return  # It was sent again, because our reply was lost.
            if not (answer := self.answers(mark.question).get(mark.answer)):
                raise Clash("Not saved: the student has handed in a different answer meanwhile.")
            if not mark.is_second and seen_version not in (None, answer.version):
                news = "its comment changed" if answer.score is None else answer.who_marked
                raise Clash(f"Not saved: {news} while you had it open.")
            mark = replace(
                mark,
                score=0 if mark.score is None and not mark.rubric else mark.score,
                assignment=self.master.name,
                out_of=self.questions[mark.question].points,
                ends_own_for=answer.rejoining,
                old_comment=answer.comment,
            )
            self._facts.history.add(mark)
            self._follow(mark)

    def undo(self, id: str) -> None:
        with self.transaction():
            history = self._facts.history
            if not (mark := history.marks.get(id)):
                return  # This was sent again.
            firsts = [each for each in history.on(mark.question, mark.answer) if not each.is_second]
            if not mark.is_second and firsts[-1].id != id:
                raise Clash(
                    "Not undone: someone has changed that mark since. Open it to change it."
                )
            self._facts.history = History(m for m in history.marks.values() if m.id != id)
            self._follow(mark)

    @property
    def _own(self) -> ClassFacts:
        return self._facts.classes[self.master.name]

    def _catch_up(self) -> None:
        if self._new_rows is None:
            with self.gradebook.reading() as db:
                self._read(db, lock=False)

    def _read(self, db: Connection, lock: bool) -> None:
        if (stamp := self.gradebook.stamp(db)) != self._stamp:
            self._facts = self._store.read(db, lock, only=self.questions)
            self._stamp, self._answers = stamp, {}

    def _follow(self, mark: Mark) -> None:
        """Update the answers and rows of all who give this mark's answer, or once did."""
        assert self._new_rows is not None
        own, question = self._own, mark.question
        given = (written.answers.get(question, ()) for written in own.written.values())
        concerned = {digests[0] for digests in given if mark.answer in digests}
        for digest, cells in self._cells(question, concerned).items():
            if question in self._answers:
                self._answers[question][digest] = self._answer(question, cells)
            for student, cell in cells.items():
                extra_credit = own.written[student].rows.get(question, Row()).extra_credit
                row = cell.row._replace(extra_credit=extra_credit)
                own.note_row(student, question, row)
                self._new_rows.setdefault(student, {})[question] = row

    def _cells(self, name: str, only: Collection[str] | None = None) -> dict[str, Cells]:
        """By digest, for all the answers to a question, or for `only` some."""
        own, question = self._own, self.questions[name]
        alike: dict[str, Cells] = defaultdict(dict)
        for student, written in own.written.items():
            digests = written.answers.get(name)
            if digests and student in own.rows and (only is None or digests[0] in only):
                given = self._facts.history.given(own.name, student, name, digests)
                cell = question_score(given, question, digests[0], own.graded.get(written.work))
                alike[cell.answer][student] = cell
        return alike

    def _answer(self, question: str, cells: Cells) -> Answer | None:
        """A blank scores 0 by itself, so it is left out unless it has a mark."""
        cells = {s: c for s, c in cells.items() if c.automatic is None or c.manual is not None}
        history = self._facts.history
        return Answer(self.questions[question], cells, self._own, history) if cells else None


def _how_personal(cell: CellScore) -> tuple[bool, ...]:
    return _has_own_mark(cell), cell.given.is_own, not cell.row.awaits


def _has_own_mark(cell: CellScore) -> bool:
    return bool(cell.given.mark and cell.given.mark.only_for)


def _common_comment(cells: Cells) -> str:
    """The lines that all of them were given. Any others were meant for one alone."""
    first, *rest = (cell.comment.splitlines() for cell in cells.values())
    return "\n".join(line for line in first if all(line in other for other in rest))


def _is_apart(cell: CellScore, shown: CellScore) -> bool:
    return cell.given.is_own and not cell.row.awaits and cell.manual != shown.manual


def _doubt(cell: CellScore) -> str:
    if not cell.has_changed:
        return f"This {cell.doubt}."
    comment = f", with the comment “{cell.comment}”" if cell.comment else ""
    return f"This changed after it was marked. The old answer got {cell.manual:g}{comment}."


@contextmanager
def open_marks(course: Course, master: Master) -> Iterator[MarkBook]:
    if not master.questions:
        raise CourseError(f"{master.name} has no written questions, so there is nothing to mark.")
    with open_gradebook(course) as gradebook:
        yield MarkBook(gradebook, master)
