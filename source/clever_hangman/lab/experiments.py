"""Find out why a game failed, by playing it again with one thing changed.

A finding says only what a replay showed.
"""

from collections.abc import Iterator
from dataclasses import replace
from inspect import signature
from itertools import chain, takewhile
from typing import Any, NamedTuple

from hangman_lab.checks.cases import Case, Mistake, TryAgain
from hangman_lab.checks.own_code import is_own_function, names_reached
from hangman_lab.checks.showing import show

from . import mistakes, reading
from .script import LETTERS, Script
from .turn import Turn, state_not_passed_on, with_tidy

MORE_GUESSES = 12  # How long we keep playing a game that should have ended.
MOST_LEFT_OUT = 4  # Of a long game's inputs, we try leaving out only the last few.
IDLE = {"invalid": mistakes.INVALID_USED, "repeat": mistakes.REPEAT_USED}


class Change(NamedTuple):
    """One way to play again, and what it means if the game then does better."""

    how: dict[str, Any]  # The arguments of `try_again`.
    words: str  # They follow "It passes".
    mistake: Mistake
    turn: int | None = None  # The turn whose input is changed, which is then the first wrong one.


def explain(script: Script, names: dict[str, Any], try_again: TryAgain) -> list[str]:
    """Report the first change that helps, and move the blame to the turn that it changes."""
    game = script.game
    crashed = game.outcome.problem and not game.asked_too_often
    changes = (_fresh(game, names), _tidied(game), _left_out(script), _untied(script))
    for change in chain(*changes, _one_more_input(game), _other_misses(script)):
        if not (again := try_again(game, **change.how)):
            return []
        if replace(script, game=again).progress > script.progress:
            if not crashed and change.turn is not None and change.turn < game.faulty_turn:
                game.wrong_turn = change.turn
                game.complaint.insert(0, f"{Turn(game, change.turn).moment}, your game goes wrong.")
            if not crashed or change.turn is not None:  # Otherwise the error's own hint says more.
                game.mistake = change.mistake
            return [f"It {'gets further' if again.complaint else 'passes'} {change.words}."]
    goes_on = game.asked_too_often and game.mistake == mistakes.WRONG_ENDING
    played_on = _played_on(game, try_again) if goes_on else []
    return played_on + state_not_passed_on(game)


def _fresh(game: Case, names: dict[str, Any]) -> Iterator[Change]:
    """Empty a list or set that lasts from one game to the next."""
    reached = {name: names.get(name) for name in sorted(names_reached(names[game.task]))}
    functions: list[Any] = [*filter(is_own_function, [names[game.task], *reached.values()])]
    defaults = [(p.name, p.default) for f in functions for p in signature(f).parameters.values()]
    for name, value in [*reached.items(), *defaults]:
        if isinstance(value, list | set):
            words = f"when `{name}` starts empty. It is made only once, and not for each game"
            yield Change({"first": value.clear}, words, mistakes.OLD_STATE)


def _tidied(game: Case) -> Iterator[Change]:
    typing = list(game.typing or ())
    for place, text in enumerate(typing):
        if text != (letter := reading.as_letter(text)) and letter in LETTERS:
            tidied = [*typing[:place], letter, *typing[place + 1 :]]
            yield Change({"typing": tidied}, with_tidy(text), mistakes.NOT_TIDIED, place + 1)


def _left_out(script: Script) -> Iterator[Change]:
    """Leave out one input that should change nothing, latest first. Then all of one kind."""
    guesses = script.turns[1:]
    idle = [each for each in guesses if each.kind in IDLE]
    for one in idle[::-1][:MOST_LEFT_OUT]:
        typing = [each.turn.typed[-1] for each in guesses if each is not one]
        yield Change(
            {"typing": typing}, f"without {one.turn.name}", IDLE[one.kind], one.turn.number
        )
    for kind in dict.fromkeys(each.kind for each in idle):
        typing = [each.turn.typed[-1] for each in guesses if each.kind != kind]
        words = "without the repeats" if kind == "repeat" else "without the invalid guesses"
        yield Change({"typing": typing}, words, IDLE[kind], script.game.faulty_turn)


def _untied(script: Script) -> Iterator[Change]:
    if script.without_tie:
        arguments = (script.without_tie, *script.game.arguments[1:])
        words = f"on {show(script.without_tie)}, where one family is the largest. Here they tie"
        yield Change({"arguments": arguments}, words, mistakes.TIE)


def _one_more_input(game: Case) -> Iterator[Change]:
    """Answer a first or last prompt that isn't the usual one, such as "Play again?"."""
    typing = list(game.typing or ())
    if game.asked_too_often and Turn(game, 0).prompt != Turn(game, len(typing)).prompt:
        for place, when in ((len(typing), "at the end"), (0, "first")):
            how = {"typing": [*typing[:place], "", *typing[place:]]}
            yield Change(how, f"when the player presses Enter {when}", mistakes.STRAY_INPUT, place)


def _other_misses(script: Script) -> Iterator[Change]:
    game, last = script.game, script.turns[script.game.last_turn]
    allowed = game.arguments[1] if len(game.arguments) > 1 else None
    if game.mistake != mistakes.WRONG_ENDING or type(allowed) is not int:
        return
    for extra in [1, 2] if game.untyped else [-1, 1] if last.kind == "miss" else []:
        how = {"arguments": (game.arguments[0], allowed + extra, *game.arguments[2:])}
        words = f"when the misses allowed are {allowed + extra}, in place of {allowed}"
        if last.kind == "hit":
            mistake = mistakes.COUNTS_TURNS if _asks_in_a_for(game) else mistakes.MISCOUNTED
            yield Change(how, f"{words}. So the hit {last.turn.name} cost a miss", mistake)
        else:
            yield Change(how, words, mistakes.MISCOUNTED)


def _played_on(game: Case, try_again: TryAgain) -> list[str]:
    """Say when a game that should be over does end."""
    wrong = sorted(LETTERS - {*str([game.arguments, game.typing])})[-MORE_GUESSES:]
    again = try_again(game, typing=[*(game.typing or ()), *wrong])
    if not again or (again.outcome.problem and not again.asked_too_often):
        return []
    does = "still asks" if again.asked_too_often else "ends"
    more = again.last_turn - game.last_turn
    return [f"When the player goes on with wrong letters, it {does} after {more} more."]


def _asks_in_a_for(game: Case) -> bool:
    """Whether the trace shows a `for` loop that is still running at the first `input`."""
    start = takewhile(lambda step: not step.reads_input, game.steps)
    loops = {step.code: step for step in start if step.code.lstrip().startswith("for ")}
    return any(not latest.skips_block for latest in loops.values())
