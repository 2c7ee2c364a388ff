"""What one run of the grader knows about the whole class."""

from dataclasses import dataclass, field
from pathlib import Path

from autograder.course.master import Master
from autograder.grading.standing import Standing


@dataclass
class ClassResults:
    master: Master
    folder: Path
    standings: dict[str, Standing] = field(default_factory=dict)  # By student.
    changes: dict[str, str] = field(default_factory=dict)  # How this run changed a score.
    warnings: list[str] = field(default_factory=list)
    ran: int = 0  # The submissions whose code was run.

    def with_status(self, status: str) -> list[Standing]:
        return [standing for standing in self.standings.values() if standing.status == status]

    @property
    def late(self) -> list[Standing]:
        return [standing for standing in self.standings.values() if standing.days_late]
