"""An assignment's master notebooks, read as tasks, tests and written questions."""

import ast
import hashlib
import json
import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from autograder.course.errors import CourseError
from hangman_lab.notebooks.names import Statement, describe
from hangman_lab.notebooks.program import select
from hangman_lab.notebooks.saved import NotANotebook, parse_notebook
from hangman_lab.notebooks.statements import Cell, parse_cell
from hangman_lab.outline import NotebookOutline

HIDDEN_TESTS = re.compile(r"^.*BEGIN HIDDEN TESTS(?s:.*?)END HIDDEN TESTS.*\n?", re.M)
HEADING = re.compile(r"^#+ +(.+)", re.M)
SOLUTION_MARKERS = re.compile(r"^.*(BEGIN|END) SOLUTION.*\n?", re.M)


@dataclass(frozen=True)
class Test:
    """A test cell. Both sources start with the imports and constants that they need."""

    id: str
    notebook: str
    task: str
    points: float
    behaviour: str
    source: str
    visible_source: str
    calls: frozenset[str]  # Every task that it calls.


@dataclass(frozen=True)
class Question:
    """A cell that a person marks."""

    id: str
    notebook: str
    points: float
    rubric: str


@dataclass
class MasterNotebook:
    outline: NotebookOutline
    document: dict[str, Any]
    cells: list[Cell]
    given: list[Statement] = field(default_factory=list)  # From the locked cells.
    solutions: list[Statement] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.outline.name


@dataclass
class Master:
    name: str  # In the gradebook. A checkpoint has a name of its own.
    assignment: str  # Its folder in source/.
    notebooks: list[MasterNotebook] = field(default_factory=list)
    tests: list[Test] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    headings: dict[str, str] = field(default_factory=dict)  # Above each task and question.
    warnings: list[str] = field(default_factory=list)

    @property
    def tasks(self) -> list[str]:
        return [task for notebook in self.notebooks for task in notebook.outline.tasks]

    @cached_property
    def cell_notebooks(self) -> dict[str, str]:
        """The notebook of each cell that gets a mark."""
        graded: list[Test | Question] = [*self.tests, *self.questions]
        return {cell.id: cell.notebook for cell in graded}

    @property
    def max_score(self) -> float:
        return sum(sum(cells.values()) for cells in self.points.values())

    @cached_property
    def points(self) -> dict[str, dict[str, float]]:
        """For each task and question that is worth points, in order: its cells' points."""
        cells: dict[str, dict[str, float]] = {}
        for notebook in self.notebooks:
            for task in notebook.outline.tasks:
                cells[task] = {test.id: test.points for test in self.tests_of(task)}
            cells |= {q.id: {q.id: q.points} for q in self.questions if q.notebook == notebook.name}
        return {name: points for name, points in cells.items() if any(points.values())}

    @cached_property
    def edition(self) -> str:
        """Changes when the tasks or their visible checks do."""
        visible = json.dumps([self.tasks, [test.visible_source for test in self.tests]])
        return hashlib.sha256(visible.encode()).hexdigest()[:8]

    @cached_property
    def tests_digest(self) -> str:
        """Changes when any test or its points do."""
        tests = json.dumps([[test.id, test.points, test.source] for test in self.tests])
        return hashlib.sha256(tests.encode()).hexdigest()[:8]

    def tests_of(self, task: str) -> list[Test]:
        return [test for test in self.tests if test.task == task]


