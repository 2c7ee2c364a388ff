"""Plain data: the only form in which a student's results are compared."""

import math
from collections.abc import Collection, Mapping, Set
from dataclasses import dataclass
from numbers import Integral, Real
from pathlib import PurePath
from typing import Any

MAX_DEPTH = 20
COLLECTIONS = (list, tuple, set, frozenset)


@dataclass(frozen=True)
class Opaque:
    """Stands for an object that isn't plain data. It equals no expected value."""

    type_name: str

    def __repr__(self) -> str:
        return f"<{self.type_name}>"


def plain(value: Any, inside: tuple[int, ...] = ()) -> Any:
    """Copy `value` into built-in types, so that no method of the student's takes part later.

    `inside` holds the ids of the collections around it.
    """
    if value is None or type(value) in (str, int, bool, float, Opaque):
        return value
    if len(inside) < MAX_DEPTH and id(value) not in inside:  # The commonest kinds come first.
        inside = (*inside, id(value))
        if isinstance(value, (list, tuple)):
            items = [item if type(item) is str else plain(item, inside) for item in value]
            return items if isinstance(value, list) else tuple(items)
        if isinstance(value, (dict, Mapping)):
            return {plain(key, inside): plain(value[key], inside) for key in value}
        if isinstance(value, Set):
            keys = {plain(item, inside) for item in value}
            return frozenset(keys) if isinstance(value, frozenset) else keys
        if type(value).__module__ == "numpy" and hasattr(value, "tolist"):
            return plain(value.tolist(), inside)
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, PurePath):
        return str(value)
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) else float(value)
    return Opaque("function" if callable(value) else type(value).__name__)


def is_plain(copy: Any) -> bool:
    """Whether `plain` kept all of a value, so that a result could match it."""
    if isinstance(copy, dict):
        return is_plain(list(copy.items()))
    return all(map(is_plain, copy)) if isinstance(copy, COLLECTIONS) else type(copy) is not Opaque


def matches(got: Any, expected: Any, loose: bool = False) -> bool:
    """Whether plain data is what a check expects.

    An expected set stands for a family: any order, as a list or a set, with nothing twice.
    An expected tuple may come as a list, and an expected float may be off by rounding.
    `loose` also takes a tuple for a list, 1 for True, and 2.0 for 2.
    """
    if isinstance(expected, (set, frozenset)):
        return isinstance(got, COLLECTIONS) and _match_in_any_order(got, expected, loose)
    if isinstance(expected, (list, tuple)):
        return (
            isinstance(got, (list, tuple if loose else type(expected)))
            and len(got) == len(expected)
            and all(matches(item, due, loose) for item, due in zip(got, expected, strict=True))
        )
    if isinstance(expected, dict):
        if not isinstance(got, dict) or got.keys() != expected.keys():
            return False
        return all(matches(got[key], expected[key], loose) for key in expected)
    if isinstance(expected, float):
        return type(got) in (int, float) and _is_close(got, expected)
    if loose and isinstance(expected, int) and type(got) in (int, float):
        return bool(got == expected)
    return type(got) is type(expected) and bool(got == expected)


def _match_in_any_order(got: Collection[Any], expected: Set[Any], loose: bool) -> bool:
    if len(got) != len(expected):
        return False
    if all(type(item) in (str, int) for item in got):
        return set(got) == expected
    left = list(expected)
    for item in got:
        place = next((i for i, due in enumerate(left) if matches(item, due, loose)), None)
        if place is None:
            return False
        del left[place]
    return True


def _is_close(got: float, expected: float) -> bool:
    try:
        both_nan = math.isnan(got) and math.isnan(expected)
        return both_nan or math.isclose(got, expected, rel_tol=1e-6, abs_tol=1e-6)
    except OverflowError:  # A whole number that is too large for a float.
        return False


def same_type(got: Any, expected: Any) -> bool:
    """Whether `got` is the kind of thing expected, whatever it holds."""
    if isinstance(expected, COLLECTIONS):
        return isinstance(got, COLLECTIONS)
    return type(got) is type(expected) or (type(got), type(expected)) == (int, float)
