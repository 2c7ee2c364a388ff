"""`replay`: play a game with a pretend player, then go through its screens turn by turn.

The test cell says what each screen should hold. Nothing here knows how to play Hangman.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from types import EllipsisType
from typing import Any

from hangman_lab.checks.attempt import NoMoreInput
from hangman_lab.checks.cases import Case
from hangman_lab.checks.check import check
from hangman_lab.checks.showing import show

from . import mistakes, reading
from .turn import Turn

GAMES_TO_SEE_CHANCE = 12


@dataclass(frozen=True)
class Game:
    checker: check
    case: Case

    def at_the_start(self, or_after_one_guess: bool = False) -> Turn:
        return Turn(self.case, 0, until=int(or_after_one_guess))

    def after(self, text: str, time: int = 1) -> Turn:
        """The screen after the player has typed `text`, for the first time or a later one."""
        typing = self.case.typing or ()
        numbers = [number for number, typed in enumerate(typing, start=1) if typed == text]
        if len(numbers) < time:
            raise ValueError(f"This game's typing doesn't have {show(text)} {time} time(s).")
        return Turn(self.case, numbers[time - 1])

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
    case: check, *arguments: Any, boards: Mapping[str, str] | None = None, **how: Any
) -> Game:
    """Like `case(...)`, but a game that goes wrong is explained by the first turn that differs.

    `boards` gives the board after each input that changes it. It only explains, and fails no game.
    """
    game = case(*arguments, **how)
    problem = game.outcome.problem
    if game.complaint and (not problem or problem.kind == NoMoreInput.__name__):
        _explain(game, boards or {})
    return Game(case, game)


def _explain(game: Case, boards: Mapping[str, str]) -> None:
    complaint, game.complaint = game.complaint, []
    board = None
    turns = [Turn(game, number) for number in range(len(game.screens))]
    for turn in turns[1:]:
        board = boards.get(turn.typed[-1], board)
        if board and turn.other_board(board):
            turn.shows_board(board)
    if game.complaint:
        return
    if game.outcome.problem:
        fault = "the game should be over. Yours asks for more input."
        complaint = [f"{turns[-1].moment}, {fault}", *complaint[1:]]
    elif game.untyped:
        fault = f"the game should go on. Yours ends, and returns {show(game.got)}."
        complaint = [f"{turns[-1].moment}, {fault}"]
    game.complaint = complaint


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
