"""Watch each guess split a small dictionary into families."""

import sys
from collections.abc import Mapping
from typing import Any

from hangman_lab.outline import under_nbgrader
from hangman_lab.widgets.board import chips
from hangman_lab.widgets.chart import bar_chart
from hangman_lab.widgets.frame import counted

from . import dictionaries, shapes
from .position import Position
from .walk import Walk

OWN = "your own words"


def split_caption(guess: str, families: dict[str, list[str]]) -> str:
    words = counted(sum(map(len, families.values())), "word")
    return f"“{guess}” split {words} into {counted(len(families), 'family', 'families')}"


class FamilyExplorer(Walk):
    def __init__(self, names: Mapping[str, Any], own_words: Any = None) -> None:
        super().__init__("Word families", names)
        self.own_words = own_words
        self.charts: dict[tuple[str, ...], str] = {}  # By the guesses that led to each.
        choices = dictionaries.shipped()
        if own_words is not None or not choices:
            choices.insert(0, OWN)
        self.choice = self.menu("Dictionary", choices, choices[0], self.start)
        self.open([self.choice])

    def dictionary(self) -> list[str]:
        if self.choice.value == OWN:
            return dictionaries.tidied(self.own_words)
        return dictionaries.read(self.choice.value)

    def rehearse(self) -> None:
        for choice in self.choice.options:
            self.choice.value = choice
            super().rehearse()

    def step(self, guess: str, here: Position) -> Position:
        families = shapes.families(self.student, guess, here.words, here.board)
        sizes = shapes.sizes(self.student, families)
        key = shapes.chosen_key(self.student, families)
        there = here.after(guess, shapes.board_of(key), families[key])
        members = {key: chips(words) for key, words in families.items()}
        self.charts[there.guessed] = bar_chart(
            split_caption(guess, families), sizes, key, most=len(sizes), extras=members
        )
        return there

    def draw_panel(self, here: Position) -> None:
        self.panel.value = self.charts.get(here.guessed, "")


def family_explorer(own_words: Any = None) -> None:
    """Watch your functions split a small dictionary: one of ours, or the list `own_words`."""
    if not under_nbgrader():
        FamilyExplorer(sys._getframe(1).f_globals, own_words).show()
