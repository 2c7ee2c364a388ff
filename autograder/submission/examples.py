"""The handout's own examples, which the grader leaves out unless a student's code builds on one."""

from autograder.course.master import Master
from hangman_lab.notebooks.names import (
    ANY_NAME,
    REACH_ANY_NAME,
    Statement,
    bound_by,
    needed_for,
    used_by,
)
from hangman_lab.notebooks.statements import parse_cell

_MAY_WRITE_A_FILE = frozenset({"open", "Path", "get_ipython"})


def unused_examples(statements: list[Statement], master: Master) -> set[str]:
    """The sources of our unchanged examples and imports that no other statement mentions.

    Some examples work through the whole dictionary, which takes longer than all the tests.
    """
    tasks = set(master.tasks)
    given = {s.source for n in master.notebooks for s in n.given if s.kind != "import"}
    ours = {
        statement.source
        for notebook in master.notebooks
        for cell in notebook.cells
        if cell.is_code and cell.grade_id not in tasks
        for statement in parse_cell(cell.source)
        if statement.source not in given and statement.uses.isdisjoint(_MAY_WRITE_A_FILE)
    }
    others = [statement for statement in statements if statement.source not in ours]
    mentioned = used_by(others) | bound_by(others)
    if ANY_NAME in mentioned or mentioned & REACH_ANY_NAME:
        return set()
    examples = [statement for statement in statements if statement.source in ours]
    return ours - {statement.source for statement in needed_for(mentioned, examples)}
