"""Read saved notebooks, and tell by their content which of the assignment's each one is."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from hangman_lab.notebooks.names import Statement
from hangman_lab.notebooks.statements import Cell, statements_in
from hangman_lab.outline import NotebookOutline

MAX_CELLS = 2_000
UNPACKING_CELL = "def _unpack_hangman_lab("  # The one-file edition carries the kit in this cell.
TEXT_STUB = "YOUR ANSWER HERE"
# `![words](target)`, where the target may hold brackets, or `<img src="target">`.
PICTURE = re.compile(
    r"!\[[^\[\]\n]{0,300}\]\((?P<link>[^()\n]*(?:\([^()\n]*\)[^()\n]*){0,3})\)"
    r"""|<img\b[^<>]{0,300}?\bsrc=["'](?P<source>[^"'<>]*)["'][^<>]{0,300}>""",
    re.I,
)
_BACKUP = re.compile(r"-checkpoint|\.ipynb(?!(\.json|\.txt)?$)[^/]*$", re.I)


class NotANotebook(ValueError):
    """The message finishes a sentence that starts with the file's name."""


@dataclass(frozen=True)
class SavedNotebook:
    path: str
    saved_at: float
    cells: list[Cell]
    stamp: dict[str, Any]  # What the build wrote in the metadata: assignment, notebook, edition.
    is_script: bool = False  # It was a .py file.

    @cached_property
    def defined(self) -> set[str]:
        """The names of its functions, finished or not."""
        found = (re.findall(r"^[ \t]*def (\w+)", cell.source, re.M) for cell in self.cells)
        return {name for names in found for name in names}

    @cached_property
    def headings(self) -> set[str]:
        return {first_line(cell.source) for cell in self.cells if not cell.is_code}

    def statements(self, tasks: Iterable[str]) -> list[Statement]:
        return statements_in(self.cells, frozenset(tasks))


def parse_notebook(content: bytes, path: str, saved_at: float = 0) -> SavedNotebook:
    try:
        notebook = json.loads(content)
        cells = notebook["cells"]
    except (ValueError, RecursionError) as error:
        raise NotANotebook("is cut short, or isn't a notebook") from error
    except (KeyError, TypeError) as error:
        raise NotANotebook("has no cells") from error
    if not isinstance(cells, list) or len(cells) > MAX_CELLS:
        raise NotANotebook(f"should hold a list of at most {MAX_CELLS:,} cells")
    stamp = _section(_section(notebook, "metadata"), "hangman")
    return SavedNotebook(path, saved_at, [_cell(c) for c in cells if isinstance(c, dict)], stamp)


def _section(parent: dict[str, Any], key: str) -> dict[str, Any]:
    section = parent.get(key)
    return section if isinstance(section, dict) else {}


def _cell(cell: dict[str, Any]) -> Cell:
    text = re.sub(r"\r\n?", "\n", _text(cell.get("source")))
    is_code, metadata = cell.get("cell_type") == "code", _section(cell, "metadata")
    attachments = _section(cell, "attachments")
    return Cell(
        "" if is_code and UNPACKING_CELL in text else text,
        is_code,
        grade_id=str(_section(metadata, "nbgrader").get("grade_id", "")),
        id=str(cell.get("id") or metadata.get("id") or ""),  # Colab keeps it in the metadata.
        attachments=tuple(
            (name, _text(encoded))
            for name in attachments
            for encoded in _section(attachments, name).values()
        ),
    )


def _text(stored: object) -> str:
    """A notebook holds a text whole, or as a list of lines."""
    text = "".join(map(str, stored)) if isinstance(stored, list) else str(stored or "")
    return text.encode("utf-8", "replace").decode("utf-8")


def first_line(text: str) -> str:
    """A cell's first line, without the marks of a heading. It is how we know a cell of ours."""
    return text.lstrip().partition("\n")[0].strip("# \t")


