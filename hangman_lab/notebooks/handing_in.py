"""`hand_in`: check the saved notebooks afresh, and pack them into one zip."""

import time
from html import escape
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile

from hangman_lab.checks.check import first_failure
from hangman_lab.home import HOME
from hangman_lab.notebooks.earlier import load, saved_copies
from hangman_lab.notebooks.saved import SavedNotebook
from hangman_lab.notebooks.written import written_answer
from hangman_lab.outline import Outline, required_outline, under_nbgrader

PASSES = "✓ passes its visible checks"
ANSWERED = "✓ answered"
STATES = {
    "not started": "○ not started",
    "waiting": "◔ waiting on an earlier task",
    "wrong": "✗ fails a check",
}
CELL = 'style="text-align:left;vertical-align:top"'


def hand_in() -> None:
    """Show the state of each task as saved, and write the zip to hand in."""
    from IPython.display import HTML, display

    if under_nbgrader():
        return
    outline, saved = required_outline(), saved_copies()
    rows, unfinished = [], 0
    for index, notebook in enumerate(outline.notebooks):
        if copy := saved.get(notebook.name):
            states = _states(outline, index, saved)
            heading = f"{copy.path}, saved {_when(copy.saved_at)}"
        else:
            states = dict.fromkeys(notebook.tasks + notebook.questions, STATES["not started"])
            heading = f"{notebook.name}.ipynb isn't in this folder"
        if notebook.optional:
            heading += " (optional)"
        else:
            unfinished += sum(state not in (PASSES, ANSWERED) for state in states.values())
        rows.append(f'<tr><th colspan="2" {CELL}>{escape(heading)}</th></tr>')
        rows += [
            f"<tr><td {CELL}><code>{escape(task)}</code></td><td {CELL}>{state}</td></tr>"
            for task, state in states.items()
        ]
    name = _write_zip(outline.assignment, saved)
    link = f'<a href="{quote(name)}" download="{escape(name)}">{escape(name)}</a>'
    verdict = (
        f"Still to finish: {unfinished}. You can hand in unfinished work too."
        if unfinished
        else "Everything passes its visible checks."
    )
    display(
        HTML(
            f'<div class="hangman-hand-in"><table style="margin-left:0">{"".join(rows)}</table>'
            f"<p>{verdict} Hand in <b>{link}</b>: "
            "it is in the file browser, where a right-click offers <i>Download</i>.</p>"
            "<p>The zip holds your notebooks <b>as last saved</b>. If a time above looks too old, "
            "save that notebook and run this cell again.</p></div>"
        )
    )


def _states(outline: Outline, index: int, saved: dict[str, SavedNotebook]) -> dict[str, str]:
    notebook = outline.notebooks[index]
    names = load(outline.notebooks[: index + 1], saved)
    states = {}
    for task in notebook.tasks:
        failure = first_failure(task, names, outline)
        states[task] = STATES[getattr(failure, "state", "wrong")] if failure else PASSES
    for question in notebook.questions:
        answered = written_answer(saved[notebook.name].cells, question)
        states[question] = ANSWERED if answered else "○ no answer in its cell"
    return states


def _when(saved_at: float) -> str:
    minutes = int(time.time() - saved_at) // 60
    ago = "just now" if minutes < 1 else f"{minutes} min ago" if minutes < 120 else "hours ago"
    return f"{time.strftime('%d %b at %H:%M', time.localtime(saved_at))} ({ago})"


def _write_zip(assignment: str, saved: dict[str, SavedNotebook]) -> str:
    name = f"{assignment}-hand-in.zip"
    with ZipFile(HOME / name, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for notebook, copy in saved.items():
            archive.write(HOME / copy.path, f"{notebook}.ipynb")
        for module in sorted(HOME.glob("*.py")):
            archive.write(module, module.name)
    return name
