"""Bring grades.csv, the report, the feedback and autograded/ into line with the gradebook.

All the files are written beside their places first, then the gradebook is saved, and only then
are they moved into place. So a full disk or a read-only folder changes nothing.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from filelock import FileLock

from autograder.course.files import Staging, as_bytes
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.grade.remarks import class_warnings, score_change
from autograder.grade.shared_marks import shared_in_groups
from autograder.gradebook.connection import open_gradebook, retry_while_locked
from autograder.gradebook.saving import keep_markers_waiting, save_changes
from autograder.gradebook.stored import RESULTS
from autograder.gradebook.students import read_records
from autograder.gradebook.tables import require_submissions
from autograder.mark.ticks import SecondMark, read_ticks
from autograder.model.record import Record
from autograder.model.standing import Standing, standing_of
from autograder.reports.class_results import ClassResults
from autograder.reports.grades_csv import grades_csv
from autograder.reports.published import FILE, Published, Score, read_published
from autograder.reports.report import report_page
from autograder.reports.student_files import StudentFiles

Revision = Callable[[Record], Record]


def publish(course: Course, master: Master) -> ClassResults:
    """It needs no submissions, rewrites only what is out of date, and is safe beside any run."""
    with open_gradebook(course) as gradebook:
        require_submissions(gradebook, master.name)
        with Publication(course, master, gradebook, "published") as publication:
            return publication.finish()


class Publication:
    """`suffix` ends the names of its unfinished files, which another process must not touch."""

    def __init__(self, course: Course, master: Master, gradebook: Any, suffix: str) -> None:
        self.course, self.master, self.gradebook = course, master, gradebook
        self.folder = course.grades_folder(master.name)
        self.staging = Staging(suffix)
        self.files = StudentFiles(course, master, self.staging)
        self.last = read_published(self.folder)
        self.second_marks: list[SecondMark] = []
        self.lock = FileLock(self.folder / ".publishing.lock")

    def __enter__(self) -> "Publication":
        retry_while_locked(RESULTS.create)(self.gradebook.engine, checkfirst=True)
        return self

    def __exit__(self, *_: object) -> None:
        self.staging.__exit__()
        self.lock.release(force=True)

    def with_ticks(self, records: dict[str, Record]) -> dict[str, Record]:
        ticks, self.second_marks = read_ticks(self.gradebook, self.master, records)
        return {name: replace(each, ticks=ticks.get(name, {})) for name, each in records.items()}

    def prepare(self, record: Record) -> Standing:
        """Write a student's files beside their places, if they are out of date."""
        standing = standing_of(record, self.master, self.course.settings)
        self.files.stage(standing, self.last.folders)
        return standing

    def finish(self, revise: Revision | None = None, warnings: Sequence[str] = ()) -> ClassResults:
        """A grading run gives its `revise`, which is applied to each record as it is by now."""
        self.lock.acquire()
        self.last = read_published(self.folder)
        results = self._save(revise, warnings)
        self.staging.commit()
        return results

    @retry_while_locked
    def _save(self, revise: Revision | None, warnings: Sequence[str]) -> ClassResults:
        with self.gradebook.engine.begin() as db:
            if revise:
                keep_markers_waiting(db, self.master.name)
            before = read_records(db, self.master.name)
            records, clashes = shared_in_groups(before)
            if revise:  # A group may have gained a member, so it shares again.
                records, clashes = shared_in_groups({s: revise(r) for s, r in records.items()})
            standings = {s: self.prepare(r) for s, r in self.with_ticks(records).items()}
            results = ClassResults(self.master, self.folder, standings)
            results.second_marks = self.second_marks
            results.changes = self._changes(before, standings) if revise else self.last.changes
            of_the_run = list(warnings) if revise else self.last.warnings
            results.warnings = [*of_the_run, *clashes, *class_warnings(results, self.course)]
            self._stage_class_files(results, of_the_run)
            changes = [
                (before[student], records[student], standing.penalties)
                for student, standing in standings.items()
                if replace(records[student], penalty=standing.penalty) != before[student]
            ]
            save_changes(db, self.master.name, changes)
        return results

    def _changes(self, before: dict[str, Record], now: dict[str, Standing]) -> dict[str, str]:
        """Since the last publication. Release 1 noted none, so there the gradebook stands in."""
        old = self.last.scores or {
            student: Score.of(standing_of(record, self.master, self.course.settings))
            for student, record in before.items()
            if record.marks
        }
        changes = {s: score_change(old[s], Score.of(now[s])) for s in now if s in old}
        return {student: change for student, change in changes.items() if change}

    def _stage_class_files(self, results: ClassResults, warnings: list[str]) -> None:
        scores = {s.record.student: Score.of(s) for s in results.handed_in}
        published = Published(scores, self.files.folders, results.changes, warnings)
        for name, content in (
            ("grades.csv", grades_csv(results)),
            ("report.html", report_page(results, self.course)),
            (FILE, published.to_json()),  # Last, so that a run killed before it is done again.
        ):
            self.staging.write(self.folder / name, as_bytes(content))
