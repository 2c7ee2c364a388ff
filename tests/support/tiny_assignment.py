"""A one-notebook assignment, written inside a test, and work to grade against it."""

import re
import tempfile
from pathlib import Path

import nbformat
import pytest

from autograder.course.master import read_master
from autograder.judge.grading import grade_files
from autograder.sandbox.remote import open_sandbox
from autograder.submission.contents import Contents, File


@pytest.fixture(scope="module")
def remote(tmp_path_factory):
    """A sandbox whose one given file is data/numbers.txt."""
    tmp_path_factory.getbasetemp()  # Now, before the sandbox moves the temporary folder.
    with open_sandbox({"data/numbers.txt": b"1 2 3"}, []) as opened:
        yield opened


def cell(source, grade_id=None, **roles):
    made = {"cell_type": "code", "source": source, "outputs": [], "execution_count": None}
    unset = dict.fromkeys(["grade", "solution", "locked", "task"], False)
    nbgrader = unset | {"grade_id": grade_id, "schema_version": 3} | roles
    return nbformat.from_dict(made | {"metadata": {"nbgrader": nbgrader} if grade_id else {}})


def notebook(*cells):
    cells = [nbformat.from_dict(each | {"id": f"cell-{n}"}) for n, each in enumerate(cells)]
    return nbformat.writes(nbformat.v4.new_notebook(cells=cells))


def checks(task, *visible, hidden=()):
    """A test cell's source, with these lines in its `with` block."""
    marked = ["### BEGIN HIDDEN TESTS", *hidden, "### END HIDDEN TESTS"] if hidden else []
    return "\n    ".join([f'with check("{task}", "works") as case:', *visible, *marked])


class TinyAssignment:
    """Each source is a task's solution if it starts with `def`, or else a test of one point.

    The tests of a task are called TASK_1, TASK_2 and so on.
    """

    def __init__(self, *sources):
        self.cells = {"setup": cell("from hangman_lab import check", "setup", locked=True)}
        for source in sources:
            if defined := re.match(r"def (\w+)", source):
                task, count = defined[1], 0
                self.cells[task] = cell(source, task, solution=True)
            else:
                count += 1
                name = f"{task}_{count}"
                self.cells[name] = cell(source, name, grade=True, locked=True, points=1)
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "lab.ipynb").write_text(notebook(*self.cells.values()), "utf-8")
            self.master = read_master(Path(folder))

    def work(self, files=(), at_the_end="", **answers):
        """The solved notebook, with these answers in place of the solutions, and these files."""
        cells = [
            each | {"source": answers.get(name, each.source)} for name, each in self.cells.items()
        ]
        handed_in = {"lab.ipynb": notebook(*cells, cell(at_the_end)), **dict(files)}
        return Contents([File(name, text.encode(), 0) for name, text in handed_in.items()])

    def grade(self, remote, **work):
        result = grade_files(self.work(**work), self.master, remote)
        assert not result.fault
        return result


def failed(result):
    return [test for test, verdict in result.verdicts.items() if not verdict.passed]
