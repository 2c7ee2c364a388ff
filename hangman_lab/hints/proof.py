"""For the build: run a lab's hint rules, which the solutions alone would never reach."""

import io
from collections.abc import Iterable, Iterator, Mapping
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from typing import Any

from hangman_lab.checks.attempt import Problem
from hangman_lab.checks.cases import Case
from hangman_lab.checks.check import check
from hangman_lab.checks.setting import checking
from hangman_lab.hints import RuleError, lab_rules, raising_rule_errors, try_rule
from hangman_lab.hints.rules import Rule


def faults(sources: Iterable[str], names: Mapping[str, Any]) -> list[str]:
    """A sentence for each broken rule, and for each task in RULES that no check names.

    `sources` are the test cells, each able to run by itself, and `names` holds the solutions.
    """
    try:
        rules = lab_rules()
    except Exception as error:
        return [f"RULES can't be read from lab/hints: {error!r}"]
    checks = checks_run_by(sources, names)
    found = [
        f"RULES in lab/hints lists {task}, but no check names that task. Rename or remove it."
        for task in rules
        if task not in {each.task for each in checks}
    ]
    for task in rules:
        own = [each for each in checks if each.task == task]
        found += filter(None, (_fault_of(rule, own) for rule in rules[task]))
    return found


def checks_run_by(sources: Iterable[str], names: Mapping[str, Any]) -> list[check]:
    """Run test cells, and return their checks, which hold the cases as they went."""
    checks: list[check] = []
    for source in sources:
        # The build reports failures by itself.
        with checking(checks=checks), redirect_stdout(io.StringIO()), suppress(Exception):
            exec(source, {**names, "__name__": "checks"})
    return checks


def _fault_of(rule: Rule, checks: list[check]) -> str | None:
    try:
        with raising_rule_errors():
            for each in checks:
                for case in each.cases:
                    for spoiled in _spoiled(case, getattr(rule, "error", "")):
                        try_rule(rule, spoiled, [spoiled, *each.cases])
    except RuleError as error:
        return f"{error}. Fix it in lab/hints."
    return None


def _spoiled(case: Case, error: str) -> Iterator[Case]:
    """The case as it might go for a student: with a wrong result, or with the rule's `error`."""
    outcomes = [replace(case.outcome, value=value) for value in [None, *_near(case.got)]]
    if error:
        kind = error.replace("(", "").partition("|")[0].partition(":")[0]
        outcomes = [replace(case.outcome, value=None, problem=Problem(kind))]
    return (replace(case, outcome=outcome, complaint=["wrong"]) for outcome in outcomes)


def _near(value: Any) -> list[Any]:
    """A few other values of the same type."""
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, (int, float)):
        return [value + 1, 0]
    if isinstance(value, tuple):
        return [
            (*value[:place], other, *value[place + 1 :])
            for place, part in enumerate(value)
            for other in _near(part)
        ]
    if isinstance(value, (str, list)):
        return [value[:0], value[:-1], value[::-1], value * 2]
    if isinstance(value, dict):
        return [{}, *({**value, key: other} for key in [*value][:3] for other in _near(value[key]))]
    return []
