"""A walk through a small dictionary's guesses, which can step back."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

from hangman_lab.widgets.board import chips, guess_chip, spoken, tiles
from hangman_lab.widgets.frame import Frame, counted, html
from hangman_lab.widgets.keyboard import Keyboard

from . import shapes
from .position import BLANK, Position


class Walk(Frame, ABC):
    def __init__(self, title: str, names: Mapping[str, Any]) -> None:
        super().__init__(title, names)
        self.steps: list[Position] = []
        self.stage, self.panel = html("hm-stage"), html("hm-panel")
        self.keyboard = Keyboard(lambda text: self.turn(self._guess, text))

    @abstractmethod
    def dictionary(self) -> list[str]: ...

    @abstractmethod
    def step(self, guess: str, here: Position) -> Position:
        """Where a new letter leads, by the student's functions."""

    @abstractmethod
    def draw_panel(self, here: Position) -> None: ...

    def open(self, controls: list[Any]) -> None:
        self.back = self.button("Undo", self._undo)
        self.again = self.button("Start again", self.start)
        parts = self.stage, self.news, self.keyboard.widget, self.report, self.panel
        self.lay_out([*controls, self.back, self.again], *parts)
        self.turn(self.start)

    def start(self) -> None:
        self.keyboard.clear_typing()
        self._begin()

    def rehearse(self) -> None:
        """Guess letters of the first word left until it is found, and take one guess back."""
        self.again.click()
        while self.steps and (letters := self.keyboard.unused & set(self.steps[-1].words[0])):
            before = len(self.steps)
            if not self.keyboard.press(min(letters)) or len(self.steps) == before:
                return
        self.back.click()

    def _begin(self) -> None:
        self.steps, self.stage.value, self.panel.value = [], "", ""
        self.keyboard.mark((), ())
        words = self.dictionary()
        self.steps = [Position(words, shapes.first_board(self.student, len(words[0])))]
        self._arrive(
            f"{counted(len(words), 'word')} to start with. Click a letter, or type one in the box."
        )

    def _guess(self, text: str) -> None:
        if not self.steps:
            self._begin()
        guess = text.casefold()
        if ending := _ending(self.steps[-1]):
            self.say(ending, "good")
            return
        if guess not in self.keyboard.unused:
            self.say(self.keyboard.refusal(text))
            return
        step = self.step(guess, self.steps[-1])
        self.steps.append(step)
        kept = _ending(step) or f"The host keeps {counted(len(step.words), 'word')}."
        if guess in step.board:
            self._arrive(f"✓ “{guess}” is a hit. {kept}", "good")
        else:
            self._arrive(f"✗ “{guess}” is a miss. {kept}", "bad")

    def _undo(self) -> None:
        self.keyboard.clear_typing()
        if not self.steps:
            self._begin()
        elif len(self.steps) == 1:
            self._arrive("This is the start, so there is no guess to undo.")
        else:
            self._arrive(f"Undid “{self.steps.pop().guessed[-1]}”.")

    def _arrive(self, news: str, tone: str = "plain") -> None:
        here = self.steps[-1]
        self.keyboard.mark(here.guessed, here.board)
        trail = [guess_chip(guess, hit=guess not in here.missed) for guess in here.guessed]
        self.stage.value = (
            f'<div>{tiles(here.board, here.guessed[-1:], blank=BLANK)}<dl class="hm-facts">'
            f"<dt>Guesses</dt><dd>{'→ '.join(trail) or 'none yet'}</dd>"
            f"<dt>{counted(len(here.words), 'word')}</dt><dd>{chips(here.words)}</dd></dl></div>"
        )
        self.say(news, tone, f"Board: {spoken(here.board, BLANK)}.")
        self.draw_panel(here)


def _ending(here: Position) -> str:
    """What to say once the word is found. Until then, nothing."""
    if "".join(here.board) not in here.words:
        return ""
    misses = counted(len(here.missed), "miss", "misses")
    return f"You found “{here.words[0]}”, with {misses}. Press Undo or Start again."
