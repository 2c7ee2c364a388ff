"""What the kit asks of a learning management system (LMS), and what the systems have in common.

To add one, write a module with a subclass of `Lms`, and list it in `systems.SYSTEMS`.
"""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

from autograder.course.errors import CourseError
from autograder.course.files import write_whole
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.course.times import time_or_none
from autograder.model.attempts import HandIn, Origin
from autograder.model.standing import Standing
from autograder.roster.identity import Directory, Identity, Key, Names
from autograder.roster.roster import Columns, Roster, RosterEntry
from autograder.roster.table import Table

MAX_NAME_CHARACTERS = 40
BY_HAND = "Their pages are in the course's feedback folder"
UNORDERED = "There are several attempts, and their dates can't be read to find the latest."


@dataclass(frozen=True)
class Upload:
    """One file or folder of a download, with what its name says."""

    path: Path
    key: Key  # Whose it is.
    author: str  # Their name, if it is given.
    file: str  # What they called it. Empty for a folder.
    time: str = ""  # In the LMS's own zone. The uploads of one hand-in share it.
    late: bool = False
    number: int = 0  # If the LMS numbers its files in the order that they came.
    is_receipt: bool = False  # The LMS wrote it, so it isn't work.

    def order(self) -> tuple[datetime, str, int]:
        """The oldest first. Those whose time can't be read come before all others."""
        return time_or_none(self.time) or datetime.min, self.time, self.number


@dataclass
class Reading:
    """One download while it is read: what is known beforehand, and what has been found."""

    course: Course
    master: Master
    roster: Roster | None  # Today's, or else the last one given.
    listed: Sequence[Identity]  # The students of that roster, and of the list of groups.
    enrolled: Sequence[Identity]  # Those in the gradebook.
    # The hand-ins, the oldest first. They have no student yet.
    by_author: dict[Identity, list[HandIn]] = field(default_factory=dict)
    partners: dict[str, list[Identity]] = field(default_factory=dict)  # Authors, by group.
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # What this kind of download can't tell us.
    unread_times: list[str] = field(default_factory=list)

    @cached_property
    def students(self) -> Names:
        return Names([*self.listed, *self.enrolled])

    def in_utc(self, written: str) -> datetime | None:
        """A time that the LMS wrote. One that can't be read is noted for a warning."""
        time = time_or_none(written)
        if written and not time:
            self.unread_times.append(written)
        return time and self.course.settings.in_utc(time)


@dataclass(frozen=True)
class GradeColumn:
    """A column of a roster that may be filled in."""

    place: int
    header: str
    holds_marks: bool  # Whether the LMS titled it as a column of marks.
    title: str  # The header without the LMS's additions.
    out_of: str = ""  # Its points, as written.


@dataclass
class FeedbackZip:
    advice: str  # What to do with it.
    names: dict[str, str] = field(default_factory=dict)  # Each page's path in it, by student.
    # Students, under what the instructor is to be told of them.
    remarks: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def add_shared(self, name: str, members: Sequence[Standing], why: str) -> None:
        """Add the first member's page, which the LMS gives to the others too."""
        first, *partners = members
        self.names[first.student] = name
        for partner in partners:
            line = f"{partner.label} gets the page of {first.label}"
            if partner.score != first.score:
                line += f", which says {first.score:g} and not their own {partner.score:g}"
            self.remarks[f"{why}. {BY_HAND}"].append(line)

    def leave_out(self, standing: Standing, why: str) -> None:
        self.remarks[f"Left out, as {why}. {BY_HAND}"].append(standing.label)


