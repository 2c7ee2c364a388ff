"""Ways in which a wrong value may still be like the expected one: in its types, or its text."""

import re
from typing import Any

from hangman_lab.checks.plain import COLLECTIONS
from hangman_lab.checks.showing import show


def same_shape(got: Any, expected: Any) -> bool:
    """Whether `got` has the types of `expected` all the way down, whatever its values."""
    if isinstance(expected, tuple):
        return (
            isinstance(got, (list, tuple))
            and len(got) == len(expected)
            and all(map(same_shape, got, expected))
        )
    if isinstance(expected, (list, set, frozenset)):
        accepted = list if isinstance(expected, list) else COLLECTIONS
        return isinstance(got, accepted) and all(_like_one_of(item, expected) for item in got)
    if isinstance(expected, dict):
        return isinstance(got, dict) and all(
            same_shape(got[key], expected[key])
            if key in expected
            else _like_one_of(key, expected) and _like_one_of(got[key], expected.values())
            for key in got
        )
    return type(got) is type(expected) or (type(got), type(expected)) == (int, float)


def _like_one_of(item: Any, examples: Any) -> bool:
    if not examples:  # An empty collection shows no type, so any single value will do.
        return isinstance(item, (str, int, float))
    return any(same_shape(item, example) for example in examples)


def same_but_for_format(got: Any, expected: Any) -> bool:
    """Whether two values of one shape differ only in the capitals, spaces or signs of strings."""
    return _bare(got, expected) == _bare(expected, expected)


def _bare(value: Any, like: Any) -> str:
    """`value` as text, without its format. Its items are sorted wherever `like` has a set."""
    if isinstance(value, str):
        return re.sub(r"[\W_]", "_", re.sub(r"[\s,'\"\[\]!]", "", value.lower()))
    if isinstance(value, dict):
        example = next(iter(like.values()), None) if isinstance(like, dict) else None
        return ";".join(sorted(f"{_bare(k, '')}:{_bare(value[k], example)}" for k in value))
    if isinstance(like, tuple):
        return ";".join(map(_bare, value, like))
    if isinstance(value, COLLECTIONS):
        items = [_bare(item, None) for item in value if item != " "]
        return ",".join(sorted(items) if isinstance(like, (set, frozenset)) else items)
    return show(value)
