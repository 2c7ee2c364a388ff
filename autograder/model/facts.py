"""All that is known of a class. Each fact is kept once, and the scores are worked out from them.

The gradebook stores these classes, so a new field needs a default.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from autograder.model.attempts import Attempt, group_author, in_order
from autograder.model.marks import History
from autograder.model.results import Result


@dataclass(frozen=True)
class Adjustment:
    """A marker's override or extra credit, for one student and one cell."""

    override: float | None = None  # Of a test's score.
    extra_credit: float | None = None
    # What the marker saw, so that we can tell when it needs another look.
    work: str = ""  # Empty if it had changed already when an older kit last saw it.
    automatic: float | None = None
    out_of: float | None = None


@dataclass(frozen=True)
class Student:
    """What belongs to one student in one assignment, whatever their group."""

    group: str = ""
    extension: timedelta | None = None  # From nbgrader.
    lms_due: datetime | None = None  # Their own due date in Moodle.
    adjustments: dict[str, Adjustment] = field(default_factory=dict)  # By cell.
    settled: str = ""  # The work that counted when `c.Hangman.settled` first named them.
    reveal: bool = False  # Whether their feedback shows hidden cases.
    is_listed: bool = False  # Whether they are on the last roster given.
    first_run: int | None = None  # The first grading run that knew of them.


class Row(NamedTuple):
    """What nbgrader holds on one cell of one student."""

    automatic: float | None = None
    manual: float | None = None
    extra_credit: float | None = None
    comment: str = ""
    awaits: bool = False  # It needs a marker.


@dataclass(frozen=True)
class Written:
    """What we last wrote in nbgrader's rows for one student, and what those rows were about."""

    work: str
    rows: dict[str, Row]
    # By question: the digest of their answer, then of their earlier ones. A task's is for comments.
    answers: dict[str, tuple[str, ...]]
    points: dict[str, float]  # Each cell's maximum.


@dataclass
class ClassFacts:
    """The facts of one assignment, or one checkpoint."""

    name: str
    id: str = ""  # nbgrader's, if it has the assignment yet.
    due: datetime | None = None  # From the settings, or else the gradebook. All times are in UTC.
    extensions: dict[str, datetime] = field(default_factory=dict)  # From the settings, by student.
    settled: list[str] = field(default_factory=list)  # From the settings: students, and codes.
    students: dict[str, Student] = field(default_factory=dict)
    attempts: dict[str, tuple[Attempt, ...]] = field(default_factory=dict)  # By author.
    graded: dict[str, Result] = field(default_factory=dict)  # By work.
    written: dict[str, Written] = field(default_factory=dict)  # By student.
    rows: dict[str, dict[str, Row]] = field(default_factory=dict)  # As nbgrader has them now.

    def student(self, student: str) -> Student:
        return self.students.get(student) or Student()

    def update(self, student: str, **changes: Any) -> None:
        self.students[student] = replace(self.student(student), **changes)

    def adjust(self, student: str, cell: str, adjustment: Adjustment) -> None:
        self.update(student, adjustments=self.student(student).adjustments | {cell: adjustment})

    def note_row(self, student: str, cell: str, row: Row) -> None:
        """Remember what nbgrader's row holds, to tell later whether someone has edited it."""
        written = self.written[student]
        self.written[student] = replace(written, rows=written.rows | {cell: row})

    def teams(self, students: Iterable[str]) -> dict[str, tuple[str, ...]]:
        """For each of these students, their group's members today. Alone, that is themselves."""
        groups = defaultdict(list)
        for student in sorted(students):
            groups[self.student(student).group].append(student)
        return {
            student: tuple(members) if group else (student,)
            for group, members in groups.items()
            for student in members
        }

    def attempts_of(self, members: tuple[str, ...]) -> list[Attempt]:
        """A group's attempts are those of its members today. The oldest comes first."""
        authors = [*members, group_author(self.student(members[0]).group)]
        return in_order(each for author in authors for each in self.attempts.get(author, ()))

    def due_date(self, student: str) -> datetime | None:
        """An extension in the settings comes before the gradebook's and Moodle's."""
        if student in self.extensions or not self.due:
            return self.extensions.get(student)
        own = self.student(student)
        return max(self.due + (own.extension or timedelta()), own.lms_due or self.due)

    def days_late(self, student: str, attempt: Attempt) -> int:
        """Part of a day counts as a day. An LMS's bare flag proves one day, and no more."""
        if attempt.timestamp and (due := self.due_date(student)):
            return max(0, math.ceil((attempt.timestamp - due) / timedelta(days=1)))
        is_extended = self.student(student).extension or student in self.extensions
        return int(attempt.flagged_late and not is_extended)

    def next_run(self) -> int:
        runs = [each.last_run for attempts in self.attempts.values() for each in attempts]
        return max([*runs, *(each.first_run or 0 for each in self.students.values()), 0]) + 1


@dataclass
class Facts:
    """The facts of an assignment and its checkpoints, which share their marks."""

    classes: dict[str, ClassFacts]
    history: History = field(default_factory=History)
    names: dict[str, str] = field(default_factory=dict)  # Of everyone in the gradebook, by id.
