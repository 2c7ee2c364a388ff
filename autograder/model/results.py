"""What grading found in one submission. The gradebook stores it, so fields need defaults."""

from dataclasses import dataclass, field
from typing import Any

from autograder.course.master import Master


@dataclass
class Verdict:
    """The result of one test cell."""

    score: float = 0
    passed: bool = False
    state: str = "wrong"  # Or "not started", "waiting" or "too slow", when it didn't pass.
    mistake: str = ""  # The kind of mistake, if it was recognised.
    hint: str = ""
    shown: str = ""  # For the student: holds nothing of the hidden tests.
    detail: str = ""  # For the instructor, and for --reveal.
    followed_through: bool = False  # Judged with correct versions of the earlier tasks.
    failed_visible: bool = False  # The part of the cell that students can see fails too.
    # What `shown` says, with its line and trace, for `Report.from_data`. The student's code can
    # write anything here, so only that student sees it.
    report: dict[str, Any] | None = None


@dataclass
class Result:
    fingerprint: str = ""  # It starts with the course's. Empty if the work should run again.
    verdicts: dict[str, Verdict] = field(default_factory=dict)  # By test cell.
    answers: dict[str, str] = field(default_factory=dict)  # The student's, by task or question.
    pictures: dict[str, list[str]] = field(default_factory=dict)  # By question, as data: URIs.
    # For a task that failed: each statement of its answer, after the number of its first line.
    listings: dict[str, list[list[Any]]] = field(default_factory=dict)
    repairs: list[str] = field(default_factory=list)
    attention: list[str] = field(default_factory=list)  # Why something couldn't be graded.
    # Why the grader couldn't get through the submission. The rest may be from an earlier run.
    fault: str = ""
    masters: str = ""  # The digest of the masters that it met. Older kits stored none.

    @classmethod
    def stopped(cls, master: Master, reason: str) -> "Result":
        """For a submission that the grader couldn't get through."""
        return cls(
            verdicts={test.id: Verdict(state="not started") for test in master.tests},
            attention=[f"Grading stopped on this submission ({reason})."],
            fault=reason,
        )

    @property
    def has_run(self) -> bool:
        return not self.fault or bool(self.answers)

    def has_met(self, master: Master) -> bool:
        """Whether it is for today's tests."""
        is_for_others = self.fingerprint and not self.fingerprint.startswith(master.tests_digest)
        return not is_for_others and all(test.id in self.verdicts for test in master.tests)
