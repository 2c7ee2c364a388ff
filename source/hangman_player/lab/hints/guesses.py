"""Rules for choosing the next guess."""

from hangman_lab.checks.cases import Case
from hangman_lab.hints.rules import rule

WARM_UP_GUESSES = 2


@rule(
    "guesses a letter again",
    "That letter has been guessed already. Does every way to a `return` check for that?",
)
def guesses_a_letter_again(case: Case) -> bool:
    return case.got in case.guessed


@rule(
    "warm-up wrong",
    "The game has only just begun. Which guesses come first, and in what order?",
)
def warm_up_wrong(case: Case) -> bool:
    return len(case.guessed) < WARM_UP_GUESSES


@rule(
    "no votes not handled",
    "Here no letter scores above 0. Which letters do you consider then, and in what order?",
)
def no_votes_not_handled(case: Case) -> bool:
    return case.expected not in "".join(case.lexicon)


@rule(
    "not the best letter",
    "Look at the scores for the whole board. Is your answer the letter with the highest? If "
    "several tie, which one does your code keep?",
)
def not_the_best_letter(case: Case) -> bool:
    return True
