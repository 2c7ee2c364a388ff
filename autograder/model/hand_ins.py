"""Who handed in what, and when."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

TIMESTAMP_FILE = "timestamp.txt"
SECRET_FILE = "submission_secret.txt"
EXCHANGE_FILES = (TIMESTAMP_FILE, SECRET_FILE)  # nbgrader adds these to the work.


@dataclass(frozen=True)
class Person:
    """A row of the gradebook's table of students."""

    id: str
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    lms_user_id: str = ""


@dataclass(frozen=True)
class Origin:
    """Where an LMS keeps a hand-in: the ids that a zip of feedback must name. It is stored."""

    system: str  # Such as "Canvas".
    user: str = ""  # The number in the download's names: a student's, or a Moodle team's.
    attachment: int = 0  # Canvas's id of one of the files.
    file: str = ""  # What the student called that file.


@dataclass(frozen=True)
class HandIn:
    """The files that a student handed in together, or that came under a group's name."""

    student: str  # The id in the gradebook. Empty for a group's.
    paths: tuple[Path, ...]  # Files, folders or zips.
    timestamp: datetime | None = None  # In UTC, with no zone.
    flagged_late: bool = False  # An LMS says that it is late, but not by how much.
    notes: tuple[str, ...] = ()  # Shown to the student with the repairs.
    attention: tuple[str, ...] = ()  # Why the instructor must look at it.
    upload: int = 0  # Canvas gives no time, but a later hand-in has a higher file id. Else 0.
    origin: Origin | None = None  # None unless it came from an LMS.
    group: str = ""  # The group's name, if it has no `student`.
