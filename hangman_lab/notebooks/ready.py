"""`ready`: hold an example back until the student's functions that it calls are working."""

import sys

from hangman_lab.checks.quiet import passes
from hangman_lab.outline import required_outline


def ready(*tasks: str) -> bool:
    """Whether these tasks all pass their checks. If not, say which ones the cell is waiting for."""
    outline, names = required_outline(), sys._getframe(1).f_globals
    if unknown := [task for task in tasks if task not in outline.tasks]:
        raise ValueError(f"This cell waits for {unknown[0]}, but there is no task of that name.")
    waiting = [task for task in tasks if not passes(task, names)]
    if waiting:
        print(f"◔ This example is waiting for {', '.join(waiting)}.")
        print("  Run it again once the checks pass.")
    return not waiting
