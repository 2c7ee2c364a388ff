"""While saved code runs, nobody is there to see a widget, a check or a hand-in."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import hangman_lab
from hangman_lab import lab

_HELPERS = ("Mistake", "file_holding")  # The engine's names that only work something out.


def do_nothing(*_: Any, **__: Any) -> None:
    pass


def _always_ready(*_: str) -> bool:
    return True


def is_stand_in(value: object) -> bool:
    return value is do_nothing or value is _always_ready


@contextmanager
def swapped(owner: object, name: str, value: Any) -> Iterator[None]:
    before = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, before)


@contextmanager
def unattended() -> Iterator[None]:
    """Inside, what a notebook imports from hangman_lab does nothing, unless it is a lab's helper.

    The helpers that play or measure keep quiet by themselves, as they do under nbgrader.
    """
    real = hangman_lab.__getattr__

    def offer(name: str) -> Any:
        if name.startswith("_") or name in _HELPERS or name in hangman_lab._SUBMODULES:
            return real(name)
        if any(name in getattr(module, "__all__", ()) for module in lab.modules()):
            return real(name)
        return _always_ready if name == "ready" else do_nothing

    added = "NBGRADER_EXECUTION" not in os.environ
    os.environ.setdefault("NBGRADER_EXECUTION", "autograde")
    try:
        with swapped(hangman_lab, "__getattr__", offer):
            yield
    finally:
        if added:
            os.environ.pop("NBGRADER_EXECUTION", None)
