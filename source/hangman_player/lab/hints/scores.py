"""Rules for a pattern's complexity, and for the letters' scores."""

from collections.abc import Sequence
from math import isclose

from hangman_lab.checks.cases import Case
from hangman_lab.hints.rules import rule
from hangman_lab.hints.shapes import same_shape


def _extra_keys(case: Case) -> set[str]:
    return set(map(str, case.got.keys() - case.expected.keys()))


def _same_keys(case: Case) -> bool:
    return bool(case.got.keys() == case.expected.keys())


@rule("rounded", "Your number is close, but it has lost some digits. Do you round it anywhere?")
def rounded(case: Case, cases: Sequence[Case]) -> bool:
    return all(_only_rounded(other) for other in cases if other.wrong_result)


def _only_rounded(case: Case) -> bool:
    if not same_shape(case.got, case.expected):
        return False
    if not isinstance(case.expected, dict):
        return _is_rounded(case.got, case.expected)
    return _same_keys(case) and all(_is_rounded(case.got[k], case.expected[k]) for k in case.got)


def _is_rounded(got: float, due: float) -> bool:
    return any(isclose(got, round(due, digits)) for digits in range(1, 10))


@rule(
    "wrong fraction",
    "Work this one out by hand, as a fraction. What are the top and the bottom in your code, and "
    "how do you divide them?",
)
def wrong_fraction(case: Case) -> bool:
    return True


@rule(
    "scores what can't be guessed",
    "One of your keys couldn't be the next guess. Which things should get a score, and where do "
    "you look to find out?",
)
def scores_what_cannot_be_guessed(case: Case) -> bool:
    return any(len(key) != 1 or key in [*case.guessed, "'", "_", " "] for key in _extra_keys(case))


@rule(
    "wrong words vote",
    "You score a letter that should get no vote. Which words may vote? When does a letter become a "
    "key of your dictionary?",
)
def scores_a_letter_without_votes(case: Case) -> bool:
    return bool(_extra_keys(case))


@rule(
    "wrong votes",
    "The letters are right, but not all the numbers. Work out a wrong one by hand, and then "
    "watch it in your dictionary. What is each vote worth, and how many are added up?",
)
def wrong_votes(case: Case) -> bool:
    return _same_keys(case)


@rule(
    "wrong average",
    "The letters are right, but not all the numbers. Is each pattern's score added exactly once? "
    "What do you divide by?",
)
def wrong_average(case: Case) -> bool:
    return _same_keys(case)
