"""One game of Hangman in the terminal, against any host."""

import re
import sys
from random import Random

from rich.console import Console

from hangman_games import reference
from hangman_games.hosts import Answer, Host, Position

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
        self, host: Host, words: list[str], misses_allowed: int, random: Random, debug: bool
    ) -> None:
        self._host = host
        self._misses_allowed = misses_allowed
        self._debug = debug
        self._console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
        self._position = Position(words, reference.start_knowledge(len(words[0])), misses_allowed)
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
        return reference.game_status(self._position.knowledge, self._position.misses_left)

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
        answer = self._host(guess, self._position)
        if self._debug:
            self._show_families(guess, answer)
        self._position = answer.position
        self._secret = self._random.choice(answer.position.words)
        self._guessed.append(guess)
        if copies := answer.position.knowledge.count(guess):
            times = {1: "once", 2: "twice"}.get(copies, f"{copies} times")
            self._console.print(f"Hit! The word has {guess} {times}.", style="green")
        else:
            self._console.print(f"Miss. The word has no {guess}.", style="red")

    def _show_board(self) -> None:
        position, show = self._position, self._console.print
        missed = [letter for letter in self._guessed if letter not in position.knowledge]
        show()
        if self._console.is_terminal:
            show(picture(len(missed), self._misses_allowed))
        if self._debug:
            show(f"Secret word: {self._secret}. Words possible: {len(position.words)}", style="dim")
        show(f"Word:   {reference.format_knowledge(position.knowledge)}", style="bold")
        show(f"Missed: {' '.join(missed) or '(none)'}")
        show(f"Misses left: {position.misses_left}")

    def _show_families(self, guess: str, answer: Answer) -> None:
        families = reference.build_families(guess, self._position.words, self._position.knowledge)
        counts = reference.family_counts(families)
        kept = reference.format_knowledge(answer.position.knowledge)
        for key in sorted(counts, key=lambda key: (-counts[key], key)):
            mark = "  <- kept" if key == kept else ""
            self._console.print(f"  {key}  {counts[key]}{mark}", style="dim")
        if answer.reason:
            self._console.print(f"  {answer.reason}", style="dim")
