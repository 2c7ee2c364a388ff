"""Rules for game loops, from the inputs that they took and the screens that they showed."""

import re

from hangman_lab.checks.cases import Case
from hangman_lab.hints.rules import Cases, rule

GAMES = ("play_hangman", "play_clever")
ASKS_AGAIN = "NoMoreInput"
HOST_FORGETS = (
    "Your game works with one word. With several, which words does the host choose from on each "
    "turn?"
)


def _taken(case: Case) -> list[str]:
    return [text.strip().lower() for text in (case.typing or ())[: len(case.screens) - 1]]


def _one_word_works(case: Case, cases: Cases) -> bool:
    alone = [other for other in cases if len(other.arguments[0]) == 1]
    return {other.expected for other in alone if not other.complaint} == {True, False} and not any(
        other.complaint for other in alone
    )


rule("play_clever", kind="host loses track of the words", hint=HOST_FORGETS)(_one_word_works)
rule("play_clever", kind="host loses track of the words", hint=HOST_FORGETS, error=ASKS_AGAIN)(
    _one_word_works
)


@rule(
    *GAMES,
    kind="never asks",
    hint="The game ended before the first guess. What is your loop's test at the very start?",
)
def _(case: Case, cases: Cases) -> object:
    return case.untyped and not _taken(case)


@rule(
    *GAMES,
    kind="ends after one turn",
    hint="Every game stops after one input. What should send your code back for another turn, and "
    "what do your variables hold by then?",
)
def _(case: Case, cases: Cases) -> object:
    cut_short = {other.expected for other in cases if other.untyped}
    return cut_short == {True, False} and all(len(_taken(other)) == 1 for other in cases)


@rule(
    *GAMES,
    kind="invalid guess charged",
    hint="The game ended on something that isn't a guess. Which lines still run after such an "
    "input, even on a second try?",
)
def _(case: Case, cases: Cases) -> object:
    return case.untyped and not re.fullmatch("[a-z]", _taken(case)[-1])


@rule(
    *GAMES,
    kind="repeat charged",
    hint="The game ended on a letter that was tried before. Does your game remember every guess, "
    "and what does it do with a repeat?",
)
def _(case: Case, cases: Cases) -> object:
    return case.untyped and _taken(case)[-1] in _taken(case)[:-1]


@rule(
    *GAMES,
    kind="ends too soon",
    hint="The game isn't over yet. Print the board and the misses left after each input. Where do "
    "they, or your loop's test, first surprise you?",
)
def _(case: Case, cases: Cases) -> object:
    return case.untyped


@rule(
    *GAMES,
    kind="wrong winner",
    hint="The game ends at the right moment. How do you work out whether the player won?",
)
def _(case: Case, cases: Cases) -> object:
    return case.wrong_result and isinstance(case.got, bool)


@rule(
    *GAMES,
    kind="refused guess used",
    hint="This input is no guess, yet your game goes on to use it. What does `clean_guess` give "
    "for it, and which lines still run then, even on a second try?",
    error="(TypeError|AttributeError): .*NoneType",
)
def _(case: Case, cases: Cases) -> object:
    def careless(other: Case) -> bool:
        *earlier, last = _taken(other)
        return last in earlier or not re.fullmatch("[a-z]", last)

    return all(careless(other) for other in cases if other.outcome.problem)


@rule(
    *GAMES,
    kind="asks for something else",
    hint="Your game asks a new question after the last guess. What may `input` be used for?",
    error=ASKS_AGAIN,
)
def _(case: Case, cases: Cases) -> object:
    *turns, last = (screen.rpartition("\n")[2] for screen in case.screens[:-1])
    return (
        turns and last not in turns and re.search(r"(?i)play again|y(es)?/n|to (exit|quit)", last)
    )


@rule(
    *GAMES,
    kind="new state not stored",
    hint="Your board never changes. Follow one good guess through your loop. Does it get as far as "
    "the turn, and where do you keep the values that the turn gives back?",
    error=ASKS_AGAIN,
)
def _(case: Case, cases: Cases) -> object:
    won = [other for other in cases if other.expected is True]
    blanks = [{screen.count("_") for screen in other.screens[:-1]} for other in won]
    return won and all(len(counts) == 1 and counts != {0} for counts in blanks)


def _only_failing(expected: bool, case: Case, cases: Cases) -> bool:
    """Whether the games with this ending fail, and those with the other one don't."""
    others = [other for other in cases if other.expected is (not expected)]
    return case.expected is expected and not any(other.outcome.problem for other in others)


@rule(
    *GAMES,
    kind="asks again after a win",
    hint="The word is finished, yet your game asks again. When do you update the board, and when "
    "do you test it?",
    error=ASKS_AGAIN,
)
def _(case: Case, cases: Cases) -> object:
    return _only_failing(True, case, cases)


@rule(
    *GAMES,
    kind="asks again after a loss",
    hint="The misses should be used up, yet your game asks again. Follow the number of misses "
    "left: when does it stop the loop?",
    error=ASKS_AGAIN,
)
def _(case: Case, cases: Cases) -> object:
    return _only_failing(False, case, cases)


@rule(
    "play_clever",
    kind="asks too often",
    hint="The game should be over, yet it asks again. Does your host dodge when it can? Is each "
    "`input` used as a guess, and does your loop test the newest state?",
    error=ASKS_AGAIN,
)
def _(case: Case, cases: Cases) -> object:
    return len(case.arguments[0]) > 1


@rule(
    *GAMES,
    kind="asks too often",
    hint="The game should be over, yet it asks again. Is each `input` used as a guess, and does "
    "your loop test the newest state?",
    error=ASKS_AGAIN,
)
def _(case: Case, cases: Cases) -> object:
    return True
