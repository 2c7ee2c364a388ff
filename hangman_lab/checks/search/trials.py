"""Try the copy on a task's visible checks, and count the work that this takes.

Work is counted, and not timed, so that a search ends the same way on a slow machine as on a fast
one. A unit is about a microsecond on a laptop.
"""

import marshal
import sys
import traceback
from collections.abc import Sequence
from dataclasses import dataclass
from types import FrameType
from typing import Any

from hangman_lab.checks.cases import ANYTHING, Case
from hangman_lab.checks.deadline import Stop, TooSlow
from hangman_lab.checks.plain import is_plain, matches, plain, same_type
from hangman_lab.checks.quiet import failure_of
from hangman_lab.checks.search.copies import BUILTINS, Copy, is_huge
from hangman_lab.checks.setting import checking

MAX_LINES = 5000  # That one call may run, at the very most.
LARGE_CASE = 5000  # Characters. Such a call is made only by code that passes the small ones.
WORK = {
    "edit": 20,
    "node": 3,
    "line": 1,
    "call": 15,
    "check": 400,
    "case": 800,
    "large case": 20_000,
}
MISNAMED, CRASHED, WRONG_TYPE, WRONG, RIGHT = 0, 1, 2, 3, 8  # The points that one call earns.

Lines = set[tuple[str, int]]  # Each is a function's name and a line's number.


class RanTooLong(Stop):
    """A call has run many more lines than its case should need."""


@dataclass
class Probe:
    """A case that needs nothing but a call and a comparison, which is quicker than its check."""

    case: Case
    arguments: bytes
    max_lines: int


class Trials:
    def __init__(self, task: str, names: dict[str, Any], copy: Copy, checks: Sequence[str]) -> None:
        self.work = 0
        self.copy, self._task = copy, copy.names[task]
        self._names = {**names, **copy.names, task: self._call_for_a_check}
        self._lines_left, self._max_lines = 0, MAX_LINES
        self.lines_run: Lines = set()  # Whoever reads these two may clear them.
        self.lines_crashed: Lines = set()
        self._longest_call = 0
        ran: list[Any] = []
        copy.reset()
        with checking(explains=False, verdict_only=True, checks=ran):
            failing = [source for source in checks if failure_of(source, self._names)]
        self.cases: list[Case] = [case for check in ran for case in check.cases]
        self.fails = bool(failing)
        self._checks = failing + [source for source in checks if source not in failing]
        self._max_lines = min(MAX_LINES, 500 + 4 * self._longest_call)
        distinct = {(case.call, case.unchanged): case for case in self.cases if _is_simple(case)}
        self.probes = [
            Probe(
                case,
                marshal.dumps(plain([case.arguments, case.keywords])),
                max(100 + 10 * case.size, 4 * self._longest_call),
            )
            for case in sorted(distinct.values(), key=lambda case: case.size)
        ]

    def points(self, probe: Probe) -> int:
        arguments, keywords = marshal.loads(probe.arguments)
        case = probe.case
        try:
            got = plain(self._call(arguments, keywords, probe.max_lines))
        except TooSlow:
            raise
        except (NameError, AttributeError):
            return MISNAMED
        except (Exception, Stop, SystemExit):
            return CRASHED
        fits = same_type(got, case.expected)
        right = fits if case.unchanged == "only" else matches(got, case.expected, case.loose)
        if right and case.unchanged:
            right = [arguments, keywords] == marshal.loads(probe.arguments)
        return RIGHT if right else WRONG if fits else WRONG_TYPE

    def passes_checks(self) -> bool:
        self.copy.reset()
        with checking(explains=False, verdict_only=True):
            for source in self._checks:
                self.work += WORK["check"]
                if failure_of(source, self._names):
                    return False
        return True

    def _call_for_a_check(self, *arguments: Any, **keywords: Any) -> Any:
        self.work += WORK["case"]
        if any(isinstance(a, list | dict | set) and len(a) > LARGE_CASE // 10 for a in arguments):
            self.work += WORK["large case"]
            return self._task(*arguments, **keywords)
        try:
            return self._call(arguments, keywords, self._max_lines)
        finally:
            if self._lines_left > 0:
                self._longest_call = max(self._longest_call, self._max_lines - self._lines_left)

    def _call(self, arguments: Sequence[Any], keywords: dict[str, Any], max_lines: int) -> Any:
        self._lines_left, before = max_lines, sys.gettrace()
        sys.settrace(self._on_call)
        try:
            return self._task(*arguments, **keywords)
        except Exception as error:
            passed = traceback.walk_tb(error.__traceback__)
            own = [(f.f_code.co_filename, line) for f, line in passed if f.f_builtins is BUILTINS]
            self.lines_crashed.update(own[-1:])
            raise
        finally:
            sys.settrace(before)
            self.work += WORK["call"] + WORK["line"] * (max_lines - self._lines_left)

    def _on_call(self, frame: FrameType, *_: object) -> Any:
        return self._on_line if frame.f_builtins is BUILTINS else None

    def _on_line(self, frame: FrameType, *_: object) -> Any:
        self._lines_left -= 1
        self.lines_run.add((frame.f_code.co_filename, frame.f_lineno))
        if self._lines_left <= 0 or (self._lines_left % 8 == 0 and _holds_too_much(frame)):
            raise RanTooLong
        return self._on_line


def _holds_too_much(frame: FrameType) -> bool:
    outside = [value for value in frame.f_globals.values() if value is not BUILTINS]
    return any(map(is_huge, [*frame.f_locals.values(), *outside]))


def _is_simple(case: Case) -> bool:
    if case.expected is ANYTHING or case.typing is not None:
        return False
    copied = plain([case.arguments, case.keywords])
    return is_plain(copied) and len(marshal.dumps(copied)) < LARGE_CASE
