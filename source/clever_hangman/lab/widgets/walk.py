"""A walk through a small dictionary's guesses, which can step back."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from hangman_lab.checks.plain import show
from hangman_lab.widgets.board import chips, spoken, tiles
from hangman_lab.widgets.frame import Frame, counted, html
from hangman_lab.widgets.keyboard import Keyboard

from . import sanity


@dataclass(frozen=True)
class Step:
    words: list[str]
    board: list[str]
    guess: str = ""  # The one that led here.
    chart: str = ""  # How it split the words before.


class Walk(Frame, ABC):
    def __init__(self, title: str, names: Mapping[str, Any]) -> None:
        super().__init__(title, names)
        self.steps: list[Step] = []
        self.stage, self.panel = html("hm-stage"), html("hm-panel")
        self.keyboard = Keyboard(lambda text: self.turn(self._guess, text))

    @abstractmethod
    def dictionary(self) -> list[str]: ...

    @abstractmethod
    def step(self, guess: str, here: Step) -> Step:
        """Where a new letter leads, by the student's functions."""

    @abstractmethod
    def draw_panel(self, here: Step) -> None: ...

    def open(self, controls: list[Any], back: str) -> None:
        self.back, self.again = (
            self.button(back, self._undo),
            self.button("Start again", self.start),
        )
        parts = self.stage, self.news, self.keyboard.widget, self.report, self.panel
        self.lay_out([*controls, self.back, self.again], *parts)
        self.turn(self.start)

    def start(self) -> None:
        self.keyboard.clear_typing()
        self._begin()

    def _begin(self) -> None:
        self.steps, self.stage.value, self.panel.value = [], "", ""
        self.keyboard.mark((), ())
        words = self.dictionary()
        self.steps = [Step(words, sanity.first_board(self.student, len(words[0])))]
        self._arrive(f"{counted(len(words), 'word')} to start with. Click a letter, or type one.")

    def _guess(self, text: str) -> None:
        if not self.steps:
            self._begin()
        guess = text.casefold()
        if guess not in self.keyboard.unused:
            self.say(f"{show(text)} isn't a new letter. Try another.")
            return
        step = self.step(guess, self.steps[-1])
        self.steps.append(step)
        kept = f"The host keeps {counted(len(step.words), 'word')}."
        if guess in step.board:
            self._arrive(f"✓ “{guess}” is a hit. {kept}", "good")
        else:
            self._arrive(f"✗ “{guess}” is a miss. {kept}", "bad")

    def _undo(self) -> None:
        self.keyboard.clear_typing()
        if not self.steps:
            self._begin()
        elif len(self.steps) == 1:
            self._arrive("This is the start, so there is no guess to take back.")
        else:
            self._arrive(f"Took back “{self.steps.pop().guess}”.")

    def _arrive(self, news: str, tone: str = "plain") -> None:
        here = self.steps[-1]
        guessed = [step.guess for step in self.steps[1:]]
        self.keyboard.mark(guessed, here.board)
        trail = [
            chips([f"{guess} ✓"]) if guess in here.board else chips([f"{guess} ✗"], "hm-missed")
            for guess in guessed
        ]
        self.stage.value = (
            f'<div>{tiles(here.board, [here.guess])}<dl class="hm-facts">'
            f"<dt>Guesses</dt><dd>{'→ '.join(trail) or 'none yet'}</dd>"
            f"<dt>{counted(len(here.words), 'word')}</dt><dd>{chips(here.words)}</dd></dl></div>"
        )
        self.say(news, tone, f"Board: {spoken(here.board)}.")
        self.draw_panel(here)
