"""The build's way to try every widget and helper, with no browser and no person."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Rehearsal:
    widgets: list[Any] = field(default_factory=list)  # Each `Frame` that was shown.
    faults: list[str] = field(default_factory=list)  # Each different complaint, as it was put.
    errors: list[Exception] = field(default_factory=list)  # The same, with their tracebacks.


_current: ContextVar[Rehearsal | None] = ContextVar("rehearsal", default=None)


@contextmanager
def rehearsal() -> Iterator[Rehearsal]:
    """Run a cell inside this. At the end, each widget that it showed plays its `rehearse`."""
    seen = Rehearsal()
    before = _current.set(seen)
    random.seed(0)  # The same games in every build.
    try:
        yield seen
        for widget in seen.widgets:
            widget.rehearse()
    finally:
        _current.reset(before)


def is_rehearsal() -> bool:
    return _current.get() is not None


def note_widget(widget: object) -> None:
    if seen := _current.get():
        seen.widgets.append(widget)


def note_fault(fault: Exception) -> None:
    if (seen := _current.get()) and str(fault) not in seen.faults:
        seen.faults.append(str(fault))
        seen.errors.append(fault)
