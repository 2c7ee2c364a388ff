"""What `hand_in` shows: the headline and the link first, then each task and question."""

import time
from dataclasses import dataclass
from html import escape
from urllib.parse import quote

from hangman_lab.notebooks.packing import Parcel
from hangman_lab.notebooks.saved import PICTURE, written_answer
from hangman_lab.outline import NotebookOutline, Outline

# For each task, how each of its checks went: a `TaskState`, "stuck" if the check never came back,
# or "not run" if the task's cell hasn't run. A task that wasn't reached isn't there.
States = dict[str, list[str]]
NOT_STARTED = "○ not started"
NOT_RUN = "○ its cell hasn't been run"
WAITING = "◔ waiting on an earlier task"
UNANSWERED = "○ no answer in its cell"
UNCHECKED = "? not checked"
FAILURES = {  # If a task's checks fail in several ways, the first of these is shown.
    "stuck": "✗ never ends, or crashes Python",
    "endless": "✗ never ends, or is far too slow",
    "wrong": "✗ fails a check",
    "waiting": WAITING,
    "not started": NOT_STARTED,
    "not run": NOT_RUN,
}
ANSWER_START = 120
MOST_NAMED = 8
LEFT = 'style="text-align:left;vertical-align:top"'


@dataclass
class Section:
    """One notebook's part of the table."""

    notebook: NotebookOutline
    name: str  # Such as "03_word_families", or "part 3" in the one-file edition.
    heading: str
    rows: dict[str, str]  # What to say of each task or question.

    @property
    def is_untouched(self) -> bool:
        return all(text in (NOT_STARTED, UNANSWERED) for text in self.rows.values())


def waiting_page(parcel: Parcel) -> str:
    return _page("Your zip is written. Checking what is in it…", _link(parcel))


def zip_page(outline: Outline, parcel: Parcel, states: States) -> str:
    sections, missing, warnings = [], [], parcel.warnings.copy()
    for notebook in outline.notebooks:
        if saved := parcel.notebooks.get(notebook.name):
            heading = f"{saved.path}, saved {_when(saved.saved_at)}"
            rows = {task: _state(states.get(task)) for task in notebook.tasks}
            rows |= {q: _start_of(written_answer(saved.cells, q)) for q in notebook.questions}
        else:
            heading, rows = f"{notebook.name}.ipynb is missing or damaged", {}
            missing += [] if notebook.optional else [f"{notebook.name}.ipynb"]
        sections.append(Section(notebook, notebook.name, heading, rows))
    if missing:
        warnings.append(
            f"⚠ This folder has no readable copy of {_listed(missing)}. Put one back here."
        )
    if parcel.unsaved:
        warnings.append(
            "⚠ Save this notebook, and run this cell again. The zip doesn't have "
            f"{_listed(parcel.unsaved)} as you last ran {'them' if parcel.unsaved[1:] else 'it'}. "
            "If you have saved already, restart the kernel and run all the cells."
        )
    notes = "".join(f"<li>{escape(note)}</li>" for note in parcel.notes)
    more = [*parcel.other_copies, *parcel.own]
    extras = f" It also holds {_listed(more)}." if more else ""
    return _page(
        " ".join(warnings) or _headline(outline, sections),
        _link(parcel),
        f"<ul>{notes}</ul>" if notes else "",
        _table(outline, sections, parcel.unsaved),
        "<p>The zip holds your notebooks <b>as last saved</b>. If a time or a written answer "
        f"above looks too old, save that notebook and run this cell again.{escape(extras)}</p>",
    )


def one_file_page(outline: Outline, states: States) -> str:
    sections = []
    for number, notebook in enumerate(outline.notebooks, 1):
        rows = {task: _state(states.get(task)) for task in notebook.tasks}
        sections.append(Section(notebook, f"part {number}", notebook.title.lstrip("# "), rows))
    questions = [_label(outline, q) for notebook in outline.notebooks for q in notebook.questions]
    unseen = f" We can't see your text from here, so check {_listed(questions)} yourself."
    return _page(
        _headline(outline, sections),
        "<p>Hand in this notebook itself. On Colab, choose <b>File ▸ Download ▸ Download "
        ".ipynb</b>. Elsewhere, save it and take its file.</p><p>We checked your functions as "
        "you last ran them. Python remembers what a cell did after you delete or change it, "
        f"but the grader sees only the file.{escape(unseen) if questions else ''}</p>",
        _table(outline, sections, unsaved=[]),
    )


