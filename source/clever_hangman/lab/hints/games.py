"""Rules for game loops that stop at the wrong moment. The replay speaks for what they show."""

from hangman_lab.checks.cases import Case
from hangman_lab.hints.rules import rule


def _typed(case: Case) -> list[str]:
    """What the game had asked for by the time that it stopped."""
    return list(case.typing or ())[: len(case.screens) - 1]


def _last_was_no_letter(case: Case) -> bool:
    return any(not any(map(str.isalpha, text)) for text in _typed(case)[-1:])


def _last_was_a_repeat(case: Case) -> bool:
    return any(_typed(case).count(text) > 1 for text in _typed(case)[-1:])


@rule(
    "refused guess used",
    "The last input is no new guess, and something on this line is None. Which lines should "
    "still run after such an input, even on a second try?",
    error="(TypeError|AttributeError): .*NoneType",
)
def uses_a_refused_guess(case: Case) -> bool:
    return _last_was_no_letter(case) or _last_was_a_repeat(case)


@rule(
    "invalid guess charged",
    "The game ended on something that isn't a guess. Which lines still run after such an input, "
    "even on a second try?",
    any_result=True,
)
def ends_on_no_letter(case: Case) -> bool:
    return bool(case.untyped) and _last_was_no_letter(case)


@rule(
    "repeat charged",
    "The game ended on a letter that was tried before. Does your game remember every guess, and "
    "what does it do with a repeat?",
    any_result=True,
)
def ends_on_a_repeat(case: Case) -> bool:
    return bool(case.untyped) and _last_was_a_repeat(case)


@rule(
    "ends too soon",
    "The game isn't over yet. Watch the board and the misses left after each input. Are they "
    "what you expected? Which line ends the game?",
    any_result=True,
)
def ends_too_soon(case: Case) -> bool:
    return bool(case.untyped)


@rule(
    "asks too often",
    "Watch the board and the misses left after each input. Are they what you expected, and does "
    "your loop test the newest of both? Is every `input` a guess?",
    error="NoMoreInput",
)
def asks_after_the_end(case: Case) -> bool:
    return case.typing is not None


@rule(
    "wrong winner",
    "The game ends at the right moment. How do you work out whether the player won?",
)
def wrong_winner(case: Case) -> bool:
    return not case.untyped
