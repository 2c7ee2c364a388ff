"""Rules for making a board, and for reading the misses from one."""

from hangman_lab.checks.cases import Case
from hangman_lab.hints.rules import rule


def _due_where_wrong(case: Case) -> set[str]:
    """The expected characters at the places where two boards of one length differ."""
    if len(case.got) != len(case.expected):
        return set()
    return {due for due, shown in zip(case.expected, case.got, strict=True) if due != shown}


@rule(
    "hides more than letters",
    "A player can only guess letters. What must happen to everything else in the phrase?",
)
def hides_more_than_letters(case: Case) -> bool:
    return set() < _due_where_wrong(case) <= {" ", "'"}


@rule(
    "board of the wrong length",
    "Your board isn't as long as the phrase. Does each character add exactly one to it, and does "
    "the loop get to the end?",
)
def wrong_length(case: Case) -> bool:
    return len(case.got) != len(case.expected)


@rule(
    "wrong letters on show",
    "Find a place where the two boards differ. What does your test give for that letter?",
)
def wrong_letters_on_show(case: Case) -> bool:
    return bool(_due_where_wrong(case))


@rule(
    "not a miss",
    "Your list holds something that isn't a miss. What does your loop go through? Watch each "
    "item: is any skipped, or judged wrongly?",
)
def not_a_miss(case: Case) -> bool:
    return not set(case.got) <= set(case.expected)
