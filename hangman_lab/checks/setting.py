"""How checks run. The defaults suit a student's notebook, and the grader brings its own."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any

from hangman_lab.checks.attempt import SECONDS
from hangman_lab.checks.deadline import Clock, wall_clock
from hangman_lab.outline import Outline, own_outline


@dataclass(frozen=True)
class Setting:
    outline: Outline | None
    seconds: float = SECONDS  # For each call of the student's code.
    clock: Clock = wall_clock
    explains: bool = True  # Whether a failure gets a trace and a search for its line.
    verdict_only: bool = False  # A check ends at its first failure, and gives no reasons.
    witness: Callable[[Any], None] | None = None  # Gets every case, even after a failure.
    on_check: Callable[[Any], None] | None = None  # Gets every check, as it starts.


_setting: ContextVar[Setting | None] = ContextVar("how checks run", default=None)


def current() -> Setting:
    return _setting.get() or Setting(own_outline())


@contextmanager
def checking(**changes: Any) -> Iterator[None]:
    """Run the checks inside with these fields of `Setting` changed."""
    before = _setting.set(replace(current(), **changes))
    try:
        yield
    finally:
        _setting.reset(before)
