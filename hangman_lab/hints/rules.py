"""A rule is a hint, and a test of when that hint is true. docs/checks.md shows how to write one."""

import inspect
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from hangman_lab.checks.cases import Case, Mistake
from hangman_lab.hints.shapes import same_shape

Test = Callable[[Case], object] | Callable[[Case, Sequence[Case]], object]


class ArgumentsFirst:
    """A case as a lab's rule sees it: for `double(size=5)`, `case.size` is 5, and not our own."""

    def __init__(self, case: Case) -> None:
        self.__case = case

    def __getattr__(self, name: str) -> Any:
        is_argument = name in self.__case.named and name not in ("got", "expected", "named")
        return self.__case.named[name] if is_argument else getattr(self.__case, name)


@dataclass(frozen=True)
class Rule:
    mistake: Mistake
    test: Callable[..., object]
    error: str = ""
    any_result: bool = False

    def fits(self, case: Case, cases: Sequence[Case]) -> bool:
        if not self._applies_to(case):
            return False
        is_ours = self.test.__module__.startswith(__package__)
        seen = [each if is_ours else ArgumentsFirst(each) for each in (case, *cases)]
        wants_cases = len(inspect.signature(self.test).parameters) > 1
        return bool(self.test(seen[0], seen[1:]) if wants_cases else self.test(seen[0]))

    def _applies_to(self, case: Case) -> bool:
        if problem := case.outcome.problem:
            return bool(self.error and re.match(self.error, f"{problem.kind}: {problem.message}"))
        if self.error:
            return False
        return self.any_result or (case.wrong_result and same_shape(case.got, case.expected))


def rule(kind: str, hint: str, error: str = "", any_result: bool = False) -> Callable[[Test], Rule]:
    """Make a rule of a function that takes the failed `case`, and if it likes all the `cases`.

    The function sees only a wrong result of the expected type. With `any_result`, it sees every
    failed call that returned. With `error`, it sees those whose "Kind: message" starts with that
    regular expression.
    """
    return lambda test: Rule(Mistake(kind, hint), test, error, any_result)


def error_rule(error: str, kind: str, hint: str) -> Rule:
    """A rule that needs to know nothing but the error."""
    return Rule(Mistake(kind, hint), lambda case: True, error)
