"""The game that opens the course. Its host cheats, and afterwards shows how."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

from hangman_lab.widgets.board import guess_chip
from hangman_lab.widgets.frame import counted, launch

from .computer import always_miss_host, first_position
from .dictionaries import course_words
from .games import Game
from .play import Position


class MysteryGame(Game):
    title = "Mystery Hangman"
    allowed = 6  # Whatever the course allows in its other games: with more, players often win.

    def parts(self) -> list[Any]:
        """The story stands above the keyboard, where a player who has just lost will see it."""
        self.panel.remove_class("hm-panel").add_class("hm-story").add_class("hm-live")
        return [self.stage, self.news, self.panel, self.keyboard.widget, self.report]

    def deal(self) -> Position:
        return first_position(course_words(), self.allowed)

    def answer(self, guess: str, now: Position) -> Position:
        after = always_miss_host(guess, now)
        if not after.misses_left:
            after = replace(after, status="lost")
        if after.status == "playing":
            return after
        return replace(after, panel=story([*self.history, after]))


def story(history: list[Position]) -> str:
    """A finished game from the computer's side, folded until the player asks for it."""
    first, last = history[0], history[-1]
    turns = list(pairwise(history))
    rows = [_row("Start", first.secret, "It picks a word.", first, first)]
    for before, after in turns:
        chip = guess_chip(after.guessed[-1], hit=after.board != before.board)
        rows.append(_row(chip, *_turn(before, after), after, first))
    if changes := sum(before.secret != after.secret for before, after in turns):
        headline = f"The computer cheated! It changed its secret word {counted(changes, 'time')}."
        ending = f"You could not catch it, because every answer is also true for “{last.secret}”."
    else:
        headline = "The computer was ready to cheat, but it kept one word this time."
        ending = "Play again, and start with common letters such as e and a."
    heads = "Your guess", "Its secret word", "What happened", "Words it could still use"
    return (
        f"<details><summary>Show what the computer was thinking</summary><p><b>{headline}</b></p>"
        f'<table class="hm-chart"><tr>{"".join(f"<th scope=col>{h}</th>" for h in heads)}</tr>'
        f"{''.join(rows)}</table><p>{ending}</p></details>"
    )


def _turn(before: Position, after: Position) -> tuple[str, str]:
    """The secret word and what happened, each as HTML."""
    guess = after.guessed[-1]
    marked = before.secret.replace(guess, f"<mark>{guess}</mark>")
    if after.secret != before.secret:
        return f"{marked} → <b>{after.secret}</b>", "<b>You were right, so it changed words.</b>"
    if guess in after.secret:
        return marked, f"No escape: all its words had “{guess}”."
    return marked, "A real miss."


def _row(guess: str, secret: str, event: str, now: Position, first: Position) -> str:
    bar = f'<span style="width:{len(now.words) / len(first.words):.1%}"></span>'
    return (
        f"<tr><td>{guess}</td><td><code>{secret}</code></td><td>{event}</td>"
        f'<td class="hm-bar">{len(now.words):,}{bar}</td></tr>'
    )


def mystery_game() -> None:
    """Play Hangman against the computer. This game needs none of your code."""
    launch(MysteryGame)
