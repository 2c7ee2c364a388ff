"""Work out each student's standing from the facts, today's masters and the settings."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from enum import StrEnum

from autograder.course.cells import Test
from autograder.course.master import Master
from autograder.course.questions import BETWEEN_STATEMENTS, Question, RubricItem
from autograder.course.settings import Settings
from autograder.model.attempts import Attempt, Origin, undated_rival, without_repeats
from autograder.model.facts import Adjustment, ClassFacts, Facts, Row, Student, Written
from autograder.model.marks import Given, answer_digest, doubt_about_points, short_digest, worth
from autograder.model.results import Result, Verdict

CHANGED = "changed after it was marked"
NOT_RUN = "Today's tests haven't run on this work. Grade it again."


class Status(StrEnum):
    GRADED = "graded"
    NEEDS_MANUAL = "needs_manual"
    NEEDS_ATTENTION = "needs_attention"
    MISSING = "missing"


@dataclass(frozen=True)
class CellScore:
    """Where one student stands on a test or a question. A task has only a comment."""

    automatic: float | None = None
    manual: float | None = None
    extra_credit: float | None = None
    comment: str = ""
    ticks: tuple[RubricItem, ...] = ()
    answer: str = ""  # The digest of a written answer.
    doubt: str = ""  # Why its mark needs another look, as in "changed after it was marked".

    @classmethod
    def of(cls, row: Row) -> "CellScore":
        return cls(row.automatic, row.manual, row.extra_credit, row.comment)

    @property
    def score(self) -> float:
        earned = self.automatic if self.manual is None else self.manual
        return (earned or 0) + (self.extra_credit or 0)

    @property
    def is_unmarked(self) -> bool:
        return self.automatic is None and self.manual is None

    @property
    def has_changed(self) -> bool:
        return self.doubt == CHANGED

    @property
    def row(self) -> Row:
        awaits = self.is_unmarked or bool(self.doubt)
        return Row(self.automatic, self.manual, self.extra_credit, self.comment, awaits)


@dataclass(frozen=True)
class Standing:
    student: str
    name: str = ""
    status: Status = Status.MISSING
    group: str = ""
    members: tuple[str, ...] = ()  # Of their group. Alone, that is themselves.
    hand_ins: Sequence[Attempt] = ()  # All of the group's, the oldest first.
    attempts: Sequence[Attempt] = ()  # The same, without those that repeat the one before.
    attempt: Attempt | None = None  # The one that counts.
    result: Result | None = None  # That attempt's, with any free test passed.
    cells: dict[str, CellScore] = field(default_factory=dict)
    points: dict[str, float | None] = field(default_factory=dict)  # None while unmarked.
    days_late: int = 0
    penalties: dict[str, float] = field(default_factory=dict)  # By notebook.
    unmarked: list[str] = field(default_factory=list)  # Cells that wait for a person.
    stale: dict[str, str] = field(default_factory=dict)  # Why a cell's mark needs another look.
    attention: list[str] = field(default_factory=list)  # Why something couldn't be graded.
    free: tuple[str, ...] = ()  # The tests that everyone earns.
    reveal: bool = False
    written: Written | None = None  # For nbgrader's rows. None if we have no result to put there.

    @property
    def label(self) -> str:
        return (
            f"{self.name} ({self.student})" if self.name not in ("", self.student) else self.student
        )

    @property
    def penalty(self) -> float:
        return round(sum(self.penalties.values()), 2)

    @property
    def score(self) -> float:
        return round(sum(points or 0 for points in self.points.values()) - self.penalty, 2)

    @property
    def origin(self) -> Origin | None:
        """An LMS takes feedback on the newest hand-in that it has, whichever one counts."""
        return next((each.origin for each in reversed(self.hand_ins) if each.origin), None)

    @property
    def own_origin(self) -> Origin | None:
        own = (each.origin for each in reversed(self.hand_ins) if each.author == self.student)
        return next(filter(None, own), None)

    @property
    def attempt_note(self) -> str:
        count = len(self.attempts)
        if count < 2 or not self.attempt:
            return ""
        number = self.attempts.index(self.attempt) + 1
        which = "the latest" if number == count else f"number {number}"
        return f"Of your {count} attempts, {which} counts."


def due_date(facts: ClassFacts, student: str, settings: Settings) -> datetime | None:
    """The student's own, in UTC. The settings' dates come before the gradebook's and Moodle's."""
    if extension := settings.extensions.get(facts.name, {}).get(student):
        return settings.in_utc(extension)
    own = facts.student(student)
    due = settings.in_utc(settings.due[facts.name]) if facts.name in settings.due else facts.due
    return due and max(due + (own.extension or timedelta()), own.lms_due or due)


def days_late(facts: ClassFacts, student: str, attempt: Attempt, settings: Settings) -> int:
    """Part of a day counts as a day. An LMS's bare flag proves one day, and no more."""
    due = due_date(facts, student, settings)
    if attempt.timestamp and due:
        return max(0, math.ceil((attempt.timestamp - due) / timedelta(days=1)))
    own = facts.student(student)
    extended = own.extension or student in settings.extensions.get(facts.name, {})
    return int(attempt.flagged_late and not extended)


