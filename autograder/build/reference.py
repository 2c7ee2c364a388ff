"""hangman_games/reference.py: the solution cells as a module, so each algorithm has one home."""

from autograder.course.master import Master
from autograder.course.solutions import solution_source

PATH = "hangman_games/reference.py"
ASSIGNMENT = "clever_hangman"
_HEADER = f'"""The solution cells of source/{ASSIGNMENT}. `hangman build` writes this file."""'


def reference_module(master: Master) -> bytes:
    return f"{_HEADER}\n\n{solution_source(master)}".encode()
