"""Hangman with a limit on misses, and the three games that run on the student's functions."""

import random
from dataclasses import replace
from html import escape
from typing import Any

from hangman_lab.checks.setting import current
from hangman_lab.widgets.board import chips, spoken
from hangman_lab.widgets.chart import bar_chart
from hangman_lab.widgets.frame import counted, launch

from .. import CLEVER_MISSES, FAIR_MISSES
from . import shapes
from .dictionaries import USUAL_LENGTH, all_words
from .explorers import split_caption
from .pictures import MOST_MISSES, PICTURES, picture
from .play import BLANK, INVITATION, Play, Position

LENGTHS = range(3, 13)
MISSES = range(4, MOST_MISSES + 1)


class Game(Play):
    allowed: int  # How many misses.

    def controls(self) -> list[Any]:
        self.picture = self.menu("Picture", list(PICTURES), current().outline.picture, self.draw)
        self.new_game = self.button("New game", self.start)
        return [self.picture, self.new_game]

    def rehearse(self) -> None:
        self.play_out(to_win=True)
        self.play_out(to_win=False)

    def announce(self, now: Position) -> None:
        left = f"{counted(now.misses_left, 'miss', 'misses')} left."
        unseen = f"Board: {spoken(now.board, BLANK)}. {left}"
        if now.status == "won":
            self.say(f"★ You won! The word is “{now.secret}”.", "good", left)
        elif now.status == "lost":
            self.say(f"✗ You lost. The word was “{now.secret}”.", "bad")
        elif not now.guessed:
            self.say(f"I'm thinking of a word of {len(now.board)} letters. {INVITATION}")
        elif copies := now.board.count(guess := now.guessed[-1]):
            times = {1: "once", 2: "twice"}.get(copies, f"{copies} times")
            self.say(f"✓ Hit! The word has “{guess}” {times}.", "good", unseen)
        else:
            self.say(f"✗ Miss. The word has no “{guess}”.", "bad", unseen)

    def scene(self, now: Position | None) -> str:
        if not now:
            return picture(self.picture.value, 0, self.allowed)
        left = min(max(now.misses_left, 0), self.allowed)  # Wrong code may give any number.
        made = self.allowed - left
        pips = f'<span class="hm-pips" aria-hidden="true">{"●" * left}{"○" * made}</span>'
        facts = {}
        if now.formatted:
            facts["Knowledge"] = f"<code>{escape(now.formatted[:100])}</code>"
        facts["Missed"] = chips(now.missed, "hm-missed") or "none yet"
        facts["Misses left"] = f"<b>{now.misses_left}</b> {pips}"
        return picture(self.picture.value, made, self.allowed) + now.drawn(facts)


class StudentGame(Game):
    allowed = FAIR_MISSES

    def controls(self) -> list[Any]:
        lengths = {USUAL_LENGTH, *set(map(len, all_words())).intersection(LENGTHS)}
        self.length = self.menu("Letters", sorted(lengths), USUAL_LENGTH, self.start)
        self.misses = self.menu("Misses", sorted({*MISSES, self.allowed}), self.allowed, self.start)
        return [self.length, self.misses, *super().controls()]

    def rehearse(self) -> None:
        for length in [*self.length.options, USUAL_LENGTH]:
            self.length.value = length
        super().rehearse()

    def deal(self) -> Position:
        length, self.allowed = self.length.value, self.misses.value
        words = shapes.loaded_words(self.student, length)
        board = shapes.first_board(self.student, length)
        first = Position(words, board, secret=random.choice(words), misses_left=self.allowed)
        return self._described(first)

    def play(self, text: str, now: Position) -> Position | None:
        result = self.student.call("clean_guess", text, list(now.guessed))
        guess, unused = result.value, self.keyboard.unused
        if guess is None and text not in unused:
            return None
        sound = isinstance(guess, str) and guess in unused
        result.require(sound, "Only a new letter counts as a guess, and every new letter does.")
        return self._described(self.answer(guess, now))

    def _described(self, now: Position) -> Position:
        formatted = self.student.call("format_knowledge", now.board)
        formatted.require(isinstance(formatted.value, str), "It should return a string.")
        status = self.student.call("game_status", now.board, now.misses_left)
        known = status.value in ("won", "lost", "playing")
        status.require(known, 'It should return "won", "lost" or "playing".')
        return replace(now, status=status.value, formatted=formatted.value)


class TileGame(StudentGame):
    """The word lies face down. A tile is face up once the student's code has named it."""

    title = "Tile Hangman"

    def deal(self) -> Position:
        self.named: dict[str, list[int]] = {}  # The tiles of each guess.
        return super().deal()

    def answer(self, guess: str, now: Position) -> Position:
        result = self.student.call("find_positions", guess, now.secret)
        named, tiles = result.value, range(len(now.secret))
        result.require(shapes.is_list_of(int, named), "It should return a list of whole numbers.")
        self.named[guess] = named
        face_up = {tile for letter in (*now.guessed, guess) for tile in self.named[letter]}
        board = [now.secret[tile] if tile in face_up else BLANK for tile in tiles]
        return now.after(guess, board, now.words)


class FairGame(StudentGame):
    title = "Fair Hangman"

    def answer(self, guess: str, now: Position) -> Position:
        return shapes.fair_turn(self.student, guess, now)


class CleverGame(StudentGame):
    title = "Clever Hangman"
    allowed = CLEVER_MISSES

    def controls(self) -> list[Any]:
        *menus, new_game = super().controls()
        self.peek = self.switch("Peek", self.draw)
        return [*menus, self.peek, new_game]

    def rehearse(self) -> None:
        self.peek.value = True
        super().rehearse()

    def answer(self, guess: str, now: Position) -> Position:
        after = shapes.host_turn(self.student, "clever_turn", guess, now)
        return replace(after, secret=random.choice(after.words))

    def draw_panel(self, now: Position) -> None:
        if not self.peek.value:
            self.panel.value = ""
            return
        view = (
            f'<p class="hm-debug">Secret word: <b>{now.secret}</b> '
            f"<span>Words possible: <b>{len(now.words):,}</b></span></p>"
        )
        chart = ""
        try:
            chart = self._last_split(now)
        finally:  # The debug view stands even if the chart meets a fault.
            self.panel.value = view + chart

    def _last_split(self, now: Position) -> str:
        if not now.guessed:
            return '<p class="hm-quiet">Guess a letter to see the families that it makes.</p>'
        families = shapes.families(self.student, now.guessed[-1], self.history[-2])
        caption = split_caption(now.guessed[-1], families)
        return bar_chart(caption, shapes.sizes(self.student, families), " ".join(now.board))


def tile_game() -> None:
    """Play Hangman on notebook 1's functions: your `find_positions` turns the tiles over."""
    launch(TileGame)


def fair_game() -> None:
    """Play Hangman against a fair host: your `take_turn` answers each guess."""
    launch(FairGame)


def clever_game() -> None:
    """Play against your own cheating host, `clever_turn`. Switch on Peek to watch it cheat."""
    launch(CleverGame)