def contenders(hand_ins: Sequence[Attempt], settings: Settings) -> list[Attempt]:
    """The attempts that may count."""
    attempts = without_repeats(hand_ins)
    return attempts if settings.attempts == "best" else attempts[-1:]


def digests_in(result: Result, author: str, master: Master) -> dict[str, str]:
    """What a mark on each question, and a comment on each task, belongs to.

    Strangers often leave the same question blank, or write the same short code. So a mark on
    those belongs to the author's work alone.
    """
    private = short_digest([master.name, author])
    texts = {question.id: question.answer_in(result.answers) for question in master.questions}
    written = {name: answer_digest(text) if text else private for name, text in texts.items()}
    return dict.fromkeys(master.tasks, private) | written


def question_score(given: Given, question: Question, digest: str, is_blank: bool) -> CellScore:
    score, ticks, doubt = worth(given.mark, question)
    if given.is_old and score is not None:
        ticks, doubt = (), CHANGED
    return CellScore(
        0.0 if is_blank else None, score, None, given.comment or "", ticks, digest, doubt
    )


class Scorer:
    """Gives the standings in one assignment or checkpoint. It changes no fact."""

    def __init__(self, facts: Facts, master: Master, settings: Settings) -> None:
        self.facts, self.master, self.settings = facts.classes[master.name], master, settings
        self.history, self.names = facts.history, facts.names
        self.teams = self.facts.teams(list(facts.names))
        self.free = tuple(sorted(settings.free_tests(master)))
        graded: list[Test | Question] = [*master.tests, *master.questions]
        self.most = {cell.id: cell.points for cell in graded}
        self.titles = {test.id: test.task for test in master.tests}
        self.titles |= {question.id: question.heading for question in master.questions}
        settled = [each.settled for each in self.facts.students.values() if each.settled]
        self.settled = {*settled, *settings.settled.get(master.name, [])}

    def standing(self, student: str) -> Standing:
        own, members = self.facts.student(student), self.teams[student]
        hand_ins = self.facts.attempts_of(members)
        attempts = without_repeats(hand_ins)
        who = Standing(student, self.names[student], group=own.group, members=members)
        if not attempts and (student in self.facts.written or student not in self.facts.rows):
            return who
        attempt = self.counted(student, attempts) if attempts else None
        graded = self.facts.graded.get(attempt.work) if attempt else None
        result, written = Result(), None
        if attempt and graded:
            result = self._as_shown(graded.result, attempt)
            answers = self.answers(attempt, result, hand_ins)
            cells = dict(self._cells(student, attempt, result, answers))
            rows = {name: cell.row for name, cell in cells.items()}
            written = Written(attempt.work, members, rows, answers, self.most)
            attention = list(self._attention(attempt, result, hand_ins))
        else:  # Only nbgrader has graded it, or its result is damaged.
            rows = dict.fromkeys(self.most, Row()) | self.facts.rows.get(student, {})
            cells = {name: CellScore.of(row) for name, row in rows.items()}
            attention = [NOT_RUN]
        days = days_late(self.facts, student, attempt, self.settings) if attempt else 0
        penalties = dict.fromkeys(self.master.cell_notebooks.values(), 0.0)
        for name, notebook in self.master.cell_notebooks.items():
            penalties[notebook] += self._share_lost(days) * cells[name].score
        unmarked = [name for name in self.most if cells[name].row.awaits]
        status = Status.NEEDS_MANUAL if unmarked else Status.GRADED
        return replace(
            who,
            status=Status.NEEDS_ATTENTION if attention else status,
            hand_ins=hand_ins,
            attempts=attempts,
            attempt=attempt,
            result=result,
            cells=cells,
            points={name: _sum(cells, names) for name, names in self.master.points.items()},
            days_late=days,
            penalties=penalties,
            unmarked=unmarked,
            stale={n: f"{self.titles[n]} {cells[n].doubt}" for n in unmarked if cells[n].doubt},
            attention=attention,
            free=self.free,
            reveal=own.reveal,
            written=written,
        )

    def counted(self, student: str, attempts: Sequence[Attempt]) -> Attempt:
        """The attempt that counts. Of equally good ones, it is the latest."""

        def rank(attempt: Attempt) -> tuple[bool, float]:
            graded = self.facts.graded.get(attempt.work)
            if not graded or self.settings.attempts == "latest":
                return not graded or graded.has_run, 0
            # Only the attempt that counts is marked by hand, so each written answer counts in full.
            result = self._as_shown(graded.result, attempt)
            score = sum(q.points for q in self.master.questions if q.answer_in(result.answers))
            score += sum(v.score for test, v in result.verdicts.items() if test in self.most)
            days = days_late(self.facts, student, attempt, self.settings)
            return graded.has_run, round(score * (1 - self._share_lost(days)), 6)

        return max(reversed(attempts), key=rank) if len(attempts) > 1 else attempts[0]

    def answers(
        self, attempt: Attempt, result: Result, hand_ins: Sequence[Attempt]
    ) -> dict[str, tuple[str, ...]]:
        """For each question and task: the digest of this attempt's answer, then the others'."""
        return {
            name: tuple(
                dict.fromkeys([now, *(d for a in hand_ins for d in a.answers.get(name, ()))])
            )
            for name, now in digests_in(result, attempt.author, self.master).items()
        }

    def _share_lost(self, days: int) -> float:
        return min(1, days * self.settings.late_percent_per_day / 100)

    def _as_shown(self, result: Result, attempt: Attempt) -> Result:
        free = {test: Verdict(self.most[test], passed=True) for test in self.free}
        return replace(
            result,
            verdicts=result.verdicts | free,
            repairs=[*result.repairs, *attempt.notes],
            attention=[*result.attention, *attempt.attention],
        )

    def _cells(
        self, student: str, attempt: Attempt, result: Result, answers: dict[str, tuple[str, ...]]
    ) -> Iterator[tuple[str, CellScore]]:
        own, master = self.facts.student(student), self.master
        for test in master.tests:
            yield test.id, self._test_score(test, own, attempt, result)
        for task in master.tasks:
            given = self.history.given(master.name, student, task, answers[task])
            yield task, CellScore(0.0, comment=given.comment or "")
        for question in master.questions:
            digests, is_blank = answers[question.id], not question.answer_in(result.answers)
            given = self.history.given(master.name, student, question.id, digests)
            cell = question_score(given, question, digests[0], is_blank)
            if adjustment := own.adjustments.get(question.id):
                cell = replace(cell, extra_credit=adjustment.extra_credit)
            yield question.id, cell

    def _test_score(self, test: Test, own: Student, attempt: Attempt, result: Result) -> CellScore:
        verdict = result.verdicts.get(test.id)
        automatic = float(verdict.score) if verdict else None
        if not (given := own.adjustments.get(test.id)):
            return CellScore(automatic)
        # A free test gives more than the part marks that a marker gave for failing it.
        override = None if test.id in self.free and given.automatic != automatic else given.override
        has_changed = _code_changed(given, attempt, result.answers.get(test.task, ""), automatic)
        doubt = doubt_about_points(override, given.out_of, test.points) if override else ""
        # Extra credit is added to the test's own score, so it is in doubt when that score moves.
        if not doubt and given.extra_credit and (has_changed or automatic != given.automatic):
            doubt = f"changed after it got {given.extra_credit:g} of extra credit"
        elif not doubt and override is not None and has_changed:
            doubt = CHANGED
        return CellScore(automatic, override, given.extra_credit, doubt=doubt)

    def _attention(
        self, attempt: Attempt, result: Result, hand_ins: Sequence[Attempt]
    ) -> Iterator[str]:
        rivals = [self.facts.graded.get(each.work) for each in contenders(hand_ins, self.settings)]
        if not self.is_settled(hand_ins):
            yield from result.attention
            for graded in rivals:
                if graded and graded.result.fault and result.answers:
                    yield f"Grading stopped ({graded.result.fault}), so an earlier result stands."
            distinct = without_repeats(hand_ins)
            if other := undated_rival(distinct):
                one, two = (each.author.lstrip("/") for each in (other, distinct[-1]))
                yield (
                    f"{one} and {two} handed in different work, and nothing says which is later. "
                    f"That of {attempt.author.lstrip('/')} was graded. Take out the work that "
                    "shouldn't count, and grade again."
                )
        rivals.append(self.facts.graded[attempt.work])
        if not all(graded and graded.has_met(self.master) for graded in rivals):
            yield NOT_RUN

    def is_settled(self, hand_ins: Sequence[Attempt]) -> bool:
        """Settling belongs to the latest attempt, so a later one is looked at afresh."""
        return any({each.work, each.code} & self.settled for each in without_repeats(hand_ins)[-1:])


def _sum(cells: dict[str, CellScore], names: dict[str, float]) -> float | None:
    if all(cells[name].is_unmarked for name in names):
        return None
    return float(sum(cells[name].score for name in names))


def _code_changed(given: Adjustment, attempt: Attempt, code: str, score: float | None) -> bool:
    """Releases differ on which imports and helpers they list with a task. That is no change."""
    if given.code is None:
        return True
    if given.work == attempt.work or given.code == code:
        return False
    fewer, more = sorted((set(BETWEEN_STATEMENTS.split(c)) for c in (given.code, code)), key=len)
    return not (given.automatic == score and fewer <= more)
