"""A term in the small course, run in this process and without the sandbox, so that it is quick.

Downloads, the gradebook and the files are the real ones. Only the judge is stood in for: a task
passes unless its code holds the word "wrong".
"""

import csv
import json
import re
import tempfile
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import Mock
from uuid import uuid4

from fastapi.testclient import TestClient

from autograder.course.folder import open_course
from autograder.export import sheets
from autograder.grade.publish import publish
from autograder.grade.run import Request, grade_class
from autograder.gradebook.kept_work import unpack
from autograder.gradebook.marking import open_marks
from autograder.gradebook.results import read_results
from autograder.mark.app import Marking, make_app
from autograder.mark.taking_sheets import take_sheets
from autograder.model.marks import Mark, answer_digest
from autograder.model.results import Result, Verdict
from autograder.reports.summary import summary
from tests.support.classroom import Classroom, cell
from tests.support.small_course import NAME, RUBRIC

CHECKPOINT = "week_1"
WITH_CHECKPOINT = (
    f'c.Hangman.checkpoints = {{"{CHECKPOINT}": {{"of": "{NAME}", "through": "1_double"}}}}'
)
# The work is due on 10 March, and each day late costs a tenth.
WITH_PENALTY = f'c.Hangman.due = {{"{NAME}": "2021-03-10 23:59"}}\n'
WITH_PENALTY += "c.Hangman.late_percent_per_day = 10"


class QuickWorkers:
    def __init__(self, master, scratch, meanwhile):
        self.master, self.scratch, self.meanwhile = master, scratch, meanwhile

    def grade(self, zips):
        self.meanwhile()
        for key, path in zips.items():
            if not (contents := unpack(path)):
                yield key, Result.stopped(self.master, "its kept files are missing")
                continue
            answers = json.loads(contents.files[0].content)
            verdicts = {
                test.id: Verdict() if "wrong" in answers[test.task] else Verdict(test.points, True)
                for test in self.master.tests
            }
            attention = ["A notebook is damaged."] if answers.pop("damaged") else []
            yield key, Result("", verdicts, answers, attention=attention)


def work(why="", double="right", damaged=False):
    """What a student's one file holds. With no `why`, it is worth 10 points and needs no marker."""
    return json.dumps({"double": double, "quadruple": "right", "why": why, "damaged": damaged})


