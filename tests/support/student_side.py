"""Fixtures for the students' side: right answers, a student's folder, and a real JupyterLab."""

import json
import linecache
import re
import time
from contextlib import ExitStack
from itertools import count
from pathlib import Path

import pytest

from hangman_lab.checks.setting import checking
from tests.support.handouts import write_handout
from tests.support.jupyter_driver import serving
from tests.support.widget_driver import outline_of

ROOT = Path(__file__).parents[2]
_cell_numbers = count()


@pytest.fixture(scope="session")
def answers():
    """Each task's right answer, as the source of its cell in the first assignment's masters."""
    found = {}
    for path in sorted((ROOT / "source" / "clever_hangman").glob("*.ipynb")):
        for cell in json.loads(path.read_text(encoding="utf-8"))["cells"]:
            marks = cell["metadata"].get("nbgrader", {})
            if cell["cell_type"] == "code" and marks.get("solution"):
                found[marks["grade_id"]] = re.sub(r" *### .*\n?", "", "".join(cell["source"]))
    return found


class Kernel(dict):
    """A notebook's globals."""

    def run(self, source):
        file = f"<cell {next(_cell_numbers)}>"
        linecache.cache[file] = (0, None, source.splitlines(keepends=True), file)
        code = compile(source, file, "exec")
        self.setdefault("_ih", []).append(source)  # IPython's list of the cells that have run.
        exec(code, self)


@pytest.fixture
def kernel(answers):
    """The globals of a notebook with every task right. `kernel.run(source)` runs one more cell."""
    names = Kernel(__name__="__main__")
    for source in answers.values():
        names.run(source)
    return names


@pytest.fixture
def checked(kernel):
    """The same notebook, in which the lab can run each task's checks, as in a student's folder."""
    kernel.run("import random")
    with checking(outline=outline_of("clever_hangman"), clock=time.process_time):
        yield kernel


@pytest.fixture(scope="module")
def student_folder(tmp_path_factory):
    """A function that copies an assignment's handout, and returns the copy's path."""

    def copy(assignment="clever_hangman"):
        folder = tmp_path_factory.mktemp("student") / assignment
        return write_handout(assignment, folder)

    return copy


@pytest.fixture(scope="module")
def jupyter_lab(tmp_path_factory):
    """A function that starts JupyterLab on a folder: `jupyter_lab(folder).open(page, name)`."""
    with ExitStack() as servers:
        yield lambda folder: servers.enter_context(serving(folder, tmp_path_factory.mktemp("lab")))
