"""Phrase games that show the candidates: one for the student to play, one for their player."""

import random
from collections.abc import Mapping
from html import escape
from math import isfinite
from string import ascii_lowercase
from typing import Any

import ipywidgets

from hangman_lab.widgets.board import chips, guess_chip, spoken, tiles
from hangman_lab.widgets.chart import bar_chart
from hangman_lab.widgets.frame import Frame, counted, html, launch, row
from hangman_lab.widgets.keyboard import Keyboard

from .measuring import board_of, guess_of
from .words import MISSES_ALLOWED, lookup, practice_phrases, tidy_phrase

__all__ = ["candidate_game", "watch_player"]

CANDIDATES_SHOWN = 10


def _misses_left(phrase: str, guessed: list[str]) -> int:
    return MISSES_ALLOWED - len(guessed) + len(set(phrase).intersection(guessed))


class PhraseFrame(Frame):
    """A phrase's board and its candidates. A turn that ends in a fault changes nothing."""

    def __init__(self, title: str, names: Mapping[str, Any]) -> None:
        super().__init__(title, names)
        self.phrase = ""
        self.guessed: list[str] = []
        self.stage, self.panel = html("hm-stage"), html("hm-panel")

    def verdict(self, phrase: str, guessed: list[str]) -> str:
        """How the game ended, or nothing while it is on."""
        if set(phrase) <= {*guessed, " ", "'"}:
            return "Won!"
        return "" if _misses_left(phrase, guessed) else f"Lost: the phrase was “{phrase}”."

    def think(self, board: str, guessed: list[str]) -> tuple[str, str]:
        """The panel for a game that is still on, and a sentence for the news."""
        rows = []
        for pattern in dict.fromkeys(board.split()):
            if "_" in pattern:
                words = self._candidates(pattern, guessed)
                found = chips(words) or '<span class="hm-quiet">no candidates</span>'
                label = escape(spoken(pattern))
                term = f'<code role="img" aria-label="{label}">{escape(pattern)}</code>'
                rows.append(f"<dt>{term}</dt><dd>{found}</dd>")
        heading = '<p class="hm-quiet">Candidates, the most frequent first</p>'
        return f'{heading}<dl class="hm-facts hm-candidates">{"".join(rows)}</dl>', ""

    def _candidates(self, pattern: str, guessed: list[str]) -> list[str]:
        result = self.student.call("top_words", pattern, guessed, lookup(pattern), CANDIDATES_SHOWN)
        words = isinstance(result.value, list) and all(isinstance(w, str) for w in result.value)
        result.require(words, "It should be a list of words.")
        return list(result.value)

    def go_to(self, phrase: str, guessed: list[str], news: str = "") -> None:
        """Show this moment of a game. Unless there is other `news`, tell of the last guess."""
        board, verdict = board_of(self.student, phrase, guessed), self.verdict(phrase, guessed)
        panel, thought = ("", "") if verdict else self.think(board, guessed)
        self.phrase, self.guessed, self.panel.value = phrase, guessed, panel
        left = _misses_left(phrase, guessed)
        words = [
            tiles(pattern, guessed[-1:], word if verdict else "")
            for pattern, word in zip(board.split(), phrase.split(), strict=False)
        ]
        trail = [guess_chip(guess, hit=guess in phrase) for guess in guessed]
        self.stage.value = (
            f'<div><div class="hm-phrase">{"".join(words)}</div><dl class="hm-facts">'
            f"<dt>Guesses</dt><dd>{''.join(trail) or 'none yet'}</dd>"
            f"<dt>Misses left</dt><dd>{left}</dd></dl></div>"
        )
        tone = "plain"
        if not news and guessed[-1] in phrase:
            news, tone = f"✓ “{guessed[-1]}” is a hit.", "good"
        elif not news:
            news, tone = f"✗ “{guessed[-1]}” is a miss.", "bad"
        unseen = f"Board: {spoken(board)}. {counted(left, 'miss', 'misses')} left."
        self.say(f"{news} {verdict or thought}".strip(), tone, unseen)


