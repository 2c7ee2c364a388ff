"""Rules for the misses that a turn charges, for clever_turn's choice, and for forced_misses."""

from hangman_lab.checks.cases import Case
from hangman_lab.checks.plain import matches
from hangman_lab.hints.rules import Cases, returned, rule, wrong

TURNS = ("take_turn", "clever_turn")


def _charges(case: Case) -> tuple[int, int]:
    """What the turn charged, and what it should have, if the rest of the result is right."""
    if not matches(case.got[:-1], case.expected[:-1]):
        raise ValueError
    return case.arguments[3] - case.got[-1], case.arguments[3] - case.expected[-1]


def _kept(case: Case) -> set[str]:
    words, _, _ = case.got
    if isinstance(words, (str, dict)) or not set(words) <= set(case.arguments[1]):
        raise ValueError
    return set(words)


@rule(
    "clever_turn",
    kind="hit judged on the wrong words",
    hint="Some of these words have the letter, and some don't. At what point does the host know "
    "whether the guess was a hit?",
)
def _(case: Case, cases: Cases) -> object:
    def divided(other: Case) -> bool:
        return len({other.arguments[0] in word for word in other.arguments[1]}) > 1

    both_right = {_charges(other) for other in cases if not divided(other)} == {(0, 0), (1, 1)}
    return both_right and _charges(case) in ((0, 1), (1, 0))


@rule(*TURNS, kind="hit costs a miss", hint="This guess is a hit. Which guesses use up a miss?")
def _(case: Case, cases: Cases) -> object:
    charged, due = _charges(case)
    return due == 0 < charged


@rule(
    *TURNS,
    kind="miss is free",
    hint="This guess is a miss. Does your code notice, and does the number that you return change?",
)
def _(case: Case, cases: Cases) -> object:
    return _charges(case) == (0, 1)


@rule(
    *TURNS,
    kind="misses miscounted",
    hint="Compare the misses left before and after. Which way should the number move, and how far?",
)
def _(case: Case, cases: Cases) -> object:
    charged, due = _charges(case)
    return charged != due


@rule(
    "clever_turn",
    kind="always dodges",
    hint="Your host says miss here. Is that the largest family? And what if it has no such family?",
)
def _(case: Case, cases: Cases) -> object:
    guess = case.arguments[0]
    dodged = not any(guess in word for other in returned(cases) for word in _kept(other))
    return dodged and guess in case.expected[1] and any(_kept(other) for other in returned(cases))


@rule(
    "clever_turn",
    kind="words not narrowed",
    hint="You return every word that you were given. Do they all still fit the host's answer?",
)
def _(case: Case, cases: Cases) -> object:
    return _kept(case) == set(case.arguments[1]) != case.expected[0]


@rule(
    "clever_turn",
    kind="wrong family kept",
    hint="Print the families. Which one do the host's three rules choose, and which do you keep?",
)
def _(case: Case, cases: Cases) -> object:
    return _kept(case) != case.expected[0]


@rule(
    "clever_turn",
    kind="knowledge not updated",
    hint="You keep the right words. Is the knowledge that you return the board that they share?",
)
def _(case: Case, cases: Cases) -> object:
    return _kept(case) and isinstance(case.got[1], list) and case.got[1] != case.expected[1]


@rule(
    "forced_misses",
    kind="wrong base case",
    hint="With one word left, does a perfect player ever miss?",
)
def _(case: Case, cases: Cases) -> object:
    return len(case.arguments[0]) == 1 and case.wrong_result and case.got + 0 != 0


@rule(
    "forced_misses",
    kind="too few misses",
    hint="The host can do better than this. Does a miss add to the cost, and does the host get "
    "its pick of the answers?",
)
def _(case: Case, cases: Cases) -> object:
    return all(other.got < other.expected for other in wrong(cases)) and case.wrong_result


@rule(
    "forced_misses",
    kind="too many misses",
    hint="The player can do better than this. Is a hit free, does only one answer count for each "
    "guess, and does the player get their pick of the guesses?",
)
def _(case: Case, cases: Cases) -> object:
    return all(other.got > other.expected for other in wrong(cases)) and case.wrong_result
