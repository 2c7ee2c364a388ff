"""hangman_games/reference.py: the solution cells as a module, so each algorithm has one home."""

from autograder.course.master import Master
from hangman_lab.notebooks.names import needed_for

PATH = "hangman_games/reference.py"
ASSIGNMENT = "clever_hangman"
_HEADER = f'"""The solution cells of source/{ASSIGNMENT}. `hangman build` writes this file."""'


def reference_module(master: Master) -> bytes:
    statements = [s for notebook in master.notebooks for s in notebook.given + notebook.solutions]
    needed = needed_for(master.tasks, statements)
    imports = sorted({s.source for s in needed if s.kind == "import"})
    others = [s.source for s in needed if s.kind != "import"]
    return "\n\n\n".join([_HEADER + "\n\n" + "\n".join(imports), *others]).encode() + b"\n"
