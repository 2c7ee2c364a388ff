"""`load_earlier`: bring the student's saved answers from earlier notebooks into this one."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from hangman_lab.checks.file_guard import files_guarded
from hangman_lab.checks.quiet import passes
from hangman_lab.home import HOME
from hangman_lab.notebooks.names import Statement, bound_by
from hangman_lab.notebooks.program import Program, carried_over, is_missing, is_stand_in
from hangman_lab.notebooks.saved import (
    NotANotebook,
    SavedNotebook,
    choose_copies,
    parse_notebook,
    warning_of_copies,
)
from hangman_lab.notebooks.statements import parse_cell
from hangman_lab.outline import NotebookOutline, required_outline

NOTEBOOKS = "[!.]*.ipynb"  # While Jupyter saves, a hidden copy comes and goes beside the file.


def load(saved: dict[str, SavedNotebook], notebooks: Sequence[NotebookOutline]) -> dict[str, Any]:
    """Run these notebooks as saved, and return their names. No file of the student's changes."""
    missing = {
        task: f"{task} isn't in {notebook.name} as saved. Write it there, and save that notebook."
        if notebook.name in saved
        else f"{task} comes from {notebook.name}. Put that notebook back in this folder."
        for notebook in notebooks
        for task in notebook.tasks
    }
    with files_guarded(keep_new=True):
        program = Program()
        program.expect(missing)
        program.run(_statements(saved, notebooks))
    names = carried_over(program.names)
    return {name: value for name, value in names.items() if not is_stand_in(value)}


def _statements(
    saved: dict[str, SavedNotebook], notebooks: Sequence[NotebookOutline]
) -> list[Statement]:
    return [
        replace(statement, notebook=notebook.name)
        for notebook in notebooks
        if notebook.name in saved
        for statement in saved[notebook.name].statements(required_outline().tasks)
    ]


@dataclass
class _Earlier:
    """Keeps one notebook's names in step with the earlier notebooks' files."""

    names: dict[str, Any]
    notebooks: Sequence[NotebookOutline]
    added: dict[str, Any]  # What we put among the names.
    times: dict[Path, float] | None = None  # When each file was saved, as we last looked.
    # A file is cut short while Jupyter saves it, so keep what each held before.
    last_good: dict[Path, SavedNotebook] = field(default_factory=dict)
    cells: list[object] | None = None  # Of every copy of the earlier notebooks.
    saved: dict[str, SavedNotebook] = field(default_factory=dict)  # The copies in use.

    def refresh(self) -> None:
        times = {}
        for path in HOME.glob(NOTEBOOKS):
            with suppress(OSError):  # It has just been renamed.
                times[path] = path.stat().st_mtime
        if times == self.times:
            return
        self.times = times
        for path, saved_at in times.items():
            try:
                self.last_good[path] = parse_notebook(path.read_bytes(), path.name, saved_at)
            except (NotANotebook, OSError) as reason:
                if path not in self.last_good:
                    why = reason if isinstance(reason, NotANotebook) else "can't be opened"
                    print(f"Skipped {path.name}: it {why}.")
        self._load_if_changed([self.last_good[path] for path in times if path in self.last_good])

    def _load_if_changed(self, found: list[SavedNotebook]) -> None:
        copies = choose_copies(found, required_outline().notebooks, lambda saved: saved.saved_at)
        present = [notebook for notebook in self.notebooks if notebook.name in copies]
        cells: list[object] = [copy.cells for n in present for copy in copies[n.name]]
        if cells == self.cells:
            return
        self.cells = cells
        for notebook in present:
            if warning := warning_of_copies(copies[notebook.name], notebook):
                print(warning)
        self.saved = {name: each[0] for name, each in copies.items()}
        loaded = load(self.saved, self.notebooks)
        for name, value in self.added.items():
            if name in self.names and self.names[name] is value:
                del self.names[name]
        self.added = {name: loaded[name] for name in loaded if name not in self.names}
        self.names.update(self.added)


_current: _Earlier | None = None


def refresh(_event: object = None) -> None:
    """Take up any fix that was saved in an earlier notebook."""
    if _current:
        _current.refresh()


def loaded_statements() -> list[Statement]:
    """The statements that `load_earlier` has brought into this notebook."""
    return _statements(_current.saved, _current.notebooks) if _current else []


def _after_cell(result: Any) -> None:
    """A name that a cell sets is this notebook's own, even if the value is the same."""
    if _current and result and not result.error_before_exec:
        for name in bound_by(parse_cell(result.info.raw_cell)):
            _current.added.pop(name, None)


def load_earlier(before: str) -> None:
    """Load what you wrote in the notebooks that come before the one named `before`.

    A fix that you save there later takes effect here by itself. This notebook's own names win.
    """
    global _current
    from IPython.core.getipython import get_ipython

    notebooks, names = required_outline().notebooks, sys._getframe(1).f_globals
    earlier = notebooks[: [notebook.name for notebook in notebooks].index(before)]
    if not _current and (shell := get_ipython()):
        shell.events.register("pre_run_cell", refresh)
        shell.events.register("post_run_cell", _after_cell)
    added = _current.added if _current and _current.names is names else {}
    _current = _Earlier(names, earlier, added)
    refresh()
    for notebook in earlier:
        _tell_of(notebook, names)


def _tell_of(notebook: NotebookOutline, names: dict[str, Any]) -> None:
    unwritten = [task for task in notebook.tasks if is_missing(names.get(task))]
    written = [task for task in notebook.tasks if task not in unwritten]
    failing = [task for task in written if not passes(task, names)]
    if passing := [task for task in written if task not in failing]:
        print(f"✓ From {notebook.name}: {', '.join(passing)}")
    if failing:
        print(f"◔ Loaded from {notebook.name}, but not passing yet: {', '.join(failing)}")
    if unwritten:
        print(f"○ Not ready in {notebook.name}: {', '.join(unwritten)}")
    if failing or unwritten:
        print("  Finish there and save. This notebook will then use the change by itself.")
