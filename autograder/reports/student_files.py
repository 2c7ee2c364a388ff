"""Write a student's feedback, and their notebooks for Formgrader, when those are out of date."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import is_dataclass, replace
from datetime import datetime, timezone
from pathlib import Path

from autograder.course.files import Staging
from autograder.course.fingerprint import course_fingerprint
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.course.support import own_files
from autograder.model.lateness import due_date
from autograder.model.standing import Standing
from autograder.reports.autograded import autograded_files
from autograder.reports.feedback_files import feedback_files
from autograder.reports.published import WrittenFolder

Files = dict[str, bytes]


class StudentFiles:
    def __init__(self, course: Course, master: Master, staging: Staging) -> None:
        self.course, self.master, self.staging = course, master, staging
        beside = own_files(course.folder("source") / master.assignment).items()
        self.pictures = {name: p.read_bytes() for name, p in beside if name.startswith("pictures/")}
        self.fingerprint = course_fingerprint(course, master)
        self.folders: dict[str, WrittenFolder] = {}  # As they will be after the commit.
        self.staged: set[str] = set()
        self.now = datetime.now(timezone.utc).replace(tzinfo=None)

    def stage(self, standing: Standing, published: Mapping[str, WrittenFolder]) -> None:
        record, result = standing.record, standing.record.result
        if not result:
            for step in ("feedback", "autograded"):
                if f"{step}/{record.student}" in published:
                    self._update(step, record.student, None, lambda _: {}, published)
            return
        if not result.verdicts and not result.answers:  # nbgrader graded it, or its row is damaged.
            return
        judged = result.fingerprint or result
        still_open = self._still_open(standing)
        latest = [(each.secret, each.notebooks) for each in record.attempts[-1:]]
        shown = replace(standing, record=replace(record, result=None, attempts=(), penalty=0))
        self._update(
            "autograded",
            record.student,
            judged,
            lambda _: self.pictures | autograded_files(self.master, result),
            published,
        )
        self._update(
            "feedback",
            record.student,
            [judged, shown, latest, record.group, record.attempt_note, still_open],
            lambda folder: feedback_files(folder, standing, self.master, still_open),
            published,
        )

    def _still_open(self, standing: Standing) -> bool:
        """Whether someone may yet hand in answers to these questions on time."""
        settings, whole = self.course.settings, self.master.assignment
        if self.master.name != whole and whole not in settings.due:
            return True  # A checkpoint's questions come again, and we don't know until when.
        dates = [due_date(standing.record, self.master.name, settings)]
        for name in {self.master.name, whole}:
            own = [*settings.extensions.get(name, {}).values(), settings.due.get(name)]
            dates += [settings.in_utc(date) for date in own if date]
        return any(date and date > self.now for date in dates)

    def _update(
        self,
        step: str,
        student: str,
        evidence: object,
        make: Callable[[Path], Files],
        published: Mapping[str, WrittenFolder],
    ) -> None:
        name, folder = f"{step}/{student}", self.course.folder(step) / student / self.master.name
        digest = _digest([self.fingerprint, evidence])
        known = self.folders[name] if name in self.staged else published.get(name)
        if known and known.digest == digest and (name in self.staged or _is_intact(folder, known)):
            self.folders[name] = known
            return
        files = make(folder)
        old = {*(known.sizes if known else ()), *(page.name for page in folder.glob("*.html"))}
        for path in old - files.keys():
            self.staging.remove(folder / path)
        for path, content in files.items():
            self.staging.write(folder / path, content)
        self.folders[name] = WrittenFolder(digest, {path: len(files[path]) for path in files})
        self.staged.add(name)


def _digest(evidence: object) -> str:
    text = json.dumps(
        evidence, sort_keys=True, default=lambda x: vars(x) if is_dataclass(x) else str(x)
    )
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _is_intact(folder: Path, written: WrittenFolder) -> bool:
    """nbgrader's own Autograde and Generate Feedback write in these folders too."""
    try:
        same = all((folder / path).stat().st_size == size for path, size in written.sizes.items())
    except (FileNotFoundError, NotADirectoryError):
        return False
    return same and all(page.name in written.sizes for page in folder.glob("*.html"))
