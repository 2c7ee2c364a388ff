"""The files of an assignment as students get it, and as worked solutions."""

import ast
import json
import re
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

import nbformat

from autograder.course.copies import blank, solved
from autograder.course.errors import CourseError
from autograder.course.folder import Course
from autograder.course.master import Master
from hangman_lab.lab import IN_HANDOUT, STAFF
from hangman_lab.outline import OUTLINE_FILE

Files = dict[str, bytes]
Predictions = dict[str, dict[str, Any]]
PREDICTIONS = "predictions.json"  # The answers to `predict`, with code for the build to check them.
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
    roles = cell.metadata.get("nbgrader", {})
    if cell.cell_type != "code" or roles.get("solution"):
        return False
    return roles.get("grade") or not set(re.findall(r"\w+", cell.source)).isdisjoint(master.tasks)


def support_files(course: Course, master: Master) -> Files:
    """All that students get beside the notebooks, with the outline that hangman_lab reads."""
    files = {
        name: content
        for name, content in course.support_files(master.assignment).items()
        if not re.match(rf"{IN_HANDOUT}/[^/]+/{STAFF}(/|\.py$)", name)
    }
    if PREDICTIONS in files:  # A prediction's check may show how a task is done.
        kept = {
            question: {key: text for key, text in entry.items() if key != "check"}
            for question, entry in read_predictions(files).items()
        }
        files[PREDICTIONS] = _as_json(kept, indent=2)
    outline = replace(
        master.outline,
        files=sorted(name for name in files if not name.startswith("hangman_lab/")),
        picture=course.settings.picture,
        misses=course.settings.misses,
    )
    return files | {f"hangman_lab/{OUTLINE_FILE}": _as_json(asdict(outline), indent=1)}


def _as_json(value: object, indent: int) -> bytes:
    return (json.dumps(value, indent=indent, ensure_ascii=False) + "\n").encode()


def read_predictions(files: Mapping[str, bytes]) -> Predictions:
    try:
        predictions = dict(json.loads(files.get(PREDICTIONS, b"{}")))
    except (ValueError, TypeError) as error:
        raise CourseError(f"Fix {PREDICTIONS}, which should be a JSON object: {error}.") from None
    for question, entry in predictions.items():
        try:
            ast.literal_eval(entry["answer"].strip())
            "".join([entry["why"], entry["nudge"], entry.get("check", "")])
        except (KeyError, TypeError, AttributeError, ValueError, SyntaxError):
            raise CourseError(
                f'Fix "{question}" in {PREDICTIONS}. It needs three strings: "why", "nudge", '
                'and an "answer" written as in Python, such as "[1, 2]" or "\\"won\\"".'
            ) from None
    return predictions


def predictions_asked(source: str) -> list[str]:
    """The questions that this code asks."""
    return [match[2] for match in re.finditer(r"""\bpredict\(\s*(["'])(.*?)\1""", source)]
