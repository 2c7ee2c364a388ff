"""List an assignment's written answers, and save marks on them, for the marking page and sheets."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple

from autograder.course.errors import CourseError
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.course.questions import Question, RubricItem
from autograder.gradebook.connection import Gradebook, open_gradebook
from autograder.gradebook.results import ClassBook
from autograder.gradebook.students import read_directory
from autograder.model.facts import Facts, Row
from autograder.model.marks import FORMGRADER, Given, History, Mark, short_digest, worth
from autograder.model.standing import CellScore, question_score
from autograder.roster.identity import Identity


class Clash(CourseError):
    """The gradebook isn't as the marker saw it, so nothing was saved."""


class _Marked(NamedTuple):
    student: str
    given: Given
    cell: CellScore


@dataclass(frozen=True)
class Answer:
    """One answer to a question, with every student who gave it."""

    question: str
    digest: str
    text: str
    work: str  # One of the hand-ins that hold it.
    students: list[str]
    mark: Mark | None
    score: float | None  # By today's rubric, as the ticks are.
    ticks: tuple[RubricItem, ...]
    comment: str
    awaits: bool  # Nobody has marked it, or its mark needs another look.
    doubts: list[str]  # Why it needs another look.
    apart: list[str]  # The students who have another mark, from Formgrader. Theirs stays.
    seconds: list[tuple[Mark, float]]  # Second opinions, each with what it comes to today.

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
    """It always gives what the gradebook has now, though other processes write to it too."""

    def __init__(self, gradebook: Gradebook, master: Master) -> None:
        self.gradebook, self.master = gradebook, master
        self.questions = {question.id: question for question in master.questions}
        self._open: Facts | None = None  # The facts of a transaction that is under way.
        self._texts: dict[tuple[str, str], str] = {}  # By question and digest.
        # Listing a large class's answers is slow, so they are kept until someone else writes.
        self._listed: dict[str, dict[str, Answer]] = {}
        self._stamp: object = None
        book = ClassBook(gradebook.course, master)
        self.store = book.store
        with gradebook.writing() as db:  # From here on, the rows say who gave which answer.
            results = book.assess(book.read(db, lock=True))
            results.require_work()
            book.save(db, results)

    def answers(self, question: str) -> dict[str, Answer]:
        """By digest, which is an order that says nothing of the authors."""
        if self._open:
            return self._list(self._open, question)
        with self.gradebook.reading() as db:
            if (stamp := self.gradebook.stamp(db)) != self._stamp:
                self._stamp, self._listed = stamp, {}
            if question not in self._listed:
                facts = self.store.read(db, question=question)
                self._listed[question] = self._list(facts, question)
        return self._listed[question]

    def pictures(self, answer: Answer) -> list[str]:
        graded = self.store.graded(answer.work)
        return graded.result.pictures.get(answer.question, []) if graded else []

    def history(self) -> list[Mark]:
        """What was saved on the page and from sheets, here or at a checkpoint. The latest first."""
        if self._open:
            marks = list(self._open.history.marks.values())
        else:
            with self.gradebook.reading() as db:
                marks = self.store.marks(db)
        return [mark for mark in reversed(marks) if mark.marker != FORMGRADER]

    def directory(self) -> dict[str, Identity]:
        with self.gradebook.reading() as db:
            return read_directory(db)

    @contextmanager
    def transaction(
        self, question: str | None = None, answer: str | None = None
    ) -> Iterator[Facts]:
        """Whatever is saved within this is saved together or not at all, with nbgrader's rows.

        It is much quicker for one answer, if that is named.
        """
        if self._open:
            yield self._open
            return
        with self.gradebook.writing() as db:
            facts = self._open = self.store.read(db, lock=True, question=question, answer=answer)
            try:
                yield facts
            finally:
                self._open = None
            for each in [question] if question else self.questions:
                self._write_rows(facts, each)
            self.store.save(db, facts)
        if question in self._listed and answer in (changed := self._list(facts, question)):
            self._listed[question] = self._listed[question] | changed
        else:
            self._listed = {}

    def save(self, mark: Mark, seen_version: str | None = None) -> None:
        with self.transaction(mark.question, mark.answer) as facts:
            if mark.id in facts.history.marks:
                return  # It was sent again, because our reply was lost.
            question = self.questions[mark.question]
            if not (authors := self._authors(facts, question.id, mark.answer).get(mark.answer)):
                raise Clash("Not saved: the student has handed in a different answer meanwhile.")
            answer = self._answer(facts, question, mark.answer, authors)
            if not mark.is_second and seen_version not in (None, answer.version):
                news = "its comment changed" if answer.score is None else answer.who_marked
                raise Clash(f"Not saved: {news} while you had it open.")
            rejoin = tuple(
                student
                for student, given, cell in authors
                if _has_own_mark(given) and (cell.manual == answer.score or cell.row.awaits)
            )
            score = 0 if mark.score is None and not mark.rubric else mark.score
            mark = replace(mark, score=score, assignment=self.master.name, out_of=question.points)
            facts.history.add(replace(mark, ends_own_for=rejoin, old_comment=answer.comment))

    def undo(self, id: str) -> None:
        if not (mark := next((each for each in self.history() if each.id == id), None)):
            return  # This was sent again.
        with self.transaction(mark.question, mark.answer) as facts:
            later = [m for m in facts.history.on(mark.question, mark.answer) if not m.is_second]
            if not mark.is_second and id in facts.history.marks and later[-1].id != id:
                raise Clash(
                    "Not undone: someone has changed that mark since. Open it to change it."
                )
            facts.history = History(m for m in facts.history.marks.values() if m.id != id)

    def _list(self, facts: Facts, question: str) -> dict[str, Answer]:
        return {
            digest: self._answer(facts, self.questions[question], digest, authors)
            for digest, authors in sorted(self._authors(facts, question).items())
        }

    def _each_author(self, facts: Facts, name: str, only: str | None = None) -> Iterator[_Marked]:
        own, question = facts.classes[self.master.name], self.questions[name]
        for student, written in own.written.items():
            digests = written.answers.get(name)
            if digests and student in own.rows and only in (None, digests[0]):
                given = facts.history.given(own.name, student, name, digests)
                is_blank = not self._text(facts, question, digests[0], written.work)
                yield _Marked(student, given, question_score(given, question, digests[0], is_blank))

    def _authors(
        self, facts: Facts, name: str, only: str | None = None
    ) -> dict[str, list[_Marked]]:
        """By digest. A blank scores 0 by itself, and is left out unless it has a mark."""
        authors = defaultdict(list)
        for author in self._each_author(facts, name, only):
            if author.cell.automatic is None or author.cell.manual is not None:
                authors[author.cell.answer].append(author)
        return authors

    def _text(self, facts: Facts, question: Question, digest: str, work: str) -> str:
        if (question.id, digest) not in self._texts:
            if not (graded := facts.classes[self.master.name].graded.get(work)):
                return "*This answer can't be shown until `hangman grade` has run again.*"
            self._texts[question.id, digest] = question.answer_in(graded.result.answers)
        return self._texts[question.id, digest]

    def _answer(
        self, facts: Facts, question: Question, digest: str, authors: list[_Marked]
    ) -> Answer:
        student, given, cell = _shown(authors)
        work = facts.classes[self.master.name].written[student].work
        if given.is_old:  # What an earlier answer got isn't offered for this one.
            given, cell = Given(), CellScore()
        seconds = facts.history.second_opinions(question.id, digest)
        return Answer(
            question.id,
            digest,
            self._text(facts, question, digest, work),
            work,
            students=sorted(author.student for author in authors),
            mark=None if cell.manual is None else given.mark,
            score=cell.manual,
            ticks=cell.ticks,
            comment=_common_comment(authors) if given.is_own else cell.comment,
            awaits=any(author.cell.row.awaits for author in authors),
            doubts=list(dict.fromkeys(_doubt(a.cell) for a in authors if a.cell.doubt)),
            apart=[a.student for a in authors if a.given.is_own and _is_apart(a.cell, cell)],
            seconds=[(each, worth(each, question).score or 0) for each in seconds],
        )

    def _write_rows(self, facts: Facts, question: str) -> None:
        own, rows = facts.classes[self.master.name], self.store.rows
        assert rows
        for student, _, cell in list(self._each_author(facts, question)):
            written = own.written[student]
            last = written.rows.get(question, Row())
            # Extra credit stays as it is on each side, for the next publishing to take in.
            if (new := cell.row._replace(extra_credit=last.extra_credit)) != last:
                own.written[student] = replace(written, rows=written.rows | {question: new})
                extra_credit = own.rows[student].get(question, last).extra_credit
                rows.set_cell(student, question, new._replace(extra_credit=extra_credit))


def _shown(authors: list[_Marked]) -> _Marked:
    """The author whose mark stands for the answer's: if possible, one with none of their own."""
    return min(
        authors,
        key=lambda a: (_has_own_mark(a.given), a.given.is_own, not a.cell.row.awaits, a.student),
    )


def _has_own_mark(given: Given) -> bool:
    return bool(given.mark and given.mark.only_for)


def _common_comment(authors: list[_Marked]) -> str:
    """The lines that all of them were given. Any others were meant for one alone."""
    first, *rest = (author.cell.comment.splitlines() for author in authors)
    return "\n".join(line for line in first if all(line in other for other in rest))


def _is_apart(cell: CellScore, shown: CellScore) -> bool:
    return not cell.row.awaits and cell.manual != shown.manual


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
