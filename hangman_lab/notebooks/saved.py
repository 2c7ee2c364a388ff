"""Read saved notebooks, and tell by their content which of the assignment's each one is."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from hangman_lab.notebooks.names import Statement
from hangman_lab.notebooks.statements import Cell, statements_in
from hangman_lab.notebooks.written import written_answer
from hangman_lab.outline import NotebookOutline

MAX_CELLS = 2_000


class NotANotebook(ValueError):
    """The message finishes a sentence that starts with the file's name."""


@dataclass(frozen=True)
class SavedNotebook:
    path: str
    saved_at: float
    cells: list[Cell]
    stamp: dict[str, Any]  # What the build wrote in the metadata: assignment, notebook, edition.

    @cached_property
    def defined(self) -> set[str]:
        """The names of its functions, finished or not."""
        found = (re.findall(r"^[ \t]*def (\w+)", cell.source, re.M) for cell in self.cells)
        return {name for names in found for name in names}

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
    source = cell.get("source") or ""
    text = "".join(map(str, source)) if isinstance(source, list) else str(source)
    text = re.sub(r"\r\n?", "\n", text).encode("utf-8", "replace").decode("utf-8")
    grade_id = _section(_section(cell, "metadata"), "nbgrader").get("grade_id", "")
    return Cell(text, cell.get("cell_type") == "code", str(grade_id), str(cell.get("id", "")))


def identify(saved: SavedNotebook, outlines: Sequence[NotebookOutline]) -> NotebookOutline | None:
    """Which notebook of the assignment this is a copy of, whatever it is called."""
    grade_ids = {cell.grade_id for cell in saved.cells}

    def evidence(outline: NotebookOutline) -> float:
        tasks = set(outline.tasks)
        return (
            2 * (saved.stamp.get("notebook") == outline.name)
            + any(cell.source.startswith(outline.title) for cell in saved.cells)
            + (len(tasks & grade_ids) + len(tasks & saved.defined)) / max(1, len(tasks))
        )

    best = max(outlines, key=evidence)
    return best if evidence(best) else None


def choose_copies(
    notebooks: Iterable[SavedNotebook], outlines: Sequence[NotebookOutline]
) -> dict[str, list[SavedNotebook]]:
    """Each notebook's copies, the one to use first.

    That is the copy with the most answers begun, then one that isn't a checkpoint, then the newest.
    """
    copies: dict[str, list[SavedNotebook]] = {outline.name: [] for outline in outlines}
    for saved in notebooks:
        if outline := identify(saved, outlines):
            copies[outline.name].append(saved)
    tasks = {task for outline in outlines for task in outline.tasks}
    questions = [question for outline in outlines for question in outline.questions]

    def preference(saved: SavedNotebook) -> tuple[int, bool, float, int, str]:
        begun = tasks.intersection(name for s in saved.statements(tasks) for name in s.binds)
        begun.update(question for question in questions if written_answer(saved.cells, question))
        number = re.search(r"(?:\(|-Copy)(\d{1,4})\b", saved.path)  # A later download or copy.
        later = int(number[1]) if number else 0
        return len(begun), "-checkpoint" not in saved.path, saved.saved_at, later, saved.path

    return {
        name: sorted(found, key=preference, reverse=True) for name, found in copies.items() if found
    }
