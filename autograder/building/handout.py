"""The files of an assignment as students get it, and as worked solutions."""

import json
from dataclasses import asdict
from typing import Any

import nbformat
from nbgrader import preprocessors
from nbgrader.nbgraderformat import ValidationError

from autograder.building.proof import prove
from autograder.course.errors import CourseError
from autograder.course.folder import Course
from autograder.course.master import SOLUTION_MARKERS, Master, MasterNotebook
from hangman_lab.outline import OUTLINE_FILE, Outline

Files = dict[str, bytes]
# nbgrader's own steps. The gradebook keeps the cells as they are after the first group.
_WITH_HIDDEN = ["LockCells", "ClearSolutions", "ClearOutput", "CheckCellMetadata"]
_WITHOUT_HIDDEN = ["ClearHiddenTests", "ClearMarkScheme"]


def _apply(steps: list[str], document: Any, name: str) -> Any:
    try:
        for step in [*steps, "ComputeChecksums"]:
            document, _ = getattr(preprocessors, step)().preprocess(document, {})
    except (RuntimeError, ValueError, ValidationError) as error:
        raise CourseError(f"Mend the master notebook {name}: {str(error)[:300]}") from None
    return document


def _copy(notebook: MasterNotebook) -> Any:
    document: Any = nbformat.from_dict(notebook.document)
    for cell, read in zip(document.cells, notebook.cells, strict=True):
        cell.source = read.source
    return document


def blank_with_hidden_tests(notebook: MasterNotebook) -> Any:
    return _apply(_WITH_HIDDEN, _copy(notebook), notebook.name)


def handout_notebooks(master: Master) -> Files:
    return _written(
        master,
        [_apply(_WITHOUT_HIDDEN, blank_with_hidden_tests(n), n.name) for n in master.notebooks],
    )


def solution_notebooks(master: Master) -> Files:
    documents = []
    for notebook in master.notebooks:
        document = _copy(notebook)
        for cell in document.cells:
            cell.source = SOLUTION_MARKERS.sub("", cell.source).rstrip()
        documents.append(_apply(["ClearOutput", *_WITHOUT_HIDDEN], document, notebook.name))
    return _written(master, documents)


def _written(master: Master, documents: list[Any]) -> Files:
    files = {}
    tests = {test.id for test in master.tests}
    for notebook, document in zip(master.notebooks, documents, strict=True):
        stamp = {
            "assignment": master.assignment,
            "notebook": notebook.name,
            "edition": master.edition,
        }
        document.metadata.hangman = stamp
        for cell in document.cells:
            if cell.metadata.get("nbgrader", {}).get("grade_id") in tests:
                cell.metadata.tags = ["raises-exception"]  # Run All goes on past a failed check.
        files[f"{notebook.name}.ipynb"] = (nbformat.writes(document) + "\n").encode()
    return files


def support_files(course: Course, master: Master) -> Files:
    """All that lies beside the notebooks, with the outline that hangman_lab reads."""
    checks = {task: [t.visible_source for t in master.tests_of(task)] for task in master.tasks}
    notebooks = [notebook.outline for notebook in master.notebooks]
    settings = course.settings
    outline = Outline(
        master.assignment, settings.picture, settings.misses, notebooks, checks, master.headings
    )
    text = json.dumps(asdict(outline), indent=1, ensure_ascii=False) + "\n"
    return course.support_files(master.assignment) | {f"hangman_lab/{OUTLINE_FILE}": text.encode()}


def proved_folders(course: Course, master: Master) -> tuple[Files, Files]:
    """The handout's folder and the solutions', made afresh and proved by the grader."""
    support = support_files(course, master)
    handout, solutions = handout_notebooks(master), solution_notebooks(master)
    prove(master, solutions, handout, support)
    return support | handout, support | solutions


def proved_handout(course: Course, master: Master) -> Files:
    """All that students get. It fails wherever `hangman build` would."""
    return proved_folders(course, master)[0]
