"""`win_rate`: a player's practice games, beside those of the article's player."""

import sys
from collections.abc import Callable
from dataclasses import dataclass

from hangman_lab.outline import under_nbgrader
from hangman_lab.widgets.student import Fault, Student

from . import sanity
from .words import MISSES_ALLOWED, Refusal, practice_phrases

BAR_WIDTH = 25
LOSSES_SHOWN = 6
Player = Callable[[str, list[str]], str]


@dataclass(frozen=True)
class Ending:
    won: bool
    board: str
    missed: list[str]


def name_of(player: object) -> str:
    """The player's name, once it is certain to be a function."""
    if not callable(player):
        raise Refusal("Give the player's name with no quotes or brackets, as in my_player.")
    return str(getattr(player, "__name__", "player"))


def win_rate(player: Player) -> None:
    """Play `player` on every practice phrase, and show how it compares with the article's."""
    if under_nbgrader():
        return
    name, article = name_of(player), practice_phrases()
    student = Student({**sys._getframe(1).f_globals, name: player})
    endings = {}
    for number, phrase in enumerate(article, start=1):
        print(f"Game {number} of {len(article)}", end="\r", flush=number % 10 == 1)
        try:
            endings[phrase] = _play(student, name, phrase)
        except Fault as fault:
            print(f"{fault.headline:30}\n{fault.details}")
            return
    print(_report(name, endings, article))


def _play(student: Student, player: str, phrase: str) -> Ending:
    guessed: list[str] = []
    missed: list[str] = []
    student.begin_turn()
    board = sanity.board(student, phrase, guessed)
    while board != phrase and len(missed) < MISSES_ALLOWED:
        student.begin_turn()
        guessed.append(sanity.guess(student, player, board, guessed))
        before, board = board, sanity.board(student, phrase, guessed)
        if board == before:
            missed.append(guessed[-1])
    return Ending(board == phrase, board, missed)


def _report(name: str, endings: dict[str, Ending], article: dict[str, bool]) -> str:
    yours = {phrase for phrase in endings if endings[phrase].won}
    theirs = {phrase for phrase in article if article[phrase]}
    wins = {name: len(yours), "the article's player": len(theirs)}
    lines = [
        f"{who:{max(map(len, wins))}}  won {won:3} of {len(article)}  {won / len(article):6.1%}  "
        + "█" * round(BAR_WIDTH * won / len(article))
        for who, won in wins.items()
    ]
    lines.append(
        f"\nOnly yours won {len(yours - theirs)}, and only the article's won {len(theirs - yours)}."
    )
    if lost := [phrase for phrase in endings if phrase not in yours]:
        lines.append("\nSome that yours lost:")
    for phrase in lost[:: len(lost) // LOSSES_SHOWN or 1][:LOSSES_SHOWN]:
        ending = endings[phrase]
        lines.append(f"\n  {phrase}\n  {ending.board}   missed {', '.join(ending.missed)}")
    return "\n".join(lines)
