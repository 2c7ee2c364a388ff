"""`hand_in`: pack the saved notebooks into one zip, and then check what is in it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from hangman_lab.home import HOME
from hangman_lab.notebooks.hand_in_page import Page
from hangman_lab.notebooks.packing import ZIP_ENDING, gather
from hangman_lab.notebooks.rechecking import PASSED, check_here, check_zip
from hangman_lab.notebooks.record import write_record
from hangman_lab.notebooks.unsaved import unsaved_names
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

    parcel, path = gather(HOME, outline), HOME / f"{outline.assignment}{ZIP_ENDING}"
    parcel.write(path)  # Before any of the student's code runs.
    page = Page(outline, parcel, path.name)
    shown = display(HTML(page.while_checking()), display_id=True)
    with _noting_trouble(page):
        page.unsaved = _unsaved(page)
        check_zip(path, outline, page.states)
    passed = [
        check
        for task, states in page.states.items()
        for check, state in zip(outline.checks.get(task, []), states, strict=False)
        if state == PASSED
    ]
    parcel.write(path, write_record(parcel.files.values(), passed))
    (shown.update if shown else display)(HTML(page.when_checked()))


def _check_kernel(outline: Outline, names: dict[str, Any]) -> None:
    """The one-file edition isn't on a disk that we can see, and is handed in as it is."""
    from IPython.display import HTML, display

    page = Page(outline)
    with _noting_trouble(page):
        check_here(outline, lambda _: names, page.states)
    display(HTML(page.when_checked()))


@contextmanager
def _noting_trouble(page: Page) -> Iterator[None]:
    """Whatever stops the checks, the student still gets their link."""
    try:
        yield
    except KeyboardInterrupt:
        page.parcel.notes.append("You stopped the checks. The zip is whole all the same.")
    except Exception as error:
        page.parcel.notes.append(f"The checks couldn't run ({error!r}). The zip is whole.")


def _unsaved(page: Page) -> list[str]:
    from IPython.core.getipython import get_ipython

    shell = get_ipython()
    if not shell or not shell.history_manager:
        return []
    notebooks = page.parcel.notebooks.values()
    saved = [cell.source for notebook in notebooks for cell in notebook.cells if cell.is_code]
    ran = shell.history_manager.input_hist_raw
    return unsaved_names(ran, saved, page.outline.tasks, shell.transform_cell)
