"""What `hand_in` shows: the verdict and the link first, then each task and question."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from urllib.parse import quote

from hangman_lab.notebooks.packing import Parcel
from hangman_lab.notebooks.rechecking import States
from hangman_lab.notebooks.saved import PICTURE, written_answer
from hangman_lab.outline import NotebookOutline, Outline

PASSES = "✓ passes its visible checks"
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
RUN_FROM_THE_START = (
    "As a last test, restart Python and run all the cells. If you have just done that, hand in."
)
ANSWER_START = 120
MOST_NAMED = 8
LEFT = 'style="text-align:left;vertical-align:top"'
Rows = dict[str, str]  # What to say of each task or question.


@dataclass
class Page:
    outline: Outline
    parcel: Parcel = field(default_factory=Parcel)
    zip_name: str = ""
    unsaved: list[str] = field(default_factory=list)
    states: States = field(default_factory=dict)

    def while_checking(self) -> str:
        return _page("Your zip is written. Checking what is in it…", self._link())

    def when_checked(self) -> str:
        rows = {notebook.name: self._rows(notebook) for notebook in self.outline.notebooks}
        table = "".join(self._section(each, rows[each.name]) for each in self.outline.notebooks)
        table = f'<table style="margin-left:0">{table}</table>'
        if self.outline.one_file:
            return _page(self._verdict(rows), self._how_to_hand_in_one_file(), table)
        notes = "".join(f"<li>{escape(note)}</li>" for note in self.parcel.notes)
        more = [*(copy.path for copy in self.parcel.other_copies), *self.parcel.own]
        own = f" It also holds {_listed(more)}." if more else ""
        return _page(
            " ".join([*self.parcel.warnings, self._unsaved_warning()]).strip()
            or self._verdict(rows),
            self._link(),
            f"<ul>{notes}</ul>" if notes else "",
            table,
            "<p>The zip holds your notebooks <b>as last saved</b>. If a time or a written answer "
            f"above looks too old, save that notebook and run this cell again.{escape(own)}</p>",
        )

    def _link(self) -> str:
        name = escape(self.zip_name)
        return (
            f'<p>Hand in <b><a href="{quote(self.zip_name)}" download="{name}">{name}</a></b>. It '
            "is in the file browser too, where a right-click offers <i>Download</i>.</p>"
        )

    def _how_to_hand_in_one_file(self) -> str:
        questions = [q for notebook in self.outline.notebooks for q in notebook.questions]
        unseen = f" We can't see your text from here, so check {self._named(questions)} yourself."
        return (
            "<p>Hand in this notebook itself. On Colab, choose <b>File ▸ Download ▸ Download "
            ".ipynb</b>. Elsewhere, save it and take its file.</p><p>We checked your functions as "
            "you last ran them. Python remembers what a cell did after you delete or change it, "
            f"but the grader sees only the file.{escape(unseen) if questions else ''}</p>"
        )

    def _unsaved_warning(self) -> str:
        if not self.unsaved:
            return ""
        return (
            f"⚠ Save this notebook, and run this cell again. The zip doesn't have "
            f"{_listed(self.unsaved)} as you last ran {'them' if self.unsaved[1:] else 'it'}. "
            "If you have saved already, restart the kernel and run all the cells."
        )

    def _verdict(self, rows: dict[str, Rows]) -> str:
        required = [notebook.name for notebook in self.outline.notebooks if not notebook.optional]
        reached = required.copy()
        while reached and _is_untouched(rows[reached[-1]]):
            reached.pop()
        if to_do := list(self._things_to_do(rows, required, reached)):
            return " ".join(to_do)
        if not reached:
            first = (
                "Write one, and run its cell" if self.outline.one_file else "Save your notebooks"
            )
            return f"We found no answers yet. {first}. Then run this cell again."
        verdict = "Everything passes its visible checks."
        if to_come := required[len(reached) :]:
            verdict = f"Your work so far passes. Still to do: {self._notebooks_named(to_come)}."
        return f"{verdict} {RUN_FROM_THE_START}" if self.outline.one_file else verdict

    def _things_to_do(
        self, rows: dict[str, Rows], required: list[str], reached: list[str]
    ) -> Iterator[str]:
        missing = [f"{name}.ipynb" for name in required if name not in self.parcel.notebooks]
        if missing and not self.outline.one_file:
            yield f"⚠ This folder has no readable copy of {_listed(missing)}. Put one back here."
        if not_run := [name for name in required if NOT_RUN in rows[name].values()]:
            yield (
                "Run all the cells, fix any that stops with an error, and run this one again. "
                f"Since it started, Python hasn't run all of {self._notebooks_named(not_run)}."
            )
        said = {name: text for notebook in reached for name, text in rows[notebook].items()}
        unfinished = [
            name for name, text in said.items() if text[0] not in "✓?" and text != NOT_RUN
        ]
        # A task that only waits will be right once the one that it waits for is.
        unfinished = [n for n in unfinished if said[n] != WAITING] or (
            [] if not_run else unfinished
        )
        if unfinished:
            yield f"Still to finish: {self._named(unfinished)}. You may hand in unfinished work."
        if unchecked := [name for name in said if said[name] == UNCHECKED]:
            yield (
                f"The checks stopped before {unchecked[0]}. Look for a cell that never ends, or "
                "that stops Python. You can hand in your work as it is."
            )

    def _notebooks_named(self, names: list[str]) -> str:
        """The one-file edition calls each notebook a part."""
        parts = {n.name: f"part {place}" for place, n in enumerate(self.outline.notebooks, 1)}
        return _listed([parts[name] if self.outline.one_file else name for name in names])

    def _named(self, names: list[str]) -> str:
        return _listed([self._label(name) for name in names])

    def _label(self, name: str) -> str:
        return name if name in self.outline.tasks else self.outline.headings.get(name) or name

    def _rows(self, notebook: NotebookOutline) -> Rows:
        rows = {task: _state(self.states.get(task)) for task in notebook.tasks}
        if not self.outline.one_file:
            saved = self.parcel.notebooks.get(notebook.name)
            for question in notebook.questions:
                rows[question] = _start_of(written_answer(saved.cells, question) if saved else "")
        return rows

    def _section(self, notebook: NotebookOutline, rows: Rows) -> str:
        saved = self.parcel.notebooks.get(notebook.name)
        if self.outline.one_file:
            heading = notebook.title.lstrip("# ")
        elif saved:
            heading = f"{saved.path}, saved {_when(saved.saved_at)}"
        else:
            heading = f"{notebook.name}.ipynb is missing or damaged"
        heading += " (optional)" if notebook.optional else ""
        if _is_untouched(rows):
            state = f": {NOT_STARTED}" if saved or self.outline.one_file else ""
            return f'<tr><td colspan="2" {LEFT}><b>{escape(heading)}</b>{state}</td></tr>'
        lines = [f'<tr><th colspan="2" {LEFT}>{escape(heading)}</th></tr>']
        for name, text in rows.items():
            label = escape(self._label(name))
            label = f"<code>{label}</code>" if name in notebook.tasks else label
            text += ", as saved. What you last ran differs" if name in self.unsaved else ""
            lines.append(f"<tr><td {LEFT}>{label}</td><td {LEFT}>{escape(text)}</td></tr>")
        return "".join(lines)


def _page(verdict: str, *parts: str) -> str:
    classes = "hangman-hand-in mathjax_ignore"  # A student's dollar signs aren't mathematics.
    page = f'<div class="{classes}"><p><b>{escape(verdict)}</b></p>{"".join(parts)}</div>'
    return page.encode("utf-8", "replace").decode()  # A file's name may not be valid text.


def _state(checks: list[str] | None) -> str:
    if checks is None:
        return UNCHECKED
    if all(state == "passed" for state in checks):
        return PASSES
    return next((FAILURES[state] for state in FAILURES if state in checks), FAILURES["wrong"])


def _start_of(answer: str) -> str:
    text = " ".join(PICTURE.sub("[picture]", answer).split())
    if len(text) > ANSWER_START:
        text = f"{text[:ANSWER_START].rsplit(' ', 1)[0]} …"
    return f"✓ “{text}”" if text else UNANSWERED


def _is_untouched(rows: Rows) -> bool:
    return all(text in (NOT_STARTED, UNANSWERED) for text in rows.values())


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
