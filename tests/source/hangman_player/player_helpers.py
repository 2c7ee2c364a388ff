"""The second assignment, solved, for the tests that begin with test_player."""

import pytest

from tests.support.bench import solution_of
from tests.support.handouts import COURSE
from tests.support.student_side import ROOT, Kernel

MASTER = COURSE.master("hangman_player")


@pytest.fixture(name="solved")
def solved_kernel(monkeypatch):
    """A notebook's globals, with every given cell and every solution run."""
    monkeypatch.chdir(ROOT)  # The lexicon is at data/lexicon.txt here too.
    names = Kernel(__name__="__main__")
    for notebook in MASTER.notebooks:
        for statement in notebook.given:
            if "load_earlier" not in statement.uses:
                names.run(statement.source)
        for task in notebook.outline.tasks:
            names.run(solution_of(task, MASTER))
    return names
