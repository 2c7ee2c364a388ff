"""`replay`: play a game with a pretend player, then go through its screens turn by turn.

The test cell says what each screen should hold. Nothing here knows how to play Hangman.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from types import EllipsisType
from typing import Any

from hangman_lab.checks.cases import Case
from hangman_lab.checks.check import check
from hangman_lab.checks.showing import show

from . import mistakes, reading
from .experiments import explain
from .script import Script
from .turn import Turn

GAMES_TO_SEE_CHANCE = 12


@dataclass(frozen=True)
class Game:
    checker: check
    script: Script

    @property
    def case(self) -> Case:
        return self.script.game

    def at_the_start(self, or_after_one_guess: bool = False) -> Turn:
        return Turn(self.case, 0, until=int(or_after_one_guess))

    def after(self, text: str, time: int = 1) -> Turn:
        """The screen after the player has typed `text`, for the first time or a later one."""
        typing = self.case.typing or ()
        numbers = [number for number, typed in enumerate(typing, start=1) if typed == text]
        if len(numbers) < time:
            raise ValueError(f"This game's typing doesn't have {show(text)} {time} time(s).")
        return Turn(self.case, numbers[time - 1])

    def works(self) -> bool:
        """Whether it passes, and shows no wrong board. Asking this doesn't fail the check."""
        self.checker.cases = [case for case in self.checker.cases if case is not self.case]
        return not (self.case.complaint or self.script.first_wrong_board)

    def used_chance(self) -> bool:
        """If it didn't, the same game would go the same way again."""
        return self.case.outcome.random

    def ends(self) -> None:
        """It asks for nothing after the last input, even in a `loose` check."""
        Turn(self.case, len(self.case.typing or ())).ends_the_game()

    def keeps_secret(self, words: Sequence[str]) -> None:
        """No screen but the last shows any of these words."""
        for turn in turns_before_the_end(self.case):
            turn.shows_no_word_of(words)

    def draws_at_random_from(self, words: Sequence[str]) -> None:
        """Started again and again, the game doesn't always open with the same word."""
        opening: list[str | EllipsisType] = [*(self.case.typing or ())[:1], ...]
        arguments, keywords = self.case.arguments, self.case.keywords
        games = (
            self.checker(*arguments, typing=opening, **keywords) for _ in range(GAMES_TO_SEE_CHANCE)
        )
        require_variety(games, words)


def replay(
    case: check,
    *arguments: Any,
    boards: Mapping[str, str] | None = None,
    without_tie: Sequence[str] | None = None,
    **how: Any,
) -> Game:
    """Like `case(...)`, but a failed game is explained by its first wrong turn, and by experiment.

    `boards` gives the board after each letter that changes it. It explains, and fails no game.
    `without_tie` gives words on which the same game has no tie, for an experiment.
    In a `loose` check, a game passes if only its ending is wrong, or if it only asks something
    first, such as the player's name. Another check charges for those.
    """
    game = case(*arguments, **how)
    if game.loose and game.typing and game.complaint and _first_prompt_differs(game):
        case.cases.pop()
        again = case(*arguments, **how | {"typing": ["", *how["typing"]]})
        game = case.cases[-1] = game if again.complaint else again
    script = Script(game, boards or {}, without_tie)
    game.should = script.should_be
    if game.complaint:
        if game.loose and script.only_ends_wrongly():
            game.complaint = []
        elif game.asked_too_often or not game.outcome.problem:
            script.name_the_wrong_turn()
        game.experiments = partial(explain, script, case.names)
    return Game(case, script)


def _first_prompt_differs(game: Case) -> bool:
    asks_twice = game.last_turn > 1 or game.asked_too_often
    return asks_twice and Turn(game, 0).prompt != Turn(game, 1).prompt


def turns_before_the_end(game: Case) -> list[Turn]:
    return [Turn(game, number) for number in range(len(game.screens) - 1)]


def require_variety(games: Iterable[Case], words: Sequence[str]) -> None:
    """These games don't all open with the same word. It stops at the first proof of that."""
    openings = set()
    for game in games:
        shown = reading.words_in(Turn(game, 0, until=1).text)
        openings.add(tuple(word for word in shown if word in words))
        if len(openings) > 1 or () in openings:  # A missing word is for shows_a_word to report.
            return
    game.require(False, "Every game shows the same secret word.", mistakes.NOT_RANDOM)
