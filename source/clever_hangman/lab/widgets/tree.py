"""Explore a small dictionary's game tree, with the greedy and perfect hosts side by side."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from html import escape
from typing import Any

from hangman_lab.outline import under_nbgrader
from hangman_lab.widgets.board import chips
from hangman_lab.widgets.frame import counted
from hangman_lab.widgets.rehearsal import note_fault
from hangman_lab.widgets.student import Fault, TurnTooSlow, Unwritten

from . import dictionaries, shapes
from .position import Position
from .walk import Walk

GREEDY, PERFECT = "greedy host", "perfect host"


@dataclass
class Branch:
    """One guess: where each answer leads, and what the student's functions make of them."""

    guess: str
    answers: dict[str, Position]  # By key.
    greedy: str
    scores: dict[str, int] = field(default_factory=dict)  # Each game's final misses, once known.

    @property
    def perfect(self) -> str:
        """The key with the best score. The greedy one stands unless another beats it."""
        return max([self.greedy, *self.scores], key=lambda key: self.scores.get(key, 0))

    @property
    def greedy_is_worse(self) -> bool:
        return self.perfect != self.greedy

    def row(self) -> str:
        style, mark = ("hm-chosen", "◀ better") if self.greedy_is_worse else ("", "")
        cells = self._cell(self.greedy)
        if self.scores:
            cells += f'{self._cell(self.perfect)}<td class="hm-mark">{mark}</td>'
        return f'<tr class="{style}"><th scope="row">{self.guess}</th>{cells}</tr>'

    def _cell(self, key: str) -> str:
        words = self.answers[key].words
        parts = f"<code>{key}</code><span>{counted(len(words), 'word')}</span>"
        if self.scores:
            parts += f"<b>{counted(self.scores[key], 'miss', 'misses')}</b>"
        if self.greedy_is_worse:
            parts += f"<div>{chips(words, most=8)}</div>"
        return f'<td><div class="hm-choice">{parts}</div></td>'


class GameTree(Walk):
    def __init__(self, names: Mapping[str, Any], words: Any) -> None:
        super().__init__("Game tree", names)
        self.words = words
        self.asked: dict[str, int] = {}  # What forced_misses said in this turn, by its arguments.
        self.host = self.menu("Follow the", [GREEDY, PERFECT], GREEDY, self._follow)
        self.open([self.host])

    def dictionary(self) -> list[str]:
        return dictionaries.tidied(self.words)

    def rehearse(self) -> None:
        for host in self.host.options:
            self.host.value = host
            super().rehearse()

    def step(self, guess: str, here: Position) -> Position:
        branch = self._branch(guess, here)
        if self.host.value == GREEDY:
            return branch.answers[branch.greedy]
        self.asked = {}
        self._score(branch)
        return branch.answers[branch.perfect]

    def draw_panel(self, here: Position) -> None:
        self.panel.value, self.asked = "", {}
        letters = sorted(self.keyboard.unused.intersection("".join(here.words)))
        if not letters:
            self.panel.value = "<p>The word is found, so this branch of the tree ends here.</p>"
            return
        branches = [self._branch(guess, here) for guess in letters]
        greedy_side = _table(branches)
        self.panel.value = greedy_side
        try:
            for branch in branches:
                self._score(branch)
        except Unwritten as fault:
            note_fault(fault)
            note = f"{fault.headline} Until it is, only the greedy side shows."
            self.panel.value = f'<p class="hm-quiet">{escape(note)}</p>{greedy_side}'
            return
        except TurnTooSlow as fault:
            advice = "If it has no endless loop, try it with fewer words."
            raise Fault(fault.headline, f"{fault.details}\n{advice}".strip()) from None
        self.panel.value = _table(sorted(branches, key=lambda branch: not branch.greedy_is_worse))

    def _follow(self) -> None:
        self.say(f"The next guess follows the {self.host.value}.")
        if self.steps:
            self.draw_panel(self.steps[-1])

    def _branch(self, guess: str, here: Position) -> Branch:
        families = shapes.families(self.student, guess, here.words, here.board)
        answers = {key: here.after(guess, shapes.board_of(key), families[key]) for key in families}
        return Branch(guess, answers, shapes.chosen_key(self.student, families))

    def _score(self, branch: Branch) -> None:
        branch.scores = {key: self._final_misses(there) for key, there in branch.answers.items()}

    def _final_misses(self, there: Position) -> int:
        """How this game ends, by the student's `forced_misses`. The widget does no searching."""
        question = repr((there.words, there.board))
        if question not in self.asked:
            result = self.student.call("forced_misses", there.words, there.board)
            sound = type(result.value) is int and 0 <= result.value < len(there.words)
            result.require(sound, "It should be a whole number of misses, fewer than the words.")
            self.asked[question] = result.value
        return len(there.missed) + self.asked[question]


def _table(branches: list[Branch]) -> str:
    caption = "The family that the greedy host keeps for each guess."
    heads = '<th scope="col">Guess</th><th scope="col">The greedy host keeps</th>'
    if branches[0].scores:
        worse = sum(branch.greedy_is_worse for branch in branches)
        guesses = counted(len(branches), "guess", "guesses")
        caption = (
            f"The perfect host does better on {worse} of {guesses}. "
            "The misses are for the whole game, with perfect play after this guess."
        )
        heads += '<th scope="col" colspan="2">The perfect host keeps</th>'
    rows = "".join(branch.row() for branch in branches)
    return (
        f'<table class="hm-chart hm-tree"><caption>{caption}</caption>'
        f"<thead><tr>{heads}</tr></thead><tbody>{rows}</tbody></table>"
    )


def game_tree(words: Any) -> None:
    """Explore the game on the list `words`, by your `largest_family` and `forced_misses`."""
    if not under_nbgrader():
        GameTree(sys._getframe(1).f_globals, words).show()