def written_answer(cells: Sequence[Cell], grade_id: str) -> str:
    """The text of the answer's cell, and of any copies of that cell."""
    return joined([cell.source for cell in cells if grade_id in (cell.grade_id, cell.id)])


def joined(texts: Sequence[str]) -> str:
    """The texts as paragraphs, without repeats or the handout's stub."""
    tidy = (text.replace(TEXT_STUB, "").strip() for text in texts)
    return "\n\n".join(dict.fromkeys(filter(None, tidy)))


def is_backup(path: str) -> bool:
    """Whether a tool made this copy by itself: a checkpoint, `name.ipynb~`, `name.ipynb.bak`."""
    return bool(_BACKUP.search(path))


def notebooks_in(saved: SavedNotebook, outlines: Sequence[NotebookOutline]) -> list[str]:
    """Which of the assignment's notebooks this file holds, whatever it is called."""
    labelled = [
        outline.name
        for outline in outlines
        if saved.stamp.get("notebook") == outline.name
        or first_line(outline.title) in saved.headings
    ]
    names = saved.defined | {cell.grade_id for cell in saved.cells}
    by_tasks = [outline.name for outline in outlines if names.intersection(outline.tasks)]
    return by_tasks if saved.is_script else labelled or by_tasks


def answers_begun(saved: SavedNotebook, outlines: Sequence[NotebookOutline]) -> set[str]:
    """The tasks and questions that have something of the student's in this file."""
    tasks = {task for outline in outlines for task in outline.tasks}
    questions = [question for outline in outlines for question in outline.questions]
    begun = tasks.intersection(name for s in saved.statements(tasks) for name in s.binds)
    return begun | {question for question in questions if written_answer(saved.cells, question)}


def choose_copies(
    notebooks: Iterable[SavedNotebook],
    outlines: Sequence[NotebookOutline],
    newness: Callable[[SavedNotebook], Any] = lambda _: 0,
) -> dict[str, list[SavedNotebook]]:
    """Each notebook's copies, the one to use first.

    That is the copy with the most answers begun, then the properly named one, then the newest.
    On the student's own computer we can trust the files' times, so `newness` comes before the name.
    A file that holds several notebooks is a copy of each.
    """

    def preference(name: str, saved: SavedNotebook) -> tuple[object, ...]:
        held = notebooks_in(saved, outlines)
        counted = [each for each in outlines if each.name == name or each.name not in held]
        # A browser numbers a later download of a file, so `name (1)` is as proper as `name`.
        named = re.search(rf"(?:^|/){re.escape(name)}(?: ?\((\d{{1,4}})\))?\.ipynb$", saved.path)
        return (
            len(answers_begun(saved, counted)),
            newness(saved),
            bool(named),
            not saved.is_script,
            not is_backup(saved.path),
            saved.saved_at,
            int(named[1] or 0) if named else 0,
            saved.path,
        )

    copies: dict[str, list[SavedNotebook]] = {outline.name: [] for outline in outlines}
    for saved in notebooks:
        for name in notebooks_in(saved, outlines):
            copies[name].append(saved)
    for name, found in copies.items():
        if len(found) > 1:  # Counting the answers takes time.
            found.sort(key=partial(preference, name), reverse=True)
    return {name: found for name, found in copies.items() if found}


def warning_of_copies(copies: Sequence[SavedNotebook], outline: NotebookOutline) -> str:
    """What to tell the student, if a later one of these copies has work that the first lacks."""

    def work_in(saved: SavedNotebook) -> set[str]:
        texts = {joined([cell.source]) for cell in saved.cells if not cell.is_code}
        return {statement.source for statement in saved.statements(outline.tasks)} | texts - {""}

    used = copies[0]
    others = [
        other.path
        for other in copies[1:]
        if answers_begun(other, [outline]) and work_in(other) - work_in(used)
    ]
    if not others:
        return ""
    return (
        f"⚠ You have different copies of {outline.name}. We use {used.path}, and not "
        f"{' or '.join(others[:5])}. Put all your work in one copy, move the rest out of this "
        "folder, and run this cell again."
    )
