"""Failures that aren't wrong answers: a task that isn't started, or that waits on something."""

import ast
import re
import warnings
from collections.abc import Collection
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from hangman_lab.checks.attempt import Problem, RemoteFunction, problem_from
from hangman_lab.checks.own_code import definition_of, is_own_function, lines_dropped, names_reached
from hangman_lab.checks.quiet import compiled, passes, state_of_checks
from hangman_lab.checks.report import Report
from hangman_lab.checks.setting import checking, current
from hangman_lab.notebooks.names import does_nothing

UNWRITTEN = NotImplementedError.__name__


@dataclass(frozen=True)
class Readiness:
    task: str
    names: dict[str, Any]
    helpers: Collection[str]  # The other tasks that the check itself calls.

    @property
    def is_remote(self) -> bool:
        return isinstance(self.names.get(self.task), RemoteFunction)

    def undefined(self) -> Report | None:
        if callable(self.names.get(self.task)):
            return None
        advice = f"Run the cell with `def {self.task}`, and fix any error that it shows."
        return self._not_started(advice, "Python doesn't know a function of this name yet")

    def of_case(self, problem: Problem | None) -> Report | None:
        """Why a failed case, which ended with `problem`, says nothing about the task's own code."""
        if problem and problem.kind == UNWRITTEN:
            return self._unwritten(problem)
        if problem and "#" not in problem.file:  # With a "#", that code came from a saved file.
            outline, name = current().outline, _unknown_name(problem)
            if name in outline.given or name in outline.tasks_before(self.task):
                return self._run_above(name)
        return None if self.is_remote else self._failing_helper()

    def of_check(self, problem: Problem, in_own_line: bool) -> Report | None:
        """Why the check's own code stopped. `in_own_line` is false inside a function it called."""
        if problem.kind == UNWRITTEN and not problem.message and not problem.function:
            return self._waiting("This check uses one that isn't written yet.")
        if report := self.of_case(problem):
            return report
        if in_own_line and (name := _unknown_name(problem)):
            return self._run_above(name)
        if self.helpers and problem.function != self.task and problem.kind != "AssertionError":
            used = " and ".join(self.helpers)
            details = str(problem).replace("\n", "\n  ")
            return self._waiting(f"This check uses your {used}, and couldn't finish:\n  {details}")
        return None

    def earlier_check(self, behaviour: str) -> Report | None:
        """Why the check of this behaviour must wait: an earlier one of the same task fails."""
        cells = current().outline.checks.get(self.task, [])
        earlier = takewhile(lambda cell: behaviour not in compiled(cell).co_consts, cells)
        with checking(verdict_only=True):
            if self.is_remote or state_of_checks(earlier, self.names) == "passed":
                return None
        advice = f"It fails an earlier check. Fix that first, and then see whether it {behaviour}."
        return self._waiting(advice, "waiting on its other checks")

    def _unwritten(self, problem: Problem) -> Report | None:
        # The grader never loads a task that the student hasn't touched.
        if problem.function == self.task and (self.is_remote or _is_begun(self.names[self.task])):
            return None
        if problem.function == self.task or problem.message.startswith(f"{self.task} "):
            advice = "Replace `raise NotImplementedError()` with your code."
            return self._not_started(problem.message or advice)
        advice = f"Write {problem.function} first, and run its cell."
        return self._waiting(problem.message or advice)

    def _run_above(self, name: str) -> Report:
        advice = "Run the cell above that provides it, or choose Run ▸ Run All Above Selected Cell."
        return self._waiting(advice, f"Python doesn't know {name} yet")

    def _failing_helper(self) -> Report | None:
        """Blame the first earlier task that is used here, and that fails its own checks."""
        by_task = names_reached(self.names[self.task])
        used = by_task.union(self.helpers, *(names_reached(self.names[h]) for h in self.helpers))
        for name in current().outline.tasks_before(self.task):
            if name in used and name in self.names and not passes(name, self.names):
                user = "It" if name in by_task else "This check"
                advice = "which doesn't pass its own checks yet. Fix that first."
                return self._waiting(f"{user} uses {name}, {advice}")
        return None

    def _not_started(self, advice: str, headline: str = "not started") -> Report:
        return Report("not started", f"○ {self.task}: {headline}.\n  {advice}")

    def _waiting(self, advice: str, headline: str = "waiting on an earlier task") -> Report:
        return Report("waiting", f"◔ {self.task}: {headline}.\n  {advice}")


def syntax_error_in_last_try(task: str, names: dict[str, Any]) -> Problem | None:
    """What stopped the last cell that tried to define `task`. Python then keeps any older one."""
    defines = re.compile(rf"^\s*def\s+{re.escape(task)}\b", re.M)
    history = names.get("_ih")  # IPython's list of the cells that have run.
    tries = [cell for cell in history if defines.search(cell)] if type(history) is list else []
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            for source in tries[-1:]:
                compile(source, "cell", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    except SyntaxError as error:
        lines = tries[-1].split("\n")
        error.text = lines[min(error.lineno or 1, len(lines)) - 1]
        error.lineno = (error.lineno or 1) + lines_dropped(tries[-1])
        return problem_from(error)
    return None


def _unknown_name(problem: Problem) -> str:
    found = problem.kind == "NameError" and re.match(r"name '(\w+)'", problem.message)
    return found[1] if found else ""


def _is_begun(function: Any) -> bool:
    """Whether the function holds more than the handout's `raise NotImplementedError()`."""
    definition = definition_of(function.__code__) if is_own_function(function) else None
    body = definition.body if definition else []
    return not all(does_nothing(line) or isinstance(line, ast.Raise) for line in body)
