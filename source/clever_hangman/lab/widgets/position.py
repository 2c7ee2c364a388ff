"""One moment of a game: all that a widget needs to draw it and go on."""

from dataclasses import dataclass, replace
from typing import Any

from hangman_lab.widgets.frame import counted
from hangman_lab.widgets.student import Returned


@dataclass(frozen=True)
class Position:
    words: list[str]  # Those that the host may still have in mind.
    board: list[str]
    guessed: tuple[str, ...] = ()
    missed: tuple[str, ...] = ()
    secret: str = ""
    allowed: int = 0  # Misses. The explorers set no limit.
    status: str = "playing"
    formatted: str = ""

    @property
    def misses_left(self) -> int:
        return self.allowed - len(self.missed)

    def after(self, guess: str, board: list[str], words: list[str] | None = None) -> "Position":
        missed = (*self.missed, guess) if board == self.board else self.missed
        guessed = (*self.guessed, guess)
        return replace(self, words=words or self.words, board=board, guessed=guessed, missed=missed)

    def require_misses(self, result: Returned, claimed: Any) -> None:
        result.require(type(claimed) is int, "The misses left should be a whole number.")
        missed = f"{counted(len(self.missed), 'letter')} missed, out of {self.allowed} allowed"
        result.require(claimed == self.misses_left, f"With {missed}, {claimed} can't be left.")
