"""A master's cells: what each is for, and what a test cell needs to run by itself."""

import ast
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from autograder.course.errors import CourseError
from autograder.course.markers import HIDDEN_TESTS
from hangman_lab.notebooks.names import describe, needed_for, used_by
from hangman_lab.notebooks.statements import Cell, checks_in, parse_cell


@dataclass(frozen=True, kw_only=True)
class MasterCell(Cell):
    notebook: str
    number: int  # From 1, as JupyterLab's status bar counts.
    roles: dict[str, Any]  # What nbgrader's Create Assignment panel has set, as in {"points": 4}.
    tags: list[str]

    @cached_property
    def kind(self) -> Literal["question", "text", "answer", "test", "given", "example"]:
        """A person marks a question. An answer is a task's code, and given code is read-only."""
        if self.roles.get("task") or (self.roles.get("grade") and self.roles.get("solution")):
            return "question"
        if not self.is_code:
            return "text"
        if self.roles.get("solution"):
            return "answer"
        if self.roles.get("grade"):
            return "test"
        return "given" if self.roles.get("locked") else "example"

    @property
    def points(self) -> float:
        return float(self.roles.get("points", 0)) if self.kind in ("test", "question") else 0

    @cached_property
    def visible_source(self) -> str:
        return HIDDEN_TESTS.sub("", self.source)

    @property
    def place(self) -> str:
        """How a message names it, as in "lab_1.ipynb, cell 3 (test_fits)"."""
        label = self.grade_id or self.source.strip().partition("\n")[0][:40]
        return f"{self.notebook}.ipynb, cell {self.number} ({label})"

    def fault(self, message: str) -> CourseError:
        return CourseError(f"Fix {self.place}: {message}")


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


def read_test(cell: MasterCell, above: Sequence[MasterCell]) -> Test:
    """A test may call the tasks above it, and use what any other code above it sets."""
    tasks = [each.grade_id for each in above if each.kind == "answer"]
    code = [each for each in above if each.kind in ("test", "given", "example")]
    try:
        source, uses = _standalone(cell.source, (each.source for each in code))
        visible, _ = _standalone(cell.visible_source, (each.visible_source for each in code))
    except SyntaxError as error:
        raise cell.fault(f"Python can't read line {error.lineno}: {error.msg}.") from None
    checked = [check.task for check in checks_in(cell.source) if check.task]
    if unknown := [name for name in checked if name not in tasks]:
        raise cell.fault(
            f"it checks {unknown[0]}, and no answer cell above it has that ID. "
            "Give it the task's new name, move it below its task, or delete it."
        )
    if not tasks:
        raise cell.fault("move this test below its answer cell.")
    called = [task for task in tasks if task in uses or task in checked]
    # The ID test_fits__long_word names its task. Failing that, the cell's code or its place does.
    name, _, aspect = cell.grade_id.removeprefix("test_").partition("__")
    task = name if name in tasks else (checked[:1] or called or tasks)[-1]
    behaviours = [check.behaviour for check in checks_in(cell.visible_source) if check.behaviour]
    behaviour = behaviours[0] if behaviours else aspect.replace("_", " ") or "passes a further test"
    calls = frozenset([task, *called])
    return Test(cell.grade_id, cell.notebook, task, cell.points, behaviour, source, visible, calls)


def _standalone(source: str, above: Iterable[str]) -> tuple[str, set[str]]:
    """A cell's source, after the statements that it needs; and all the names that they use."""
    cell = describe(ast.parse(source), source)
    needed = needed_for(cell.uses - cell.binds, [s for each in above for s in parse_cell(each)])
    prelude = dict.fromkeys(statement.source for statement in needed)
    return "\n".join([*prelude, source]), used_by([cell, *needed])
