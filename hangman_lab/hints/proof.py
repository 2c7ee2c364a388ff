"""For the build: run a lab's hint rules, which the solutions alone would never reach."""

import inspect
import io
from collections.abc import Iterable, Iterator, Mapping
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from hangman_lab.checks.attempt import Problem
from hangman_lab.checks.cases import Case
from hangman_lab.checks.check import check
from hangman_lab.checks.setting import checking
from hangman_lab.hints import lab_rules
from hangman_lab.hints.rules import Rule


def faults(sources: Iterable[str], names: Mapping[str, Any]) -> list[str]:
    """A sentence for each broken rule, and for each task in RULES that no check names.

    `sources` are the test cells, each able to run by itself, and `names` holds the solutions.
    """
    checks, found = checks_run_by(sources, names), []
    for task, rules in lab_rules().items():
        own = [each for each in checks if each.task == task]
        if not own:
            found.append(f"RULES in lab/hints lists {task}, but no check names it. Remove it.")
        found += filter(None, (_fault_of(rule, own) for rule in rules))
    return found


def checks_run_by(sources: Iterable[str], names: Mapping[str, Any]) -> list[check]:
    """Run test cells, and return their checks, which hold the cases as they went."""
    checks: list[check] = []
    for source in sources:
        # The build reports failures by itself.
        with checking(checks=checks), redirect_stdout(io.StringIO()), suppress(Exception):
            exec(source, {**names, "__name__": "checks"})
    return checks


def _fault_of(rule: object, checks: list[check]) -> str | None:
    if not isinstance(rule, Rule):
        name = getattr(rule, "__name__", rule)
        return f"RULES in lab/hints lists {name}, which has no @rule(kind, hint) above it."
    for each in checks:
        for case in _spoiled(each.cases, rule.error):
            try:
                rule.fits(case, [case, *each.cases])
            except Exception as error:
                name = f"{rule.test.__name__} in {Path(inspect.getfile(rule.test)).name}"
                return f"The hint rule {name} raises {error!r} on {case.call}. Fix it in lab/hints."
    return None


def _spoiled(cases: list[Case], error: str) -> Iterator[Case]:
    """The cases as they might go for a student: with a wrong result, or with the rule's `error`."""
    kind = error.replace("(", "").partition("|")[0].partition(":")[0]
    for case in cases:
        for value in [None] if error else [None, *_near(case.got)]:
            outcome = replace(case.outcome, value=value)
            outcome.problem = Problem(kind) if error else outcome.problem
            yield replace(case, outcome=outcome, complaint=["wrong"])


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
