"""`check`: test one behaviour of a task, and explain the smallest case that fails."""

import inspect
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from types import EllipsisType, TracebackType
from typing import Any

from hangman_lab.checks.attempt import RemoteFunction, pretend_console, problem_from
from hangman_lab.checks.cases import ANYTHING, Case, Mistake, NoPointGoingOn, Unchanged
from hangman_lab.checks.deadline import Deadline, Stop, TooSlow
from hangman_lab.checks.failure import CheckFailed, explained, wrong
from hangman_lab.checks.own_code import is_own_function, names_in
from hangman_lab.checks.plain import is_plain, plain
from hangman_lab.checks.readiness import Readiness, syntax_error_in_last_try
from hangman_lab.checks.report import Report
from hangman_lab.checks.setting import current
from hangman_lab.checks.showing import show
from hangman_lab.outline import under_nbgrader

SYNTAX_ERROR = Mistake(
    "syntax error", "Fix that line, or the one above it, and run its cell again."
)


class check:
    """Check one behaviour of the task named `task`. Each line inside is a case:

        with check("find_positions", "finds every copy") as case:
            case("o", "noon", gives=[1, 2])

    `hint` is shown for a wrong result. With `unchanged`, a case also fails if the function changes
    its arguments; `unchanged="only"` lets a wrong value pass, as other checks charge for that.
    `loose` lets the right content pass in a near type, such as a tuple for a list.
    With `waits`, a failure is shown only once the task's earlier checks pass.
    """

    def __init__(
        self,
        task: str,
        behaviour: str,
        hint: str = "",
        unchanged: Unchanged = False,
        loose: bool = False,
        waits: bool = False,
    ) -> None:
        self.task, self.behaviour, self.hint = task, behaviour, hint
        self.unchanged, self.loose, self.waits = unchanged, loose, waits
        self.names = sys._getframe(1).f_globals
        self.cases: list[Case] = []
        self._setting = current()
        # nbgrader runs the hidden cases too, and a trace must never show one.
        local = not isinstance(self.names.get(task), RemoteFunction)
        self._explains = self._setting.explains and local and not under_nbgrader()
        if self._setting.checks is not None:
            self._setting.checks.append(self)

    def __enter__(self) -> "check":
        caller = sys._getframe(1)
        mentioned = names_in(caller.f_code)
        self._calls_task = self.task in mentioned
        tasks = self._setting.outline.tasks or sorted(mentioned)
        called = [
            name for name in tasks if name in mentioned and is_own_function(self.names.get(name))
        ]
        helpers = [name for name in called if name != self.task]
        self._readiness = Readiness(self.task, self.names, helpers)
        self._guard = ExitStack()
        if called:  # The check calls the student's code by itself, and not only through cases.
            deadline = Deadline(self._setting.seconds, self._setting.clock, patient=True)
            self._guard.enter_context(pretend_console(deadline))
            deadline.start(caller)
            self._guard.callback(deadline.stop)
        return self

    def __call__(
        self,
        *arguments: Any,
        gives: Any = ANYTHING,
        typing: Sequence[str | EllipsisType] | None = None,
        **keywords: Any,
    ) -> Case:
        """Call the task. It should return `gives`, and ask for exactly the inputs in `typing`.

        If `typing` ends with `...`, the game is stopped there, so how it ends doesn't count.
        `mistake=Mistake(kind, hint)` names what a wrong value here means, if the other cases pass.
        """
        ends_early = self._setting.verdict_only and self._setting.checks is None
        if self._readiness.undefined() or (ends_early and any(c.complaint for c in self.cases)):
            raise NoPointGoingOn
        suspected = keywords.pop("mistake") if type(keywords.get("mistake")) is Mistake else None
        expected = gives if gives is ANYTHING else _as_plain_data(gives)
        inputs = None if typing is None else [text for text in typing if text is not ...]
        case = Case(self.task, arguments, keywords, expected, inputs, ... in (typing or ()))
        case.named = dict(zip(self._parameters(), arguments, strict=False)) | keywords
        case.unchanged, case.loose, case.suspected = self.unchanged, self.loose, suspected
        self.cases.append(case)
        case.run(self.names[self.task], traced=self._explains)
        problem = case.outcome.problem
        if problem and problem.kind in (TooSlow.__name__, NotImplementedError.__name__):
            raise NoPointGoingOn
        return case

    def __exit__(
        self, kind: object, error: BaseException | None, traceback: TracebackType | None
    ) -> bool:
        self._guard.close()
        if error and not isinstance(error, (Exception, Stop, SystemExit)):
            return False
        if not (failure := self._failure(error)):
            if not error:
                print(self._success())
            return False
        if failure.state != "wrong" and self._is_read_by_student():
            print(failure)  # Only a wrong answer is red.
            return True
        raise failure from None

    def _parameters(self) -> Sequence[str]:
        """The task's own names for its parameters. A student may have changed theirs."""
        if self.task in self._setting.outline.parameters:
            return self._setting.outline.parameters[self.task]
        function = self.names[self.task]
        return inspect.getargs(function.__code__).args if inspect.isfunction(function) else []

    def _is_read_by_student(self) -> bool:
        """Anywhere else, only an exception tells the reader that the check hasn't passed."""
        in_notebook = self.names.get("__name__") == "__main__" and "get_ipython" in self.names
        return in_notebook and not under_nbgrader()

    def _success(self) -> str:
        count = len(self.cases)
        if not count and not self._calls_task:
            return f"○ {self.task}: {self.behaviour} (checked only when your work is graded)"
        passing = " (1 check passes)" if count == 1 else f" ({count} of {count} checks pass)"
        return f"✓ {self.task}: {self.behaviour}{passing if count else ''}"

    def _failure(self, error: BaseException | None) -> CheckFailed | None:
        failed = [case for case in self.cases if case.complaint]
        report = self._readiness.undefined()
        if not (failed or error or report):
            return None
        if self._setting.verdict_only:
            return CheckFailed(Report("wrong", ""))
        if problem := syntax_error_in_last_try(self.task, self.names):
            headline = f"✗ {self.task}: Python couldn't read your cell, so it hasn't run."
            return wrong([headline, *str(problem).splitlines()], SYNTAX_ERROR)
        if failed:
            report = self._readiness.of_case(failed[-1].outcome.problem)
        elif error and not report:
            in_own_line = not (error.__traceback__ and error.__traceback__.tb_next)
            report = self._readiness.of_check(problem_from(error), in_own_line)
        if self.waits and not report:
            report = self._readiness.earlier_check(self.behaviour)
        if report:
            return CheckFailed(report)
        headline = f"✗ {self.task}: {self.behaviour}"
        if failed:
            if not error:
                headline += f" ({len(self.cases) - len(failed)} of {len(self.cases)} checks pass)"
            return explained(headline, self.cases, self.hint, self.names, self._explains)
        if isinstance(error, (Stop, SystemExit)):
            return wrong([headline, *str(problem_from(error)).splitlines()], Mistake("", self.hint))
        return None


def _as_plain_data(gives: Any) -> Any:
    if is_plain(copy := plain(gives)):
        return copy
    raise TypeError(
        f"No result can match gives={show(gives)}. "
        "Use None, numbers, strings, and lists, tuples, sets or dictionaries of them."
    )
