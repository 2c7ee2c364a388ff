"""Explore a small dictionary's game tree, with the greedy and perfect hosts side by side."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from hangman_lab.outline import under_nbgrader
from hangman_lab.widgets.board import BLANK, chips
from hangman_lab.widgets.frame import counted
from hangman_lab.widgets.student import Fault, TurnTooSlow, Unwritten

from . import dictionaries, sanity
from .walk import Step, Walk

GREEDY, PERFECT = "greedy host", "perfect host"


@dataclass
class Branch:
    """One guess: its families, and what the student's functions make of them."""

    guess: str
    families: dict[str, list[str]]
    greedy: str
    worth: dict[str, int] = field(default_factory=dict)  # Each family's misses, once rated.

    @property
    def perfect(self) -> str:
        ranked = sorted(self.worth, key=lambda key: (self.worth[key], key == self.greedy))
        return ranked[-1]

    @property
    def greed_slips(self) -> bool:
        return bool(self.worth) and self.perfect != self.greedy

    def cell(self, key: str) -> str:
        words = self.families[key]
        worth = f"<b>{counted(self.worth[key], 'miss', 'misses')}</b>" if self.worth else ""
        members = f"<div>{chips(words, most=8)}</div>" * self.greed_slips
        return (
            f'<td><div class="hm-choice"><code>{key}</code>'
            f"<span>{counted(len(words), 'word')}</span>{worth}{members}</div></td>"
        )


class GameTree(Walk):
    def __init__(self, names: Mapping[str, Any], words: Any) -> None:
        super().__init__("Game tree", names)
        self.words = words
        self.rated: dict[tuple[str, ...], int] = {}
        self.host = self.menu("Follow the", [GREEDY, PERFECT], GREEDY, self._follow)
        self.open([self.host], back="Back up")

    def dictionary(self) -> list[str]:
        return dictionaries.tidied(self.words)

    def step(self, guess: str, here: Step) -> Step:
        branch = self._branch(guess, here)
        key = branch.greedy
        if self.host.value == PERFECT:
            self.rated = {}
            branch.worth = self._worth(branch)
            key = branch.perfect
        return Step(branch.families[key], sanity.board_of(key), guess)

    def draw_panel(self, here: Step) -> None:
        self.panel.value, self.rated = "", {}
        letters = sorted(self.keyboard.unused.intersection("".join(here.words)))
        if BLANK not in here.board:
            self.panel.value = "<p>The word is found, so this branch of the tree ends here.</p>"
            return
        branches = [self._branch(guess, here) for guess in letters]
        self.panel.value = _table(branches, "The family that the greedy host keeps for each guess.")
        try:
            worths = [self._worth(branch) for branch in branches]
        except Unwritten as fault:
            note = f"{fault.headline} Until it is, only the greedy side shows."
            self.panel.value = _table(branches, note)
            return
        except TurnTooSlow as fault:
            advice = "If it has no endless loop, step down to fewer words."
            raise Fault(fault.headline, f"{fault.details}\n{advice}".strip()) from None
        for branch, worth in zip(branches, worths, strict=True):
            branch.worth = worth
        branches.sort(key=lambda branch: not branch.greed_slips)
        slips = sum(branch.greed_slips for branch in branches)
        self.panel.value = _table(
            branches,
            f"Greed falls short on {slips} of {counted(len(branches), 'guess', 'guesses')}. "
            "The misses count from this guess on, with perfect play after it.",
        )

    def _follow(self) -> None:
        self.say(f"The next guess follows the {self.host.value}.")
        if self.steps:
            self.draw_panel(self.steps[-1])

    def _branch(self, guess: str, here: Step) -> Branch:
        families = sanity.families(self.student, guess, here.words, here.board)
        return Branch(guess, families, sanity.chosen_key(self.student, families))

    def _worth(self, branch: Branch) -> dict[str, int]:
        """Ask the student's `forced_misses` about each family. The widget does no searching."""
        worth = {}
        for key, words in branch.families.items():
            if (key, *words) not in self.rated:
                result = self.student.call("forced_misses", words, sanity.board_of(key))
                sound = type(result.value) is int and 0 <= result.value < len(words)
                most = f"With {counted(len(words), 'word')}, it is at most {len(words) - 1}."
                result.require(sound, f"It should return a whole number of misses. {most}")
                self.rated[(key, *words)] = result.value
            worth[key] = self.rated[(key, *words)] + (branch.guess not in key)
        return worth


def _table(branches: list[Branch], caption: str) -> str:
    rows = []
    for branch in branches:
        cells, slips = branch.cell(branch.greedy), branch.greed_slips
        if branch.worth:
            cells += branch.cell(branch.perfect) + f'<td class="hm-mark">{"◀ better" * slips}</td>'
        rows.append(
            f'<tr class="{"hm-chosen" * slips}"><th scope="row">{branch.guess}</th>{cells}</tr>'
        )
    heads = '<th scope="col">Guess</th><th scope="col">The greedy host keeps</th>'
    if any(branch.worth for branch in branches):
        heads += '<th scope="col" colspan="2">The perfect host keeps</th>'
    return (
        f'<table class="hm-chart hm-tree"><caption>{caption}</caption>'
        f"<thead><tr>{heads}</tr></thead><tbody>{''.join(rows)}</tbody></table>"
    )


def game_tree(words: Any) -> None:
    """Explore the game on the list `words`, by your `largest_family` and `forced_misses`."""
    if not under_nbgrader():
        GameTree(sys._getframe(1).f_globals, words).show()
