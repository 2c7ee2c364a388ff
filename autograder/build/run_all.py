"""Run All, for the build. This runs in a process of its own, in a copy of a student's folder.

So `hangman_lab` here is the handout's copy. It reads a job as JSON from its standard input, and
adds a line to the job's log for each cell: a list of what went wrong there.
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
    plays_widgets = job["solved"] and Path("hangman_lab/widgets").is_dir()
    with open(job["log"], "w", encoding="utf-8") as log:
        for source in job["cells"]:
            faults = (_run_and_play if plays_widgets else _run)(shell, source)
            print(json.dumps(faults), file=log, flush=True)
        for prediction in job["predictions"]:
            print(json.dumps(_check_prediction(shell, **prediction)), file=log, flush=True)


def _run(shell: Any, source: str) -> list[str]:
    result = shell.run_cell(source, store_history=True)
    error = result.error_before_exec or result.error_in_exec
    if isinstance(error, EOFError):
        return ["It waits for input(). Put that behind a switch, such as `if play_now:`."]
    return [_located(f"{type(error).__name__}: {error}", error)] if error else []


def _run_and_play(shell: Any, source: str) -> list[str]:
    from hangman_lab.widgets.rehearsal import rehearsal

    try:
        with rehearsal() as seen:
            faults = _run(shell, source)
    except Exception as error:
        return [_located(f"Its widget broke during a game: {type(error).__name__}: {error}", error)]
    told = [_located(f"A student whose work is right is told: {e}", e) for e in seen.errors]
    return faults + told


def _located(message: str, error: BaseException) -> str:
    """The cause may lie in the assignment's lab, and not in the cell that shows it."""
    return f"From {line}: {message}" if (line := lab_line(error)) else message


def _check_prediction(shell: Any, check: str, answer: str) -> list[str]:
    result = shell.run_cell(check)
    if error := result.error_before_exec or result.error_in_exec:
        return [f'its "check" stops with {type(error).__name__}: {error}']
    worked_out = plain(result.result)
    if matches(worked_out, ast.literal_eval(answer)):
        return []
    return [f'its "answer" is {answer}, but its "check" gives {show(worked_out)}.']
