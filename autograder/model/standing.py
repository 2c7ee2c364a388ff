"""Work out each student's standing from the facts, today's masters and the settings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from autograder.course.cells import Test
from autograder.course.master import Master
from autograder.course.questions import BETWEEN_STATEMENTS, Question, RubricItem
from autograder.course.settings import Settings
from autograder.model.attempts import Attempt, Origin, undated_rival, without_repeats
from autograder.model.facts import Adjustment, Facts, Row, Written
from autograder.model.marks import Given, digests_in, doubt_about_points, worth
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
    given: Given = field(default=Given(), repr=False)  # Where its mark and comment come from.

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


@dataclass
class Standing:
    student: str
    name: str = ""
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
    is_settled: bool = False  # The instructor lets their latest attempt's score stand.
    free: tuple[str, ...] = ()  # The tests that everyone earns.
    reveal: bool = False
    written: Written | None = None  # For nbgrader's rows. None if we have no result to put there.

    @property
    def status(self) -> Status:
        if not self.result:
            return Status.MISSING
        if self.attention:
            return Status.NEEDS_ATTENTION
        return Status.NEEDS_MANUAL if self.unmarked else Status.GRADED

    @property
    def label(self) -> str:
        has_name = self.name not in ("", self.student)
        return f"{self.name} ({self.student})" if has_name else self.student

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


def contenders(attempts: Sequence[Attempt], settings: Settings) -> Sequence[Attempt]:
    """Those that may count, of the attempts that `without_repeats` gives."""
    return attempts if settings.attempts == "best" else attempts[-1:]


def question_score(
    given: Given, question: Question, digest: str, result: Result | None
) -> CellScore:
    score, ticks, doubt = worth(given.mark, question)
    if given.is_old and score is not None:
        ticks, doubt = (), CHANGED
    automatic = 0.0 if result and not question.answer_in(result.answers) else None  # A blank is 0.
    return CellScore(automatic, score, None, given.comment or "", ticks, digest, doubt, given)


class Scorer:
    """Gives the standings in one assignment or checkpoint. It changes no fact."""

    def __init__(self, facts: Facts, master: Master, settings: Settings) -> None:
        self.facts, self.master, self.settings = facts.classes[master.name], master, settings
        self.history, self.names = facts.history, facts.names
        self.teams = self.facts.teams(facts.names)
        self.free = tuple(sorted(settings.free_tests(master)))
        self.most = {name: cell.points for name, cell in master.graded_cells.items()}
        self.titles = {test.id: test.task for test in master.tests}
        self.titles |= {question.id: question.heading for question in master.questions}
        settled = [each.settled for each in self.facts.students.values() if each.settled]
        self.settled = {*settled, *self.facts.settled}

    def standing(self, student: str) -> Standing:
        own, members = self.facts.student(student), self.teams[student]
        standing = Standing(student, self.names[student], own.group, members)
        standing.free, standing.reveal = self.free, own.reveal
        standing.hand_ins = self.facts.attempts_of(members)
        standing.attempts = attempts = without_repeats(standing.hand_ins)
        if attempts:
            # Of equally good attempts, the latest counts.
            standing.attempt = max(reversed(attempts), key=lambda each: self._rank(student, each))
            standing.days_late = self.facts.days_late(student, standing.attempt)
            standing.is_settled = bool({attempts[-1].work, attempts[-1].code} & self.settled)
        elif student in self.facts.written or student not in self.facts.rows:
            return standing
        if standing.attempt and standing.attempt.work in self.facts.graded:
            self._score(standing, standing.attempt)
        else:  # Only nbgrader has graded it, or its result is damaged.
            rows = dict.fromkeys(self.most, Row()) | self.facts.rows.get(student, {})
            standing.cells = {name: CellScore.of(row) for name, row in rows.items()}
            standing.result, standing.attention = Result(), [NOT_RUN]
        self._add_up(standing)
        return standing

    def _rank(self, student: str, attempt: Attempt) -> tuple[bool, float]:
        """The attempt with the highest rank counts."""
        if not (result := self.facts.graded.get(attempt.work)):
            return True, 0
        if self.settings.attempts == "latest":
            return result.has_run, 0
        # Only the attempt that counts is marked by hand, so each written answer counts in full.
        score = sum(q.points for q in self.master.questions if q.answer_in(result.answers))
        verdicts = self._as_shown(attempt).verdicts
        score += sum(verdict.score for test, verdict in verdicts.items() if test in self.most)
        share_lost = self._share_lost(self.facts.days_late(student, attempt))
        return result.has_run, round(score * (1 - share_lost), 6)

    def _score(self, standing: Standing, attempt: Attempt) -> None:
        """Fill in the result and the cells."""
        student, cells, master = standing.student, standing.cells, self.master
        standing.result = result = self._as_shown(attempt)
        adjustments = self.facts.student(student).adjustments
        answers = digests_in(master, attempt, result, standing.hand_ins)
        for test in master.tests:
            cells[test.id] = self._test_score(test, adjustments.get(test.id), result)
        for task in master.tasks:
            given = self.history.given(master.name, student, task, answers[task])
            cells[task] = CellScore(0.0, comment=given.comment or "")
        for question in master.questions:
            given = self.history.given(master.name, student, question.id, answers[question.id])
            cell = question_score(given, question, answers[question.id][0], result)
            extra_credit = adjustments.get(question.id, Adjustment()).extra_credit
            cells[question.id] = replace(cell, extra_credit=extra_credit)
        rows = {name: cell.row for name, cell in cells.items()}
        standing.written = Written(attempt.work, rows, answers, self.most)
        standing.attention = list(self._attention(standing, attempt, result))

    def _add_up(self, standing: Standing) -> None:
        """Fill in what follows from the cells."""
        cells, share_lost = standing.cells, self._share_lost(standing.days_late)
        standing.points = {name: _sum(cells, names) for name, names in self.master.points.items()}
        standing.penalties = {notebook.name: 0 for notebook in self.master.notebooks}
        for name, graded in self.master.graded_cells.items():
            standing.penalties[graded.notebook] += share_lost * cells[name].score
            if cells[name].row.awaits:
                standing.unmarked.append(name)
            if cells[name].doubt:
                standing.stale[name] = f"{self.titles[name]} {cells[name].doubt}"

    def _share_lost(self, days: int) -> float:
        return min(1, days * self.settings.late_percent_per_day / 100)

    def _as_shown(self, attempt: Attempt) -> Result:
        result = self.facts.graded[attempt.work]
        free = {test: Verdict(self.most[test], passed=True) for test in self.free}
        return replace(
            result,
            verdicts=result.verdicts | free,
            repairs=[*result.repairs, *attempt.notes],
            attention=[*result.attention, *attempt.attention],
        )

    def _test_score(self, test: Test, given: Adjustment | None, result: Result) -> CellScore:
        verdict = result.verdicts.get(test.id)
        automatic = float(verdict.score) if verdict else None
        if not given:
            return CellScore(automatic)
        has_moved = given.automatic != automatic
        has_changed = _is_rewritten(test.task, self.facts.graded.get(given.work), result, has_moved)
        # A free test gives more than the part marks that a marker gave for failing it.
        override = None if test.id in self.free and has_moved else given.override
        doubt = doubt_about_points(override, given.out_of, test.points) if override else ""
        # Extra credit is added to the test's own score, so it is in doubt when that score moves.
        if not doubt and given.extra_credit and (has_changed or has_moved):
            doubt = f"changed after it got {given.extra_credit:g} of extra credit"
        elif not doubt and override is not None and has_changed:
            doubt = CHANGED
        return CellScore(automatic, override, given.extra_credit, doubt=doubt)

    def _attention(self, standing: Standing, attempt: Attempt, result: Result) -> Iterator[str]:
        graded = self.facts.graded
        rivals = [graded.get(each.work) for each in contenders(standing.attempts, self.settings)]
        if not standing.is_settled:
            yield from result.attention
            for rival in rivals:
                if rival and rival.fault and result.answers:
                    yield f"Grading stopped ({rival.fault}), so an earlier result stands."
            if other := undated_rival(standing.attempts):
                one, two = (each.author.lstrip("/") for each in (other, standing.attempts[-1]))
                yield (
                    f"{one} and {two} handed in different work, and nothing says which is later. "
                    f"That of {attempt.author.lstrip('/')} was graded. Take out the work that "
                    "shouldn't count, and grade again."
                )
        if not all(each and each.has_met(self.master) for each in [*rivals, graded[attempt.work]]):
            yield NOT_RUN


def _sum(cells: dict[str, CellScore], names: dict[str, float]) -> float | None:
    if all(cells[name].is_unmarked for name in names):
        return None
    return float(sum(cells[name].score for name in names))


def _is_rewritten(task: str, then: Result | None, now: Result, score_has_moved: bool) -> bool:
    """Releases differ on which imports and helpers they list with a task. That is no change."""
    if not then:
        return True
    old, new = then.answers.get(task, ""), now.answers.get(task, "")
    fewer, more = sorted((set(BETWEEN_STATEMENTS.split(code)) for code in (old, new)), key=len)
    return old != new and (score_has_moved or not fewer <= more)
