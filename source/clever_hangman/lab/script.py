"""What a test cell expects of each turn of a game, and how to find the first turn that differs.

The cell gives the boards. Nothing here can work one out.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_lowercase
from typing import NamedTuple

from hangman_lab.checks.cases import ANYTHING, Case
from hangman_lab.checks.showing import show

from . import mistakes, reading
from .turn import Turn

LETTERS = set(ascii_lowercase)
SHOULD_BE = {
    "start": "the board `{board}`",
    "hit": "a hit, with the board `{board}`",
    "miss": "a miss, with the board still `{board}`",
    "repeat": "a repeat, which costs nothing",
    "invalid": "no guess, so it costs nothing",
}


class Expected(NamedTuple):
    """One turn, as it should go. Where the cell gives no boards, a guess has no `kind`."""

    turn: Turn
    kind: str
    board: str


@dataclass(frozen=True)
class Script:
    game: Case
    boards: Mapping[str, str]
    without_tie: Sequence[str] | None

    @cached_property
    def turns(self) -> list[Expected]:
        board = " ".join("_" for _ in next(iter(self.boards.values()), "").split())
        turns = [Expected(Turn(self.game, 0), board and "start", board)]
        letters = [reading.as_letter(text) for text in self.game.typing or ()]
        for place, letter in enumerate(letters):
            if letter not in LETTERS:
                kind = "invalid"
            elif letter in letters[:place]:
                kind = "repeat"
            else:
                board = self.boards.get(letter, board)
                kind = board and ("hit" if letter in board else "miss")
            turns.append(Expected(Turn(self.game, place + 1), kind, board))
        return turns

    @cached_property
    def first_wrong_board(self) -> Expected | None:
        return next((t for t in self.turns if t.board and t.turn.other_board(t.board)), None)

    @property
    def progress(self) -> int:
        """How many of these it gets right, in order: the turns, the ending, and all the rest."""
        game = self.game
        faults = [game.untyped or self.first_wrong_board, game.outcome.problem, game.complaint]
        return [*map(bool, faults), True].index(True)

    def only_ends_wrongly(self) -> bool:
        """Whether it has an error after the last input, or asks again after the right boards."""
        if self.game.unfinished or self.progress != 1:
            return False
        shown = (t.board and reading.has_board(t.turn.text, t.board) for t in self.turns[1:][-2:])
        return not self.game.asked_too_often or any(shown)

    def should_be(self) -> dict[int, str]:
        """The table's last column."""
        texts = [SHOULD_BE.get(each.kind, "").format(board=each.board) for each in self.turns]
        if not self.game.unfinished:
            expected = self.game.expected
            result = "" if expected is ANYTHING else f" and returns {show(expected)}"
            texts[-1] = f"{texts[-1]}. The game ends{result}.".lstrip(". ")
        return dict(enumerate(texts))

    def name_the_wrong_turn(self) -> None:
        """Reword the complaint about a game that ended too soon or too late."""
        game, last = self.game, Turn(self.game, self.game.last_turn)
        if self.first_wrong_board or game.asked_too_often or game.untyped:
            game.complaint = []
        if wrong := self.first_wrong_board:
            wrong.turn.shows_board(wrong.board)
        last.ends_the_game()
        fault = f"the game should go on. Yours ends, and returns {show(game.got)}."
        last.require(not game.untyped, fault, mistakes.WRONG_ENDING)