class Lms:
    """The base class itself stands for a plain list, which no LMS wrote."""

    name = ""  # It is stored in each `Origin`, so its spelling is fixed.
    roster_sign: str  # A pattern for a title that only this system's file of grades has.
    marks_title = ""  # One for a column of marks, with the group `title`, and perhaps `out_of`.

    def read_names(self, paths: list[Path], assignment: str) -> list[Upload]:
        """Those of the paths that are named as in this system's downloads."""
        return []

    def read_hand_ins(self, uploads: list[Upload], reading: Reading) -> None:
        """Add the hand-ins to `reading`. By default, uploads with one author and time are one."""
        for author, own in by_author(uploads).items():
            files = [each for each in own if not each.is_receipt] or own  # Or only a comment.
            hand_ins = []
            for time, same_time in groupby(files, key=lambda each: each.time):
                names = {each.path: each.file for each in same_time if not each.is_receipt}
                origin, timestamp = Origin(self.name, own[0].key[1]), reading.in_utc(time)
                paths = tuple(names)
                hand_ins.append(HandIn("", paths, names=names, timestamp=timestamp, origin=origin))
            if len(hand_ins) > 1 and not hand_ins[0].timestamp:
                hand_ins = [replace(hand_ins[-1], attention=(UNORDERED,))]
            reading.by_author[author] = hand_ins
        if any(each.time for each in uploads) and reading.course.settings.late_percent_per_day:
            reading.notes.append(
                f"{self.name}'s download doesn't show the extensions that you gave there. "
                "Put them in c.Hangman.extensions."
            )

    def header_score(self, cells: list[str]) -> int:
        """More than 0 for a row that is this system's header, even if no title is in English."""
        return 0

    def roster_columns(self, table: Table, usual: Columns) -> Columns | None:
        """The columns, if this system wrote the file. `usual` has those that their titles show."""
        signs = (re.search(self.roster_sign, cell, re.I) for cell in table.header.cells)
        return usual if any(signs) else None

    def teams(self, roster: Roster) -> dict[str, list[RosterEntry]]:
        """The groups in whose name work may come, with their members."""
        return {}

    def due_date(self, roster: Roster, entry: RosterEntry) -> str:
        """The student's own, as the roster has it."""
        return ""

    def grade_columns(self, roster: Roster, assignment: str) -> list[GradeColumn]:
        """The columns that don't say who a student is."""
        columns = []
        for place, header in enumerate(roster.table.header.cells):
            if header and place not in roster.columns.values():
                found = re.fullmatch(self.marks_title, header[:500], re.I | re.S)
                parts = found.groupdict("") if found else {"title": header}
                columns.append(GradeColumn(place, header, bool(found), **parts))
        return columns

    def why_not_taken(self, roster: Roster, entry: RosterEntry, above_maximum: bool) -> str:
        """Why the system would skip a mark for this student, if it would."""
        return ""

    def caution(self, roster: Roster, entry: RosterEntry) -> str:
        """What the instructor should know before uploading this student's mark."""
        return ""

    def feedback(
        self, students: list[Standing], directory: Directory, roster: Roster | None, master: Master
    ) -> FeedbackZip | None:
        """None unless the work came from this system, and it takes feedback back in a zip."""
        return None


def by_author(uploads: Iterable[Upload]) -> dict[Identity, list[Upload]]:
    """Their uploads are in order. Each author has the name on the latest that has one."""
    by_key = defaultdict(list)
    for upload in sorted(uploads, key=Upload.order):
        by_key[upload.key].append(upload)
    return {
        Identity(max((each.author for each in reversed(own)), key=bool), {key}): own
        for key, own in sorted(by_key.items(), key=lambda item: item[1][0].path)
    }


def readable(name: str) -> str:
    """A file's name as text, even if its bytes aren't UTF-8."""
    return os.fsencode(name).decode(errors="replace")


def matching(pattern: re.Pattern[str], paths: list[Path]) -> dict[Path, re.Match[str]]:
    return {path: found for path in paths if (found := pattern.fullmatch(readable(path.name)))}


def for_a_file_name(name: str) -> str:
    """Without odd characters, or the "_" at which Canvas and Moodle split names."""
    return re.sub(r"(?:[^\w@.'+-]|_)+", " ", name)[:MAX_NAME_CHARACTERS].strip(" .")


def remember(course: Course, assignment: str, file: str, value: dict[str, Any]) -> None:
    """Keep a JSON file beside the assignment's grades, for later runs."""
    write_whole(course.grades_folder(assignment) / file, json.dumps(value))


def recall(course: Course, assignment: str, file: str) -> dict[str, Any]:
    path = course.grades_folder(assignment) / file
    try:
        return dict(json.loads(path.read_bytes()))
    except FileNotFoundError:
        return {}
    except (ValueError, TypeError):
        raise CourseError(
            f"{path} is damaged. Delete it, and grade again with --roster and any --groups."
        ) from None
