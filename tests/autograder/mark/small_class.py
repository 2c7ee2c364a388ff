"""An instructor's own small assignment, with a class that has handed it in."""

import html
import json
import re
import secrets
import subprocess
import sys
from contextlib import contextmanager

from tests.support.classroom import Classroom

NAME = "essay"
ITEMS = ["Names the loop.", "Says why it ends.", "Gives an example.", "Mentions the empty list."]
RUBRIC = "**Rubric**, one point each:\n\n" + "".join(f"- {item}\n" for item in ITEMS)
MODEL = "Each turn takes one item away."
RIGHT = "def double(n):\n    return 2 * n"
TEST = """with check("double", "doubles") as case:
    case(2, gives=4)
    case(5, gives=10)
    case(9, gives=18)"""
PICTURE = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJ"
    "AAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)


def cell(kind, source, name=None, **roles):
    made = {"cell_type": kind, "id": name or secrets.token_hex(4), "metadata": {}, "source": source}
    if name:
        defaults = {"grade": False, "solution": False, "locked": False, "task": False}
        made["metadata"]["nbgrader"] = {**defaults, "grade_id": name, "schema_version": 3, **roles}
    return made | ({"outputs": [], "execution_count": None} if kind == "code" else {})


def question(name, source, points=4, kind="markdown"):
    return cell(kind, source, name, grade=True, solution=True, points=points)


def write_notebook(folder, cells, name="lab"):
    folder.mkdir(parents=True, exist_ok=True)
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    document = {"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 5}
    (folder / f"{name}.ipynb").write_text(json.dumps(document))


def lab(code, why, opinion):
    return [
        cell("markdown", "# A lab\n\n## Task 1: `double`"),
        cell("code", "from hangman_lab import check", "setup", locked=True),
        cell("code", code, "double", solution=True),
        cell("code", TEST, "test_double", grade=True, locked=True, points=2),
        cell("markdown", "## Question 1\n\nWhy does the loop *end*?"),
        question("why", why),
        cell("markdown", "## Question 2\n\nWhat did you make of it?"),
        question("opinion", opinion, points=2),
    ]


class SmallClass(Classroom):
    def __init__(self, root):
        super().__init__(root, NAME)

    def write_master(self, rubric=RUBRIC):
        code = "def double(n):\n    ### BEGIN SOLUTION\n    return 2 * n\n    ### END SOLUTION"
        write_notebook(self.root / "source" / NAME, lab(code, f"{MODEL}\n\n{rubric}", "Anything."))

    def hand_in(self, student, why, opinion="", code=RIGHT, attachments=None):
        cells = lab(code, why, opinion)
        if attachments:
            cells[5]["attachments"] = attachments
        write_notebook(self.root / "submitted" / student / NAME, cells)

    def report_page(self):
        return self.root / "grades" / NAME / "report.html"

    def feedback(self, student):
        return words_of(self.feedback_page(student).read_text(encoding="utf-8"))

    def marks(self, name="why"):
        """What nbgrader's own API says: the mark and the comment of each who has either."""
        with self.gradebook() as gradebook:
            found = {
                each.student.id: (
                    gradebook.find_grade(name, "lab", NAME, each.student.id).manual_score,
                    gradebook.find_comment(name, "lab", NAME, each.student.id).manual_comment,
                )
                for each in gradebook.assignment_submissions(NAME)
            }
        return {student: pair for student, pair in found.items() if pair != (None, None)}

    def in_formgrader(self, student, score, comment=None, name="why"):
        """Write what Formgrader's handlers write."""
        with self.gradebook() as gradebook:
            grade = gradebook.find_grade(name, "lab", NAME, student)
            grade.manual_score = score
            grade.needs_manual_grade = score is None and grade.auto_score is None
            if comment is not None:
                gradebook.find_comment(name, "lab", NAME, student).manual_comment = comment
            gradebook.db.commit()

    @contextmanager
    def marking(self, port=0):
        """Run `hangman mark`, and give its process and its link."""
        command = [sys.executable, "-m", "hangman_cli", "mark", NAME, "--port", str(port)]
        with subprocess.Popen(command, cwd=self.root, stdout=subprocess.PIPE, text=True) as server:
            try:
                yield server, re.search(r"http\S+", server.stdout.readline())[0]
            finally:
                server.terminate()
                server.communicate()


def words_of(page):
    """A page's text, without its tags."""
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", page.partition("<body>")[2])).split())