def read_master(folder: Path) -> Master:
    master = Master(folder.name, folder.name)
    # What a test cell may draw on: all code above it but the answers, with and without the hidden.
    above: list[Statement] = []
    visible_above: list[Statement] = []
    for path in sorted(folder.glob("*.ipynb")):
        notebook = _read_notebook(path)
        master.notebooks.append(notebook)
        heading = ""
        for cell, raw in zip(notebook.cells, notebook.document["cells"], strict=True):
            marks = raw.get("metadata", {}).get("nbgrader", {})
            points = float(marks.get("points", 0))
            if marks.get("solution") or marks.get("task"):
                master.headings[cell.grade_id] = heading
            elif not cell.is_code:
                heading = (HEADING.findall(cell.source) or [heading])[-1]
            if marks.get("task") or (marks.get("grade") and marks.get("solution")):
                notebook.outline.questions.append(cell.grade_id)
                master.questions.append(Question(cell.grade_id, notebook.name, points, cell.source))
            elif cell.is_code and marks.get("solution"):
                _add_task(notebook, cell)
            elif cell.is_code:
                visible = HIDDEN_TESTS.sub("", cell.source)
                if marks.get("grade"):
                    master.tests.append(_test(master, cell, points, above, visible, visible_above))
                elif marks.get("locked"):
                    notebook.given += [replace(s, cell=-1) for s in parse_cell(cell.source)]
                elif check := re.search(r"^(assert |with check\().*", cell.source, re.M):
                    master.warnings.append(
                        f"`{check[0]}` in {notebook.name} earns no points. To grade it, make "
                        "its cell 'Autograder tests' in nbgrader's Create Assignment panel."
                    )
                above += parse_cell(cell.source)
                visible_above += parse_cell(visible)
        graded: list[Test | Question] = [*master.tests, *master.questions]
        optional = not any(cell.points for cell in graded if cell.notebook == notebook.name)
        notebook.outline = replace(notebook.outline, optional=optional)
    ids = [*master.tasks, *(test.id for test in master.tests), *(q.id for q in master.questions)]
    if repeated := {name for name in ids if ids.count(name) > 1}:
        raise CourseError(f"Two cells of {folder.name} have the ID {min(repeated)}. Rename one.")
    return master


def _read_notebook(path: Path) -> MasterNotebook:
    try:
        cells = parse_notebook(path.read_bytes(), path.name).cells
    except NotANotebook as reason:
        raise CourseError(f"{path} {reason}. Restore it, or move it out of source/.") from None
    title = next((cell.source.partition("\n")[0] for cell in cells if cell.source), path.stem)
    outline = NotebookOutline(path.stem, title, [], [], optional=False)
    return MasterNotebook(outline, json.loads(path.read_bytes()), cells)


def _add_task(notebook: MasterNotebook, cell: Cell) -> None:
    statements = parse_cell(SOLUTION_MARKERS.sub("", cell.source))
    if not any(s.kind == "definition" and cell.grade_id in s.binds for s in statements):
        raise CourseError(
            f"The answer cell {cell.grade_id} in {notebook.name} doesn't define a function of that "
            "name. Give the cell its function's name as its ID, and mend any syntax error."
        )
    notebook.outline.tasks.append(cell.grade_id)
    notebook.solutions += statements


def _test(
    master: Master,
    cell: Cell,
    points: float,
    above: list[Statement],
    visible: str,
    visible_above: list[Statement],
) -> Test:
    notebook = master.notebooks[-1].name
    try:
        source, uses = _standalone(cell.source, above)
        visible_source, _ = _standalone(visible, visible_above)
    except SyntaxError as error:
        raise CourseError(
            f"Mend line {error.lineno} of the test cell {cell.grade_id} in {notebook}: {error.msg}."
        ) from None
    name, _, aspect = cell.grade_id.removeprefix("test_").partition("__")
    checked = re.search(r'check\(\s*"(\w+)",\s*"(.*?)"', visible)
    called = [task for task in master.tasks if task in uses or (checked and task == checked[1])]
    if not master.tasks:
        raise CourseError(f"Move the test cell {cell.grade_id} in {notebook} below its answer.")
    task = name if name in master.tasks else (called or master.tasks)[-1]
    behaviour = checked[2] if checked else aspect.replace("_", " ") or "passes a further test"
    calls = frozenset([task, *called])
    return Test(cell.grade_id, notebook, task, points, behaviour, source, visible_source, calls)


def _standalone(source: str, above: list[Statement]) -> tuple[str, set[str]]:
    """A cell's source, after the statements that it needs; and all the names that they use."""
    cell = describe(ast.parse(source), source)
    needed = select({"": above}, cell.uses - cell.binds).get("", [])
    prelude = dict.fromkeys(statement.source for statement in needed)
    return "\n".join([*prelude, source]), set(cell.uses).union(*(s.uses for s in needed))
