"""Choose the hint for a failed case: the task's own rules in their order, then those about Python.

A task's rules are listed in `RULES`, in its assignment's `lab/hints`. Students get all the rules,
so a rule only compares what happened with the case's own arguments and expected value.
"""

import inspect
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from hangman_lab import lab
from hangman_lab.checks.cases import Case, Mistake
from hangman_lab.hints import errors, results
from hangman_lab.hints.rules import Rule

PYTHON_RULES = [*errors.RULES, *results.RULES]
_raising = ContextVar("raising rule errors", default=False)


class RuleError(Exception):
    """A hint rule itself went wrong."""


@contextmanager
def raising_rule_errors(raising: bool = True) -> Iterator[None]:
    """For tests and the build. Elsewhere a broken rule is skipped: it's no fault of a student's."""
    before = _raising.set(raising)
    try:
        yield
    finally:
        _raising.reset(before)


def lab_rules() -> dict[str, Sequence[Rule]]:
    """The ordered rules of each task that the lab names."""
    return {task: rules for hints in lab.modules("hints") for task, rules in hints.RULES.items()}


def diagnose(failed: Case, cases: Sequence[Case]) -> Mistake | None:
    """The mistake that the `failed` case shows, given all of its check's `cases`."""
    for rule in [*_own_rules(failed.task), *PYTHON_RULES]:
        if try_rule(rule, failed, cases):
            return rule.mistake
    return None


def _own_rules(task: str) -> list[Rule]:
    try:
        return list(lab_rules().get(task, ()))
    except Exception as error:
        if _raising.get():
            raise RuleError(f"RULES can't be read from lab/hints: {error!r}") from error
        return []


def try_rule(rule: Rule, failed: Case, cases: Sequence[Case]) -> bool:
    try:
        return rule.fits(failed, cases)
    except Exception as error:
        if _raising.get():
            raise RuleError(f"{_name(rule)} raises {error!r} on {failed.call}") from error
        return False


def _name(rule: object) -> str:
    if not isinstance(rule, Rule):
        return f"{getattr(rule, '__name__', rule)}, which has no @rule(kind, hint) above it,"
    return f"The hint rule {rule.test.__name__} in {Path(inspect.getfile(rule.test)).name}"
