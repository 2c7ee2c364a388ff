"""How checks run. The defaults suit a student's notebook, and the grader brings its own."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any

from hangman_lab.checks.attempt import SECONDS
from hangman_lab.checks.deadline import Clock, wall_clock
from hangman_lab.outline import Outline, own_outline

NO_OUTLINE = Outline("", [], {}, {}, {}, {})  # Outside a student's folder.


@dataclass(frozen=True)
class Setting:
    outline: Outline
    seconds: float = SECONDS  # For each call of the student's code.
    clock: Clock = wall_clock
    explains: bool = True  # Whether a failure gets a trace and a search for its line.
    verdict_only: bool = False  # A check ends at its first failure, and gives no reasons.
    checks: list[Any] | None = None  # Collects each check, which then runs all of its cases.


_setting: ContextVar[Setting | None] = ContextVar("how checks run", default=None)


def current() -> Setting:
    return _setting.get() or Setting(own_outline() or NO_OUTLINE)


@contextmanager
def checking(**changes: Any) -> Iterator[None]:
    """Run the checks inside with these fields of `Setting` changed."""
    before = _setting.set(replace(current(), **changes))
    try:
        yield
    finally:
        _setting.reset(before)
