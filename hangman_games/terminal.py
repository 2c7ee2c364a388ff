"""One game of Hangman in the terminal.

Every host plays the course's `clever_turn`. The fair host has only one word to choose from, and
the perfect host first drops all but its best family.
"""

import re
import sys
from random import Random

from rich.console import Console

from hangman_games import reference
from hangman_games.perfect import best_family

# Each digit is the place of one part of the figure, in the order that they are drawn.
_GALLOWS = """\
  +---+
  |   0
  |   1
  |  324
  |  5 6
 ==="""
_PARTS = "|O|/\\/\\"


def picture(misses_made: int, misses_allowed: int) -> str:
    """The gallows. The figure is whole after the last miss allowed, and never before."""
    drawn = len(_PARTS) * misses_made // misses_allowed
    return re.sub(r"\d", lambda at: _PARTS[int(at[0])] if int(at[0]) < drawn else " ", _GALLOWS)


class TerminalGame:
    """Reads one guess for each `input`, and writes plain lines when the output isn't a terminal."""

    def __init__(
        self, words: list[str], misses_allowed: int, random: Random, perfect: bool, debug: bool
    ) -> None:
        self._words = words  # Those that fit every answer so far.
        self._knowledge = reference.start_knowledge(len(words[0]))
        self._misses_allowed = self._misses_left = misses_allowed
        self._perfect = perfect
        self._debug = debug
        self._console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
        self._guessed: list[str] = []
        self._random = random
        self._secret = random.choice(words)

    def play(self) -> None:
        """Play until the game is won or lost, or the player leaves."""
        try:
            while self._status() == "playing":
                self._show_board()
                self._take_turn(self._ask())
        except (EOFError, KeyboardInterrupt):
            self._console.print(f"\nThe game was stopped. The word was {self._secret}.")
            return
        self._show_board()
        if self._status() == "won":
            self._console.print(f"You win! The word was {self._secret}.", style="bold green")
        else:
            self._console.print(f"You lose. The word was {self._secret}.", style="bold red")

    def _status(self) -> str:
        return reference.game_status(self._knowledge, self._misses_left)

    def _ask(self) -> str:
        while True:
            text = input("Guess a letter: ")
            if not (sys.stdin.isatty() and sys.stdout.isatty()):
                self._console.print()  # the Enter key wasn't echoed
            if guess := reference.clean_guess(text, self._guessed):
                return guess
            if repeated := reference.clean_guess(text, []):
                self._console.print(f"You have already guessed {repeated}. That isn't a miss.")
            else:
                self._console.print("Type one letter from a to z. That isn't a miss.")

    def _take_turn(self, guess: str) -> None:
        families, reason = reference.build_families(guess, self._words, self._knowledge), ""
        if self._perfect:
            self._words, reason = best_family(guess, families, self._misses_left)
        self._words, self._knowledge, self._misses_left = reference.clever_turn(
            guess, self._words, self._knowledge, self._misses_left
        )
        if self._debug:
            self._show_families(reference.family_counts(families), reason)
        self._secret = self._random.choice(self._words)
        self._guessed.append(guess)
        if copies := self._knowledge.count(guess):
            times = {1: "once", 2: "twice"}.get(copies, f"{copies} times")
            self._console.print(f"Hit! The word has {guess} {times}.", style="green")
        else:
            self._console.print(f"Miss. The word has no {guess}.", style="red")

    def _show_board(self) -> None:
        show = self._console.print
        missed = [letter for letter in self._guessed if letter not in self._knowledge]
        show()
        if self._console.is_terminal:
            show(picture(len(missed), self._misses_allowed))
        if self._debug:
            show(f"Secret word: {self._secret}. Words possible: {len(self._words)}", style="dim")
        show(f"Word:   {reference.format_knowledge(self._knowledge)}", style="bold")
        show(f"Missed: {' '.join(missed) or '(none)'}")
        show(f"Misses left: {self._misses_left}")

    def _show_families(self, counts: dict[str, int], reason: str) -> None:
        kept = reference.format_knowledge(self._knowledge)
        for key in sorted(counts, key=lambda key: (-counts[key], key)):
            mark = "  <- kept" if key == kept else ""
            self._console.print(f"  {key}  {counts[key]}{mark}", style="dim")
        if reason:
            self._console.print(f"  {reason}", style="dim")
