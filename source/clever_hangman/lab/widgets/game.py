"""What the three games share: the board, the picture, the guesses and the end."""

import random
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from html import escape
from string import ascii_lowercase
from typing import Any

from hangman_lab.checks.showing import show
from hangman_lab.home import DATA
from hangman_lab.outline import own_outline
from hangman_lab.widgets.board import chips, spoken, tiles
from hangman_lab.widgets.frame import Frame, counted, html
from hangman_lab.widgets.keyboard import Keyboard

from .. import FAIR_MISSES
from . import sanity
from .pictures import MOST_MISSES, PICTURES, picture
from .position import Position
from .sanity import BLANK

WORDS = DATA / "words.txt"
FIRST_LENGTH = 5
LENGTHS = range(3, 13)
MISSES = range(4, MOST_MISSES + 1)


def lengths_on_offer() -> list[int]:
    """The lengths that the course's word list has. The notebooks count on the first one."""
    text = WORDS.read_text(encoding="utf-8-sig", errors="replace") if WORDS.exists() else ""
    return sorted({FIRST_LENGTH, *set(map(len, text.split())).intersection(LENGTHS)})


class Game(Frame, ABC):
    """A turn that meets a fault changes nothing, so the student can mend it and play on."""

    def __init__(self, title: str, names: Mapping[str, Any], misses: int = FAIR_MISSES) -> None:
        super().__init__(title, names)
        outline = own_outline()
        self.position: Position | None = None
        self.stage, self.panel = html("hm-stage"), html("hm-panel")
        self.keyboard = Keyboard(lambda text: self.turn(self._guess, text))
        self.length = self.menu("Letters", lengths_on_offer(), FIRST_LENGTH, self.start)
        self.misses = self.menu("Misses", sorted({*MISSES, misses}), misses, self.start)
        default = outline.picture if outline else "gallows"
        self.picture = self.menu("Picture", list(PICTURES), default, self._draw)
        self.new_game = self.button("New game", self.start)
        controls = [self.length, self.misses, self.picture, *self.own_controls(), self.new_game]
        self.lay_out(controls, self.stage, self.news, self.keyboard.widget, self.report, self.panel)
        self.turn(self.start)

    @abstractmethod
    def answer(self, guess: str, position: Position) -> Position:
        """The position after a new, valid guess, by the student's functions."""

    def own_controls(self) -> list[Any]:
        return []

    def moved(self, before: Position | None) -> None:
        """Called once the position has changed. `before` is None for a new game."""

    def start(self) -> None:
        self.keyboard.clear_typing()
        self._deal()

    def rehearse(self) -> None:
        """Deal at every length. Then play once to win and once to lose, with a slip in each."""
        for length in self.length.options:
            self.length.value = length
        self.length.value = FIRST_LENGTH
        for to_win in (True, False):
            self.new_game.click()
            self.keyboard.press("7")
            while (now := self.position) and now.status == "playing" and self.keyboard.unused:
                wanted = set(now.secret) if to_win else set(ascii_lowercase) - set(now.secret)
                if not self.keyboard.press(
                    min(self.keyboard.unused & wanted or self.keyboard.unused)
                ):
                    return

    def _deal(self) -> Position:
        self.position = None
        self._draw()
        length = self.length.value
        result = self.student.call("load_words", str(WORDS), length)
        result.require(sanity.is_list_of(str, result.value), "It should return a list of strings.")
        result.require(result.value, f"It found no words of {length} letters.")
        shape = re.compile(f"[a-z]{{{length}}}")
        for word in result.value:
            if not shape.fullmatch(word):
                result.require(False, f"{show(word)} isn't a word of {length} small letters.")
        words = list(dict.fromkeys(result.value))
        board = sanity.first_board(self.student, length)
        first = Position(words, board, secret=random.choice(words), allowed=self.misses.value)
        dealt = self._move_to(first)
        self.say(f"I'm thinking of a word of {length} letters. Click a letter, or type one.")
        self.moved(None)
        return dealt

    def _guess(self, text: str) -> None:
        before = self.position or self._deal()
        if before.status != "playing":
            self._announce(before)
            return
        result = self.student.call("clean_guess", text, list(before.guessed))
        guess, unused = result.value, self.keyboard.unused
        if guess is None and text not in unused:
            self.say(self.keyboard.refusal(text))
            return
        sound = isinstance(guess, str) and guess in unused and guess == text.casefold()
        result.require(sound, "Only a new letter counts as a guess, and every new letter does.")
        self._announce(self._move_to(self.answer(guess, before)))
        self.moved(before)

    def _move_to(self, position: Position) -> Position:
        formatted = self.student.call("format_knowledge", position.board)
        formatted.require(isinstance(formatted.value, str), "It should return a string.")
        status = self.student.call("game_status", position.board, position.misses_left)
        known = status.value in ("won", "lost", "playing")
        status.require(known, 'It should return "won", "lost" or "playing".')
        if status.value == "playing":
            status.require(position.misses_left, "The game can't go on with 0 misses left.")
        else:
            status.require(position.guessed, "The game can't be over before the first guess.")
            doubt = "That would end the game, but game_status doesn't pass its checks yet."
            status.require(not self.student.fails_checks("game_status"), doubt)
        self.position = replace(position, status=status.value, formatted=formatted.value)
        self._draw()
        return self.position

    def _announce(self, position: Position) -> None:
        guess = position.guessed[-1]
        copies = position.board.count(guess)
        left = f"{counted(position.misses_left, 'miss', 'misses')} left."
        unseen = f"Board: {spoken(position.board, BLANK)}. {left}"
        if position.status == "won":
            self.say(f"★ You won! The word is “{position.secret}”.", "good", left)
        elif position.status == "lost":
            self.say(f"✗ You lost. The word was “{position.secret}”.", "bad")
        elif copies:
            times = {1: "once", 2: "twice"}.get(copies, f"{copies} times")
            self.say(f"✓ Hit! The word has “{guess}” {times}.", "good", unseen)
        else:
            self.say(f"✗ Miss. The word has no “{guess}”.", "bad", unseen)

    def _draw(self) -> None:
        now = self.position
        if not now:
            self.keyboard.mark((), ())
            self.stage.value = picture(self.picture.value, 0, self.misses.value)
            self.panel.value = ""
            return
        self.keyboard.mark(now.guessed, now.board)
        answer = now.secret if now.status == "lost" else ""
        pips = "●" * now.misses_left + "○" * len(now.missed)
        self.stage.value = (
            f"{picture(self.picture.value, len(now.missed), now.allowed)}<div>"
            f"{tiles(now.board, now.guessed[-1:], answer, BLANK)}"
            f'<dl class="hm-facts"><dt>Knowledge</dt><dd><code>{escape(now.formatted[:100])}</code>'
            f"</dd><dt>Missed</dt><dd>{chips(now.missed, 'hm-missed') or 'none yet'}</dd>"
            f"<dt>Misses left</dt><dd><b>{now.misses_left}</b> "
            f'<span class="hm-pips" aria-hidden="true">{pips}</span></dd></dl></div>'
        )
