"""Run a task's test cells against the program that the child holds.

For a mark, a cell runs here in the judge's process, and each task's name calls into the child.
For an explanation, the visible part of the cell runs in the child itself.
"""

import ast
import errno
import io
import json
import random
import sys
from collections.abc import Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from functools import cache
from types import CodeType
from typing import Any

from autograder.course.cells import Test
from autograder.course.errors import MachineFault
from autograder.course.master import Master
from autograder.judge.twins import twin_source
from autograder.judge.versions import Version
from autograder.model.results import Verdict
from autograder.sandbox.child import CELL_FILE, report_of
from autograder.sandbox.connection import CRASHED, Lost
from autograder.sandbox.remote import Loan, Remote
from autograder.sandbox.wire import RAN_OUT, act_out
from hangman_lab.checks.attempt import SECONDS, Keyboard, Outcome, Problem, RemoteFunction
from hangman_lab.checks.drawing import as_text
from hangman_lab.checks.failure import CheckFailed
from hangman_lab.checks.file_guard import swapped
from hangman_lab.checks.report import MAX_MESSAGE, Report
from hangman_lab.notebooks.program import SUSPECT_SECONDS

TOO_SLOW_HINT = "It ran out of time or memory. Does each of your loops come to an end?"
DATA_HINT = "Your code must not change, move or delete the assignment's own files."
# A student's error reaches the judge as text, so an OSError with one of these is the judge's own.
_MACHINE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EIO, errno.EMFILE, errno.ENOMEM)


@dataclass
class CellCalls:
    """The calls that one test cell makes to the student's code."""

    remote: Remote
    seconds: float  # For each.
    seed: str | None  # For the child's random numbers. It goes with the first call.
    problems: list[Problem] = field(default_factory=list)
    any_finished: bool = False
    fatal: Problem | None = None  # What ended the child. Later calls fail in the same way.
    fault: MachineFault | None = None  # Kept here, since the cell may catch any exception.

    @property
    def ran_out(self) -> bool:
        return bool(self.fatal and self.fatal.kind in RAN_OUT)


class Proxy(RemoteFunction):
    """Acts as the student's function, for `check` and for a plain `assert` alike."""

    def __init__(self, task: str, calls: CellCalls) -> None:
        self.__name__, self.calls = task, calls

    def attempt(
        self, arguments: Sequence[Any], keywords: Mapping[str, Any], keyboard: Keyboard | None
    ) -> Outcome:
        calls = self.calls
        if calls.fatal:
            return Outcome(problem=calls.fatal)
        task, seed, calls.seed = self.__name__, calls.seed, None
        try:
            outcome = calls.remote.call(task, arguments, keywords, keyboard, calls.seconds, seed)
        except MachineFault as fault:
            calls.fault = fault
            raise
        if problem := outcome.problem:
            calls.problems.append(problem)
            calls.fatal = problem if problem.kind in RAN_OUT or problem == CRASHED else None
        calls.any_finished |= not calls.fatal
        return outcome

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return act_out(self.attempt(arguments, keywords, _tests_keyboard), arguments, keywords)


def _tests_keyboard(screen: str) -> str | None:
    """Pass the student's `input` to whatever the test has put in place of ours."""
    print(screen, end="")
    try:
        return input("")
    except (EOFError, StopIteration, IndexError):
        return None


def run_cell(test: Test, source: str, remote: Remote, seconds: float) -> tuple[Verdict, CellCalls]:
    """Only a cell that runs to its end passes. `source` is the test's whole or visible source."""
    # A test and the student's code draw the same numbers, whoever and whatever came before.
    random.seed(test.id)
    calls, had_data = CellCalls(remote, seconds, seed=test.id), remote.had_data
    verdict = _verdict(test, source, calls)
    if calls.fatal:
        remote.stop()
    if had_data and not remote.folder.has_given():  # The test may have read a file of theirs.
        verdict = Verdict(mistake="changes the data", hint=DATA_HINT)
        remote.stop()
    return verdict, calls


def explain_cells(version: Version, loan: Loan, master: Master, remote: Remote) -> None:
    """Add to each failed test's verdict what its visible part says. No mark changes.

    Where that part passes, made-up twins of the hidden cases are tried in its place.
    """
    outline = json.dumps(master.outline, default=vars)
    passed_above: list[str] = []  # The student's code may remember something from these.
    death = None  # Once the task has killed a child, it isn't given another.
    for test in version.tests:
        if (verdict := version.verdicts[test.id]).passed:
            passed_above.append(test.visible_source)
            continue
        seconds = SUSPECT_SECONDS if verdict.state == "too slow" else SECONDS
        headline, report, twins = _headline(test), None, None
        try:
            if not death:
                remote.load(version.program, loan)
                while passed_above:
                    remote.explain(passed_above.pop(0), None, outline, SECONDS, None)
                report = remote.explain(test.visible_source, headline, outline, seconds, test.id)
                if not report and (twins := twin_source(test, master)):
                    report = remote.explain(twins, headline, outline, seconds, None)
        except Lost as lost:
            death = lost.problem
        if death:
            report = Report("wrong", f"{headline}\n  {death}", verdict.hint)
        verdict.failed_visible = report is not None and not twins
        if report:
            verdict.report, verdict.shown = report.to_data(), as_text(report)[:MAX_MESSAGE]


def _headline(test: Test) -> str:
    return f"✗ {test.task}: {test.behaviour}"


def _verdict(test: Test, source: str, calls: CellCalls) -> Verdict:
    names: dict[str, Any] = {task: Proxy(task, calls) for task in test.calls}
    names["__name__"] = "checks"
    body, last = _compiled(source)
    screen = io.StringIO()
    try:
        with redirect_stdout(screen), redirect_stderr(screen), swapped(sys, "stdin", io.StringIO()):
            exec(body, names)
            verdict = _passing_verdict(eval(last, names), test.points)
    except (Exception, SystemExit) as error:
        _raise_if_machines(error, calls.remote)
        report = report_of(error, source, _headline(test))
        verdict = Verdict(state=report.state, detail=as_text(report))
        if isinstance(error, CheckFailed) and error.mistake:
            verdict.mistake, verdict.hint = error.mistake.kind, error.mistake.hint
    if calls.fault:
        raise calls.fault
    if calls.ran_out:
        hint = verdict.hint or TOO_SLOW_HINT
        verdict = Verdict(0, False, "too slow", "runs too long", hint, detail=verdict.detail)
    verdict.detail = verdict.detail[:MAX_MESSAGE]
    return verdict


def _raise_if_machines(error: BaseException, remote: Remote) -> None:
    remote.require_space()
    for cause in (error, error.__context__):
        if isinstance(cause, OSError) and cause.errno in _MACHINE_ERRORS:
            raise remote.folder.fault(cause.strerror) from cause


def _passing_verdict(result: object, points: float) -> Verdict:
    """As in nbgrader, a number at the end of the cell is partial credit."""
    if isinstance(result, (int, float)) and not isinstance(result, bool) and 0 <= result < points:
        return Verdict(score=result, detail=f"This test gave {result:g} of its {points:g} points.")
    return Verdict(score=points, passed=True)


@cache
def _compiled(source: str) -> tuple[CodeType, CodeType]:
    """A cell's statements, and its last expression."""
    tree = ast.parse(source)
    last = ast.parse("None", mode="eval")
    if tree.body and isinstance(final := tree.body[-1], ast.Expr):
        tree.body.pop()
        last = ast.Expression(final.value)
    return compile(tree, CELL_FILE, "exec"), compile(last, CELL_FILE, "eval")
