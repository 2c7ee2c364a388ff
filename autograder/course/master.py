"""An assignment's master notebooks, read as tasks, tests, written questions and solutions."""

import ast
import hashlib
import json
import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from autograder.course.errors import CourseError
from autograder.course.markers import SOLUTION_MARKERS, marker_fault, with_no_empty_block
from autograder.course.questions import HEADING, Question, is_question, read_questions
from autograder.course.test_cells import CodeAbove, Test, UnusableTest, read_test
from hangman_lab.notebooks.names import Statement, needed_for
from hangman_lab.notebooks.saved import NotANotebook, parse_notebook
from hangman_lab.notebooks.statements import Cell, checks_in, parse_cell
from hangman_lab.outline import NotebookOutline, Outline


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

    def roles(self, index: int) -> dict[str, Any]:
        """What nbgrader's Create Assignment panel has set for a cell."""
        return dict(self.document["cells"][index].get("metadata", {}).get("nbgrader", {}))

    def place(self, index: int) -> str:
        """How a message names a cell. JupyterLab's status bar counts cells in the same way."""
        cell = self.cells[index]
        label = cell.grade_id or cell.source.strip().partition("\n")[0][:40]
        return f"{self.name}.ipynb, cell {index + 1} ({label})"


@dataclass
class Master:
    name: str  # In the gradebook. A checkpoint has a name of its own.
    assignment: str  # Its folder in source/.
    notebooks: list[MasterNotebook] = field(default_factory=list)
    tests: list[Test] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    headings: dict[str, str] = field(default_factory=dict)  # Above each task and question.
    later: list[NotebookOutline] = field(default_factory=list)  # Those after a checkpoint.
    warnings: list[str] = field(default_factory=list)

    @property
    def tasks(self) -> list[str]:
        return [task for notebook in self.notebooks for task in notebook.outline.tasks]

    @property
    def code_cells(self) -> dict[str, str]:
        """Each one's source, by its place."""
        cells = [(n, index, cell) for n in self.notebooks for index, cell in enumerate(n.cells)]
        return {notebook.place(i): cell.source for notebook, i, cell in cells if cell.is_code}

    @cached_property
    def solution(self) -> list[Statement]:
        """The locked code and the answer cells of all the notebooks, as one program."""
        return [replace(s, notebook=n.name) for n in self.notebooks for s in n.given + n.solutions]

    @cached_property
    def outline(self) -> Outline:
        """What the students' engine may know of the assignment."""
        cells = [cell for notebook in self.notebooks for cell in notebook.cells]
        return Outline(
            self.assignment,
            [notebook.outline for notebook in self.notebooks],
            checks={t: [test.visible_source for test in self.tests_of(t)] for t in self.tasks},
            headings=self.headings,
            parameters={c.grade_id: _parameters(c) for c in cells if c.grade_id in self.tasks},
            given={
                name: notebook.name
                for notebook in self.notebooks
                for statement in notebook.given
                for name in sorted(statement.binds)
            },
        )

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

    def checkpoint(self, name: str, through: str) -> "Master":
        """The notebooks as far as `through`, under a name of their own."""
        names = [notebook.name for notebook in self.notebooks]
        names = names[: names.index(through.removesuffix(".ipynb")) + 1]
        part = replace(
            self,
            name=name,
            notebooks=self.notebooks[: len(names)],
            tests=[test for test in self.tests if test.notebook in names],
            questions=[question for question in self.questions if question.notebook in names],
            later=[notebook.outline for notebook in self.notebooks[len(names) :]],
        )
        part.edition = self.edition  # Students have the whole assignment's handout.
        return part


def _parameters(answer: Cell) -> list[str]:
    definitions = [
        ast.parse(s.source).body[0] for s in parse_cell(answer.source) if s.kind == "definition"
    ]
    return [
        parameter.arg
        for node in definitions
        if isinstance(node, ast.FunctionDef) and node.name == answer.grade_id
        for parameter in node.args.posonlyargs + node.args.args
    ]


