"""`hand_in`: pack the saved notebooks into one zip, and then check what is in it."""

import ast
import sys
import warnings
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from hangman_lab.checks.own_code import running_shell
from hangman_lab.home import HOME
from hangman_lab.notebooks.hand_in_page import Page
from hangman_lab.notebooks.names import Statement
from hangman_lab.notebooks.packing import ZIP_ENDING, gather, write_record
from hangman_lab.notebooks.rechecking import check_here, check_zip
from hangman_lab.notebooks.saved import SavedNotebook
from hangman_lab.notebooks.statements import parse_cell
from hangman_lab.outline import Outline, required_outline, under_nbgrader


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


def _pack_and_check(outline: Outline) -> None:
    from IPython.display import HTML, display

    cells = getattr(getattr(running_shell(), "history_manager", None), "input_hist_raw", [])
    history = History(cells, outline.tasks)
    parcel = gather(HOME, outline, lambda copy: (not history.has_replaced(copy), copy.saved_at))
    path = HOME / f"{outline.assignment}{ZIP_ENDING}"
    parcel.write(path)  # Before any of the student's code runs.
    page = Page(outline, parcel, path.name)
    shown = display(HTML(page.while_checking()), display_id=True)
    with _noting_trouble(page):
        page.unsaved = history.unsaved([*parcel.notebooks.values(), *parcel.other_copies])
        check_zip(path, outline, page.states)
    passed = [
        check
        for task, states in page.states.items()
        for check, state in zip(outline.checks.get(task, []), states, strict=False)
        if state == "passed"
    ]
    parcel.write(path, write_record(parcel.files.values(), passed))
    (shown.update if shown else display)(HTML(page.when_checked()))


def _check_kernel(outline: Outline, names: dict[str, Any]) -> None:
    """The one-file edition isn't on a disk that we can see, and is handed in as it is."""
    from IPython.display import HTML, display

    page = Page(outline)
    with _noting_trouble(page):
        page.states |= {task: ["not run"] for task in outline.tasks if task not in names}
        check_here(outline, lambda _: names, page.states)
    display(HTML(page.when_checked()))


@contextmanager
def _noting_trouble(page: Page) -> Iterator[None]:
    """Whatever stops the checks, the student still gets their link."""
    try:
        yield
    except KeyboardInterrupt:
        page.parcel.notes.append("You stopped the checks. The zip is still complete.")
    except Exception as error:
        page.parcel.notes.append(f"The checks couldn't run ({error!r}). The zip is still complete.")


class History:
    """The tasks, and the helpers and constants that they use, as this kernel has run them."""

    def __init__(self, cells: Iterable[str], tasks: Collection[str]) -> None:
        ran = list(_statements(cells))
        latest = {name: statement for statement in ran for name in statement.binds}
        needed = [task for task in tasks if task in latest]
        for name in needed:  # It grows as we go.
            needed += sorted(latest[name].uses.intersection(latest) - set(needed))
        self.latest = {name: _meaning(latest[name]) for name in needed}
        self.older = {_meaning(s) for s in ran if s.binds & {*needed}} - {*self.latest.values()}

    def unsaved(self, notebooks: Iterable[SavedNotebook]) -> list[str]:
        """The names whose latest code is in none of these notebooks."""
        saved = set().union(*map(_meanings_in, notebooks))
        return [name for name, meaning in self.latest.items() if meaning not in saved]

    def has_replaced(self, copy: SavedNotebook) -> bool:
        """Whether this copy holds code that the student has since changed in this kernel."""
        saved = _meanings_in(copy)
        return bool(saved & self.older) and not saved.issuperset(self.latest.values())


def _statements(cells: Iterable[str]) -> Iterator[Statement]:
    return (each for cell in cells for each in parse_cell(cell) if each.kind != "broken")


def _meanings_in(notebook: SavedNotebook) -> set[str]:
    return set(map(_meaning, _statements(cell.source for cell in notebook.cells if cell.is_code)))


def _meaning(statement: Statement) -> str:
    """The same for two statements that differ only in comments and layout."""
    with warnings.catch_warnings(), suppress(RecursionError):
        warnings.simplefilter("ignore")
        return ast.dump(ast.parse(statement.source))
    return statement.source
