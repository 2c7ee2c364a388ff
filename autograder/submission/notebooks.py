"""Tell by their content which of a student's files stands for each of the master notebooks.

A .py file can stand for one too, whether written by hand or exported from Jupyter or Colab.
"""

import io
import json
import re
import tokenize
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from autograder.course.master import Master
from autograder.submission.contents import File
from hangman_lab.notebooks.saved import (
    MAX_CELLS,
    NotANotebook,
    SavedNotebook,
    answers_begun,
    choose_copies,
    is_backup,
    notebooks_in,
    parse_notebook,
)
from hangman_lab.notebooks.statements import Cell
from hangman_lab.outline import NotebookOutline

PRINTOUTS = (".pdf", ".html", ".htm", ".docx", ".png", ".jpg", ".rar", ".7z", ".gz")
MOST_NAMED = 5  # Files, in one message.
SCRIPTS = (".py", ".pyw", ".py.txt")
MAX_SCRIPT_BYTES = 2**20
_CELL_START = re.compile(r"^# ?(?:In ?\[[ \d]*\]:|%%(?: .*)?)[ \t]*$", re.M)


@dataclass
class Notebooks:
    # By the master's name, with the copy to use first. One file may be a copy of several.
    copies: dict[str, list[SavedNotebook]] = field(default_factory=dict)
    paths: set[str] = field(default_factory=set)  # Of all copies, also past a checkpoint.
    printouts: list[str] = field(default_factory=list)  # Such as a PDF in a notebook's place.
    unreadable: list[str] = field(default_factory=list)  # A sentence for each damaged notebook.

    @property
    def used(self) -> dict[str, SavedNotebook]:
        """Each file to use once, under the name of the first master that it stands for."""
        used: dict[str, SavedNotebook] = {}
        for name, (saved, *_) in self.copies.items():
            if saved not in used.values():
                used[name] = saved
        return used


def find_notebooks(files: Iterable[File], master: Master) -> Notebooks:
    found = Notebooks()
    readable, scripts = [], []
    for file in files:
        if file.name.lower().endswith(SCRIPTS):
            scripts.append(file)
        elif file.name.lower().endswith(PRINTOUTS):
            found.printouts.append(file.path)
        else:
            try:
                saved = parse_notebook(file.content, file.path, file.saved_at)
            except NotANotebook as reason:
                if _may_be_lost_work(file, master):
                    found.unreadable.append(f"{file.path} {reason}.")
                continue
            if saved.stamp.get("assignment", master.assignment) == master.assignment:
                readable.append(saved)
            else:
                found.printouts.append(f"{file.path} (from another assignment)")
    outlines = [*(notebook.outline for notebook in master.notebooks), *master.later]
    with_tasks = _read_scripts(scripts, readable, outlines)
    if not with_tasks:
        found.printouts += [file.path for file in scripts]
    copies = choose_copies(readable + with_tasks, outlines)
    found.copies = {n.name: copies[n.name] for n in master.notebooks if n.name in copies}
    found.paths = {saved.path for each in copies.values() for saved in each if not saved.is_script}
    return found


def _may_be_lost_work(unreadable: File, master: Master) -> bool:
    name = unreadable.name
    if ".ipynb" not in name.lower() or is_backup(unreadable.path):
        return False
    if any(outline.name in name for outline in master.later):
        return False
    return bool(unreadable.content) or any(notebook.name in name for notebook in master.notebooks)


def notes_on_copies(found: Notebooks, master: Master) -> list[str]:
    """Tell the student which file was used, unless it was the only one and had its usual name."""
    notes, renamed = [], defaultdict(list)
    used_paths = {saved.path for saved in found.used.values()}
    for name, (best, *others) in found.copies.items():
        unused = [
            other.path
            for other in others
            if other.cells != best.cells and other.path not in used_paths
            if not is_backup(other.path)
        ]
        if unused:
            notes.append(
                f"There were several copies of {name}. We used {best.path}, and not "
                f"{', '.join(unused[:MOST_NAMED])}. We choose the copy with the most answers, "
                "then the one with the original name, then the newest."
            )
        elif best.path.removeprefix(f"{master.assignment}-hand-in.zip/") != f"{name}.ipynb":
            renamed[best.path].append(name)
    return notes + [f"We used {path} as {', '.join(names)}." for path, names in renamed.items()]


def _read_scripts(
    files: Iterable[File], notebooks: Sequence[SavedNotebook], outlines: Sequence[NotebookOutline]
) -> list[SavedNotebook]:
    """The scripts that have tasks in them. One that a notebook imports or runs isn't among them."""
    code = "\n".join(cell.source for saved in notebooks for cell in saved.cells if cell.is_code)
    loading = re.findall(r"^[ \t]*(?:from|import|%run)\b(.*?)(?:\bimport\b.*)?$", code, re.M)
    loaded = set(re.findall(r"[\w-]+", " ".join(loading)))
    tasks = {task for outline in outlines for task in outline.tasks}
    scripts = []
    for file in files:
        if len(file.content) <= MAX_SCRIPT_BYTES and file.name.partition(".")[0] not in loaded:
            text = file.content.decode(json.detect_encoding(file.content), "replace")
            text = re.sub(r"\r\n?", "\n", text)
            if tasks.intersection(re.findall(r"\bdef\s+(\w+)", text)):
                scripts.append(SavedNotebook(file.path, file.saved_at, _cells(text), {}, True))
    return _gathered(scripts, outlines)


def _gathered(
    scripts: list[SavedNotebook], outlines: Sequence[NotebookOutline]
) -> list[SavedNotebook]:
    """Join scripts that each have some of one notebook's tasks, such as a file for each task."""
    begun = {script.path: answers_begun(script, outlines) for script in scripts}
    scripts.sort(key=lambda script: (len(begun[script.path]), script.saved_at), reverse=True)
    gathered: list[SavedNotebook] = []
    for script in scripts:
        held = set(notebooks_in(script, outlines))
        for index, fuller in enumerate(gathered):
            adds_tasks = begun[script.path] - answers_begun(fuller, outlines)
            if adds_tasks and held.intersection(notebooks_in(fuller, outlines)):
                # The fuller script runs last, so that its version of a task stands.
                gathered[index] = replace(fuller, cells=script.cells + fuller.cells)
                break
        else:
            gathered.append(script)
    return gathered


def _cells(script: str) -> list[Cell]:
    """Each part between an export's cell markers as a code cell, and then its prose as text."""
    cells = []
    for part in _CELL_START.split(script, maxsplit=MAX_CELLS):
        if re.search(r"^[^#\n]", part, re.M):
            cells.append(Cell(part))
        cells += [Cell(text, is_code=False) for text in _prose(part) if text.strip()]
    return cells


def _prose(code: str) -> Iterator[str]:
    """Jupyter exports a text cell as a block of comments, and Colab as a string."""
    block: list[str] = []
    with suppress(tokenize.TokenError, SyntaxError):
        for token in tokenize.generate_tokens(io.StringIO(code).readline):
            if token.start[1] or token.type == tokenize.DEDENT:  # Only the margin counts.
                continue
            if token.type == tokenize.COMMENT:
                block.append(token.string[1:].removeprefix(" "))
                continue
            yield "\n".join(block)
            block = []
            if token.type == tokenize.STRING:  # It may hold several cells: cut it at headings.
                yield from re.split(r"\n+(?=#+ )", token.string.strip("\"'"))
    yield "\n".join(block)
