"""Write a class's files: grades.csv, the report, the feedback, and the notebooks for Formgrader.

A note of what was last published says what each student's files were made from, so that only
those that are out of date are written again. Without the note, all of them are.
"""

import csv
import hashlib
import io
import json
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timezone
from pathlib import Path

from pydantic import TypeAdapter

from autograder.course.files import Staging
from autograder.course.fingerprint import course_fingerprint
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.course.support import own_files
from autograder.gradebook.results import ClassResults
from autograder.model.facts import Row
from autograder.model.standing import CellScore, Standing, Status
from autograder.reports.autograded import autograded_files
from autograder.reports.feedback import feedback_files
from autograder.reports.pages import as_text, number
from autograder.reports.report import report_page
from autograder.reports.summary import class_warnings

NOTE = ".published-1.json"  # The number is the format's.
Files = dict[str, bytes]


@dataclass(frozen=True)
class Score:
    total: float
    points: dict[str, float]  # By task or question.
    penalty: float

    @classmethod
    def of(cls, standing: Standing) -> "Score":
        points = {name: earned or 0 for name, earned in standing.points.items()}
        return cls(standing.score, points, standing.penalty)

    @classmethod
    def in_rows(cls, rows: dict[str, Row], master: Master, penalty: float) -> "Score":
        points = {
            name: sum(CellScore.of(rows[cell]).score for cell in cells if cell in rows)
            for name, cells in master.points.items()
        }
        return cls(round(sum(points.values()) - penalty, 2), points, penalty)

    def change_to(self, new: "Score | None") -> str:
        """Empty if no part of the score changed."""
        if not new:
            return f"{self.total:g} → missing"
        parts = [
            f"{name} {self.points.get(name, 0):g} → {new.points.get(name, 0):g}"
            for name in new.points | self.points
            if not math.isclose(self.points.get(name, 0), new.points.get(name, 0))
        ]
        if self.penalty != new.penalty:
            parts.append(f"late penalty {self.penalty:g} → {new.penalty:g}")
        return f"{self.total:g} → {new.total:g} ({', '.join(parts)})" if parts else ""


@dataclass(frozen=True)
class WrittenFolder:
    """One student's folder of feedback, or of notebooks for Formgrader."""

    digest: str  # Of all that its files were made from.
    sizes: dict[str, int]  # By path within it. These show when something else has changed a file.


@dataclass
class Published:
    scores: dict[str, Score] = field(default_factory=dict)  # By student.
    folders: dict[str, WrittenFolder] = field(default_factory=dict)  # By "STEP/STUDENT".
    # What the last `hangman grade` said, which the report goes on showing.
    changes: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


