"""The two games whose host keeps to one secret word."""

import sys
from collections.abc import Mapping
from typing import Any

from hangman_lab.outline import under_nbgrader

from . import sanity
from .game import Game
from .position import Position
from .sanity import BLANK


class TileGame(Game):
    """The word lies face down. A tile is face up once the student's code has named it."""

    def __init__(self, title: str, names: Mapping[str, Any]) -> None:
        self.named: dict[str, list[int]] = {}
        super().__init__(title, names)

    def answer(self, guess: str, position: Position) -> Position:
        secret = position.secret
        result = self.student.call("find_positions", guess, secret)
        named, tiles = result.value, range(len(secret))
        result.require(sanity.is_list_of(int, named), "It should return a list of whole numbers.")
        result.require(set(named) <= set(tiles), f"The tiles are numbered from 0 to {tiles[-1]}.")
        sanity.turns_over(result, guess, sorted(set(named)), secret)
        self.named[guess] = named
        face_up = {tile for letter in (*position.guessed, guess) for tile in self.named[letter]}
        return position.after(guess, [secret[tile] if tile in face_up else BLANK for tile in tiles])


class FairGame(Game):
    def answer(self, guess: str, position: Position) -> Position:
        secret, before = position.secret, position.board
        result = self.student.call("take_turn", guess, secret, before, position.misses_left)
        knowledge, misses_left = sanity.parts(result, "knowledge", "misses_left")
        after = position.after(guess, sanity.board(result, knowledge, len(secret)))
        sanity.agrees(result, guess, before, after.board, [secret])
        after.require_misses(result, misses_left)
        return after


def tile_game() -> None:
    """Play Hangman on notebook 1's functions: your `find_positions` turns the tiles over."""
    if not under_nbgrader():
        TileGame("Tile Hangman", sys._getframe(1).f_globals).show()


def fair_game() -> None:
    """Play Hangman against a fair host: your `take_turn` answers each guess."""
    if not under_nbgrader():
        FairGame("Fair Hangman", sys._getframe(1).f_globals).show()
