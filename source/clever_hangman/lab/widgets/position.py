"""One moment of a game: all that a widget needs to draw it and go on."""

from dataclasses import dataclass, replace

BLANK = "_"  # As the notebooks write it.


@dataclass(frozen=True)
class Position:
    words: list[str]  # Those that the host may still have in mind.
    board: list[str]
    guessed: tuple[str, ...] = ()
    missed: tuple[str, ...] = ()
    secret: str = ""
    misses_left: int = 0  # The explorers set no limit, and don't look at this.
    status: str = "playing"
    formatted: str = ""  # The board as the student's format_knowledge writes it.

    def after(self, guess: str, board: list[str], words: list[str] | None = None) -> "Position":
        now = replace(self, words=words or self.words, board=board, guessed=(*self.guessed, guess))
        if board != self.board:
            return now
        return replace(now, missed=(*self.missed, guess), misses_left=self.misses_left - 1)
