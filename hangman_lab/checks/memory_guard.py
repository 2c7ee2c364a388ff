"""Put back what a student's functions changed in their kernel, once we have run them again."""

import builtins
import gc
import io
import os
import random
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from types import BuiltinMethodType, CellType, MethodType
from typing import Any

from hangman_lab.checks.own_code import is_ipython_open, is_own_function, names_in

MAX_ITEMS = 200_000
_FIXED = {str, int, float, bool, type(None)}
_UNSET: Any = object()


@contextmanager
def memory_guarded(names: dict[str, Any]) -> Iterator[None]:
    """At the end, restore `random`, and all the data that the functions in `names` can reach."""
    with ExitStack() as undo:
        undo.callback(random.setstate, random.getstate())
        waiting = [value for value in names.values() if callable(value)]
        seen: dict[int, Any] = {}
        while waiting:
            if id(value := waiting.pop()) not in seen:
                seen[id(value)] = value
                waiting += [part for part in _keep(value, undo) if type(part) not in _FIXED]
        yield


def _keep(value: Any, undo: ExitStack) -> Iterable[Any]:
    """Tell `undo` how to restore this one object, and return the objects inside it.

    We never look inside a library's object: from a widget, one can reach the whole kernel.
    """
    kind = type(value)
    if is_own_function(value):
        return _keep_function(value, undo)
    if kind is list and len(value) > MAX_ITEMS:  # An endless loop left it. It needs no copy.
        undo.callback(value.__delitem__, slice(len(value), None))
    elif issubclass(kind, (list, deque, set, dict)) and len(value) <= MAX_ITEMS:
        items = dict(value) if issubclass(kind, dict) else list(value)
        undo.callback(_refill, value, items)
        return items.values() if isinstance(items, dict) else items
    if kind in (tuple, frozenset, partial, MethodType, BuiltinMethodType):
        return gc.get_referents(value)  # Such as the list in `add = found.append`.
    if kind is CellType:
        with suppress(ValueError):  # It is empty.
            undo.callback(setattr, value, "cell_contents", value.cell_contents)
            return [value.cell_contents]
    elif issubclass(kind, io.IOBase):
        with suppress(OSError, ValueError):  # It is closed, or isn't a file on the disk.
            _silence(value, undo)
    elif kind is type and value.__module__ == "__main__":
        for name, attribute in vars(value).items():
            if not name.startswith("__"):
                undo.callback(setattr, value, name, attribute)
        return list(vars(value).values())
    elif kind.__module__ in ("__main__", "functools", "types"):  # `lru_cache` wraps a function.
        return [kind, getattr(value, "__dict__", None)]
    return []


def _keep_function(function: Any, undo: ExitStack) -> Iterator[Any]:
    names = function.__globals__
    for name in names_in(function.__code__):
        undo.callback(_rebind, names, name, value := names.get(name, _UNSET))
        if is_ipython_open(value):  # It would go round the guard on files.
            names[name] = builtins.open
        yield value
    yield function.__defaults__, function.__kwdefaults__, function.__closure__, vars(function)


def _rebind(names: dict[str, Any], name: str, value: Any) -> None:
    if value is _UNSET:
        names.pop(name, None)
    else:
        names[name] = value


def _refill(collection: Any, items: Any) -> None:
    if _identities(collection) == _identities(items):
        return
    collection.clear()
    (collection.update if isinstance(collection, (dict, set)) else collection.extend)(items)


def _identities(items: Any) -> list[int]:
    return [*map(id, items), *map(id, items.values() if isinstance(items, dict) else ())]


def _silence(file: Any, undo: ExitStack) -> None:
    """What is written to a file that the student keeps open goes nowhere, for now."""
    if file.writable() and file.seekable():
        file.flush()
        undo.callback(os.close, real := os.dup(number := file.fileno()))
        undo.callback(os.dup2, real, number)
        undo.callback(lambda: file.closed or file.flush())
        os.dup2(nowhere := os.open(os.devnull, os.O_RDWR), number)
        os.close(nowhere)
