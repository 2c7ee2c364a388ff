"""Run checks on a pretend notebook's cells, with no assignment behind them."""

import linecache
from contextlib import nullcontext
from itertools import count
from unittest import mock

import pytest

from hangman_lab import Mistake, check, file_holding
from hangman_lab.checks.failure import CheckFailed
from hangman_lab.checks.setting import checking
from hangman_lab.outline import NotebookOutline, Outline

_cell_numbers = count()


def raising_rule_errors():
    """Inside, a broken hint rule raises its error, and isn't skipped."""
    return mock.patch("hangman_lab.hints.suppress", nullcontext)


def run_cell(source, names, file=None):
    file = file or f"<pretend cell {next(_cell_numbers)}>"
    linecache.cache[file] = (0, None, source.splitlines(keepends=True), file)
    exec(compile(source, file, "exec"), names)
    return names


def notebook(answer):
    """The names of a notebook in which the cell `answer` has run."""
    names = {"__name__": "__main__", "check": check, "Mistake": Mistake}
    return run_cell(answer, names | {"file_holding": file_holding})


def check_cell(*lines, task="task", options=""):
    return "\n    ".join([f'with check("{task}", "works"{options}) as case:', *lines])


def outline_of(parameters=None, given=(), **checks):
    """An outline of the tasks in `checks`, in that order. Each has a list of test cells."""
    notebooks = [NotebookOutline("one", "One", list(checks), [], optional=False)]
    return Outline("lab", notebooks, checks, {}, parameters or {}, dict.fromkeys(given, "one"))


def run(answer, *lines, options="", **setting):
    """Run a check of these lines on `answer`, which is a cell's source or a notebook's names."""
    with checking(**setting):
        names = notebook(answer) if isinstance(answer, str) else answer
        run_cell(check_cell(*lines, options=options), names)


def failure(answer, *lines, **options):
    with pytest.raises(CheckFailed) as raised:
        run(answer, *lines, **options)
    return raised.value
