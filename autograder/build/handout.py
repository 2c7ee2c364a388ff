"""The files of an assignment as students get it, and as worked solutions."""

import json
import re
from dataclasses import asdict, replace
from typing import Any

import nbformat

from autograder.build import predictions
from autograder.course.copies import blank, solved
from autograder.course.folder import Course
from autograder.course.master import Master
from hangman_lab.lab import IN_HANDOUT, STAFF
from hangman_lab.outline import OUTLINE_FILE

Files = dict[str, bytes]
GOES_ON = "raises-exception"  # Jupyter's tag for a cell whose error doesn't stop Run All.


def handout_notebooks(master: Master) -> Files:
    return _written(master, [*map(blank, master.notebooks)])


def solution_notebooks(master: Master) -> Files:
    return _written(master, [*map(solved, master.notebooks)])


def _written(master: Master, documents: list[Any]) -> Files:
    files = {}
    for notebook, document in zip(master.notebooks, documents, strict=True):
        stamp = {
            "assignment": master.assignment,
            "notebook": notebook.name,
            "edition": master.edition,
        }
        document.metadata.hangman = stamp
        document.metadata.pop("widgets", None)  # Saved from a game on the solutions.
        for cell in document.cells:
            if _may_fail(cell, master):
                cell.metadata.tags = list(dict.fromkeys([*cell.metadata.get("tags", []), GOES_ON]))
        files[f"{notebook.name}.ipynb"] = (nbformat.writes(document) + "\n").encode()
    return files


def _may_fail(cell: Any, master: Master) -> bool:
    """Whether this is a test, or an example that needs a task. Run All must go on past those."""
    marks = cell.metadata.get("nbgrader", {})
    if cell.cell_type != "code" or marks.get("solution"):
        return False
    return marks.get("grade") or not set(re.findall(r"\w+", cell.source)).isdisjoint(master.tasks)


def support_files(course: Course, master: Master) -> Files:
    """All that students get beside the notebooks, with the outline that hangman_lab reads."""
    files = {
        name: content
        for name, content in course.support_files(master.assignment).items()
        if not re.match(rf"{IN_HANDOUT}/[^/]+/{STAFF}(/|\.py$)", name)
    }
    if predictions.FILE in files:
        files[predictions.FILE] = predictions.for_students(predictions.read_predictions(files))
    outline = replace(
        master.outline,
        files=sorted(name for name in files if not name.startswith("hangman_lab/")),
        picture=course.settings.picture,
        misses=course.settings.misses,
    )
    text = json.dumps(asdict(outline), indent=1, ensure_ascii=False) + "\n"
    return files | {f"hangman_lab/{OUTLINE_FILE}": text.encode()}
