"""Rules for a turn's results, whose last is the misses left, a game's, and forced misses."""

from hangman_lab.checks.cases import Case
from hangman_lab.hints.rules import rule


@rule(
    "wrong family kept",
    "These aren't the words that the host should keep. Which families does this guess make? "
    "Which one do the host's rules choose, and which words do you return?",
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
    "This guess is a miss. Does your test notice that? How far, and which way, does the number "
    "that you return move?",
)
def miss_miscounted(case: Case) -> bool:
    return case.guess not in case.expected[-2] and case.got[-1] != case.expected[-1]


@rule("wrong winner", "The result should say whether the player won. How do you work it out?")
def wrong_winner(case: Case) -> bool:
    return not case.untyped


@rule(
    "too few misses",
    "The host can do better than this. Does a miss add to the cost, and does the host get its "
    "pick of the answers?",
)
def too_few_misses(case: Case) -> bool:
    return bool(case.got < case.expected)


@rule(
    "too many misses",
    "The player can do better than this. What does one last word cost? Is a hit free, does only "
    "one answer count for each guess, and does the player get their pick of the guesses?",
)
def too_many_misses(case: Case) -> bool:
    return bool(case.got > case.expected)
