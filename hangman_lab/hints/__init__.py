"""Recognise the kind of mistake from what a function did.

Each module here adds rules with `@rule`, and is found by itself. Students get this package, so a
rule only compares what happened with the case's own arguments and expected value.
"""

from collections.abc import Sequence
from contextlib import suppress

from hangman_lab import lab
from hangman_lab.checks.cases import Case, Mistake
from hangman_lab.hints import errors, results  # noqa: F401
from hangman_lab.hints.rules import RULES, Rule


def all_rules() -> list[Rule]:
    """In the order of trial: `first` rules, then the rest; a task's own before the general ones."""
    labs = (__name__, *(module.__name__ for module in lab.modules("hints")))
    rules = [rule for rule in RULES if rule.test.__module__.startswith(labs)]
    return sorted(rules, key=lambda rule: (not rule.first, not rule.tasks))


def diagnose(failed: Case, cases: Sequence[Case]) -> Mistake | None:
    """The mistake behind the smallest `failed` case, given all of its check's `cases`."""
    for rule in all_rules():
        with suppress(Exception):  # A result of a shape that the rule didn't expect is no match.
            if rule.applies_to(failed) and rule.test(failed, cases):
                return rule.mistake
    return None
