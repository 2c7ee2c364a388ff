"""`hand_in`: pack the saved notebooks into one zip, and then run the visible checks on them.

The checks run in a Python of their own, so that no code can hang or crash the student's kernel, and
nothing that the kernel remembers can help them pass. A browser can't start one, so there they run
in the kernel, under the checks' own deadlines.
"""

import json
import os
import pickle
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from hangman_lab.checks.attempt import SECONDS
from hangman_lab.checks.deadline import IN_BROWSER
from hangman_lab.checks.own_code import running_shell
from hangman_lab.checks.quiet import no_effects, state_of_check
from hangman_lab.home import HOME
from hangman_lab.notebooks.earlier import load
from hangman_lab.notebooks.hand_in_page import States, one_file_page, waiting_page, zip_page
from hangman_lab.notebooks.packing import RECORD_FILE, History, gather, write_record
from hangman_lab.notebooks.program import do_nothing
from hangman_lab.notebooks.saved import SavedNotebook
from hangman_lab.outline import Outline, required_outline, under_nbgrader

CHECK_SECONDS = 15.0  # For code that a check's own deadline can't stop.
TOTAL_SECONDS = 90.0
# With the kernel's import path, a student's own modules are found just as they are there.
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import main; main()"


def hand_in() -> None:
    """Write the zip to hand in, and show the state of each task as saved."""
    if under_nbgrader():
        return
    try:
        outline = required_outline()
    except FileNotFoundError as advice:
        print(f"✗ No zip was written. {advice}")
        return
    if outline.one_file:
        _check_kernel(outline, sys._getframe(1).f_globals)
        return
    try:
        _pack_and_check(outline)
    except OSError as error:
        print(
            f"✗ The zip couldn't be written ({error.strerror}), so don't hand in one from before.\n"
            "  Close it if it is open, or free some space, and run this cell again. "
            "You can also hand in the notebooks themselves."
        )


def _check_kernel(outline: Outline, names: dict[str, Any]) -> None:
    """The one-file edition isn't on a disk that we can see, and is handed in as it is."""
    from IPython.display import HTML, display

    states = {task: ["not run"] for task in outline.tasks if task not in names}
    with suppress(KeyboardInterrupt, Exception):  # The page says where the checks stopped.
        _check_tasks(outline, lambda _: names, states)
    display(HTML(one_file_page(outline, states)))


def _pack_and_check(outline: Outline) -> None:
    from IPython.display import HTML, DisplayHandle

    ran = getattr(getattr(running_shell(), "history_manager", None), "input_hist_raw", [])
    history = History(ran, outline.tasks)
    parcel = gather(HOME, outline, history)
    parcel.write()  # Before any of the student's code runs.
    shown = DisplayHandle()
    shown.display(HTML(waiting_page(parcel)))
    states: States = {}
    try:  # Whatever stops the checks, the student still gets their link.
        copies = [*parcel.notebooks.values(), *parcel.other_copies.values()]
        parcel.unsaved = history.unsaved(copies)
        check_saved(parcel.notebooks, outline, states)
    except KeyboardInterrupt:
        parcel.notes.append("You stopped the checks. The zip is still complete.")
    except Exception as error:
        parcel.notes.append(f"The checks couldn't run ({error!r}). The zip is still complete.")
    passed = [
        check
        for task in states
        for check, state in zip(outline.checks.get(task, []), states[task], strict=False)
        if state == "passed"
    ]
    parcel.files[RECORD_FILE] = write_record(parcel.files.values(), passed)
    parcel.write()
    shown.update(HTML(zip_page(outline, parcel, states)))


def _check_tasks(
    outline: Outline,
    names_after: Callable[..., dict[str, Any]],
    states: States,
    allow: Callable[[float], None] = do_nothing,
) -> None:
    """Fill in `states` for the tasks that it lacks. `allow` is told each step's seconds first.

    `names_after` is given some notebooks, and returns the globals at the end of the last.
    """
    ends = time.monotonic() + TOTAL_SECONDS
    for count, notebook in enumerate(outline.notebooks, 1):
        if not (tasks := [task for task in notebook.tasks if task not in states]):
            continue
        allow(2 * CHECK_SECONDS)
        loaded = names_after(outline.notebooks[:count])
        for task in tasks:
            if time.monotonic() > ends:
                return
            found = states[task] = []
            with no_effects(loaded):
                for check in outline.checks.get(task, []):
                    found.append("stuck")  # Until the check comes back.
                    allow(CHECK_SECONDS)
                    started = time.monotonic()
                    found[-1] = state_of_check(check, loaded)
                    if found[-1] != "passed" and time.monotonic() - started > SECONDS:
                        break  # An endless loop: its other checks would only make us wait.


def check_saved(saved: dict[str, SavedNotebook], outline: Outline, states: States) -> None:
    """Fill in `states`, as far as time allows."""
    if IN_BROWSER:
        _check_tasks(outline, partial(load, saved), states)
        return
    ends = time.monotonic() + TOTAL_SECONDS
    while (seconds := ends - time.monotonic()) > 0:  # Start again after a task hangs or crashes.
        before = len(states)
        with tempfile.TemporaryFile() as progress:
            with suppress(subprocess.TimeoutExpired):
                subprocess.run(
                    [sys.executable, "-c", _START, *map(str, sys.path)],
                    input=pickle.dumps((saved, states)),
                    stdout=progress,
                    stderr=subprocess.DEVNULL,
                    cwd=HOME,
                    env=os.environ | {"NBGRADER_EXECUTION": "validate"},  # No person is there.
                    timeout=seconds,
                )
            progress.seek(0)
            for line in progress:
                with suppress(ValueError):  # The last line may be cut short.
                    states.update(json.loads(line))
        if len(states) in (before, len(outline.tasks)):
            return


def main() -> None:
    """The checks' own Python. Any step may hang or crash it, so it writes `states` before each."""
    import faulthandler

    saved, states = pickle.load(sys.stdin.buffer)
    progress = os.dup(1)
    os.dup2(2, 1)  # What the student's code prints is dropped.

    def allow(seconds: float) -> None:
        os.write(progress, f"{json.dumps(states)}\n".encode())
        faulthandler.dump_traceback_later(seconds, exit=True, file=2)

    _check_tasks(required_outline(), partial(load, saved), states, allow)
    allow(CHECK_SECONDS)
    os._exit(0)  # Don't wait for any thread that the student's code started.
