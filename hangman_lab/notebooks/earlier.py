"""`load_earlier`: bring the student's saved answers from earlier notebooks into this one."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hangman_lab.home import HOME
from hangman_lab.notebooks import program
from hangman_lab.notebooks.saved import NotANotebook, SavedNotebook, choose_copies, parse_notebook
from hangman_lab.outline import NotebookOutline, required_outline

NOTEBOOKS = "[!.]*.ipynb"  # While Jupyter saves, a hidden copy comes and goes beside the file.


def saved_copies() -> dict[str, SavedNotebook]:
    """The saved copy to use for each of the assignment's notebooks that is in the folder."""
    found = []
    for path in HOME.glob(NOTEBOOKS):
        try:
            found.append(parse_notebook(path.read_bytes(), path.name, path.stat().st_mtime))
        except NotANotebook as reason:
            print(f"Skipped {path.name}: it {reason}.")
    copies = choose_copies(found, required_outline().notebooks)
    return {name: choices[0] for name, choices in copies.items()}


def load(notebooks: Sequence[NotebookOutline], saved: dict[str, SavedNotebook]) -> dict[str, Any]:
    """The tasks, helpers and constants that these notebooks hold as saved."""
    tasks = required_outline().tasks
    whole = {n.name: saved[n.name].statements(tasks) for n in notebooks if n.name in saved}
    missing = {
        task: f"{task} isn't in {notebook.name} as saved. Write it there, and save that notebook."
        if notebook.name in saved
        else f"{task} comes from {notebook.name}. Put that notebook back in this folder."
        for notebook in notebooks
        for task in notebook.tasks
    }
    # An assignment that calls a task is the student trying it out, and may start a whole game.
    carried = [
        statement.binds
        for statements in whole.values()
        for statement in statements
        if statement.kind != "other"
        and not (statement.kind == "assignment" and statement.calls.intersection(tasks))
    ]
    names, _ = program.run(program.select(whole, set(missing).union(*carried)), missing)
    return {name: value for name, value in names.items() if not name.startswith("__")}


class _Earlier:
    """Keeps one notebook's names in step with the earlier notebooks' files."""

    def __init__(self, notebooks: Sequence[NotebookOutline], names: dict[str, Any]) -> None:
        self.notebooks, self.names = notebooks, names
        self.lent: dict[str, Any] = {}
        self.times: dict[Path, float] = {}
        self.cells: list[object] | None = None

    def refresh(self) -> None:
        times = {path: path.stat().st_mtime for path in HOME.glob(NOTEBOOKS)}
        if times == self.times:
            return
        self.times, saved = times, saved_copies()
        cells: list[object] = [saved[n.name].cells for n in self.notebooks if n.name in saved]
        if cells == self.cells:
            return
        self.cells = cells
        for name, value in self.lent.items():
            if name in self.names and self.names[name] is value:
                del self.names[name]
        loaded = load(self.notebooks, saved)
        self.lent = {name: loaded[name] for name in loaded if name not in self.names}
        self.names.update(self.lent)


_current: _Earlier | None = None


def refresh(_event: object = None) -> None:
    """Take up any fix that was saved in an earlier notebook."""
    if _current:
        _current.refresh()


def load_earlier(before: str) -> None:
    """Load what you wrote in the notebooks that come before the one named `before`.

    A fix that you save there later takes effect here by itself. This notebook's own names win.
    """
    global _current
    from IPython.core.getipython import get_ipython

    notebooks = required_outline().notebooks
    earlier = notebooks[: [notebook.name for notebook in notebooks].index(before)]
    if not _current:
        if shell := get_ipython():
            shell.events.register("pre_run_cell", refresh)
        _current = _Earlier(earlier, sys._getframe(1).f_globals)
    _current.notebooks, _current.times = earlier, {}
    refresh()
    for notebook in earlier:
        unwritten = [t for t in notebook.tasks if program.is_missing(_current.names.get(t))]
        if written := [task for task in notebook.tasks if task not in unwritten]:
            print(f"✓ From {notebook.name}: {', '.join(written)}")
        if unwritten:
            print(f"○ Not ready in {notebook.name}: {', '.join(unwritten)}")
            print("  Finish there and save. This notebook will pick up the change by itself.")
