"""Run one test cell in the judge's process, against the program that the child holds."""

import ast
import errno
import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from types import CodeType
from typing import Any

from autograder.course.master import Test
from autograder.judging.proxy import CellCalls, Proxy
from autograder.records.results import Verdict
from autograder.sandbox.plain_tests import CELL_FILE, report_of
from autograder.sandbox.remote import RAN_OUT, Remote
from hangman_lab.checks.attempt import Problem
from hangman_lab.checks.drawing import as_text
from hangman_lab.checks.failure import CheckFailed
from hangman_lab.notebooks.unattended import swapped

MAX_MESSAGE = 3000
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
    calls, had_data = CellCalls(remote, seconds), remote.folder.has_given()
    names: dict[str, Any] = {task: Proxy(task, calls) for task in test.calls}
    names["__name__"] = "checks"
    body, last = _compiled(source)
    screen = io.StringIO()
    try:
        with redirect_stdout(screen), redirect_stderr(screen), swapped(sys, "stdin", io.StringIO()):
            exec(body, names)
            verdict = _pass(eval(last, names), test.points)
    except (Exception, SystemExit) as error:
        _raise_if_machines(error, remote)
        report = report_of(error, source, headline(test))
        verdict = Verdict(state=report.state, detail=as_text(report))
        if isinstance(error, CheckFailed) and error.mistake:
            verdict.mistake, verdict.hint = error.mistake.kind, error.mistake.hint
    if calls.fault:
        raise calls.fault
    if calls.fatal and calls.fatal.kind in RAN_OUT:
        hint = verdict.hint or TOO_SLOW_HINT
        verdict = Verdict(0, False, "too slow", "runs too long", hint, detail=verdict.detail)
    elif had_data and not remote.folder.has_given():  # The test may have read a file of theirs.
        verdict = Verdict(mistake="changes the data", hint=DATA_HINT)
    verdict.detail = verdict.detail[:MAX_MESSAGE]
    return verdict, calls.problems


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
