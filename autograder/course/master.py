"""An assignment's master notebooks, read as tasks, tests, written questions and solutions."""

import ast
import hashlib
import json
import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from autograder.course.cells import MasterCell, Test, read_test
from autograder.course.errors import CourseError
from autograder.course.markers import SOLUTION_MARKERS, marker_fault, with_no_empty_block
from autograder.course.questions import HEADING, Question, read_questions
from hangman_lab.notebooks.names import Statement, needed_for
from hangman_lab.notebooks.saved import NotANotebook, parse_notebook
from hangman_lab.notebooks.statements import checks_in, parse_cell
from hangman_lab.outline import NotebookOutline, Outline

_GRADED = {"answer", "test", "question"}


@dataclass
class MasterNotebook:
    name: str
    document: dict[str, Any]  # Its JSON, with no outputs.
    cells: list[MasterCell]

    @cached_property
    def outline(self) -> NotebookOutline:
        return NotebookOutline(
            self.name,
            title=next((c.source.partition("\n")[0] for c in self.cells if c.source), self.name),
            tasks=[cell.grade_id for cell in self.cells if cell.kind == "answer"],
            questions=[cell.grade_id for cell in self.cells if cell.kind == "question"],
            optional=not any(cell.points for cell in self.cells),
        )

    @cached_property
    def given(self) -> list[Statement]:
        sources = [cell.source for cell in self.cells if cell.kind == "given"]
        return [replace(s, cell=-1) for source in sources for s in parse_cell(source)]

    @property
    def solutions(self) -> list[Statement]:
        return [s for cell in self.cells if cell.kind == "answer" for s in _solution_in(cell)]


@dataclass(eq=False)  # So that it can be a cache's key.
class Master:
    name: str  # In the gradebook. A checkpoint has a name of its own.
    assignment: str  # Its folder in source/.
    notebooks: list[MasterNotebook] = field(default_factory=list)
    tests: list[Test] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    later: list[NotebookOutline] = field(default_factory=list)  # Those after a checkpoint.

    @property
    def cells(self) -> list[MasterCell]:
        return [cell for notebook in self.notebooks for cell in notebook.cells]

    @property
    def tasks(self) -> list[str]:
        return [task for notebook in self.notebooks for task in notebook.outline.tasks]

    @cached_property
    def headings(self) -> dict[str, str]:
        """The heading above each task and question."""
        headings = {}
        for notebook in self.notebooks:
            heading = ""
            for cell in notebook.cells:
                if cell.kind == "text":
                    heading = (HEADING.findall(cell.source) or [heading])[-1]
                elif cell.kind in ("answer", "question"):
                    headings[cell.grade_id] = heading
        return headings | {question.id: question.heading for question in self.questions}

    @property
    def warnings(self) -> list[str]:
        return [
            f"The test in {cell.place} earns no points. To grade it, make its cell "
            "'Autograded tests' in nbgrader's Create Assignment panel."
            for cell in self.cells
            if cell.kind == "example"
            and (checks_in(cell.source) or re.search("^assert ", cell.source, re.M))
        ]

    @cached_property
    def solution(self) -> list[Statement]:
        """The locked code and the answer cells of all the notebooks, as one program."""
        return [replace(s, notebook=n.name) for n in self.notebooks for s in n.given + n.solutions]

    @cached_property
    def outline(self) -> Outline:
        """What the students' engine may know of the assignment."""
        return Outline(
            self.assignment,
            [notebook.outline for notebook in self.notebooks],
            checks={t: [test.visible_source for test in self.tests_of(t)] for t in self.tasks},
            headings=self.headings,
            parameters={c.grade_id: _parameters(c) for c in self.cells if c.kind == "answer"},
            given={
                name: notebook.name
                for notebook in self.notebooks
                for statement in notebook.given
                for name in sorted(statement.binds)
            },
        )

    @cached_property
    def graded_cells(self) -> dict[str, MasterCell]:
        """The tests and questions, by id."""
        return {cell.grade_id: cell for cell in self.cells if cell.kind in ("test", "question")}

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


def _solution_in(answer: MasterCell) -> tuple[Statement, ...]:
    return parse_cell(SOLUTION_MARKERS.sub("", answer.source))


def _parameters(answer: MasterCell) -> list[str]:
    nodes = [ast.parse(s.source).body[0] for s in _solution_in(answer) if s.kind == "definition"]
    return [
        parameter.arg
        for node in nodes
        if isinstance(node, ast.FunctionDef) and node.name == answer.grade_id
        for parameter in node.args.posonlyargs + node.args.args
    ]


def read_master(folder: Path) -> Master:
    notebooks = [_read_notebook(path) for path in sorted(folder.glob("[!.]*.ipynb"))]
    master = Master(folder.name, folder.name, notebooks)
    above: list[MasterCell] = []
    for cell in master.cells:
        _check_cell(cell, above)
        if cell.kind == "test":
            master.tests.append(read_test(cell, above))
        above.append(cell)
    master.questions = read_questions(master.cells)
    return master


def _read_notebook(path: Path) -> MasterNotebook:
    content = path.read_bytes()
    try:
        parsed = parse_notebook(content, path.name).cells
    except NotANotebook as reason:
        raise CourseError(f"{path} {reason}. Restore it, or move it out of source/.") from None
    document, cells = json.loads(content), []
    for number, (cell, stored) in enumerate(zip(parsed, document["cells"], strict=True), 1):
        stored["source"] = with_no_empty_block(cell.source)
        if cell.is_code:  # Running a master doesn't count as changing it.
            stored.update(outputs=[], execution_count=None)
        metadata, fields = stored.get("metadata", {}), vars(cell) | {"source": stored["source"]}
        roles, tags = metadata.get("nbgrader", {}), metadata.get("tags", [])
        cells.append(
            MasterCell(**fields, notebook=path.stem, number=number, roles=roles, tags=tags)
        )
    return MasterNotebook(path.stem, document, cells)


def _check_cell(cell: MasterCell, above: list[MasterCell]) -> None:
    if fault := marker_fault(cell.source, cell.is_code):
        raise cell.fault(fault)
    if not re.fullmatch(r"\d+\.?\d*", str(cell.roles.get("points", 0))):
        raise cell.fault("its points must be a number, 0 or more.")
    for other in above:
        if other.grade_id == cell.grade_id and {cell.kind, other.kind} <= _GRADED:
            raise CourseError(
                f"Two cells have one ID: {other.place}, and {cell.place}. "
                "Rename one or, if a notebook is only a copy, move it out of source/."
            )
    if cell.kind == "answer" and not any(
        s.kind == "definition" and cell.grade_id in s.binds for s in _solution_in(cell)
    ):
        raise cell.fault(
            "it doesn't define a function of that name. Give an answer cell "
            "its function's name as its ID, and fix any syntax error."
        )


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
