"""The game against the student's own cheating host, with a switch to watch it cheat."""

import random
import sys
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from hangman_lab.outline import under_nbgrader
from hangman_lab.widgets.chart import bar_chart

from .. import CLEVER_MISSES
from . import shapes
from .explorer import split_caption
from .position import Position
from .student_games import StudentGame


class CleverGame(StudentGame):
    def __init__(self, names: Mapping[str, Any]) -> None:
        self.before: Position | None = None
        super().__init__("Clever Hangman", names, misses=CLEVER_MISSES)

    def own_controls(self) -> list[Any]:
        self.peek = self.switch("Peek", self._draw_peek)
        return [self.peek]

    def answer(self, guess: str, position: Position) -> Position:
        after = shapes.host_turn(self.student, "clever_turn", guess, position)
        return replace(after, secret=random.choice(after.words))

    def rehearse(self) -> None:
        self.peek.value = True
        super().rehearse()

    def moved(self, before: Position | None) -> None:
        self.before = before
        self._draw_peek()

    def _draw_peek(self) -> None:
        now, before = self.position, self.before
        if not now or not self.peek.value:
            self.panel.value = ""
            return
        view = (
            f'<p class="hm-debug">Secret word: <b>{now.secret}</b> '
            f"<span>Words possible: <b>{len(now.words):,}</b></span></p>"
        )
        chart = ""
        try:
            chart = self._families(before, now) if before else _NO_FAMILIES_YET
        finally:  # The debug view stands even if the chart meets a fault.
            self.panel.value = view + chart

    def _families(self, before: Position, now: Position) -> str:
        guess = now.guessed[-1]
        families = shapes.families(self.student, guess, before.words, before.board)
        kept = next((key for key in families if shapes.board_of(key) == now.board), "")
        caption = split_caption(guess, families)
        return bar_chart(caption, shapes.sizes(self.student, families), kept)


_NO_FAMILIES_YET = '<p class="hm-quiet">Guess a letter to see the families that it makes.</p>'


def clever_game() -> None:
    """Play against your own cheating host, `clever_turn`. Switch on Peek to watch it cheat."""
    if not under_nbgrader():
        CleverGame(sys._getframe(1).f_globals).show()
