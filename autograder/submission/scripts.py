"""Read .py files as notebooks, whether written by hand or exported from Jupyter or Colab."""

import io
import json
import re
import tokenize
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from autograder.submission.contents import File
from hangman_lab.notebooks.saved import MAX_CELLS, SavedNotebook, answers_begun, notebooks_in
from hangman_lab.notebooks.statements import Cell
from hangman_lab.outline import NotebookOutline

SCRIPTS = (".py", ".pyw", ".py.txt")
MAX_SCRIPT_BYTES = 2**20
_CELL_START = re.compile(r"^# ?(?:In ?\[[ \d]*\]:|%%(?: .*)?)[ \t]*$", re.M)


def read_scripts(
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
