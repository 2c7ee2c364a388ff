"""A course to test in, and ways to spoil a student's notebooks."""

import copy
import csv
import html
import json
import shutil
import sysconfig
from pathlib import Path

from autograder.commands.demo import ASSIGNMENT, hand_in
from tests.support.commands import run_hangman

SCRIPTS = Path(sysconfig.get_path("scripts"))


class Classroom:
    def __init__(self, root, assignment=ASSIGNMENT):
        self.root, self.assignment = root, assignment

    def hangman(self, *arguments, succeeds=True):
        """Run the command in the course, and return all that it printed."""
        exit_code, output = run_hangman(arguments, self.root)
        assert (exit_code == 0) == succeeds and "Traceback" not in output, output
        return output

    def grade(self, *arguments, succeeds=True):
        """With one worker, unless the arguments ask for more: the other tests need a core too."""
        return self.hangman("grade", self.assignment, "--jobs", 1, *arguments, succeeds=succeeds)

    def hand_in(self, student, *changes):
        """Right work, after each change to its notebooks. Returns the student's folder."""
        return hand_in(self.root, student, changes, self.assignment)

    def configure(self, line):
        with (self.root / "nbgrader_config.py").open("a") as config:
            config.write(f"\n{line}\n")

    def edit_masters(self, change):
        paths = sorted((self.root / "source" / self.assignment).glob("*.ipynb"))
        notebooks = {path.name: json.loads(path.read_bytes()) for path in paths}
        for each in all_cells(notebooks):
            each["source"] = "".join(each["source"])
        change(notebooks)
        for path in paths:
            path.write_text(json.dumps(notebooks[path.name]))

    def drop_the_second_assignment(self):
        """A build is then much quicker."""
        shutil.rmtree(self.root / "source" / "hangman_player")

    def gradebook(self):
        from nbgrader.api import Gradebook

        return Gradebook(f"sqlite:///{self.root / 'gradebook.db'}", "hangman")

    def grades(self):
        with (self.root / "grades" / self.assignment / "grades.csv").open(encoding="utf-8") as file:
            return {row["student"]: row for row in csv.DictReader(file)}

    def feedback_page(self, student):
        return min((self.root / "feedback" / student / self.assignment).glob("*.html"))

    def feedback(self, student):
        return html.unescape(self.feedback_page(student).read_text(encoding="utf-8"))


def all_cells(notebooks):
    return [cell for notebook in notebooks.values() for cell in notebook["cells"]]


def locate(notebooks, grade_id):
    """The list of cells that holds this one, and its index there."""
    return next(
        (notebook["cells"], index)
        for notebook in notebooks.values()
        for index, cell in enumerate(notebook["cells"])
        if cell["metadata"].get("nbgrader", {}).get("grade_id") == grade_id
    )


def cell(notebooks, grade_id):
    cells, index = locate(notebooks, grade_id)
    return cells[index]


def code(source):
    return {"cell_type": "code", "metadata": {}, "source": source, "outputs": []}


# Each of these returns a change.


def rewrite(grade_id, source):
    """Give a cell a new source, in which OLD stands for the old one."""

    def change(notebooks):
        found = cell(notebooks, grade_id)
        found["source"] = source.replace("OLD", found["source"])

    return change


def begin_with(task, lines):
    """Put lines at the start of a task's function, and keep the rest of it."""

    def change(notebooks):
        found = cell(notebooks, task)
        start = "".join(f"    {line}\n" for line in lines.splitlines())
        found["source"] = found["source"].replace('    """', f'{start}    """', 1)

    return change


def add_cell(source, after):
    def change(notebooks):
        cells, index = locate(notebooks, after)
        cells.insert(index + 1, code(source))

    return change


def add_last(source):
    def change(notebooks):
        for notebook in notebooks.values():
            notebook["cells"].append(code(source))

    return change


def paste_twice(grade_id):
    def change(notebooks):
        cells, index = locate(notebooks, grade_id)
        cells.insert(index, copy.deepcopy(cells[index]))

    return change


def delete(grade_id):
    def change(notebooks):
        cells, index = locate(notebooks, grade_id)
        del cells[index]

    return change


def add_test(grade_id, source, after, points=2):
    """For the masters: a new test cell."""

    def change(notebooks):
        cells, index = locate(notebooks, after)
        new = copy.deepcopy(cells[index]) | {"source": source, "id": grade_id}
        new["metadata"]["nbgrader"] |= {"grade_id": grade_id, "points": points}
        cells.insert(index + 1, new)

    return change
