"""What the kit asks of a learning management system (LMS), and what the systems have in common.

To add one, write a module with a subclass of `Lms`, and list it in `systems.SYSTEMS`.
"""

import os
import re
import shutil
import tempfile
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path

from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.model.attempts import HandIn, Origin
from autograder.roster.identity import Identity, Key
from autograder.roster.matching import ways_to_name
from autograder.roster.roster import Columns, Roster, RosterEntry
from autograder.roster.table import Table
from autograder.submission.zips import MAX_FILE_BYTES, Faults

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
    time_text: str = ""  # As written. The uploads of one hand-in share it.
    time: datetime | None = None  # In the LMS's own zone.
    late: bool = False
    number: int = 0  # If the LMS numbers its files in the order that they came.
    is_receipt: bool = False  # The LMS wrote it, so it isn't work.


@dataclass
class Reading:
    """One download while it is read: what is known beforehand, and what has been found."""

    course: Course
    master: Master
    scratch: Path  # A folder that lasts until the work is graded.
    roster: Roster | None  # Today's, or else the last one given.
    listed: Sequence[Identity]  # The students of that roster, and of the list of groups.
    enrolled: Sequence[Identity]  # Those in the gradebook.
    faults: Faults = field(default_factory=dict)
    # The hand-ins, the oldest first. They have no student yet.
    by_author: dict[Identity, list[HandIn]] = field(default_factory=dict)
    partners: dict[str, list[Identity]] = field(default_factory=dict)  # Authors, by group.
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # What this kind of download can't tell us.

    @cached_property
    def students_names(self) -> set[str]:
        return {way for who in [*self.listed, *self.enrolled] for way in ways_to_name(who)}

    def faults_in(self, paths: Sequence[Path]) -> tuple[str, ...]:
        faults = self.faults.items()
        return tuple(why for place, why in faults if any(map(place.is_relative_to, paths)))

    def renamed(self, path: Path, name: str) -> Path:
        """The file under the student's own name for it, so that a notebook can import it."""
        if not name.strip(".") or path.is_symlink() or not path.is_file():
            return path
        copy = Path(tempfile.mkdtemp(dir=self.scratch)) / name
        if path.is_relative_to(self.scratch):
            return path.rename(copy)
        try:
            return path if path.stat().st_size > MAX_FILE_BYTES else Path(shutil.copy2(path, copy))
        except PermissionError:  # Reading it will say what is wrong.
            return path

    def warn_of_times(self, unread: Sequence[str]) -> None:
        if unread:
            self.warnings.append(
                f"{len(unread)} of the LMS's times can't be read, such as {unread[0]!r}, so they "
                "weren't used to count days late. Set your LMS's language to English, download "
                "again, and don't save the file from a spreadsheet."
            )


@dataclass(frozen=True)
class GradeColumn:
    """A column of a roster that may be filled in."""

    place: int
    header: str
    title: str  # The header without the LMS's additions.
    out_of: str = ""  # Its points, as written.
    holds_marks: bool = False  # Whether the LMS titled it as a column of marks.


@dataclass(frozen=True)
class Recipient:
    """A student who has a page of feedback."""

    student: str
    label: str  # As a message names them.
    who: Identity
    score: float
    group: str
    own_origin: Origin | None  # Of their own latest hand-in.
    origin: Origin | None  # Of their group's latest.
    by_group: bool  # That one came under the group's name.
    has_kept_work: bool  # Release 1 kept neither the work nor its origin.


@dataclass
class FeedbackZip:
    advice: str  # What to do with it.
    names: dict[str, str] = field(default_factory=dict)  # Each page's path in it, by student.
    # Students, under what the instructor is to be told of them.
    remarks: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def add_shared(self, name: str, recipients: Sequence[Recipient], remark: str) -> None:
        """Add the first recipient's page, which the LMS gives to the others too."""
        first, *partners = recipients
        self.names[first.student] = name
        for partner in partners:
            line = f"{partner.label} gets the page of {first.label}"
            if partner.score != first.score:
                line += f", which says {first.score:g} and not their own {partner.score:g}"
            self.remarks[remark].append(line)


class Lms(ABC):
    name: str  # It is stored in each `Origin`, so its spelling is fixed.
    roster_sign: str  # A pattern for a title that only this system's file of grades has.
    marks_title: str  # One for a column of marks, with the group `title`, and perhaps `out_of`.

    @abstractmethod
    def read_names(self, paths: list[Path], assignment: str) -> list[Upload]:
        """Those of the paths that are named as in this system's downloads."""

    def read_hand_ins(self, uploads: list[Upload], reading: Reading) -> None:
        """Add the hand-ins to `reading`. By default, uploads with one author and time are one."""
        unread = []
        for author, own in by_author(uploads).items():
            files = [each for each in own if not each.is_receipt] or own  # Or only a comment.
            by_time = defaultdict(list)
            for upload in sorted(files, key=lambda upload: upload.time or datetime.min):
                by_time[upload.time_text].append(upload)
            undated = [text for text, (first, *_) in by_time.items() if text and not first.time]
            unread += undated[:1]
            attention = (UNORDERED,) if undated and len(by_time) > 1 else ()
            reading.by_author[author] = [
                HandIn(
                    "",
                    tuple(reading.renamed(u.path, u.file) for u in used if not u.is_receipt),
                    timestamp=used[0].time and reading.course.settings.in_utc(used[0].time),
                    attention=attention + reading.faults_in([each.path for each in used]),
                    origin=Origin(self.name, used[0].key[1]),
                )
                for used in list(by_time.values())[-1 if attention else 0 :]
            ]
        reading.warn_of_times(unread)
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

    def due_dates(self, roster: Roster, reading: Reading) -> dict[RosterEntry, datetime]:
        """The due date that the roster gives each student, in the LMS's own zone."""
        return {}

    def grade_columns(self, roster: Roster, assignment: str) -> list[GradeColumn]:
        columns = []
        for column in plain_columns(roster):
            if found := re.fullmatch(self.marks_title, column.header[:500], re.I | re.S):
                out_of = found.groupdict().get("out_of") or ""
                column = GradeColumn(column.place, column.header, found["title"], out_of, True)
            columns.append(column)
        return columns

    def why_not_taken(self, roster: Roster, entry: RosterEntry, above_maximum: bool) -> str:
        """Why the system would skip a mark for this student, if it would."""
        return ""

    def caution(self, roster: Roster, entry: RosterEntry) -> str:
        """What the instructor should know before uploading this student's mark."""
        return ""

    def feedback(
        self, recipients: list[Recipient], roster: Roster | None, assignment: str
    ) -> FeedbackZip | None:
        """None unless the work came from this system, and it takes feedback back in a zip."""
        return None


def plain_columns(roster: Roster) -> list[GradeColumn]:
    """The columns that don't say who a student is."""
    return [
        GradeColumn(place, header, header)
        for place, header in enumerate(roster.table.header.cells)
        if header and place not in roster.columns.values()
    ]


def by_author(uploads: Iterable[Upload]) -> dict[Identity, list[Upload]]:
    """Each author has the name on the latest of their uploads that has one."""
    by_key = defaultdict(list)
    for upload in sorted(uploads, key=lambda each: (each.time or datetime.min, each.number)):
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
