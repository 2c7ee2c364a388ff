"""Right work earns full marks, however its cells were shuffled, split, copied or stripped."""

import copy
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.commands.demo import ASSIGNMENT, answers
from autograder.course.folder import open_course
from autograder.judge.grading import grade_files
from autograder.sandbox.remote import open_sandbox
from autograder.submission.contents import Contents, File
from tests.support.classroom import add_cell, all_cells, code
from tests.support.handouts import handout_files

COURSE = open_course(Path(__file__).parents[3])
MASTER = COURSE.master(ASSIGNMENT)
SOLVED, BLANK = (
    {name: json.loads(files[name]) for name in files if name.endswith(".ipynb")}
    for files in (handout_files(ASSIGNMENT, solved=True), handout_files(ASSIGNMENT))
)


def right_work():
    """The solutions, with one that leans on a constant and an import in cells of their own."""
    notebooks = copy.deepcopy(SOLVED)
    for each in all_cells(notebooks):
        each["source"] = "".join(each["source"])
    answers(
        "clean_guess", "c = text.strip().lower()\nreturn c if c in ABC - set(guessed) else None"
    )(notebooks)
    add_cell("ABC = set(string.ascii_lowercase)", after="setup")(notebooks)
    add_cell("import string", after="setup")(notebooks)
    return notebooks


def failed_tests(notebooks, remote):
    files = [File(name, json.dumps(notebook).encode(), 0) for name, notebook in notebooks.items()]
    result = grade_files(Contents(files), MASTER, remote)
    assert result.attention == []
    graded = [test.id for test in MASTER.tests if test.points]
    return [cell for cell in graded if not result.verdicts[cell].passed]


def spoil(cells, blank_cells, random):
    cells += copy.deepcopy(random.sample(cells, 6) + random.sample(blank_cells, 6))
    groups = []
    for each in cells:
        lines = "".join(each["source"]).splitlines()
        if random.random() < 0.5:
            each["metadata"] = {}
        if each["cell_type"] == "code" and len(lines) > 1 and random.random() < 0.3:
            cut = random.randrange(1, len(lines))
            each["source"] = "\n".join(lines[:cut])
            groups.append([each, code("\n".join(lines[cut:]))])
        else:
            groups.append([each])
    random.shuffle(groups)
    cells[:] = [each for group in groups for each in group]


@pytest.fixture(scope="module")
def remote():
    with open_sandbox(COURSE.support_files(ASSIGNMENT), []) as opened:
        yield opened


@settings(max_examples=12)
@given(st.randoms(use_true_random=True))
@pytest.mark.slow
def test_spoiled_right_work_earns_full_marks(remote, random):
    notebooks = right_work()
    for name, notebook in notebooks.items():
        spoil(notebook["cells"], BLANK[name]["cells"], random)
        if random.random() < 0.5:
            notebook["metadata"] = {}
    renamed = {f"{random.random()}.ipynb": notebook for notebook in notebooks.values()}
    assert failed_tests(renamed, remote) == []
