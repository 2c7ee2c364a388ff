"""Run the visible checks on the notebooks in a hand-in zip, and always come back.

They run in a Python of their own, so that no code can hang or crash the student's kernel, and
nothing that the kernel remembers can help them pass. A browser can't start one, so there they run
in the kernel, under the checks' own deadlines.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from hangman_lab.checks.attempt import SECONDS
from hangman_lab.checks.deadline import IN_BROWSER
from hangman_lab.checks.quiet import no_effects, state_of_check
from hangman_lab.notebooks.earlier import load
from hangman_lab.notebooks.saved import parse_notebook
from hangman_lab.outline import NotebookOutline, Outline, required_outline

CHECK_SECONDS = 15.0  # For code that a check's own deadline can't stop.
TOTAL_SECONDS = 90.0
# For each task, how each of its checks went: a `TaskState`, "stuck" if the check never came back,
# or "not run" if the task's cell hasn't run. A task that wasn't reached isn't there.
States = dict[str, list[str]]
Names = Callable[[NotebookOutline], dict[str, Any]]  # The globals at the end of a notebook.
# With the kernel's import path, a student's own modules are found just as they are there.
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import main; main()"


def check_tasks(outline: Outline, names: Names, states: States) -> Iterator[None]:
    """Fill in `states` for the tasks that it lacks, pausing before each check."""
    ends = time.monotonic() + TOTAL_SECONDS
    for notebook in outline.notebooks:
        if not (tasks := [task for task in notebook.tasks if task not in states]):
            continue
        loaded = names(notebook)
        for task in tasks:
            if time.monotonic() > ends:
                return
            found = states[task] = []
            with no_effects(loaded):
                for check in outline.checks.get(task, []):
                    found.append("stuck")
                    yield
                    started = time.monotonic()
                    found[-1] = state_of_check(check, loaded)
                    if found[-1] != "passed" and time.monotonic() - started > SECONDS:
                        break  # An endless loop: its other checks would only make us wait.


def check_here(outline: Outline, names: Names, states: States) -> None:
    for _ in check_tasks(outline, names, states):
        pass


def check_zip(zip_path: Path, outline: Outline, states: States) -> None:
    """Fill in `states`, as far as time allows."""
    if IN_BROWSER:
        check_here(outline, _names_from(zip_path, outline), states)
        return
    ends = time.monotonic() + TOTAL_SECONDS
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        progress = Path(scratch, "progress")
        while (seconds := ends - time.monotonic()) > 0:  # Once more after each task that sticks.
            before = len(states)
            progress.write_text(f"{json.dumps(states)}\n", encoding="utf-8")
            with suppress(subprocess.TimeoutExpired):
                subprocess.run(
                    [sys.executable, "-c", _START, *map(str, sys.path)],
                    input=json.dumps([str(zip_path), str(progress), CHECK_SECONDS]).encode(),
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    cwd=zip_path.parent,
                    env=os.environ | {"NBGRADER_EXECUTION": "validate"},  # No person is there.
                    timeout=seconds,
                )
            states.update(_last_noted(progress))
            if len(states) in (before, len(outline.tasks)):
                return


def _names_from(zip_path: Path, outline: Outline) -> Names:
    with ZipFile(zip_path) as archive:
        saved = {
            notebook.name: parse_notebook(archive.read(file), file)
            for notebook in outline.notebooks
            if (file := f"{notebook.name}.ipynb") in archive.namelist()
        }
    return lambda last: load(outline.notebooks[: outline.notebooks.index(last) + 1], saved)


def _last_noted(progress: Path) -> States:
    *whole_lines, _ = progress.read_text(encoding="utf-8").split("\n")
    return dict(json.loads(whole_lines[-1]))


def main() -> None:
    """The other Python. It notes its progress before each step that could be its last."""
    import faulthandler

    zip_path, progress, seconds = json.load(sys.stdin)
    outline, states = required_outline(), _last_noted(Path(progress))
    names = _names_from(Path(zip_path), outline)
    with open(progress, "a", encoding="utf-8") as notes:

        def note(seconds_for_next_step: float) -> None:
            print(json.dumps(states), file=notes, flush=True)
            faulthandler.dump_traceback_later(seconds_for_next_step, exit=True, file=2)

        def note_and_load(notebook: NotebookOutline) -> dict[str, Any]:
            note(2 * seconds)
            return names(notebook)

        for _ in check_tasks(outline, note_and_load, states):
            note(seconds)
        note(seconds)
    os._exit(0)  # Don't wait for any thread that the student's code started.
