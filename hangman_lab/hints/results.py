"""Rules for any task that returned. Each says how the result differs, and asks about the cause."""

import re
from collections.abc import Sequence
from itertools import pairwise, permutations
from typing import Any

from hangman_lab.checks.cases import ANYTHING, Case
from hangman_lab.checks.plain import matches
from hangman_lab.checks.showing import show
from hangman_lab.hints.rules import rule
from hangman_lab.hints.shapes import same_but_for_format, same_shape

LONGEST_TUPLE = 5  # Beyond this, there are too many orders to try.


def _gives_no_answer(case: Case) -> bool:
    return case.got is None and (
        case.wrong_result or (case.expected is ANYTHING and not case.typing)
    )


def _items_are_compared(case: Case) -> bool:
    return isinstance(case.expected, (list, set, frozenset, dict))


@rule(
    "prints its answer",
    "Your function prints something, but returns None. Is printing the same as returning?",
    any_result=True,
)
def prints_its_answer(case: Case) -> bool:
    printed, answer = (
        set(re.findall(r"\w", text)) for text in (case.outcome.printed, show(case.expected))
    )
    return _gives_no_answer(case) and case.typing is None and bool(printed) and answer <= printed


@rule(
    "recursive result lost",
    "Your function calls itself, but doesn't return what that call gives. Where does it go?",
    any_result=True,
)
def drops_its_own_result(case: Case) -> bool:
    lines = (step for step in case.steps if step.kind == "line")
    return _gives_no_answer(case) and any(
        s.code.lstrip().startswith(f"{s.function}(") for s in lines
    )


@rule(
    "no return",
    "This call gives None. Does it reach a `return`? If so, where does the value come from? "
    "(`append`, `insert`, `sort` and `print` all give None.)",
    any_result=True,
)
def returns_none(case: Case) -> bool:
    return _gives_no_answer(case) and not case.untyped


@rule(
    "remembers earlier calls",
    "Each result begins with the one from the call before. Where is your list first made?",
)
def remembers_earlier_calls(case: Case, cases: Sequence[Case]) -> bool:
    if not all(type(each.got) is type(each.expected) is list for each in cases):
        return False
    return len(cases) > 1 and all(new.got == old.got + new.expected for old, new in pairwise(cases))


@rule(
    "wrong format",
    "The two results differ only in capitals, spaces or signs. Compare them one character at a "
    "time. Which step of your code decides that character?",
)
def only_the_format_differs(case: Case) -> bool:
    return same_but_for_format(case.got, case.expected)


@rule(
    "results in the wrong order",
    "The right values are all there. In what order does the task ask for them?",
    any_result=True,
)
def results_swapped(case: Case) -> bool:
    if not (isinstance(case.expected, tuple) and isinstance(case.got, (list, tuple))):
        return False
    orders = permutations(case.got) if len(case.got) <= LONGEST_TUPLE else ()
    return case.wrong_result and any(matches(order, case.expected) for order in orders)


@rule(
    "wrong number of results",
    "How many values does the task ask you to return, and how many do you?",
    any_result=True,
)
def results_miscounted(case: Case) -> bool:
    if not isinstance(case.expected, tuple) or not case.wrong_result:
        return False
    if any(same_shape(case.got, part) for part in case.expected):
        return True
    return isinstance(case.got, tuple) and len(case.got) != len(case.expected)


@rule(
    "wrong type",
    "Your result, or a part of it, isn't of the type that is expected. What type is each? What "
    "does the task say that the function returns?",
    any_result=True,
)
def wrong_type(case: Case) -> bool:
    compared = case.wrong_result and case.expected is not None and not case.untyped
    return compared and not same_shape(case.got, case.expected)


@rule("order changed", "The right items are all there. In what order does the task want them?")
def order_changed(case: Case) -> bool:
    if not isinstance(case.expected, (list, str)):
        return False
    return sorted(map(show, case.got)) == sorted(map(show, case.expected))


@rule(
    "items lost",
    "Something is missing from your result. Watch the call: which line should have added it?",
)
def items_lost(case: Case) -> bool:
    if isinstance(case.expected, str):
        return len(case.got) < len(case.expected) and case.got.strip() in case.expected
    return _items_are_compared(case) and _kinds_of_item(case.got) < _kinds_of_item(case.expected)


@rule(
    "extra items",
    "Your result holds more than it should. Watch the call: where does the extra item get in, "
    "and what should have kept it out?",
)
def extra_items(case: Case) -> bool:
    if not _items_are_compared(case) or len(case.got) <= len(case.expected):
        return False
    return _kinds_of_item(case.got) >= _kinds_of_item(case.expected)


def _kinds_of_item(collection: Any) -> set[str]:
    return set(map(show, collection))


RULES = [
    prints_its_answer,
    drops_its_own_result,
    returns_none,
    remembers_earlier_calls,
    only_the_format_differs,
    results_swapped,
    results_miscounted,
    wrong_type,
    order_changed,
    items_lost,
    extra_items,
]
