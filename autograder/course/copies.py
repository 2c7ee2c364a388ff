"""Copies of a master notebook with parts taken out, by nbgrader's own steps.

This imports nbgrader, which is slow.
"""

from typing import Any

import nbformat
from nbgrader import preprocessors
from nbgrader.nbgraderformat import ValidationError

from autograder.course.errors import CourseError
from autograder.course.markers import SOLUTION_MARKERS
from autograder.course.master import MasterNotebook

_CLEAR_ANSWERS = ["LockCells", "ClearSolutions", "ClearOutput", "CheckCellMetadata"]
_CLEAR_HIDDEN = ["ClearHiddenTests", "ClearMarkScheme"]


def blank_with_hidden_tests(notebook: MasterNotebook) -> Any:
    """The cells as the gradebook keeps them."""
    return _apply(_CLEAR_ANSWERS, _copy(notebook), notebook.name)


def blank(notebook: MasterNotebook) -> Any:
    return _apply(_CLEAR_HIDDEN, blank_with_hidden_tests(notebook), notebook.name)


def solved(notebook: MasterNotebook) -> Any:
    document = _copy(notebook)
    for cell in document.cells:
        cell.source = SOLUTION_MARKERS.sub("", cell.source).rstrip()
    return _apply(["ClearOutput", *_CLEAR_HIDDEN], document, notebook.name)


def _apply(steps: list[str], document: Any, name: str) -> Any:
    try:
        for step in [*steps, "ComputeChecksums"]:
            document, _ = getattr(preprocessors, step)().preprocess(document, {})
    except (RuntimeError, ValueError, ValidationError) as error:
        raise CourseError(f"Fix the master notebook {name}: {str(error)[:300]}") from None
    return document


def _copy(notebook: MasterNotebook) -> Any:
    document: Any = nbformat.from_dict(notebook.document)
    for cell, read in zip(document.cells, notebook.cells, strict=True):
        cell.source = read.source
    return document
