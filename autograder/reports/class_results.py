"""Where the whole class stands."""

from dataclasses import dataclass, field
from pathlib import Path

from autograder.course.master import Master
from autograder.mark.ticks import SecondMark
from autograder.model.standing import Standing


@dataclass
class ClassResults:
    master: Master
    folder: Path
    standings: dict[str, Standing] = field(default_factory=dict)  # By student.
    changes: dict[str, str] = field(default_factory=dict)  # How the last grading changed a score.
    warnings: list[str] = field(default_factory=list)
    second_marks: list[SecondMark] = field(default_factory=list)
    ran: int = 0  # The submissions whose code was run.

    def with_status(self, status: str) -> list[Standing]:
        return [standing for standing in self.standings.values() if standing.status == status]

    @property
    def late(self) -> list[Standing]:
        return [standing for standing in self.standings.values() if standing.days_late]

    @property
    def handed_in(self) -> list[Standing]:
        return [standing for standing in self.standings.values() if standing.status != "missing"]

    @property
    def to_mark(self) -> list[Standing]:
        """Those with a cell that waits for a person, whether or not they need attention too."""
        return [standing for standing in self.standings.values() if standing.unmarked]