def _page(headline: str, *parts: str) -> str:
    classes = "hangman-hand-in mathjax_ignore"  # A student's dollar signs aren't mathematics.
    page = f'<div class="{classes}"><p><b>{escape(headline)}</b></p>{"".join(parts)}</div>'
    return page.encode("utf-8", "replace").decode()  # A file's name may not be valid text.


def _link(parcel: Parcel) -> str:
    name = escape(parcel.path.name)
    return (
        f'<p>Hand in <b><a href="{quote(parcel.path.name)}" download="{name}">{name}</a></b>. It '
        "is in the file browser too, where a right-click offers <i>Download</i>.</p>"
    )


def _headline(outline: Outline, sections: list[Section]) -> str:
    reached = [section for section in sections if not section.notebook.optional]
    to_come: list[str] = []
    while reached and reached[-1].is_untouched:
        to_come.insert(0, reached.pop().name)
    if not reached:
        first = "Write one, and run its cell" if outline.one_file else "Save your notebooks"
        return f"We found no answers yet. {first}. Then run this cell again."
    if to_do := _things_to_do(outline, reached):
        return " ".join(to_do)
    headline = "Everything passes its visible checks."
    if to_come:
        headline = f"Your work so far passes. Still to do: {_listed(to_come)}."
    if outline.one_file:
        headline += " As a last test, restart Python and run all the cells."
        headline += " If you have just done that, hand in."
    return headline


def _things_to_do(outline: Outline, sections: list[Section]) -> list[str]:
    rows = [(_label(outline, name), text) for each in sections for name, text in each.rows.items()]
    unfinished = [label for label, text in rows if text[0] in "✗○" and text != NOT_RUN]
    to_do = []
    if not_run := [section.name for section in sections if NOT_RUN in section.rows.values()]:
        to_do.append(
            "Run all the cells, fix any that stops with an error, and run this one again. "
            f"Since it started, Python hasn't run all of {_listed(not_run)}."
        )
    elif not unfinished:  # A task that only waits is named when nothing else is left to fix.
        unfinished = [label for label, text in rows if text == WAITING]
    if unfinished:
        to_do.append(f"Still to finish: {_listed(unfinished)}. You may hand in unfinished work.")
    if unchecked := [label for label, text in rows if text == UNCHECKED]:
        to_do.append(
            f"The checks stopped before {unchecked[0]}. Look for a cell that never ends, or "
            "that stops Python. You can hand in your work as it is."
        )
    return to_do


def _table(outline: Outline, sections: list[Section], unsaved: list[str]) -> str:
    lines = []
    for section in sections:
        heading = escape(section.heading) + (" (optional)" if section.notebook.optional else "")
        if section.is_untouched:
            state = f": {NOT_STARTED}" if section.rows else ""
            lines.append(f'<tr><td colspan="2" {LEFT}><b>{heading}</b>{state}</td></tr>')
            continue
        lines.append(f'<tr><th colspan="2" {LEFT}>{heading}</th></tr>')
        for name, text in section.rows.items():
            label = escape(_label(outline, name))
            label = f"<code>{label}</code>" if name in outline.tasks else label
            text += ", as saved. What you last ran differs" if name in unsaved else ""
            lines.append(f"<tr><td {LEFT}>{label}</td><td {LEFT}>{escape(text)}</td></tr>")
    return f'<table style="margin-left:0">{"".join(lines)}</table>'


def _label(outline: Outline, name: str) -> str:
    """A task's name, or a question's heading, such as "Question 3.6"."""
    return name if name in outline.tasks else outline.headings.get(name) or name


def _state(checks: list[str] | None) -> str:
    if checks is None:
        return UNCHECKED
    if all(state == "passed" for state in checks):
        return "✓ passes its visible checks"
    return next((FAILURES[state] for state in FAILURES if state in checks), FAILURES["wrong"])


def _start_of(answer: str) -> str:
    text = " ".join(PICTURE.sub("[picture]", answer).split())
    if len(text) > ANSWER_START:
        text = f"{text[:ANSWER_START].rsplit(' ', 1)[0]} …"
    return f"✓ “{text}”" if text else UNANSWERED


def _listed(names: list[str]) -> str:
    if len(names) > MOST_NAMED:
        names = [*names[: MOST_NAMED - 1], f"{len(names) - MOST_NAMED + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _when(saved_at: float) -> str:
    minutes = int(time.time() - saved_at) // 60
    when = time.strftime("%d %b at %H:%M", time.localtime(saved_at))
    if minutes >= 120:
        return when
    return f"{when} (just now)" if minutes < 1 else f"{when} ({minutes} min ago)"
