"""What the games and the explorers share: a board that moves on with each letter."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from string import ascii_lowercase
from typing import Any

from hangman_lab.widgets.board import tiles
from hangman_lab.widgets.frame import Frame, html
from hangman_lab.widgets.keyboard import Keyboard

BLANK = "_"  # As the notebooks write it.
INVITATION = "Click a letter, or type one in the box."


@dataclass(frozen=True)
class Position:
    """One moment of a game: all that a widget needs to draw it and go on."""

    words: list[str]  # Those that the host may still have in mind.
    board: list[str]
    guessed: tuple[str, ...] = ()
    missed: tuple[str, ...] = ()
    secret: str = ""
    misses_left: int = 0  # The explorers set no limit, and don't look at this.
    status: str = "playing"
    formatted: str = ""  # The board as the student's format_knowledge writes it.
    panel: str = ""  # HTML that tells how the game came to this.

    def after(self, guess: str, board: list[str], words: list[str]) -> "Position":
        guessed, status = (*self.guessed, guess), "playing" if BLANK in board else "won"
        now = replace(self, words=words, board=board, guessed=guessed, status=status)
        if board != self.board:
            return now
        return replace(now, missed=(*self.missed, guess), misses_left=self.misses_left - 1)

    def drawn(self, facts: Mapping[str, str]) -> str:
        """The board as tiles, above a list of labels and their values, which are HTML."""
        answer = self.secret if self.status == "lost" else ""
        board = tiles(self.board, self.guessed[-1:], answer, BLANK)
        rows = "".join(f"<dt>{label}</dt><dd>{value}</dd>" for label, value in facts.items())
        return f'<div>{board}<dl class="hm-facts">{rows}</dl></div>'


class Play(Frame, ABC):
    """A turn that meets a fault changes nothing, so the student can fix it and play on."""

    def __init__(self, names: Mapping[str, Any]) -> None:
        super().__init__(self.title, names)
        self.history: list[Position] = []  # It is empty if a fault kept the game from starting.
        self.stage, self.panel = html("hm-stage"), html("hm-panel")
        self.keyboard = Keyboard(lambda text: self.turn(self._press, text))
        self.lay_out(self.controls(), *self.parts())
        self.turn(self.start)

    @abstractmethod
    def controls(self) -> list[Any]:
        """Make the menus and buttons beside the title."""

    @abstractmethod
    def deal(self) -> Position:
        """The start of a new game."""

    @abstractmethod
    def answer(self, guess: str, now: Position) -> Position:
        """Where a new letter leads."""

    @abstractmethod
    def announce(self, now: Position) -> None:
        """Say what the last guess did, or ask for the first."""

    @abstractmethod
    def scene(self, now: Position | None) -> str:
        """The HTML of the stage."""

    @property
    def position(self) -> Position | None:
        return self.history[-1] if self.history else None

    def parts(self) -> list[Any]:
        return [self.stage, self.news, self.keyboard.widget, self.report, self.panel]

    def play(self, text: str, now: Position) -> Position | None:
        """The position after the player types `text`, or None if that isn't a guess."""
        guess = text.casefold()
        return self.answer(guess, now) if guess in self.keyboard.unused else None

    def draw(self) -> None:
        now = self.position
        self.stage.value = self.scene(now)
        if now:
            self.keyboard.mark(now.guessed, now.board)
            self.draw_panel(now)
        else:
            self.keyboard.mark((), ())
            self.panel.value = ""

    def draw_panel(self, now: Position) -> None:
        self.panel.value = now.panel

    def start(self) -> None:
        self.keyboard.clear_typing()
        self._begin()

    def play_out(self, to_win: bool) -> None:
        """For a rehearsal: a whole game, which begins with a key that isn't a letter."""
        self.turn(self.start)
        self.keyboard.press("7")
        while (now := self.position) and now.status == "playing" and self.keyboard.unused:
            hits = set(now.secret or now.words[0])
            wanted = hits if to_win else set(ascii_lowercase) - hits
            self.keyboard.press(min(self.keyboard.unused & wanted or self.keyboard.unused))
            if self.position is now:
                return

    def _begin(self) -> Position:
        self.history = []
        self.draw()
        return self._move_to(self.deal())

    def _press(self, text: str) -> None:
        now = self.position or self._begin()
        if now.status != "playing":
            self.announce(now)
        elif after := self.play(text, now):
            self._move_to(after)
        else:
            self.say(self.keyboard.refusal(text))

    def _move_to(self, now: Position) -> Position:
        self.history.append(now)
        self.announce(now)
        self.draw()
        return now
