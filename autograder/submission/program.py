"""Join a student's notebooks into the one program that the judge runs."""

from bisect import bisect_right
from dataclasses import replace
from functools import lru_cache

from autograder.course.master import Master
from autograder.submission.notebooks import Notebooks
from hangman_lab.notebooks.names import (
    ANY_NAME,
    REACH_ANY_NAME,
    Statement,
    bound_by,
    needed_for,
    used_by,
)
from hangman_lab.notebooks.saved import MAX_CELLS
from hangman_lab.notebooks.statements import checks_in, parse_cell

_MAY_WRITE_A_FILE = frozenset({"open", "Path", "get_ipython"})


def join(found: Notebooks, master: Master) -> tuple[list[Statement], dict[str, list[int]]]:
    """The statements of all the notebooks, in order; and each task's places among them.

    Locked code that the student deleted is put back at the top of its file.
    """
    program: list[Statement] = []
    used = found.used
    for notebook in master.notebooks:
        saved = used.get(notebook.name)
        statements = saved.statements(master.tasks) if saved else []
        present = {statement.source for statement in statements}
        deleted = [statement for statement in notebook.given if statement.source not in present]
        if not saved and notebook.name in found.copies and program:  # In the file before it.
            first = next(i for i, s in enumerate(program) if s.notebook == program[-1].notebook)
            program[first:first] = [replace(s, notebook=program[-1].notebook) for s in deleted]
        else:
            program += [replace(s, notebook=notebook.name) for s in deleted + statements]
    unused = _unused_examples(program, master)
    program = [statement for statement in program if statement.source not in unused]
    places = _places(program, found, master)
    given = {statement.source for notebook in master.notebooks for statement in notebook.given}
    return [replace(s, cell=-1) if s.source in given else s for s in program], places


def _unused_examples(statements: list[Statement], master: Master) -> set[str]:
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


def _places(program: list[Statement], found: Notebooks, master: Master) -> dict[str, list[int]]:
    order = {notebook.name: index for index, notebook in enumerate(master.notebooks)}
    cells = [(order[statement.notebook], statement.cell) for statement in program]
    tested = {test.id: test.task for test in master.tests}
    ends = {
        task: [(order[n.name], MAX_CELLS)] for n in master.notebooks for task in n.outline.tasks
    }
    checked: set[str] = set()
    for name, saved in found.used.items():
        for index, cell in enumerate(saved.cells):
            checks = _checked_in(cell.source) if cell.is_code else frozenset()
            checks = (checks | {tested.get(cell.grade_id, "")}) - checked
            checked |= checks
            for task in ends.keys() & {cell.grade_id, *checks}:
                ends[task].append((order[name], index))
    # Each place may cost a run of the task's tests, so an answer pasted many times gets only a few.
    return {
        task: [bisect_right(cells, end) for end in places[:3] + places[-2:]]
        for task, places in ends.items()
    }


@lru_cache(maxsize=1024)
def _checked_in(source: str) -> frozenset[str]:
    return frozenset(check.task for check in (checks_in(source) if "check" in source else []))