def read_master(folder: Path) -> Master:
    master = Master(folder.name, folder.name)
    above = CodeAbove()
    places: dict[str, str] = {}  # Where each ID was met.
    for path in sorted(folder.glob("[!.]*.ipynb")):
        notebook = _read_notebook(path)
        master.notebooks.append(notebook)
        heading = ""
        for index, cell in enumerate(notebook.cells):
            place, roles = notebook.place(index), notebook.roles(index)
            if fault := marker_fault(cell.source, cell.is_code):
                raise CourseError(f"Fix {place}: {fault}")
            counts = roles.get("grade") or roles.get("solution") or roles.get("task")
            if counts and places.setdefault(cell.grade_id, place) != place:
                raise CourseError(
                    f"Two cells have one ID: {places[cell.grade_id]}, and {place}. "
                    "Rename one or, if a notebook is only a copy, move it out of source/."
                )
            if roles.get("solution") or roles.get("task"):
                master.headings[cell.grade_id] = heading
            elif not cell.is_code:
                heading = (HEADING.findall(cell.source) or [heading])[-1]
            _add_cell(master, index, above)
    cells = {n.name: [(c, n.roles(i)) for i, c in enumerate(n.cells)] for n in master.notebooks}
    master.questions = read_questions(cells, master.tasks)
    master.headings |= {question.id: question.heading for question in master.questions}
    graded: list[Test | Question] = [*master.tests, *master.questions]
    for notebook in master.notebooks:
        optional = not any(cell.points for cell in graded if cell.notebook == notebook.name)
        notebook.outline = replace(notebook.outline, optional=optional)
    return master


def _read_notebook(path: Path) -> MasterNotebook:
    try:
        cells = parse_notebook(path.read_bytes(), path.name).cells
    except NotANotebook as reason:
        raise CourseError(f"{path} {reason}. Restore it, or move it out of source/.") from None
    cells = [replace(cell, source=with_no_empty_block(cell.source)) for cell in cells]
    title = next((cell.source.partition("\n")[0] for cell in cells if cell.source), path.stem)
    outline = NotebookOutline(path.stem, title, [], [], optional=False)
    return MasterNotebook(outline, json.loads(path.read_bytes()), cells)


def _add_cell(master: Master, index: int, above: CodeAbove) -> None:
    """Take in a cell of the notebook that is being read."""
    notebook = master.notebooks[-1]
    cell, roles, place = notebook.cells[index], notebook.roles(index), notebook.place(index)
    points = roles.get("points", 0)
    if not re.fullmatch(r"\d+\.?\d*", str(points)):
        raise CourseError(f"Fix {place}: its points must be a number, 0 or more.")
    if is_question(roles):
        notebook.outline.questions.append(cell.grade_id)
    elif cell.is_code and roles.get("solution"):
        statements = parse_cell(SOLUTION_MARKERS.sub("", cell.source))
        if not any(s.kind == "definition" and cell.grade_id in s.binds for s in statements):
            raise CourseError(
                f"Fix {place}: it doesn't define a function of that name. Give an answer cell "
                "its function's name as its ID, and fix any syntax error."
            )
        notebook.outline.tasks.append(cell.grade_id)
        notebook.solutions += statements
    elif cell.is_code:
        if roles.get("grade"):
            try:
                test = read_test(cell, notebook.name, float(points), master.tasks, above)
            except UnusableTest as fault:
                raise CourseError(f"Fix {place}: {fault}") from None
            master.tests.append(test)
        elif roles.get("locked"):
            notebook.given += [replace(s, cell=-1) for s in parse_cell(cell.source)]
        elif checks_in(cell.source) or re.search("^assert ", cell.source, re.M):
            master.warnings.append(
                f"The test in {place} earns no points. To grade it, make its cell "
                "'Autograded tests' in nbgrader's Create Assignment panel."
            )
        above.add(cell.source)


def solution_source(master: Master) -> str:
    """The answer cells, after the imports and constants that they need."""
    needed = needed_for(master.tasks, master.solution)
    imports = sorted({s.source for s in needed if s.kind == "import"})
    others = [s.source for s in needed if s.kind != "import"]
    return "\n\n\n".join(["\n".join(imports), *others]) + "\n"


def run_solutions(source: str) -> dict[str, Any]:
    names: dict[str, Any] = {"__name__": "solutions"}
    exec(source, names)
    return names
