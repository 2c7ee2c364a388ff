"""What the gradebook holds on one student's assignment."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from autograder.model.hand_ins import Origin
from autograder.model.results import Result
from autograder.model.submissions import Group


@dataclass(frozen=True)
class Mark:
    """One cell's row of marks."""

    automatic: float | None = None
    manual: float | None = None
    extra_credit: float | None = None
    awaits_marker: bool = False

    @property
    def score(self) -> float:
        earned = self.automatic if self.manual is None else self.manual
        return (earned or 0) + (self.extra_credit or 0)


@dataclass(frozen=True)
class Attempt:
    """One hand-in, and what grading found in it."""

    work: str  # The digest of its files. Empty if they weren't kept, as release 1 kept none.
    result: Result
    fault: str = ""  # Why the grader couldn't get through it. Then `result` is old, or empty.
    saved_at: float = 0  # When its newest file was saved.
    # These are the submission's.
    timestamp: datetime | None = None
    flagged_late: bool = False
    upload: int = 0
    origin: Origin | None = None
    group: Group | None = None
    notes: tuple[str, ...] = ()
    attention: tuple[str, ...] = ()
    # nbgrader's exchange finds feedback by this secret, and by the names of the notebooks.
    secret: str = ""
    notebooks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Record:
    student: str
    name: str = ""
    result: Result | None = None  # Of the attempt that counts. None until something is handed in.
    marks: dict[str, Mark] = field(default_factory=dict)  # By cell.
    comments: dict[str, str] = field(default_factory=dict)  # The marker's, by cell.
    changed_answers: tuple[str, ...] = ()  # Cells whose answer changed after a manual mark.
    timestamp: datetime | None = None
    flagged_late: bool = False
    due: datetime | None = None  # The assignment's date in the gradebook.
    extension: timedelta | None = None
    penalty: float = 0
    attempts: tuple[Attempt, ...] = ()  # The oldest first.
    counted: int = 0  # The index of the attempt that counts.
    reveal: bool = False  # Whether the feedback shows hidden cases.
    # The manual marks and the comments, by cell, when the whole group last had the same.
    shared_marks: dict[str, float] = field(default_factory=dict)
    shared_comments: dict[str, str] = field(default_factory=dict)
    ticks: dict[str, Any] = field(default_factory=dict)  # The rubric's items, by question.

    @property
    def attempt(self) -> Attempt | None:
        """The one that counts."""
        return self.attempts[self.counted] if self.attempts else None

    @property
    def group(self) -> str:
        return self.attempt.group.name if self.attempt and self.attempt.group else ""

    @property
    def origin(self) -> Origin | None:
        """An LMS takes feedback on the newest attempt that it has, whichever one counts."""
        return next((each.origin for each in reversed(self.attempts) if each.origin), None)

    @property
    def attempt_note(self) -> str:
        count = len(self.attempts)
        which = "the latest" if self.counted == count - 1 else f"number {self.counted + 1}"
        return f"Of your {count} attempts, {which} counts." if count > 1 else ""

    def is_flagged(self, cell: str) -> bool:
        """Whether the answer changed after it was marked, and nobody has looked at it since."""
        return cell in self.changed_answers and self.marks.get(cell, Mark()).awaits_marker
