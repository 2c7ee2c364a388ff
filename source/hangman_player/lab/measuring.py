"""Practice games on the student's `mask` and player, and `win_rate`, which plays them all."""

import sys
from collections.abc import Callable
from string import ascii_lowercase

from hangman_lab.outline import under_nbgrader
from hangman_lab.widgets.rehearsal import is_rehearsal
from hangman_lab.widgets.student import Fault, Student

from .words import MISSES_ALLOWED, Refusal, practice_phrases

BAR_WIDTH = 25
LOSSES_SHOWN = 6
REHEARSAL_GAMES = 5
Player = Callable[[str, list[str]], str]


def student_with(player: Player) -> Student:
    """The functions of the notebook that called our caller, and `player` under its own name."""
    if not callable(player):
        raise Refusal("Give the player's name with no quotes or parentheses, as in my_player.")
    student = Student({**sys._getframe(2).f_globals, _name_of(player): player})
    student.function(_name_of(player))  # So that the tasks that it calls count as in use.
    return student


def _name_of(player: Player) -> str:
    return getattr(player, "__name__", "player")


def board_of(student: Student, phrase: str, guessed: list[str]) -> str:
    result = student.call("mask", phrase, guessed)
    shaped = isinstance(result.value, str) and _lengths(result.value) == _lengths(phrase)
    result.require(shaped, "A board is a string as long as the phrase, with the same spaces.")
    return str(result.value)


def _lengths(text: str) -> list[int]:
    return [len(word) for word in text.split(" ")]


def guess_of(student: Student, player: str, board: str, guessed: list[str], *more: object) -> str:
    result = student.call(player, board, guessed, *more)
    result.require(result.value in list(ascii_lowercase), "A guess is one lower-case letter.")
    result.require(result.value not in guessed, "That letter has been guessed already.")
    return str(result.value)


def win_rate(player: Player) -> None:
    """Play `player` on every practice phrase, and show how it compares with Word Vote."""
    if under_nbgrader():
        return
    student, name, word_vote = student_with(player), _name_of(player), practice_phrases()
    if is_rehearsal():
        word_vote = dict(list(word_vote.items())[:REHEARSAL_GAMES])
    losses = {}
    for number, phrase in enumerate(word_vote, start=1):
        # The report, or a fault, is printed over this line.
        print(f"Game {number} of {len(word_vote)}", end="\r", flush=number % 10 == 1)
        try:
            board, missed = _play(student, name, phrase)
        except Fault as fault:
            student.print_faults(fault)
            return
        if board != phrase:
            losses[phrase] = f"{board}   missed {', '.join(missed)}"
    _print_report(name, losses, word_vote)
    student.print_faults()


def _play(student: Student, player: str, phrase: str) -> tuple[str, list[str]]:
    """One game's last board, and the letters that missed."""
    guessed: list[str] = []
    missed: list[str] = []
    student.begin_turn()
    board = board_of(student, phrase, guessed)
    while board != phrase and len(missed) < MISSES_ALLOWED:
        student.begin_turn()
        guessed.append(guess_of(student, player, board, guessed))
        before, board = board, board_of(student, phrase, guessed)
        if board == before:
            missed.append(guessed[-1])
    return board, missed


def _print_report(name: str, losses: dict[str, str], word_vote: dict[str, bool]) -> None:
    yours = word_vote.keys() - losses.keys()
    theirs = {phrase for phrase in word_vote if word_vote[phrase]}
    games, width = len(word_vote), max(len(name), len("Word Vote"))
    for who, won in (name, len(yours)), ("Word Vote", len(theirs)):
        bar = "█" * round(BAR_WIDTH * won / games)
        print(f"{who:{width}}  won {won:3} of {games}  {won / games:6.1%}  {bar}")
    print(f"\nOnly yours won {len(yours - theirs)}, and only Word Vote won {len(theirs - yours)}.")
    if losses:
        print("\nSome that yours lost:")
    stride = max(1, len(losses) // LOSSES_SHOWN)  # Take them from all through the list.
    for phrase in list(losses)[::stride][:LOSSES_SHOWN]:
        print(f"\n  {phrase}\n  {losses[phrase]}")
