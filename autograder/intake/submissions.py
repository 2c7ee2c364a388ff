"""Find who handed in what."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timezone
from pathlib import Path
from warnings import catch_warnings, simplefilter

from dateutil.parser import UnknownTimezoneWarning
from dateutil.parser import parse as parse_time

from autograder.intake.origin import Origin

TIMESTAMP_FILE = "timestamp.txt"


@dataclass(frozen=True)
class Person:
    """A row of the gradebook's table of students."""

    id: str
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    lms_user_id: str = ""


@dataclass(frozen=True)
class Group:
    """The students whom one hand-in stands for."""

    name: str
    members: tuple[str, ...]  # Their ids, sorted.
    author: str = ""  # The member who handed it in. Empty if the LMS names only the team.


@dataclass(frozen=True)
class Submission:
    """One attempt of one student. Each member of a group has one, with the same paths."""

    student: str  # The id in the gradebook. It also names the student's folders.
    paths: tuple[Path, ...]  # Files, folders or zips.
    timestamp: datetime | None = None  # In UTC, with no zone.
    flagged_late: bool = False  # An LMS says that it is late, but not by how much.
    notes: tuple[str, ...] = ()  # Shown to the student with the repairs.
    attention: tuple[str, ...] = ()  # Why the instructor must look at it.
    upload: int = 0  # Canvas gives no time, but a later attempt has a higher file id. Else 0.
    origin: Origin | None = None  # None unless it came from an LMS.
    group: Group | None = None


@dataclass(frozen=True)
class Batch:
    submissions: list[Submission]  # Each student's latest attempt.
    people: Sequence[Person] = ()  # Everyone who is expected to hand in, as far as we know.
    warnings: Sequence[str] = ()  # For the instructor: files that belong to nobody, and the like.
    earlier: Sequence[Submission] = ()  # Their other attempts, the oldest first.
    groups: Mapping[str, Group] = field(default_factory=dict)  # As they are now, by member.

    def still_counts(self, student: str, group: Group | None) -> bool:
        """Whether an attempt that was kept for this student, with this group, is still theirs."""
        if not group or group.author == student:
            return True
        now = self.groups.get(student)
        if group.author:
            return now is not None and group.author in now.members
        return now is None or now.name == group.name

    def only(self, student: str) -> "Batch":
        """The part that concerns one student, and the rest of their group."""
        wanted = self.groups[student].members if student in self.groups else (student,)
        return replace(
            self,
            submissions=[each for each in self.submissions if each.student in wanted],
            people=[person for person in self.people if person.id in wanted],
            earlier=[each for each in self.earlier if each.student in wanted],
        )


def in_folder(folder: Path, assignment: str, by_assignment: bool) -> Batch:
    """The submissions in a folder that holds a folder, a zip or a notebook for each student.

    With `by_assignment`, as in nbgrader's submitted/, only STUDENT/ASSIGNMENT counts.
    """
    found: dict[str, list[Path]] = {}
    warnings = []
    for entry in sorted(folder.iterdir()):
        name = os.fsencode(entry.name if entry.is_dir() else entry.stem).decode(errors="replace")
        if entry.name.startswith((".", "__MACOSX")):
            continue
        if by_assignment and (entry / assignment).exists():
            found.setdefault(name, []).append(entry / assignment)
        elif not by_assignment and (entry.is_dir() or entry.suffix in (".zip", ".ipynb")):
            found.setdefault(name, []).append(entry)
        elif entry.is_file() or any(entry.glob("*.ipynb")) or any(entry.glob("*.zip")):
            warnings.append(f"{entry} wasn't graded. Move its work to STUDENT/{assignment}/.")
    submissions = [_dated(name, tuple(paths), assignment) for name, paths in found.items()]
    warnings += [f"{s.student}: {note}" for s in submissions for note in s.notes]
    return Batch(submissions, warnings=warnings)


def _dated(student: str, paths: tuple[Path, ...], assignment: str) -> Submission:
    stamps = [paths[0] / TIMESTAMP_FILE, paths[0] / assignment / TIMESTAMP_FILE]
    if not (stamp := next(filter(Path.is_file, stamps), None)):
        return Submission(student, paths)
    try:
        with stamp.open(encoding="utf-8-sig") as file:
            moment = _in_utc(file.read(100))
    except (ValueError, OverflowError, OSError, UnknownTimezoneWarning):
        note = (
            f"{TIMESTAMP_FILE} couldn't be read as a time like 2027-03-01 23:59:00 UTC, "
            "so the work counts as on time."
        )
        return Submission(student, paths, notes=(note,))
    return Submission(student, paths, moment)


def _in_utc(text: str) -> datetime:
    """Refuse what the parser would only guess at: part of a date, 01/02/2027, a foreign zone."""
    if not re.search(r"\d{4}", text) or re.match(r"\s*\d\d?[/.-]\d", text):
        raise ValueError(text)
    with catch_warnings():
        simplefilter("error", UnknownTimezoneWarning)
        moment = parse_time(text)
    return moment.astimezone(timezone.utc).replace(tzinfo=None) if moment.tzinfo else moment