class CandidateGame(PhraseFrame):
    def __init__(self, names: Mapping[str, Any]) -> None:
        super().__init__("Guess the phrase", names)
        self.keyboard = Keyboard(lambda text: self.turn(self._guess, text))
        self.again = self.button("New phrase", self._start)
        parts = self.stage, self.news, self.keyboard.widget, self.report, self.panel
        self.lay_out([self.again], *parts)
        self.turn(self._start)

    def rehearse(self) -> None:
        """Miss once, and then win."""
        misses = sorted(self.keyboard.unused.difference(self.phrase))
        for letter in [*misses[:1], *self.phrase]:
            self.keyboard.press(letter)

    def _start(self) -> None:
        phrase = random.choice(list(practice_phrases()))
        self.go_to(phrase, [], "Click a letter, or type one in the box.")
        self.keyboard.clear_typing()
        self.keyboard.mark((), ())

    def _guess(self, text: str) -> None:
        if not self.phrase:
            self._start()
        elif verdict := self.verdict(self.phrase, self.guessed):
            self.say(f"{verdict} Press “New phrase” to play again.")
        elif text.casefold() not in self.keyboard.unused:
            self.say(self.keyboard.refusal(text))
        else:
            self.go_to(self.phrase, [*self.guessed, text.casefold()])
            self.keyboard.mark(self.guessed, self.phrase)


class ThinkingPlayer(PhraseFrame):
    def __init__(self, names: Mapping[str, Any], phrase: str) -> None:
        super().__init__("Watch your player think", names)
        self.choice = ""  # The letter that the player will try next.
        self.box = ipywidgets.Text(str(phrase), description="Phrase", continuous_update=False)
        self.box.add_class("hm-typing").add_class("hm-phrase-box")
        self.box.observe(lambda _: self.turn(self._start), "value")
        self.next = self.button("Next guess", self._step)
        self.back = self.button("Back", self._undo)
        self.again = self.button("Start again", self._start)
        controls = row("hm-steps", self.box, self.next, self.back, self.again)
        self.lay_out([], controls, self.stage, self.news, self.report, self.panel)
        self.turn(self._start)

    def think(self, board: str, guessed: list[str]) -> tuple[str, str]:
        candidates, _ = super().think(board, guessed)
        scores = self._scores(board, guessed)
        choice = guess_of(self.student, "next_guess", board, guessed, lookup(board))
        self.choice, score = choice, scores.get(choice, 0.0)
        if max(scores.values(), default=0.0) <= 0:
            return candidates, f"No letter scores above 0. Next it will try “{choice}”."
        chart = bar_chart("Letter scores", scores | {choice: score}, choice, mark="next")
        return candidates + chart, f"Next it will try “{choice}”, which scores {score:,.2f}."

    def _scores(self, board: str, guessed: list[str]) -> dict[str, float]:
        result = self.student.call("phrase_scores", board, guessed, lookup(board))
        numbers = isinstance(result.value, dict) and all(
            isinstance(letter, str) and type(score) in (int, float) and isfinite(score)
            for letter, score in result.value.items()
        )
        result.require(numbers, "It should be a dictionary from letters to numbers.")
        return {letter: float(score) for letter, score in result.value.items()}

    def rehearse(self) -> None:
        for _ in ascii_lowercase:  # No game is longer.
            self.next.click()
        self.back.click()

    def _start(self) -> None:
        self.go_to(tidy_phrase(self.box.value), [], "A new game.")

    def _step(self) -> None:
        if self.phrase != tidy_phrase(self.box.value):
            self._start()
        elif verdict := self.verdict(self.phrase, self.guessed):
            self.say(f"{verdict} Type another phrase, or step back.")
        else:
            self.go_to(self.phrase, [*self.guessed, self.choice])

    def _undo(self) -> None:
        if self.guessed:
            self.go_to(self.phrase, self.guessed[:-1], f"Took back “{self.guessed[-1]}”.")
        else:
            self._start()


def candidate_game() -> None:
    """Guess a practice phrase, with the help of your `mask` and `top_words`."""
    launch(CandidateGame)


def watch_player(phrase: str = "his truth") -> None:
    """Step through your player's game on any phrase, and see its candidates and its scores."""
    launch(ThinkingPlayer, phrase)
