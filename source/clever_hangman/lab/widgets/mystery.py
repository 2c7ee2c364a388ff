"""The game that opens the course. Its host cheats, and afterwards shows how."""

from dataclasses import replace
from itertools import pairwise

from hangman_lab.outline import under_nbgrader
from hangman_lab.widgets.board import guess_chip
from hangman_lab.widgets.frame import counted

from .computer import always_miss_host, course_words, first_position
from .game import Game
from .position import Position

MISSES = 6  # Whatever the course allows in its other games: with more, players often win.


class MysteryGame(Game):
    def __init__(self) -> None:
        super().__init__("Mystery Hangman", {}, MISSES)
        self.history: list[Position] = []
        self.panel.remove_class("hm-panel").add_class("hm-story").add_class("hm-live")
        parts = self.stage, self.news, self.panel, self.keyboard.widget, self.report
        self.lay_out([self.picture, self.new_game], *parts)
        self.turn(self.start)

    def deal(self) -> Position:
        self.history = [first_position(course_words(), MISSES)]
        return self.history[0]

    def play(self, text: str, position: Position) -> Position | None:
        if (guess := text.casefold()) not in self.keyboard.unused:
            return None
        after = always_miss_host(guess, position)
        self.history.append(after)
        found = set(after.secret).issubset(after.guessed)
        if found or len(after.missed) == MISSES:
            self.panel.value = story(self.history)
            return replace(after, status="won" if found else "lost")
        return after


def story(history: list[Position]) -> str:
    """A finished game from the computer's side, folded until the player asks for it."""
    first, last = history[0], history[-1]
    turns = list(pairwise(history))
    rows = [_row("Start", first.secret, "It picks a word.", first, first)]
    rows += [_row(*_turn(before, after), after, first) for before, after in turns]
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


def _turn(before: Position, after: Position) -> tuple[str, str, str]:
    """The guess, the secret word and what happened, each as HTML."""
    guess = after.guessed[-1]
    chip = guess_chip(guess, hit=guess in after.secret)
    marked = before.secret.replace(guess, f"<mark>{guess}</mark>")
    if after.secret != before.secret:
        return (
            chip,
            f"{marked} → <b>{after.secret}</b>",
            "<b>You were right, so it changed words.</b>",
        )
    if guess in after.secret:
        return chip, marked, f"No escape: all its words had “{guess}”."
    return chip, marked, "A real miss."


def _row(guess: str, secret: str, event: str, now: Position, first: Position) -> str:
    bar = f'<span style="width:{len(now.words) / len(first.words):.1%}"></span>'
    return (
        f"<tr><td>{guess}</td><td><code>{secret}</code></td><td>{event}</td>"
        f'<td class="hm-bar">{len(now.words):,}{bar}</td></tr>'
    )


def mystery_game() -> None:
    """Play Hangman against the computer. This game needs none of your code."""
    if not under_nbgrader():
        MysteryGame().show()