class ClassFiles:
    """Writes the files beside their places. The caller commits `staging`."""

    def __init__(self, course: Course, results: ClassResults, staging: Staging) -> None:
        self.course, self.results, self.staging = course, results, staging
        self.master = master = results.master
        self.folder = course.grades_folder(master.name)
        self.last = _read_note(self.folder / NOTE)
        self.folders: dict[str, WrittenFolder] = {}
        self.fingerprint = course_fingerprint(course, master)
        beside = own_files(course.folder("source") / master.assignment).items()
        self.pictures = {name: p.read_bytes() for name, p in beside if name.startswith("pictures/")}

    def stage(self, run_warnings: Sequence[str] | None = None) -> None:
        """A grading run gives its warnings. The results get those, and the scores that changed."""
        results = self.results
        scores = {standing.student: Score.of(standing) for standing in results.handed_in}
        note = replace(self.last, scores=scores, folders=self.folders)
        if run_warnings is not None:
            note.changes, note.warnings = self._changes(scores), list(run_warnings)
        results.changes = {s: text for s, text in note.changes.items() if s in results.standings}
        results.warnings = [*note.warnings, *results.warnings, *class_warnings(results)]
        still_open = is_still_open(results)
        for standing in results.handed_in:
            self._stage_student(standing, still_open)
        for name, written in self.last.folders.items():
            step, student = name.split("/")
            for path in written.sizes if student not in scores else ():
                self.staging.remove(self.course.folder(step) / student / self.master.name / path)
        self.staging.write(self.folder / "grades.csv", grades_csv(results))
        self.staging.write(self.folder / "report.html", report_page(results, self.course))
        # The note comes last, so that a killed run is done again.
        self.staging.write(self.folder / NOTE, json.dumps(note, default=vars))

    def _changes(self, scores: dict[str, Score]) -> dict[str, str]:
        """Since the last publication. Release 1 noted none, so there nbgrader's rows stand in."""
        rows = self.results.own.rows
        before = self.last.scores or {
            student: Score.in_rows(rows[student], self.master, scores[student].penalty)
            for student in scores.keys() & rows
        }
        changes = {s: old.change_to(scores.get(s)) for s, old in sorted(before.items())}
        return {student: change for student, change in changes.items() if change}

    def _stage_student(self, standing: Standing, still_open: bool) -> None:
        result, attempt = standing.result, standing.attempt
        if not (standing.written and result and attempt):  # Leave nbgrader's own files alone.
            return
        judged = attempt.work, result.fingerprint or result, standing.free
        self._update(
            "autograded",
            standing.student,
            judged,
            lambda _: self.pictures | autograded_files(self.master, result),
        )
        latest = standing.hand_ins[-1]
        shown = replace(standing, result=None, hand_ins=(), attempts=(), attempt=None, written=None)
        exchange = latest.secret, latest.notebooks, latest.timestamp
        self._update(
            "feedback",
            standing.student,
            [judged, shown, exchange, result.repairs, standing.attempt_note, still_open],
            lambda folder: feedback_files(folder, standing, self.master, still_open),
        )

    def _update(
        self, step: str, student: str, made_from: object, make: Callable[[Path], Files]
    ) -> None:
        name, folder = f"{step}/{student}", self.course.folder(step) / student / self.master.name
        digest = hashlib.sha256(ascii([self.fingerprint, made_from]).encode()).hexdigest()[:16]
        known = self.last.folders.get(name)
        if known and known.digest == digest and _is_intact(folder, known):
            self.folders[name] = known
            return
        files = make(folder)
        old = {*(known.sizes if known else ()), *(page.name for page in folder.glob("*.html"))}
        for path in old - files.keys():
            self.staging.remove(folder / path)
        for path, content in files.items():
            self.staging.write(folder / path, content)
        self.folders[name] = WrittenFolder(digest, {path: len(files[path]) for path in files})


def _read_note(path: Path) -> Published:
    try:
        return TypeAdapter(Published).validate_python(json.loads(path.read_bytes()))
    except (FileNotFoundError, ValueError):
        return Published()


def _is_intact(folder: Path, written: WrittenFolder) -> bool:
    """nbgrader's own Autograde and Generate Feedback write in these folders too."""
    try:
        same = all((folder / path).stat().st_size == size for path, size in written.sizes.items())
    except (FileNotFoundError, NotADirectoryError):
        return False
    return same and all(page.name in written.sizes for page in folder.glob("*.html"))


def is_still_open(results: ClassResults) -> bool:
    """Whether anyone in the class may yet hand in answers to these questions on time."""
    master, now = results.master, datetime.now(timezone.utc).replace(tzinfo=None)
    for name in {master.name, master.assignment}:
        facts = results.facts.classes[name]
        dates = list(filter(None, map(facts.due_date, [*results.standings, *facts.extensions])))
        # A checkpoint's questions come again. With no date for that, we don't know until when.
        if any(date > now for date in dates) or (name != master.name and not dates):
            return True
    return False


def grades_csv(results: ClassResults) -> str:
    text = io.StringIO()
    table = csv.writer(text)
    tasks = list(results.master.points)
    table.writerow(["student", "status", "score", "max_score", *tasks, "name", "days_late"])
    for student, standing in results.standings.items():
        is_missing = standing.status == Status.MISSING
        score, days = (None, None) if is_missing else (standing.score, standing.days_late)
        figures = map(number, [score, results.master.max_score, *map(standing.points.get, tasks)])
        name = as_text(standing.name)
        table.writerow([as_text(student), standing.status, *figures, name, number(days)])
    return text.getvalue()
