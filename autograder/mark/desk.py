"""Hand out answers to the markers on one server, and take their marks."""

from collections import Counter
from collections.abc import Iterator

from sqlalchemy import Connection, func, select

from autograder.course.errors import CourseError
from autograder.course.rubric import points_earned
from autograder.mark.answers import Answer
from autograder.mark.book import MarkBook
from autograder.mark.claims import Claims
from autograder.mark.messages import Progress, Saving, Seat, View
from autograder.mark.saves import SAVES, Save
from autograder.mark.saving import Clash, give_mark
from autograder.mark.showing import as_last_save, shown

SECOND_OPINIONS = 3  # That each marker gives on each question.
MAX_COMMENTS = 200


class Desk:
    """Not for two threads at once."""

    def __init__(self, book: MarkBook) -> None:
        self.book, self.claims = book, Claims()
        with book.engine.connect() as db:  # Read the texts now, and not while a marker waits.
            for question in book.questions:
                book.answers(db, question)

    def view(self, seat: Seat) -> View:
        """The answer that the seat asks for, if it still exists, or else the next."""
        book = self.book
        with book.engine.connect() as db:
            taken = self.claims.of_others(seat.tab, seat.question)
            if seat.answer in taken and not seat.is_second:
                raise Clash(f"{taken[seat.answer]} has that answer open.")
            answer, is_second = None, False
            while not answer:  # Looking closely may show that a resubmission has replaced it.
                answers = book.answers(db, seat.question)
                choice = next(self._choices(db, seat, answers, taken), None)
                if not choice:
                    break
                digest, is_second = choice
                answer = book.current(db, seat.question, digest)
            if answer:
                self.claims.take(seat.tab, seat.marker, seat.question, answer.digest)
            else:
                self.claims.release(seat.tab)
            own = book.saves(db, SAVES.c.marker == seat.marker, ~SAVES.c.from_sheet, most=1)
            return View(
                answer=shown(db, book, answer, is_second) if answer else None,
                progress=self._progress(seat, answers),
                comments=self._comments(db, seat.question),
                last_save=as_last_save(book, own[0]) if own else None,
            )

    def hold(self, seat: Seat) -> Progress:
        """Renew the seat's claim, or give it up if the seat has no answer open."""
        if seat.answer:
            self.claims.take(seat.tab, seat.marker, seat.question, seat.answer)
        else:
            self.claims.release(seat.tab)
        with self.book.engine.connect() as db:
            return self._progress(seat, self.book.answers(db, seat.question))

    def save(self, sent: Saving) -> None:
        question, marks = self.book.questions[sent.question], sent.marks
        if not set(marks.ticks) <= set(range(len(question.items))):
            raise CourseError("Not saved: the rubric has changed. Reload this page.")
        rubric = question.ticked(marks.ticks)
        score = points_earned(rubric, question.points) if marks.score is None else marks.score
        if score > question.points:
            raise CourseError(f"Not saved: the mark must be from 0 to {question.points:g}.")
        if score and not marks.ticks:  # A typed mark says nothing about the items.
            rubric = ()
        answer = sent.answer or ""
        save = Save(
            sent.id, question.id, answer, sent.marker, score, rubric, marks.comment, sent.is_second
        )
        give_mark(self.book, save, sent.version)

    def _choices(
        self, db: Connection, seat: Seat, answers: dict[str, Answer], taken: dict[str, str]
    ) -> Iterator[tuple[str, bool]]:
        """The answers that this seat could get, best first, and whether as a second opinion."""
        if seat.answer in answers:
            yield seat.answer, seat.is_second
        free = [digest for digest in answers if digest not in taken and digest not in seat.skipped]
        yield from ((digest, False) for digest in free if answers[digest].awaits)
        saves = self.book.saves(db, SAVES.c.question == seat.question)
        seconds = [save for save in saves if save.is_second]
        own = [save for save in saves if save.marker == seat.marker]
        # Someone who only comes to look, or who marks alone, is asked for no second opinion.
        if own and sum(save.is_second for save in own) < SECOND_OPINIONS:
            wanted = {save.answer for save in saves} - {save.answer for save in own + seconds}
            yield from ((digest, True) for digest in free if digest in wanted)

    def _progress(self, seat: Seat, answers: dict[str, Answer]) -> Progress:
        marked = sum(not answer.awaits for answer in answers.values())
        others = set(self.claims.of_others(seat.tab, seat.question).values()) - {seat.marker}
        return Progress(marked=marked, total=len(answers), others=sorted(others))

    def _comments(self, db: Connection, question: str) -> list[str]:
        """Each line of a comment can be used again by itself."""
        rows = db.execute(
            select(SAVES.c.comment, func.count())
            .where(SAVES.c.source == self.book.master.assignment, SAVES.c.question == question)
            .group_by(SAVES.c.comment)
            .order_by(func.max(SAVES.c.number).desc())
        )
        uses: Counter[str] = Counter()
        for comment, count in rows:
            uses.update({line.strip(): count for line in comment.splitlines() if line.strip()})
        return [line for line, _ in uses.most_common(MAX_COMMENTS)]
