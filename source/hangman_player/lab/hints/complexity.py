"""Rules for word_complexity."""

from math import isclose

from hangman_lab.checks.cases import Case
from hangman_lab.hints.rules import Cases, error_rule, rule, wrong

ROUNDED = "Part of a number has been thrown away. Do you round, or divide with `//`?"

error_rule(
    "word_complexity",
    error="ZeroDivisionError",
    kind="wrong fraction",
    hint="You divide by something that can be 0. Which number is the whole, and which the part?",
)


@rule(
    "word_complexity",
    kind="share of blanks",
    hint="You have measured a share, but of what? Should a finished word score high or low?",
)
def _(case: Case, cases: Cases) -> object:
    return wrong(cases) and all(isclose(c.got + c.expected, 1) for c in cases)


def only_rounded(got: float, due: float) -> bool:
    return isclose(got, due, rel_tol=1e-6) or got in (round(due, n) for n in range(1, 6))


@rule("word_complexity", kind="rounded", hint=ROUNDED, first=True)
def _(case: Case, cases: Cases) -> object:
    return case.wrong_result and all(
        only_rounded(c.got, c.expected) or (c.got is not False and c.got == int(c.expected))
        for c in cases
    )


@rule(
    "word_complexity",
    kind="not a share",
    hint="A share is never more than 1. What do you divide, and by what?",
    first=True,
)
def _(case: Case, cases: Cases) -> object:
    return any(other.got > 1 for other in wrong(cases))


@rule(
    "word_complexity",
    kind="wrong fraction",
    hint="Work this one out by hand, as a fraction. Then print your own top and bottom numbers. "
    "Does every place that isn't a blank count?",
)
def _(case: Case, cases: Cases) -> object:
    return type(case.got) in (int, float)
