"""What a task's name is bound to while a test cell runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from autograder.course.errors import MachineFault
from autograder.judge.plans import BatchResults, Plan, planned_call
from autograder.sandbox.connection import CRASHED
from autograder.sandbox.outcomes import RAN_OUT, act_out
from autograder.sandbox.remote import Remote
from hangman_lab.checks.attempt import Keyboard, Outcome, Problem, RemoteFunction


@dataclass
class CellCalls:
    """The calls that one test cell makes to the student's code."""

    remote: Remote
    seconds: float  # For each.
    batch: BatchResults | None = None
    made: Plan = field(default_factory=Plan)
    all_from_batch: bool = True
    problems: list[Problem] = field(default_factory=list)
    fault: MachineFault | None = None  # Kept here, since the cell may catch any exception.

    @property
    def fatal(self) -> Problem | None:
        """What ended the child, after which the cell is lost."""
        last = self.problems[-1] if self.problems else None
        return last if last and (last.kind in RAN_OUT or last == CRASHED) else None

    def make(
        self,
        task: str,
        arguments: Sequence[Any],
        keywords: Mapping[str, Any],
        keyboard: Keyboard | None,
    ) -> Outcome:
        if self.fatal:
            return Outcome(problem=self.fatal)
        call = planned_call(task, arguments, keywords, keyboard)
        if not (outcome := self.batch and self.batch.take(call, keyboard)):
            self.all_from_batch = False
            try:
                outcome = self.remote.call(task, arguments, keywords, keyboard, self.seconds)
            except MachineFault as fault:
                self.fault = fault
                raise
        self.made.note(call, outcome)
        if outcome.problem:
            self.problems.append(outcome.problem)
        return outcome


class Proxy(RemoteFunction):
    """Acts as the student's function, for `check` and for a plain `assert` alike."""

    def __init__(self, task: str, calls: CellCalls) -> None:
        self.__name__, self.calls = task, calls

    def attempt(
        self, arguments: Sequence[Any], keywords: Mapping[str, Any], keyboard: Keyboard | None
    ) -> Outcome:
        return self.calls.make(self.__name__, arguments, keywords, keyboard)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return act_out(self.attempt(arguments, keywords, _own_keyboard), arguments, keywords)


def _own_keyboard(screen: str) -> str | None:
    """Pass the student's `input` to whatever the test has put in place of ours."""
    print(screen, end="")
    try:
        return input("")
    except (EOFError, StopIteration, IndexError):
        return None
