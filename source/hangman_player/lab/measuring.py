"""`win_rate`: a player's practice games, beside those of Word Vote."""

import sys
from collections.abc import Callable
from dataclasses import dataclass

from hangman_lab.outline import under_nbgrader
from hangman_lab.widgets.rehearsal import is_rehearsal
from hangman_lab.widgets.student import Fault, Student

from . import shapes
from .words import MISSES_ALLOWED, Refusal, practice_phrases

BAR_WIDTH = 25
LOSSES_SHOWN = 6
REHEARSAL_GAMES = 5
Player = Callable[[str, list[str]], str]


@dataclass(frozen=True)
class Ending:
    won: bool
    board: str
    missed: list[str]


def name_of(player: object) -> str:
    """The player's name, once it is certain to be a function."""
    if not callable(player):
        raise Refusal("Give the player's name with no quotes or parentheses, as in my_player.")
    return str(getattr(player, "__name__", "player"))


def win_rate(player: Player) -> None:
    """Play `player` on every practice phrase, and show how it compares with Word Vote."""
    if under_nbgrader():
        return
    name, word_vote = name_of(player), practice_phrases()
    if is_rehearsal():
        word_vote = dict(list(word_vote.items())[:REHEARSAL_GAMES])
    student = Student({**sys._getframe(1).f_globals, name: player})
    endings = {}
    for number, phrase in enumerate(word_vote, start=1):
        progress = f"Game {number} of {len(word_vote)}"
        print(progress, end="\r", flush=number % 10 == 1)
        try:
            endings[phrase] = _play(student, name, phrase)
        except Fault as fault:
            print(" " * len(progress), end="\r")
            student.print_faults(fault)
            return
    print(_report(name, endings, word_vote))
    student.print_faults()


def _play(student: Student, player: str, phrase: str) -> Ending:
    guessed: list[str] = []
    missed: list[str] = []
    student.begin_turn()
    board = shapes.board(student, phrase, guessed)
    while board != phrase and len(missed) < MISSES_ALLOWED:
        student.begin_turn()
        guessed.append(shapes.guess(student, player, board, guessed))
        before, board = board, shapes.board(student, phrase, guessed)
        if board == before:
            missed.append(guessed[-1])
    return Ending(board == phrase, board, missed)


def _report(name: str, endings: dict[str, Ending], word_vote: dict[str, bool]) -> str:
    yours = {phrase for phrase in endings if endings[phrase].won}
    theirs = {phrase for phrase in word_vote if word_vote[phrase]}
    wins = {name: len(yours), "Word Vote": len(theirs)}
    games = len(word_vote)
    lines = [
        f"{who:{max(map(len, wins))}}  won {won:3} of {games}  {won / games:6.1%}  "
        + "█" * round(BAR_WIDTH * won / games)
        for who, won in wins.items()
    ]
    lines.append(
        f"\nOnly yours won {len(yours - theirs)}, and only Word Vote won {len(theirs - yours)}."
    )
    if lost := [phrase for phrase in endings if phrase not in yours]:
        lines.append("\nSome that yours lost:")
    stride = max(1, len(lost) // LOSSES_SHOWN)  # Take them from all through the list.
    for phrase in lost[::stride][:LOSSES_SHOWN]:
        ending = endings[phrase]
        lines.append(f"\n  {phrase}\n  {ending.board}   missed {', '.join(ending.missed)}")
    return "\n".join(lines)
