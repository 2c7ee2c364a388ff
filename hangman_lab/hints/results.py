"""Rules for any task that returned: no answer, the wrong type or format, changed arguments."""

import re
from itertools import pairwise, permutations
from typing import Any

from hangman_lab.checks.cases import ANYTHING, Case
from hangman_lab.checks.plain import matches
from hangman_lab.hints.rules import Cases, returned, rule, wrong

_COLLECTIONS = (list, tuple, set, frozenset)


def _bare(value: Any, dash: str) -> str:
    """A value's content, without its types, capitals and punctuation. A dash becomes `dash`."""
    if isinstance(value, dict):
        return ";".join(sorted(f"{_bare(key, dash)}:{_bare(value[key], dash)}" for key in value))
    if isinstance(value, _COLLECTIONS):
        items = [_bare(item, dash) for item in value]
        return "".join(items if isinstance(value, (list, tuple)) else sorted(items))
    if isinstance(value, str):
        return re.sub(r"[\s,'\"\[\]!]", "", re.sub(r"[-*?]", dash, value.lower()))
    return str(value).lower()


def _as_families(got: Any, expected: Any) -> Any:
    """`got`, with a set wherever the order doesn't matter and nothing is there twice."""
    if isinstance(expected, set) and isinstance(got, list) and len(set(got)) == len(got):
        return set(got)
    if isinstance(expected, dict) and isinstance(got, dict) and expected:
        return {key: _as_families(got[key], next(iter(expected.values()))) for key in got}
    if isinstance(expected, tuple) and isinstance(got, _COLLECTIONS) and len(got) == len(expected):
        return list(map(_as_families, got, expected))
    return got


def _same_content(case: Case) -> bool:
    if isinstance(case.expected, bool):
        return str(case.got).lower() in (str(case.expected).lower(), str(int(case.expected)))
    got = _as_families(case.got, case.expected)
    return any(_bare(got, dash) == _bare(case.expected, dash) for dash in ("", "_"))


def _same_type(got: Any, expected: Any) -> bool:
    if isinstance(expected, (set, frozenset)):
        return isinstance(got, _COLLECTIONS) and all(map(_same_type, got, expected))
    if isinstance(expected, (list, tuple)):
        return isinstance(got, (list, type(expected))) and all(map(_same_type, got, expected))
    if isinstance(expected, dict):
        return isinstance(got, dict) and all(map(_same_type, got.items(), expected.items()))
    return type(got) is type(expected) or (type(got), type(expected)) == (int, float)


def _never_answers(case: Case, cases: Cases) -> bool:
    due = case.wrong_result or (case.expected is ANYTHING and case.typing is None)
    return due and all(other.got is None for other in returned(cases))


@rule(
    kind="prints its answer",
    hint="Your function shows something, but hands back None. Is printing the same as returning?",
    first=True,
)
def _(case: Case, cases: Cases) -> object:
    printed = _bare(case.outcome.printed, "")
    return _never_answers(case, cases) and printed and _bare(case.expected, "") in printed


@rule(
    kind="no return",
    hint="Your function hands back None every time. Does it reach a `return`, and what is the "
    "value after that word?",
    first=True,
)
def _(case: Case, cases: Cases) -> object:
    return _never_answers(case, cases)


@rule(
    kind="remembers earlier calls",
    hint="Each result begins with the one from the call before. Where is your list first made?",
    first=True,
)
def _(case: Case, cases: Cases) -> object:
    grows = all(new.got == old.got + new.expected for old, new in pairwise(cases))
    return isinstance(case.got, list) and len(cases) > 2 and grows and case.wrong_result


@rule(
    kind="changes its argument",
    hint="Your answer is right, but the caller's own data has changed. Are you working on a "
    "copy, or on a second name for the same thing?",
    first=True,
)
def _(case: Case, cases: Cases) -> object:
    return case.changed_arguments and not case.wrong_result and not case.untyped


@rule(
    kind="wrong type",
    hint="Your logic looks right! Now compare the brackets and quotes of the two results. Which "
    "type does the task ask for?",
    first=True,
)
def _(case: Case, cases: Cases) -> object:
    retyped = case.wrong_result and not _same_type(case.got, case.expected)
    return retyped and case.got is not None and all(map(_same_content, wrong(cases)))


@rule(
    kind="wrong format",
    hint="Your logic looks right! Now compare the two results one character at a time. Are the "
    "spaces, signs and capitals the same?",
    first=True,
)
def _(case: Case, cases: Cases) -> object:
    return case.wrong_result and case.got is not None and all(map(_same_content, wrong(cases)))


@rule(
    kind="results in the wrong order",
    hint="The right values are all there. In what order does the task ask for them?",
    first=True,
)
def _(case: Case, cases: Cases) -> object:
    def reordered(other: Case) -> bool:
        alike = isinstance(other.expected, tuple) and len(other.got) == len(other.expected)
        return alike and any(matches(order, other.expected) for order in permutations(other.got))

    return case.wrong_result and all(map(reordered, wrong(cases)))


@rule(
    kind="no return",
    hint="This call came back with None. Follow it through your code: does it reach a `return` "
    "with a value?",
)
def _(case: Case, cases: Cases) -> object:
    return case.wrong_result and case.got is None and None not in [c.expected for c in cases]


@rule(
    kind="wrong number of results",
    hint="How many values does the task ask you to return, and how many do you?",
)
def _(case: Case, cases: Cases) -> object:
    if not isinstance(case.expected, tuple) or case.got is None:
        return False
    if isinstance(case.got, tuple):
        return len(case.got) != len(case.expected)
    return any(matches(case.got, part) for part in case.expected) or type(case.got) is int


@rule(
    kind="wrong type",
    hint="Your result is a different kind of thing from the one expected. What does the task say "
    "that the function returns?",
)
def _(case: Case, cases: Cases) -> object:
    both = case.wrong_result and None not in (case.got, case.expected)
    return both and not _same_type(case.got, case.expected)
