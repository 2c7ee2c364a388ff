"""Run one test cell in the judge's process, against the program that the child holds."""

import ast
import errno
import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from hashlib import sha256
from types import CodeType
from typing import Any

from autograder.course.test_cells import Test
from autograder.judge.plans import BatchResults, Plan
from autograder.judge.proxy import CellCalls, Proxy
from autograder.model.results import Verdict
from autograder.sandbox.connection import CRASHED, Lost
from autograder.sandbox.outcomes import RAN_OUT
from autograder.sandbox.plain_tests import CELL_FILE, report_of
from autograder.sandbox.remote import Remote
from hangman_lab.checks.attempt import SECONDS, Problem
from hangman_lab.checks.drawing import as_text
from hangman_lab.checks.failure import CheckFailed
from hangman_lab.checks.report import MAX_MESSAGE
from hangman_lab.notebooks.unattended import swapped

TOO_SLOW_HINT = "It ran out of time or memory. Does each of your loops come to an end?"
DATA_HINT = "Your code must leave the assignment's own files where they are."
# A student's error reaches the judge as text, so an OSError with one of these is the judge's own.
_MACHINE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EIO, errno.EMFILE, errno.ENOMEM)


def headline(test: Test) -> str:
    return f"✗ {test.task}: {test.behaviour}"


def run_cell(
    test: Test, source: str, remote: Remote, seconds: float
) -> tuple[Verdict, list[Problem]]:
    """The verdict, and what stopped each call that gave no result.

    Only a cell that runs to its end passes. `source` is the test's whole or visible source.
    """
    calls = CellCalls(remote, seconds)
    had_data = remote.folder.has_given()
    plan, digest = remote.plans.get(source), b""
    if plan and had_data:
        try:
            text = remote.call_each(plan.calls, seconds)
            digest = sha256(text.encode(errors="replace")).digest()
            if digest in plan.passing and remote.folder.has_given():
                return Verdict(score=test.points, passed=True), []
            calls.batch = BatchResults(plan, text)
        except Lost as lost:
            calls.problems.append(lost.problem)
        except (ValueError, TypeError, OverflowError):
            calls.problems.append(CRASHED)
    verdict = _verdict(test, source, calls)
    if calls.fatal:
        remote.stop()
    if had_data and not remote.folder.has_given():  # The test may have read a file of theirs.
        verdict = Verdict(mistake="changes the data", hint=DATA_HINT)
    if plan and calls.batch and calls.all_from_batch and verdict.passed:
        plan.remember(digest)
    return verdict, calls.problems


def plan_of(test: Test, remote: Remote) -> tuple[Verdict, Plan | None]:
    """Run a test on the solution, which the child holds, and note its calls."""
    calls = CellCalls(remote, SECONDS)
    verdict = _verdict(test, test.source, calls)
    return verdict, calls.made if verdict.passed and calls.made.usable else None


def _verdict(test: Test, source: str, calls: CellCalls) -> Verdict:
    names: dict[str, Any] = {task: Proxy(task, calls) for task in test.calls}
    names["__name__"] = "checks"
    body, last = _compiled(source)
    screen = io.StringIO()
    try:
        with redirect_stdout(screen), redirect_stderr(screen), swapped(sys, "stdin", io.StringIO()):
            exec(body, names)
            verdict = _pass(eval(last, names), test.points)
    except (Exception, SystemExit) as error:
        _raise_if_machines(error, calls.remote)
        report = report_of(error, source, headline(test))
        verdict = Verdict(state=report.state, detail=as_text(report))
        if isinstance(error, CheckFailed) and error.mistake:
            verdict.mistake, verdict.hint = error.mistake.kind, error.mistake.hint
    if calls.fault:
        raise calls.fault
    if calls.fatal and calls.fatal.kind in RAN_OUT:
        hint = verdict.hint or TOO_SLOW_HINT
        verdict = Verdict(0, False, "too slow", "runs too long", hint, detail=verdict.detail)
    verdict.detail = verdict.detail[:MAX_MESSAGE]
    return verdict


def _raise_if_machines(error: BaseException, remote: Remote) -> None:
    remote.require_space()
    for cause in (error, error.__context__):
        if isinstance(cause, OSError) and cause.errno in _MACHINE_ERRORS:
            raise remote.folder.fault(cause.strerror) from cause


def _pass(result: object, points: float) -> Verdict:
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
