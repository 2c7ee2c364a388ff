"""A one-notebook assignment of an instructor's own, in a course that starts as an empty folder."""

import json

from autograder.build.proof import proved_handout
from autograder.course.files import write_whole
from autograder.course.folder import open_course
from tests.support.tiny_assignment import cell, notebook

ANSWER = '''def fits(word: str, space: int) -> bool:
    """Return whether the word, with a space after it, fits in `space` columns."""
    ### BEGIN SOLUTION
    columns_needed = len(word) + len(" ")
    return columns_needed <= space
    ### END SOLUTION'''
TEST = """with check("fits", "counts the space") as case:
    case("at", 3, gives=True)
    case("at", 2, gives=False)
    ### BEGIN HIDDEN TESTS
    case("marmalade", 9, gives=False)
    ### END HIDDEN TESTS"""


def graded(source, grade_id="test_fits", points=2):
    return cell(source, grade_id, grade=True, locked=True, points=points)


class SmallLab:
    def __init__(self, root, *more_cells, answer=ANSWER, test=TEST):
        self.root, self.source = root, root / "source" / "columns"
        write_whole(root / "nbgrader_config.py", "c = get_config()\n")
        setup = cell("from hangman_lab import check, predict", "setup", locked=True)
        cells = [setup, cell(answer, "fits", solution=True), graded(test), *more_cells]
        self.add("lab_1.ipynb", notebook(*cells))

    def add(self, name, content):
        write_whole(self.source / name, content)
        return self

    def predicts(self, **entry):
        texts = {"why": "It does.", "nudge": "Count again."}
        return self.add("predictions.json", json.dumps({"cat": texts | entry}))

    @property
    def master(self):
        return open_course(self.root).master("columns")

    def handout(self):
        return proved_handout(open_course(self.root), self.master)
