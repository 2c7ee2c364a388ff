"""Rules for a turn's results, whose last is the misses left, a game's, and forced misses."""

from hangman_lab.checks.cases import Case
from hangman_lab.hints.rules import rule


@rule(
    "wrong family kept",
    "These aren't the words that the host should keep. Which family do the rules of "
    "`largest_family` choose here?",
)
def wrong_family_kept(case: Case) -> bool:
    return set(case.got[0]) != set(case.expected[0])


@rule(
    "knowledge not updated",
    "You keep the right words. Is the knowledge that you return the board that they share?",
)
def knowledge_out_of_step(case: Case) -> bool:
    return not wrong_family_kept.test(case) and case.got[1] != case.expected[1]


@rule(
    "hit costs a miss",
    "This guess is a hit, yet the misses left have changed. Where do you look to tell a hit from "
    "a miss, and what does that test give here?",
)
def hit_charged(case: Case) -> bool:
    return case.guess in case.expected[-2] and case.got[-1] != case.expected[-1] == case.misses_left


@rule(
    "misses miscounted",
    "This guess is a miss, so it should cost exactly one. Watch the call: what happens to the "
    "misses left?",
)
def miss_miscounted(case: Case) -> bool:
    return case.guess not in case.expected[-2] and case.got[-1] != case.expected[-1]


@rule("wrong winner", "The result should say whether the player won. How do you work it out?")
def wrong_winner(case: Case) -> bool:
    return not case.untyped


@rule(
    "too few misses",
    "The host can force more misses than this. Does a miss add to the cost? Does the host choose "
    "the answer that costs most?",
)
def too_few_misses(case: Case) -> bool:
    return bool(case.got < case.expected)


@rule(
    "too many misses",
    "The player can finish with fewer misses. A hit is free, and so is the last word. For each "
    "guess, which one answer counts, and which guess would the player choose?",
)
def too_many_misses(case: Case) -> bool:
    return bool(case.got > case.expected)
