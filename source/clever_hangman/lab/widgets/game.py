"""What the games share: the board, the picture, the guesses and the end."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from html import escape
from string import ascii_lowercase
from typing import Any

from hangman_lab.outline import own_outline
from hangman_lab.widgets.board import chips, spoken, tiles
from hangman_lab.widgets.frame import Frame, counted, html
from hangman_lab.widgets.keyboard import Keyboard

from .pictures import PICTURES, picture
from .position import BLANK, Position


class Game(Frame, ABC):
    """A turn that meets a fault changes nothing, so the student can fix it and play on."""

    def __init__(self, title: str, names: Mapping[str, Any], misses: int) -> None:
        super().__init__(title, names)
        outline = own_outline()
        self.allowed = misses
        self.position: Position | None = None
        self.stage, self.panel = html("hm-stage"), html("hm-panel")
        self.keyboard = Keyboard(lambda text: self.turn(self._guess, text))
        default = outline.picture if outline else "gallows"
        self.picture = self.menu("Picture", list(PICTURES), default, self._draw)
        self.new_game = self.button("New game", self.start)

    @abstractmethod
    def deal(self) -> Position:
        """The start of a new game."""

    @abstractmethod
    def play(self, text: str, position: Position) -> Position | None:
        """The position after the player types `text`, or None if that isn't a guess."""

    def moved(self, before: Position | None) -> None:
        """Called once the position has changed. `before` is None for a new game."""

    def start(self) -> None:
        self.keyboard.clear_typing()
        self._begin()

    def rehearse(self) -> None:
        """Play once to win and once to lose, with a key that isn't a letter in each game."""
        for to_win in (True, False):
            self.new_game.click()
            self.keyboard.press("7")
            while (now := self.position) and now.status == "playing" and self.keyboard.unused:
                wanted = set(now.secret) if to_win else set(ascii_lowercase) - set(now.secret)
                self.keyboard.press(min(self.keyboard.unused & wanted or self.keyboard.unused))
                if self.position is now:
                    return

    def _begin(self) -> Position:
        self.position = None
        self._draw()
        first = self.position = self.deal()
        self._draw()
        invitation = "Click a letter, or type one in the box."
        self.say(f"I'm thinking of a word of {len(first.board)} letters. {invitation}")
        self.moved(None)
        return first

    def _guess(self, text: str) -> None:
        before = self.position or self._begin()
        if before.status != "playing":
            self._announce(before)
        elif after := self.play(text, before):
            self.position = after
            self._draw()
            self._announce(after)
            self.moved(before)
        else:
            self.say(self.keyboard.refusal(text))

    def _announce(self, position: Position) -> None:
        left = f"{counted(position.misses_left, 'miss', 'misses')} left."
        unseen = f"Board: {spoken(position.board, BLANK)}. {left}"
        if position.status == "won":
            self.say(f"★ You won! The word is “{position.secret}”.", "good", left)
        elif position.status == "lost":
            self.say(f"✗ You lost. The word was “{position.secret}”.", "bad")
        elif copies := position.board.count(guess := position.guessed[-1]):
            times = {1: "once", 2: "twice"}.get(copies, f"{copies} times")
            self.say(f"✓ Hit! The word has “{guess}” {times}.", "good", unseen)
        else:
            self.say(f"✗ Miss. The word has no “{guess}”.", "bad", unseen)

    def _draw(self) -> None:
        now = self.position
        if not now:
            self.keyboard.mark((), ())
            self.stage.value = picture(self.picture.value, 0, self.allowed)
            self.panel.value = ""
            return
        self.keyboard.mark(now.guessed, now.board)
        answer = now.secret if now.status == "lost" else ""
        left = min(max(now.misses_left, 0), self.allowed)  # Wrong code may give any number.
        pips = "●" * left + "○" * (self.allowed - left)
        knowledge = f"<dt>Knowledge</dt><dd><code>{escape(now.formatted[:100])}</code></dd>"
        self.stage.value = (
            f"{picture(self.picture.value, self.allowed - left, self.allowed)}<div>"
            f"{tiles(now.board, now.guessed[-1:], answer, BLANK)}"
            f'<dl class="hm-facts">{knowledge if now.formatted else ""}'
            f"<dt>Missed</dt><dd>{chips(now.missed, 'hm-missed') or 'none yet'}</dd>"
            f"<dt>Misses left</dt><dd><b>{now.misses_left}</b> "
            f'<span class="hm-pips" aria-hidden="true">{pips}</span></dd></dl></div>'
        )
