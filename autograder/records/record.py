"""What the gradebook holds on one student's assignment."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from autograder.records.results import Result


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
class Record:
    student: str
    name: str = ""
    result: Result | None = None  # None until something is handed in.
    marks: dict[str, Mark] = field(default_factory=dict)  # By cell.
    comments: dict[str, str] = field(default_factory=dict)  # The marker's, by cell.
    changed_answers: tuple[str, ...] = ()  # Cells whose answer changed after a manual mark.
    timestamp: datetime | None = None
    flagged_late: bool = False
    due: datetime | None = None  # The assignment's date in the gradebook.
    extension: timedelta | None = None
    penalty: float = 0
