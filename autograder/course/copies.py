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
    return _copy(notebook, _CLEAR_ANSWERS)


def blank(notebook: MasterNotebook) -> Any:
    return _copy(notebook, [*_CLEAR_ANSWERS, *_CLEAR_HIDDEN])


def solved(notebook: MasterNotebook) -> Any:
    return _copy(notebook, ["ClearOutput", *_CLEAR_HIDDEN])


def _copy(notebook: MasterNotebook, steps: list[str]) -> Any:
    document: Any = nbformat.from_dict(notebook.document)
    if "ClearSolutions" not in steps:  # The solutions stay, and only their markers go.
        for cell in document.cells:
            cell.source = SOLUTION_MARKERS.sub("", cell.source).rstrip()
    try:
        for step in [*steps, "ComputeChecksums"]:
            document, _ = getattr(preprocessors, step)().preprocess(document, {})
    except (RuntimeError, ValueError, ValidationError) as error:
        raise CourseError(f"Fix the master notebook {notebook.name}: {str(error)[:300]}") from None
    return document
