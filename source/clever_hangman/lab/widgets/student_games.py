"""The games that run on the student's functions, and the two of them whose host is fair."""

import random
import re
import sys
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from hangman_lab.checks.showing import show
from hangman_lab.outline import under_nbgrader

from .. import FAIR_MISSES
from . import shapes
from .computer import USUAL_LENGTH, WORDS, all_words
from .game import Game
from .pictures import MOST_MISSES
from .position import BLANK, Position

LENGTHS = range(3, 13)
MISSES = range(4, MOST_MISSES + 1)


class StudentGame(Game):
    def __init__(self, title: str, names: Mapping[str, Any], misses: int = FAIR_MISSES) -> None:
        super().__init__(title, names, misses)
        lengths = {USUAL_LENGTH, *set(map(len, all_words())).intersection(LENGTHS)}
        self.length = self.menu("Letters", sorted(lengths), USUAL_LENGTH, self.start)
        self.misses = self.menu("Misses", sorted({*MISSES, misses}), misses, self.start)
        controls = [self.length, self.misses, self.picture, *self.own_controls(), self.new_game]
        self.lay_out(controls, self.stage, self.news, self.keyboard.widget, self.report, self.panel)
        self.turn(self.start)

    @abstractmethod
    def answer(self, guess: str, position: Position) -> Position:
        """The position after a new, valid guess, by the student's functions."""

    def own_controls(self) -> list[Any]:
        return []

    def rehearse(self) -> None:
        for length in self.length.options:
            self.length.value = length
        self.length.value = USUAL_LENGTH
        super().rehearse()

    def deal(self) -> Position:
        length, self.allowed = self.length.value, self.misses.value
        result = self.student.call("load_words", str(WORDS), length)
        result.require(shapes.is_list_of(str, result.value), "It should return a list of strings.")
        result.require(result.value, f"It found no words of {length} letters.")
        shape = re.compile(f"[a-z]{{{length}}}")
        for word in result.value:
            if not shape.fullmatch(word):
                result.require(False, f"{show(word)} isn't a word of {length} lower-case letters.")
        words = list(dict.fromkeys(result.value))
        board = shapes.first_board(self.student, length)
        first = Position(words, board, secret=random.choice(words), misses_left=self.allowed)
        return self._described(first)

    def play(self, text: str, position: Position) -> Position | None:
        result = self.student.call("clean_guess", text, list(position.guessed))
        guess, unused = result.value, self.keyboard.unused
        if guess is None and text not in unused:
            return None
        sound = isinstance(guess, str) and guess in unused
        result.require(sound, "Only a new letter counts as a guess, and every new letter does.")
        return self._described(self.answer(guess, position))

    def _described(self, position: Position) -> Position:
        formatted = self.student.call("format_knowledge", position.board)
        formatted.require(isinstance(formatted.value, str), "It should return a string.")
        status = self.student.call("game_status", position.board, position.misses_left)
        known = status.value in ("won", "lost", "playing")
        status.require(known, 'It should return "won", "lost" or "playing".')
        return replace(position, status=status.value, formatted=formatted.value)


class TileGame(StudentGame):
    """The word lies face down. A tile is face up once the student's code has named it."""

    def __init__(self, title: str, names: Mapping[str, Any]) -> None:
        self.named: dict[str, list[int]] = {}
        super().__init__(title, names)

    def answer(self, guess: str, position: Position) -> Position:
        secret = position.secret
        result = self.student.call("find_positions", guess, secret)
        named, tiles = result.value, range(len(secret))
        result.require(shapes.is_list_of(int, named), "It should return a list of whole numbers.")
        self.named[guess] = named
        face_up = {tile for letter in (*position.guessed, guess) for tile in self.named[letter]}
        return position.after(guess, [secret[tile] if tile in face_up else BLANK for tile in tiles])


class FairGame(StudentGame):
    def answer(self, guess: str, position: Position) -> Position:
        secret, before = position.secret, position.board
        result = self.student.call("take_turn", guess, secret, before, position.misses_left)
        knowledge, misses_left = shapes.parts(result, "knowledge", "misses_left")
        after = position.after(guess, shapes.board(result, knowledge, len(secret)))
        return replace(after, misses_left=shapes.misses(result, misses_left))


def tile_game() -> None:
    """Play Hangman on notebook 1's functions: your `find_positions` turns the tiles over."""
    if not under_nbgrader():
        TileGame("Tile Hangman", sys._getframe(1).f_globals).show()


def fair_game() -> None:
    """Play Hangman against a fair host: your `take_turn` answers each guess."""
    if not under_nbgrader():
        FairGame("Fair Hangman", sys._getframe(1).f_globals).show()
