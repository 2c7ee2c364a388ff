"""Run the student's functions for a widget, and put what went wrong into words."""

import operator
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from hangman_lab.checks.attempt import SECONDS, attempt
from hangman_lab.checks.deadline import TooSlow, wall_clock
from hangman_lab.checks.own_code import names_reached
from hangman_lab.checks.quiet import task_states
from hangman_lab.checks.setting import checking, current
from hangman_lab.checks.showing import show, show_call
from hangman_lab.notebooks import earlier
from hangman_lab.widgets.rehearsal import is_rehearsal, note_fault

TURN_SECONDS = 2.4  # All the calls of one turn share this, so that a fault shows within three.


class Fault(Exception):
    """Why a turn can't go on: a headline, and details such as the call and the student's line."""

    def __init__(self, headline: str, details: str = "") -> None:
        super().__init__(f"{headline}\n{details}".strip())
        self.headline, self.details = headline, details


class Unwritten(Fault):
    """The task isn't written yet."""


class TurnTooSlow(Fault):
    """The turn's time ran out."""


def print_fault(fault: Fault) -> None:
    """How a helper with no widget tells the student, and the build, what went wrong."""
    note_fault(fault)
    print(fault)


@dataclass(frozen=True)
class Returned:
    """What one call returned, as plain data."""

    task: str
    arguments: tuple[Any, ...]
    value: Any
    student: "Student"

    def require(self, condition: object, complaint: str) -> None:
        """Stop the turn with `complaint` unless `condition` holds."""
        if not condition:
            if self.value is None:
                complaint += " Does it reach a return statement?"
            call = show_call(self.task, self.arguments, {})
            raise self.student.failing_task(before=self.task) or Fault(
                f"✗ {self.task} gave a result that can't be right.",
                f"{call}\ngot  {show(self.value)}\n{complaint}",
            )


class Student:
    """The functions in a notebook's globals, looked up by name for each call."""

    def __init__(self, names: Mapping[str, Any]) -> None:
        self.names = names
        self.printed: dict[str, str] = {}  # What each task printed in this turn.
        self._clock = time.process_time if is_rehearsal() else wall_clock  # A build may be busy.
        self._ends = 0.0
        self._used: set[str] = set()  # Every function that was asked for, in any turn.
        self._states: dict[str, tuple[list[Any], str]] = {}  # Each with the code that it is for.

    def begin_turn(self) -> None:
        earlier.refresh()
        self.printed = {}
        self._ends = self._clock() + TURN_SECONDS

    def function(self, task: str) -> Callable[..., Any]:
        function: object = self.names.get(task)
        if not callable(function):
            raise Unwritten(
                f"○ Python doesn't know a function called {task} yet.",
                f"Run this notebook's first cell, and the cell with `def {task}`.",
            )
        self._used.add(task)
        return function

    def failing_task(self, before: str = "") -> Fault | None:
        """Name the earliest task in use that fails its own checks, if one does.

        The tasks that they call count too. With `before`, only those ahead of that task count.
        """
        outline = current().outline
        used = self._used.union(*(names_reached(self.names.get(name)) for name in self._used))
        for task in takewhile(lambda task: task != before, outline.tasks):
            if task in used and self.fails_checks(task):
                place = outline.headings.get(task, "").partition(":")[0] or task
                return Fault(
                    f"✗ {task} doesn't pass its checks yet, so the results here may be wrong.",
                    f"Go back to {place}, and run its checks to see why.",
                )
        return None

    def warning(self, said: Fault | None = None) -> Fault | None:
        """Wrong code may play on, so that the student sees what it does, but never in silence."""
        if isinstance(said, TurnTooSlow):  # Checking a task that never ends would double the wait.
            return None
        warning = self.failing_task()
        return None if str(warning) == str(said) else warning

    def print_faults(self, fault: Fault | None = None) -> None:
        """For a helper with no widget: tell of `fault`, and of a task that fails its checks."""
        for each in filter(None, [fault, self.warning(fault)]):
            print_fault(each)

    def fails_checks(self, task: str) -> bool:
        """False for a task that only waits for another. The checks run again when code changes."""
        names = [task, *sorted(names_reached(self.names.get(task)))]
        code = [self.names.get(name) for name in names]
        checked, state = self._states.get(task, ([], ""))
        if len(code) != len(checked) or not all(map(operator.is_, code, checked)):
            with checking(clock=self._clock):
                state = dict(task_states(dict(self.names), [task])).get(task, "passed")
            self._states[task] = code, state
        return state in ("wrong", "endless")

    def call(self, task: str, *arguments: Any) -> Returned:
        """Call a task on copies of the arguments. Raise a `Fault` if it gives no result."""
        function = self.function(task)
        seconds = min(SECONDS, self._ends - self._clock())
        if seconds <= 0:
            raise TurnTooSlow(f"✗ This took too long, so we stopped it at {task}.")
        outcome = attempt(function, arguments, seconds=seconds, clock=self._clock)
        if outcome.printed:
            self.printed[task] = self.printed.get(task, "") + outcome.printed
        problem = outcome.problem
        if not problem:
            return Returned(task, arguments, outcome.value, self)
        if problem.kind == NotImplementedError.__name__:
            name = problem.message.partition(" ")[0]  # The loader's message starts with the task.
            name = name if callable(self.names.get(name)) else problem.function or task
            advice = problem.message or "Write it and run its cell. Then try again here."
            raise Unwritten(f"○ {name} isn't written yet.", advice)
        if cause := self.failing_task(before=task):
            raise cause
        details = f"{show_call(task, arguments, {})}\n{problem}"
        if problem.kind == TooSlow.__name__:
            raise TurnTooSlow(f"✗ {task} didn't finish.", details)
        raise Fault(f"✗ {task} stopped with an error.", details)
