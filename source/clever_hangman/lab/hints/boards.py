"""Rules for tasks that place a letter: which places differ from those that the case expects?"""

from typing import Any

from hangman_lab.checks.cases import Case
from hangman_lab.hints.rules import rule


def _tiles(result: Any) -> list[str]:
    """The board in a result, which is a key, knowledge, or a pair that starts with knowledge."""
    if isinstance(result, str):
        return list(result.replace(" ", ""))
    return list(result[0] if result and isinstance(result[0], list) else result)


def _places(case: Case, result: Any) -> set[int]:
    """Where a result puts the guess. A list of positions says that as it stands."""
    if "knowledge" not in case.named:
        return set(result)
    return {place for place, tile in enumerate(_tiles(result)) if tile == case.guess}


@rule(
    "board of the wrong length",
    "Your board isn't as long as the word. Does each place in the word get exactly one item, "
    "before you return?",
)
def wrong_length(case: Case) -> bool:
    return len(_tiles(case.got)) != len(case.knowledge)


@rule(
    "earlier letters vanish",
    "A letter that the player had found is gone. What should the other places hold?",
)
def earlier_letter_gone(case: Case) -> bool:
    return not set(filter(str.isalpha, case.knowledge)) <= set(_tiles(case.got))


@rule(
    "shows too much",
    "Your board shows a letter that the player hasn't guessed. Which letters may they see?",
)
def shows_too_much(case: Case) -> bool:
    return any(map(str.isalpha, set(_tiles(case.got)) - {case.guess, *_tiles(case.expected)}))


@rule(
    "letter never found",
    "The guess is in the word, but your result doesn't show that. What does your code do when it "
    "reaches that letter?",
)
def letter_not_found(case: Case) -> bool:
    return bool(_places(case, case.expected)) and not _places(case, case.got)


@rule(
    "copies missed",
    "How many copies of the letter does this word have? How many does your search find?",
)
def copies_missed(case: Case) -> bool:
    return _places(case, case.got) < _places(case, case.expected)


@rule(
    "wrong places",
    "Your result has the guess in a place where the word hasn't. Where does that index come "
    "from, and what test has it passed?",
)
def wrong_places(case: Case) -> bool:
    return bool(_places(case, case.got) - _places(case, case.expected))
