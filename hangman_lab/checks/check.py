"""`check`: test one behaviour of a task, and explain the smallest case that fails."""

import inspect
import io
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from types import CodeType, EllipsisType, TracebackType
from typing import Any

from hangman_lab.checks.attempt import NoMoreInput, RemoteFunction
from hangman_lab.checks.cases import ANYTHING, Case, Mistake, NoPointGoingOn
from hangman_lab.checks.deadline import TooSlow
from hangman_lab.checks.drawing import as_text
from hangman_lab.checks.plain import show
from hangman_lab.checks.report import Report
from hangman_lab.hints import diagnose
from hangman_lab.notebooks.statements import parse_cell
from hangman_lab.outline import Outline, own_outline

PRINTED_LINES = 6


class CheckFailed(AssertionError):
    """A failed check. Notebooks show its message, with no traceback."""

    def __init__(self, report: Report, behaviour: str = "", mistake: Mistake | None = None) -> None:
        super().__init__(as_text(report))
        self.report, self.state = report, report.state
        self.behaviour, self.mistake = behaviour, mistake

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()


class check:
    """Check one behaviour of the task named `task`. Each line inside is a case:

        with check("find_positions", "finds every copy") as case:
            case("o", "noon", gives=[1, 2])

    `hint` is shown when the mistake isn't one that we recognise. With `unchanged`, a case also
    fails if the function changes its arguments.
    """

    def __init__(self, task: str, behaviour: str, hint: str = "", unchanged: bool = False) -> None:
        self.task, self.behaviour, self.hint, self.unchanged = task, behaviour, hint, unchanged
        self.names = sys._getframe(1).f_globals
        self.cases: list[Case] = []

    def __enter__(self) -> "check":
        if not callable(self.names.get(self.task)):
            raise CheckFailed(
                Report(
                    "not started",
                    f"○ {self.task}: Python doesn't know a function of this name yet.\n"
                    f"  Run the cell with `def {self.task}`, and mend any error that it shows.",
                )
            )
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
        """
        inputs = None if typing is None else [text for text in typing if text is not ...]
        case = Case(self.task, arguments, keywords, gives, inputs, ... in (typing or ()))
        self.cases.append(case)
        case.run(self.names[self.task], self.unchanged)
        problem = case.outcome.problem
        if problem and problem.kind in (TooSlow.__name__, NotImplementedError.__name__):
            raise NoPointGoingOn
        return case

    def __exit__(
        self, kind: object, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        failed = [case for case in self.cases if case.complaint]
        if failed and (error is None or isinstance(error, Exception)):
            raise self._not_ready(failed[-1]) or self._wrong(failed, error is None) from None
        if isinstance(error, NotImplementedError):
            message = f"◔ {self.task}: waiting on an earlier task that this check uses."
            raise CheckFailed(Report("waiting", message), self.behaviour) from None
        if error is None:
            count = len(self.cases)
            passing = "1 check passes" if count == 1 else f"{count} of {count} checks pass"
            print(f"✓ {self.task}: {self.behaviour} ({passing})")

    def _not_ready(self, case: Case) -> CheckFailed | None:
        problem = case.outcome.problem
        if problem and problem.kind == NotImplementedError.__name__:
            if problem.function == self.task and _is_begun(self.names[self.task]):
                return None
            if problem.function == self.task or problem.message.startswith(f"{self.task} "):
                advice = problem.message or "Replace `raise NotImplementedError()` with your code."
                return CheckFailed(
                    Report("not started", f"○ {self.task}: not started.\n  {advice}")
                )
            advice = problem.message or f"Write {problem.function} first, and run its cell."
        elif culprit := _failing_helper(self.task, self.names, own_outline()):
            advice = f"It uses {culprit}, which doesn't pass its own checks yet. Mend that first."
        else:
            return None
        message = f"◔ {self.task}: waiting on an earlier task.\n  {advice}"
        return CheckFailed(Report("waiting", message), self.behaviour)

    def _wrong(self, failed: list[Case], ran_all: bool) -> CheckFailed:
        case = min(failed, key=lambda case: case.size)
        mistake = case.mistake or diagnose(case, self.cases) or Mistake("", self.hint)
        passed = len(self.cases) - len(failed)
        score = f" ({passed} of {len(self.cases)} checks pass)" if ran_all else ""
        lines = [case.call]
        if case.typing is not None:
            lines.append(f"typing    {', '.join(map(show, case.typing))}")
        lines += case.complaint + _printed_lines(case)
        message = "\n  ".join([f"✗ {self.task}: {self.behaviour}{score}", *lines])
        return CheckFailed(Report("wrong", message, mistake.hint), self.behaviour, mistake)


def _is_begun(function: Any) -> bool:
    """Whether the function holds more than the handout's `raise NotImplementedError()`."""
    if isinstance(function, RemoteFunction):  # The grader never loads an untouched one.
        return True
    try:
        return bool(parse_cell(inspect.getsource(function)))
    except (OSError, TypeError):
        return False


def _printed_lines(case: Case) -> list[str]:
    problem = case.outcome.problem
    if problem and problem.kind == NoMoreInput.__name__ and case.typing is None:
        return []
    screens = case.faulty_screens or case.screens
    lines = [line[:100] for screen in screens for line in screen.splitlines() if line.strip()]
    if len(lines) > PRINTED_LINES:
        lines = ["…", *lines[-PRINTED_LINES:]]
    return [f"{'' if index else 'printed':10}{line}" for index, line in enumerate(lines)]


def first_failure(task: str, names: dict[str, Any], outline: Outline) -> Exception | None:
    """Quietly run all of a task's visible checks on the functions in `names`."""
    try:
        with redirect_stdout(io.StringIO()):
            for source in outline.checks.get(task, []):
                exec(source, {**names, "__name__": "checks"})
    except Exception as error:
        return error
    return None


def _failing_helper(task: str, names: dict[str, Any], outline: Outline | None) -> str | None:
    """The first earlier task that `task` calls and that fails its own checks."""
    code = getattr(names[task], "__code__", None)
    if not outline or not code or task not in outline.tasks:
        return None
    called = _names_in(code)
    earlier = [name for name in outline.tasks[: outline.tasks.index(task)] if name in called]
    return next((name for name in earlier if first_failure(name, names, outline)), None)


def _names_in(code: CodeType) -> set[str]:
    inner = [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return set(code.co_names).union(*map(_names_in, inner))
