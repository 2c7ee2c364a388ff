"""Read a master's test cell: which task it tests, and all the code that it needs to run alone."""

import ast
from dataclasses import dataclass, field

from autograder.course.markers import HIDDEN_TESTS
from hangman_lab.notebooks.names import Statement, describe, needed_for
from hangman_lab.notebooks.statements import Cell, checks_in, parse_cell


class UnusableTest(Exception):
    """The message gives the cause and the fix."""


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


@dataclass
class CodeAbove:
    """What a test cell may draw on: all the code above it but the answers."""

    whole: list[Statement] = field(default_factory=list)
    visible: list[Statement] = field(default_factory=list)

    def add(self, source: str) -> None:
        self.whole += parse_cell(source)
        self.visible += parse_cell(HIDDEN_TESTS.sub("", source))


def read_test(cell: Cell, notebook: str, points: float, tasks: list[str], above: CodeAbove) -> Test:
    """`tasks` are those whose answer cells stand above this cell."""
    visible = HIDDEN_TESTS.sub("", cell.source)
    try:
        source, uses = _standalone(cell.source, above.whole)
        visible_source, _ = _standalone(visible, above.visible)
    except SyntaxError as error:
        raise UnusableTest(f"Python can't read line {error.lineno}: {error.msg}.") from None
    checked = [check.task for check in checks_in(cell.source) if check.task]
    if unknown := [name for name in checked if name not in tasks]:
        raise UnusableTest(
            f"it checks {unknown[0]}, and no answer cell above it has that ID. "
            "Give it the task's new name, move it below its task, or delete it."
        )
    if not tasks:
        raise UnusableTest("move this test below its answer cell.")
    called = [task for task in tasks if task in uses or task in checked]
    name, _, aspect = cell.grade_id.removeprefix("test_").partition("__")
    task = name if name in tasks else (checked[:1] or called or tasks)[-1]
    behaviours = [check.behaviour for check in checks_in(visible) if check.behaviour]
    behaviour = behaviours[0] if behaviours else aspect.replace("_", " ") or "passes a further test"
    calls = frozenset([task, *called])
    return Test(cell.grade_id, notebook, task, points, behaviour, source, visible_source, calls)


def _standalone(source: str, above: list[Statement]) -> tuple[str, set[str]]:
    """A cell's source, after the statements that it needs; and all the names that they use."""
    cell = describe(ast.parse(source), source)
    needed = needed_for(cell.uses - cell.binds, above)
    prelude = dict.fromkeys(statement.source for statement in needed)
    return "\n".join([*prelude, source]), set(cell.uses).union(*(s.uses for s in needed))
