"""The files of an assignment as students get it, and as worked solutions."""

import ast
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from typing import Any

import nbformat

from autograder.course.cells import MasterCell
from autograder.course.copies import blank, solved
from autograder.course.errors import CourseError
from autograder.course.folder import Course
from autograder.course.master import MasterNotebook
from hangman_lab.lab import BESIDE_MASTERS, IN_HANDOUT, STAFF
from hangman_lab.outline import OUTLINE_FILE

Files = dict[str, bytes]  # By their paths in a student's folder.
PREDICTIONS = "predictions.json"  # The answers to `predict`, with code for the build to check them.
GOES_ON = "raises-exception"  # Jupyter's tag for a cell whose error doesn't stop Run All.


class Handout:
    """In memory, and not yet proved. Students get `blank`, and `solved` has the solutions in."""

    def __init__(self, course: Course, assignment: str) -> None:
        self.course, self.master = course, course.master(assignment)
        self.source = course.folder("source") / assignment
        # With no lab of its own, the kit's stands in, and that may name other tasks.
        self.lab = self.source / BESIDE_MASTERS if (self.source / BESIDE_MASTERS).is_dir() else None
        self.support = course.support_files(assignment)  # With what is for staff alone.
        self.predictions = _read_predictions(self.support.get(PREDICTIONS, b"{}"))
        self.public = self._public_support()
        self.blank = self.public | self._notebooks(blank)
        self.solved = self.public | self._notebooks(solved)

    def may_fail(self, cell: MasterCell) -> bool:
        """Whether this is a test, or an example that needs a task. Run All goes on past those."""
        uses_task = not set(re.findall(r"\w+", cell.source)).isdisjoint(self.master.tasks)
        return cell.kind == "test" or (cell.kind in ("given", "example") and uses_task)

    def _notebooks(self, copy: Callable[[MasterNotebook], Any]) -> Files:
        files, master = {}, self.master
        for notebook in master.notebooks:
            document = copy(notebook)
            stamp = {"assignment": master.assignment, "edition": master.edition}
            document.metadata.hangman = stamp | {"notebook": notebook.name}
            document.metadata.pop("widgets", None)  # Saved from a game on the solutions.
            for cell, copied in zip(notebook.cells, document.cells, strict=True):
                if self.may_fail(cell) and GOES_ON not in cell.tags:
                    copied.metadata.tags = [*cell.tags, GOES_ON]
            files[f"{notebook.name}.ipynb"] = (nbformat.writes(document) + "\n").encode()
        return files

    def _public_support(self) -> Files:
        """All that students get beside the notebooks, with the outline that hangman_lab reads."""
        for_staff = re.compile(rf"{IN_HANDOUT}/[^/]+/{STAFF}(/|\.py$)")
        files = {name: self.support[name] for name in self.support if not for_staff.match(name)}
        if PREDICTIONS in files:  # A prediction's check may show how a task is done.
            kept = {
                question: {key: text for key, text in entry.items() if key != "check"}
                for question, entry in self.predictions.items()
            }
            files[PREDICTIONS] = _as_json(kept, indent=2)
        outline = replace(
            self.master.outline,
            files=sorted(name for name in files if not name.startswith("hangman_lab/")),
            picture=self.course.settings.picture,
            misses=self.course.settings.misses,
        )
        return files | {f"hangman_lab/{OUTLINE_FILE}": _as_json(asdict(outline), indent=1)}


def cells_in(files: Files, notebook: MasterNotebook) -> Iterator[tuple[MasterCell, str]]:
    """Each cell of a master notebook, with its source in these files."""
    copies = json.loads(files[f"{notebook.name}.ipynb"])["cells"]
    return zip(notebook.cells, ("".join(copy["source"]) for copy in copies), strict=True)


def _as_json(value: object, indent: int) -> bytes:
    return (json.dumps(value, indent=indent, ensure_ascii=False) + "\n").encode()


def _read_predictions(content: bytes) -> dict[str, dict[str, str]]:
    try:
        predictions = dict(json.loads(content))
    except (ValueError, TypeError) as error:
        raise CourseError(f"Fix {PREDICTIONS}, which should be a JSON object: {error}.") from None
    for question, entry in predictions.items():
        try:
            ast.literal_eval(entry["answer"].strip())
            "".join([entry["why"], entry["nudge"], entry.get("check", "")])  # Each must be text.
        except (KeyError, TypeError, AttributeError, ValueError, SyntaxError):
            raise CourseError(
                f'Fix "{question}" in {PREDICTIONS}. It needs three strings: "why", "nudge", '
                'and an "answer" written as in Python, such as "[1, 2]" or "\\"won\\"".'
            ) from None
    return predictions


def predictions_asked(cell: MasterCell) -> list[str]:
    asked = re.findall(r"""\bpredict\(\s*(["'])(.*?)\1""", cell.source) if cell.is_code else []
    return [question for _quote, question in asked]
