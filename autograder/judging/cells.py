"""Run one test cell in the judge's process, against the program that the child holds."""

import ast
import io
import traceback
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from types import CodeType
from typing import Any
from unittest.mock import patch

from autograder.course.master import Test
from autograder.judging.proxy import Proxy
from autograder.records.results import Verdict
from autograder.sandbox.remote import Remote
from hangman_lab.checks.check import CheckFailed

MAX_MESSAGE = 3000
CELL_FILE = "<test cell>"
TOO_SLOW_HINT = "It ran out of time or memory. Does each of your loops come to an end?"


def run_cell(test: Test, source: str, remote: Remote, seconds: float) -> Verdict:
    """Only a cell that runs to its end passes. `source` is the test's whole or visible source."""
    names: dict[str, Any] = {task: Proxy(task, remote) for task in test.calls}
    names["__name__"] = "checks"
    body, last = _compiled(source)
    remote.begin_cell(seconds)
    try:
        printed = io.StringIO()
        with redirect_stdout(printed), redirect_stderr(printed), patch("sys.stdin", io.StringIO()):
            exec(body, names)
            verdict = _pass(eval(last, names), test.points)
    except CheckFailed as failure:
        verdict = Verdict(state=failure.state, detail=str(failure))
        if failure.mistake:
            verdict.mistake, verdict.hint = failure.mistake.kind, failure.mistake.hint
    except (Exception, SystemExit) as error:
        verdict = Verdict(detail=f"✗ {test.task}: {test.behaviour}\n{_explain(error, source)}")
    if remote.timed_out:
        hint = verdict.hint or TOO_SLOW_HINT
        verdict = Verdict(0, False, "too slow", "runs too long", hint, detail=verdict.detail)
    verdict.detail = verdict.detail[:MAX_MESSAGE]
    return verdict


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


def _explain(error: BaseException, source: str) -> str:
    steps = traceback.walk_tb(error.__traceback__)
    numbers = [number for frame, number in steps if frame.f_code.co_filename == CELL_FILE]
    line = source.split("\n")[numbers[0] - 1].strip() if numbers else ""
    said = f"{type(error).__name__}: {error}".rstrip(": ")
    return "\n".join(f"  {text}" for text in [line, *said.splitlines()])
