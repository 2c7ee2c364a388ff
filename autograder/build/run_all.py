"""Run All, for the build. This runs in a process of its own, in a copy of a student's folder.

So `hangman_lab` here is the handout's copy. It reads a job as JSON from its standard input. Each
of the job's steps is a cell's code, or a prediction's check and then its answer. For each, the
job's log gets a line that says what went wrong, if anything did.
"""

import ast
import json
import sys
from pathlib import Path
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from autograder.course.support import lab_line
from hangman_lab.checks.plain import matches, plain
from hangman_lab.checks.showing import show


def main() -> None:
    job = json.load(sys.stdin)
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    run = _run_and_play if job["plays"] and Path("hangman_lab/widgets").is_dir() else _run
    with open(job["log"], "w", encoding="utf-8") as log:
        for step in job["steps"]:
            print(json.dumps(run(shell, *step)), file=log, flush=True)


def _run(shell: Any, source: str, answer: str = "") -> str:
    ran = shell.run_cell(source, store_history=True)
    error = ran.error_before_exec or ran.error_in_exec
    if isinstance(error, EOFError):
        return "It waits for input(). Put that behind a switch, such as `if play_now:`."
    if error:
        return _located(f"{type(error).__name__}: {error}", error)
    if answer and not matches(plain(ran.result), ast.literal_eval(answer.strip())):
        return f'its "answer" is {answer}, but its "check" gives {show(plain(ran.result))}.'
    return ""


def _run_and_play(shell: Any, *step: str) -> str:
    from hangman_lab.widgets.rehearsal import rehearsal

    try:
        with rehearsal() as seen:
            fault = _run(shell, *step)
    except Exception as error:
        return _located(f"Its widget broke during a game: {type(error).__name__}: {error}", error)
    told = [_located(f"A student whose work is right is told: {e}", e) for e in seen.errors]
    return "\n".join([fault, *told]).strip()


def _located(message: str, error: BaseException) -> str:
    """The cause may lie in the assignment's lab, and not in the cell that shows it."""
    return f"From {line}: {message}" if (line := lab_line(error)) else message
