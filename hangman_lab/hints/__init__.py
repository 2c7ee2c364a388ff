"""Choose the hint for a failed case: the task's own rules in their order, then those about Python.

A task's rules are listed in `RULES`, in its assignment's `lab/hints`. Students get all the rules,
so a rule only compares what happened with the case's own arguments and expected value.
"""

from collections.abc import Sequence
from contextlib import suppress

from hangman_lab import lab
from hangman_lab.checks.cases import Case, Mistake
from hangman_lab.hints import errors, results
from hangman_lab.hints.rules import Rule

PYTHON_RULES = [*errors.RULES, *results.RULES]


def lab_rules() -> dict[str, Sequence[Rule]]:
    """The ordered rules of each task that the lab names."""
    return {task: rules for hints in lab.modules("hints") for task, rules in hints.RULES.items()}


def diagnose(failed: Case, cases: Sequence[Case]) -> Mistake | None:
    """The mistake that the `failed` case shows, given all of its check's `cases`.

    A broken rule is no fault of a student's, so it is skipped. The build reports it.
    """
    rules = PYTHON_RULES
    with suppress(Exception):
        rules = [*lab_rules().get(failed.task, ()), *PYTHON_RULES]
    for rule in rules:
        with suppress(Exception):
            if rule.fits(failed, cases):
                return rule.mistake
    return None
