"""The report for a failed test cell, also one that uses a plain `assert` in place of `check`."""

import traceback

from hangman_lab.checks.attempt import problem_from
from hangman_lab.checks.failure import CheckFailed
from hangman_lab.checks.quiet import compiled
from hangman_lab.checks.report import Report

CELL_FILE = compiled("").co_filename


def report_of(error: BaseException, source: str, headline: str) -> Report:
    """`source` is the cell that raised `error`, compiled as CELL_FILE."""
    if isinstance(error, CheckFailed):
        return error.report
    steps = traceback.walk_tb(error.__traceback__)
    numbers = [number for frame, number in steps if frame.f_code.co_filename == CELL_FILE]
    lines = [source.split("\n")[numbers[0] - 1].strip()] if numbers else []
    return Report("wrong", "\n  ".join([headline, *lines, *str(problem_from(error)).splitlines()]))
