"""Plain data: the only form in which a student's results are compared or shown."""

import json
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from numbers import Integral, Real
from pathlib import PurePath
from typing import Any

MAX_DEPTH = 20
MAX_SHOWN = 300


@dataclass(frozen=True)
class Opaque:
    """Stands for an object that isn't plain data. It equals no expected value."""

    type_name: str

    def __repr__(self) -> str:
        return f"<{self.type_name}>"


def plain(value: Any, depth: int = 0) -> Any:
    """Copy `value` into built-in types, so that no method of the student's takes part later."""
    if value is None or type(value) in (str, int, bool, float, Opaque):
        return value
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, PurePath):
        return str(value)
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) else float(value)
    if depth < MAX_DEPTH:
        if isinstance(value, Mapping):
            return {plain(key, depth + 1): plain(value[key], depth + 1) for key in value}
        for kind, build in ((list, list), (tuple, tuple), (Set, set)):
            if isinstance(value, kind):
                items = [item if type(item) is str else plain(item, depth + 1) for item in value]
                return frozenset(items) if isinstance(value, frozenset) else build(items)
    return Opaque("function" if callable(value) else type(value).__name__)


def matches(got: Any, expected: Any) -> bool:
    """Whether plain data is what a check expects.

    An expected set stands for a family: any order, as a list or a set, with nothing twice.
    An expected tuple may come as a list, and an expected float may be off by rounding.
    """
    if isinstance(expected, (set, frozenset)):
        return (
            isinstance(got, (list, tuple, set, frozenset))
            and len(got) == len(expected)
            and not any(isinstance(item, (list, dict, set, tuple)) for item in got)
            and set(got) == expected
        )
    if isinstance(expected, (list, tuple)):
        return (
            isinstance(got, (list, type(expected)))
            and len(got) == len(expected)
            and all(map(matches, got, expected))
        )
    if isinstance(expected, dict):
        return (
            isinstance(got, dict)
            and got.keys() == expected.keys()
            and all(matches(got[key], expected[key]) for key in expected)
        )
    if isinstance(expected, float):
        return type(got) in (int, float) and abs(got - expected) <= 1e-6 * max(1, abs(expected))
    return type(got) is type(expected) and bool(got == expected)


def show(value: Any) -> str:
    """Write a value as the notebooks do, in double quotes, and cut it short if it is long."""
    if type(value) is str:
        text = json.dumps(value[:MAX_SHOWN], ensure_ascii=False)
    elif isinstance(value, dict):
        pairs = list(value.items())[:MAX_SHOWN]
        text = "{" + ", ".join(f"{show(key)}: {show(item)}" for key, item in pairs) + "}"
    elif isinstance(value, (list, tuple, set, frozenset)) and value:
        items = [show(item) for item in list(value)[:MAX_SHOWN]]
        if isinstance(value, list):
            text = f"[{', '.join(items)}]"
        elif isinstance(value, tuple):
            text = f"({', '.join(items)}{',' if len(items) == 1 else ''})"
        else:
            text = "{" + ", ".join(sorted(items)) + "}"
    elif callable(value):
        text = getattr(value, "__name__", "function")
    elif isinstance(value, int) and value.bit_length() > 3 * MAX_SHOWN:
        text = "<a huge number>"
    else:
        text = repr(value)
    return text if len(text) <= MAX_SHOWN else text[:MAX_SHOWN] + " …"


def show_call(task: str, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> str:
    shown = [*map(show, arguments), *(f"{name}={show(keywords[name])}" for name in keywords)]
    return f"{task}({', '.join(shown)})"
