"""Write values as the notebooks do. This is quick for any value, and runs no student's method."""

import json
from collections import deque
from collections.abc import Mapping, Sequence
from itertools import islice
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any

MAX_SHOWN = 300
MAX_DEPTH = 20
_BRACKETS: dict[Any, tuple[str, str]] = {
    list: ("[", "]"),
    tuple: ("(", ")"),
    dict: ("{", "}"),
    set: ("{", "}"),
    frozenset: ("{", "}"),
    deque: ("deque([", "])"),
    type({}.keys()): ("dict_keys([", "])"),
    type({}.values()): ("dict_values([", "])"),
    type({}.items()): ("dict_items([", "])"),
}
_ENCODER = json.JSONEncoder(ensure_ascii=False)
_SAFE_TYPES = (type(None), type(...), bool, float, complex, range)
_SAFE_PACKAGES = ("hangman_lab", "pathlib", "decimal", "fractions", "datetime")


def show(value: Any) -> str:
    """`value` as text, cut short if it is long."""
    text = _text(value, MAX_SHOWN)
    if len(text) <= MAX_SHOWN:
        return text
    kind = _base_type(value)
    return text[:MAX_SHOWN] + (f" … ({kind.__len__(value)} items)" if kind else " …")


def show_call(task: str, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> str:
    shown = [*map(show, arguments), *(f"{name}={show(keywords[name])}" for name in keywords)]
    return f"{task}({', '.join(shown)})"


def _base_type(value: Any) -> Any:
    """The built-in collection that `value` is, or was derived from."""
    return next((kind for kind in type(value).__mro__ if kind in _BRACKETS), None)


def _text(value: Any, room: int, inside: tuple[int, ...] = ()) -> str:
    """The text, of which only the first `room` characters need be right.

    `inside` holds the ids of the collections around `value`.
    """
    if type(value) is str or not (kind := _base_type(value)):
        return _single(value)
    text, closing = _BRACKETS[kind]
    if id(value) in inside or len(inside) > MAX_DEPTH:
        return f"{text}…{closing}"
    inside = (*inside, id(value))
    items = dict.items(value) if kind is dict else kind.__iter__(value)
    if kind in (set, frozenset):
        items = sorted(islice(items, MAX_SHOWN), key=_place_in_a_set)
        if not items:
            return "set()"
    for index, item in enumerate(items):
        if len(text) > room:
            break
        text += ", " if index else ""
        if kind is dict:
            key, item = item
            text += _text(key, room - len(text), inside) + ": "
        text += _text(item, room - len(text), inside)
    return text + (",)" if kind is tuple and kind.__len__(value) == 1 else closing)


def _place_in_a_set(item: Any) -> tuple[str, Any]:
    """A set is shown in order, so that it looks the same on every run."""
    if type(item) in (str, int):
        return type(item).__name__, item
    return "", _text(item, room=40) if type(item) is not frozenset else ""


def _single(value: Any) -> str:
    kind = type(value)
    if kind is str:
        return _quoted(value)
    if kind is int:
        return str(value) if value.bit_length() <= 3 * MAX_SHOWN else "<a huge number>"
    if kind in _SAFE_TYPES or str(kind.__module__).startswith(_SAFE_PACKAGES):
        return repr(value)
    if kind in (FunctionType, BuiltinFunctionType, MethodType, type):
        return str(getattr(value, "__name__", "function"))
    if issubclass(kind, str):
        return _quoted(str.__str__(value))
    return repr(value[:MAX_SHOWN]) if kind is bytes else f"<{kind.__name__}>"


def _quoted(text: str) -> str:
    return sendable(_ENCODER.encode(text[:MAX_SHOWN]))


def sendable(text: str) -> str:
    """Spell out any half of a surrogate pair, which can be neither sent nor saved."""
    return text.encode(errors="backslashreplace").decode()
