"""How a rule is written.

    @rule("find_positions", kind="only the first copy", hint="Where does your search stop?")
    def _(case: Case, cases: Cases) -> object:
        return len(case.expected) > 1 and case.got == case.expected[:1]

`case` is the failing case that the student sees, and `cases` are all those of its check. The first
rule that returns something true gives the hint. A rule that raises is passed over.
"""

import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from hangman_lab.checks.cases import Case, Mistake

Cases = Sequence[Case]
Test = Callable[[Case, Cases], object]


@dataclass(frozen=True)
class Rule:
    tasks: Sequence[str]
    mistake: Mistake
    error: str
    first: bool
    test: Test

    def applies_to(self, case: Case) -> bool:
        if self.tasks and case.task not in self.tasks:
            return False
        if problem := case.outcome.problem:
            return bool(self.error and re.match(self.error, f"{problem.kind}: {problem.message}"))
        return not self.error


RULES: list[Rule] = []


def rule(
    *tasks: str, kind: str, hint: str, error: str = "", first: bool = False
) -> Callable[[Test], Test]:
    """Add a rule for these tasks, or for every task if none is named.

    It is tried on calls that returned, or else on those whose "Kind: message" starts with the
    pattern `error`. `first` puts it before the rules on types, formats and changed arguments.
    """

    def add(test: Test) -> Test:
        RULES.append(Rule(tasks, Mistake(kind, hint), error, first, test))
        return test

    return add


def error_rule(*tasks: str, error: str, kind: str, hint: str) -> None:
    """Add a rule that needs to know nothing but the error."""
    test = lambda case, cases: True  # noqa: E731
    test.__module__ = sys._getframe(1).f_globals["__name__"]
    rule(*tasks, kind=kind, hint=hint, error=error)(test)


def returned(cases: Cases) -> list[Case]:
    return [case for case in cases if not case.outcome.problem]


def wrong(cases: Cases) -> list[Case]:
    """The cases that returned something other than what was expected."""
    return [case for case in cases if case.wrong_result]