class Term(Classroom):
    def __init__(self, root):
        super().__init__(root, NAME)
        self.said = ""

    def open(self, name=NAME):
        course = open_course(self.root)
        course.support_files = lambda name: {}  # With no sandbox, none is needed.
        return course, course.master(name)

    def download(self, **students):
        """A folder. Each student has their `work(...)`, or that and a day in March."""
        folder = Path(tempfile.mkdtemp(dir=self.root.parent))
        for student, given in students.items():
            content, day = given if isinstance(given, tuple) else (given, None)
            (folder / student).mkdir()
            (folder / student / "1_double.ipynb").write_text(content)
            if day:
                (folder / student / "timestamp.txt").write_text(f"2021-03-{day:02} 12:00 UTC")
        return folder

    def table(self, text):
        path = self.root.parent / f"{uuid4().hex}.csv"
        path.write_text(text)
        return path

    def groups(self, **students):
        rows = [f"{student},{group}" for student, group in students.items()]
        return self.table("\n".join(["id,group_name", *rows]))

    def grade(self, source=None, name=NAME, meanwhile=lambda: None, **request):
        course, master = self.open(name)
        with tempfile.TemporaryDirectory() as scratch:
            workers = QuickWorkers(master, Path(scratch), meanwhile)
            results = grade_class(course, Request(source, **request), workers)
        self.said = summary(results, course)
        return results

    def publish(self, name=NAME):
        return publish(*self.open(name))

    def results(self, name=NAME):
        return read_results(*self.open(name))

    def scores(self, name=NAME):
        """Each student's score. A status other than "graded" comes with it."""
        return {
            student: each.score if each.status == "graded" else (each.status, each.score)
            for student, each in self.publish(name).standings.items()
        }

    def comments(self, name=NAME, on="why"):
        return {each.student: each.cells[on].comment for each in self.publish(name).handed_in}

    def marks(self, name=NAME):
        return open_marks(*self.open(name))

    def mark(self, text, ticks=(), score=None, comment="", name=NAME, marker="Tutor", **more):
        """Mark the answer to `why` that has this text, as the page does. Returns the save's id."""
        with self.marks(name) as book:
            rubric = book.questions["why"].ticked(ticks) if score is None else ()
            where = uuid4().hex, "why", answer_digest(text)
            book.save(mark := Mark(*where, marker, score, rubric, comment, **more))
        return mark.id

    def mark_on_the_page(self, text, ticks, comment, name=NAME):
        """Through the routes, as a browser does."""
        seat = {
            "tab": "0" * 32,
            "marker": "Tutor",
            "question": "why",
            "answer": answer_digest(text),
        }
        with self.marks(name) as book:
            app = make_app(Marking(book.gradebook.course, book, Mock()), "token", "127.0.0.1")
            client = TestClient(app, "http://127.0.0.1")
            shown = client.post("/view?token=token", json=seat).json()["answer"]
            marks = {"marks": {"ticks": ticks, "comment": comment}, "is_second": False}
            save = seat | marks | {"id": uuid4().hex, "version": shown["version"]}
            client.post("/save?token=token", json=save).raise_for_status()

    def mark_in_a_sheet(self, text, ticks, comment, name=NAME):
        folder = self.download()
        sheets.export(*self.open(name), folder, "tutor")
        with (folder / "tutor.csv").open(encoding="utf-8-sig", newline="") as file:
            row = next(row for row in csv.DictReader(file) if row["answer"] == text)
        row |= {f"item {item + 1}": "x" for item in ticks} | {"comment": comment}
        with (folder / "tutor.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([row, row.values()])
        take_sheets(*self.open(name), [folder])

    def gradebook(self):
        from nbgrader.api import Gradebook

        return Gradebook(open_course(self.root).db_url, "hangman")

    @contextmanager
    def editing(self):
        with self.gradebook() as book:
            yield book
            book.db.commit()

    def in_formgrader(self, student, on="why", name=NAME, comment=None, **values):
        """Write what Formgrader's handlers write."""
        with self.editing() as book:
            if comment is not None:
                book.find_comment(on, "1_double", name, student).manual_comment = comment
            if values:
                grade = book.find_grade(on, "1_double", name, student)
                for column, value in values.items():
                    setattr(grade, column, value)
                grade.needs_manual_grade = grade.manual_score is None and grade.auto_score is None

    def set_rubric(self, items=RUBRIC, points=4):
        def change(masters):
            why = cell(masters, "why")
            why["source"] = "Model.\n\n**Rubric**\n\n" + "\n".join(f"- {item}" for item in items)
            why["metadata"]["nbgrader"]["points"] = points

        self.edit_masters(change)

    def check_that_all_agree(self, name=NAME):
        """grades.csv, nbgrader's own sums and the feedback, after publishing."""
        standings = self.publish(name).standings
        files = Classroom(self.root, name)
        with self.gradebook() as book:
            submissions = {each.student_id: each for each in book.assignment_submissions(name)}
            for student, row in files.grades().items():
                if row["status"] == "missing":
                    assert student not in submissions
                    assert not list((self.root / "feedback" / student / name).glob("*.html"))
                    continue
                score = submissions[student].score - submissions[student].late_submission_penalty
                assert abs(float(row["score"]) - score) < 0.011
                assert submissions[student].needs_manual_grade == bool(standings[student].unmarked)
                page = files.feedback(student)
                assert re.search(r'class="score">([\d.]+)', page)[1] == row["score"]
                comment = book.find_comment("why", "1_double", name, student).manual_comment or ""
                assert comment == standings[student].cells["why"].comment and comment in page
