"""What was handed in, and in which order.

An attempt belongs to whoever made it. None is ever dropped, and their order is worked out from
their times, so the order in which downloads are graded doesn't matter.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

TIMESTAMP_FILE = "timestamp.txt"
SECRET_FILE = "submission_secret.txt"
EXCHANGE_FILES = (TIMESTAMP_FILE, SECRET_FILE)  # nbgrader adds these to the work.
CODE_LENGTH = 8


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


@dataclass(frozen=True, kw_only=True)
class Receipt:
    """What a download says about a hand-in, apart from its files."""

    timestamp: datetime | None = None  # In UTC, with no zone.
    flagged_late: bool = False  # An LMS says that it is late, but not by how much.
    upload: int = 0  # Canvas gives no time, but a later hand-in has a higher file id. Else 0.
    origin: Origin | None = None  # None unless it came from an LMS.
    notes: tuple[str, ...] = ()  # Shown to the student with the repairs.
    attention: tuple[str, ...] = ()  # Why the instructor must look at it.


@dataclass(frozen=True)
class HandIn(Receipt):
    """The files that a student handed in together, or that came under a group's name."""

    student: str  # The id in the gradebook. Empty for a group's.
    paths: tuple[Path, ...]  # Files, folders or zips.
    group: str = ""  # The group's name, if it has no `student`.
    names: dict[Path, str] = field(default_factory=dict)  # The student's own, which an LMS changes.

    @property
    def author(self) -> str:
        return self.student or group_author(self.group)


@dataclass(frozen=True)
class Attempt(Receipt):
    """A hand-in that is kept. The gradebook stores it, so a new field needs a default."""

    author: str  # A student's id, or `group_author(name)`.
    work: str  # The digest of its files and their names. It names the kept zip and the result.
    content: str  # The digest of its files alone, which partners' copies share.
    is_kept: bool = True  # Release 1 kept no files.
    # nbgrader's exchange finds feedback by this secret, and by the names of the notebooks.
    secret: str = ""
    notebooks: tuple[str, ...] = ()
    # Its folder, or its time as an LMS wrote it. If the same work comes from the same place with
    # another time, then the instructor has corrected timestamp.txt or the time zone.
    place: str = ""
    saved_at: float = 0  # When its newest file was saved, if it lies in submitted/.
    # The numbers of the grading runs that first and last came across it.
    first_run: int = 0
    last_run: int = 0
    # By question: the digest of each answer that a run has read in it. A new kit or master may
    # read the same files differently, and the mark on the old reading must still be found.
    answers: dict[str, tuple[str, ...]] = field(default_factory=dict)

    @property
    def code(self) -> str:
        """A short name for it, for `c.Hangman.settled`."""
        return self.work[:CODE_LENGTH]


def group_author(name: str) -> str:
    """The author of work that came under a group's name. No student's id has a slash."""
    return f"/{name}"


def is_newer(attempt: Attempt, other: Attempt) -> bool:
    """Whether their times, or else the LMS's numbers for them, prove it."""
    if attempt.timestamp and other.timestamp and attempt.timestamp != other.timestamp:
        return attempt.timestamp > other.timestamp
    return attempt.upload > other.upload > 0


def with_attempt(attempts: Sequence[Attempt], new: Attempt) -> tuple[Attempt, ...]:
    """One author's attempts with `new` added, or brought up to date if it is one of them."""
    for index, old in reversed(list(enumerate(attempts))):
        if _is_same_hand_in(new, old, is_last=index == len(attempts) - 1):
            return (*attempts[:index], _completed(new, old), *attempts[index + 1 :])
    # A newer worksheet from Moodle gives an old download the time of the student's newer work.
    is_misdated = new.timestamp and any(old.timestamp == new.timestamp for old in attempts)
    if is_misdated and any(old.work == new.work for old in attempts):
        return tuple(attempts)
    return (*attempts, new)


def _is_same_hand_in(new: Attempt, old: Attempt, is_last: bool) -> bool:
    if old.is_kept and old.work != new.work:
        return False
    is_saved_again = new.saved_at > old.saved_at > 0
    if is_newer(new, old) or is_newer(old, new):  # Only a corrected time makes them the same.
        same_place = (old.place, old.secret) == (new.place, new.secret)
        return same_place and not is_saved_again and (is_last or bool(new.origin))
    # A student who saves an old version again in submitted/ has gone back to it.
    return is_last or bool(new.timestamp) or not is_saved_again


def _completed(new: Attempt, old: Attempt) -> Attempt:
    """A download may lack the time, and a folder lacks the LMS's ids."""
    time_was_removed = not old.is_kept or (new.place == old.place and not new.origin)
    return replace(
        new,
        timestamp=new.timestamp or (None if time_was_removed else old.timestamp),
        flagged_late=new.flagged_late if new.origin else old.flagged_late,
        upload=new.upload or old.upload,
        origin=new.origin or old.origin,
        saved_at=new.saved_at or old.saved_at,
        first_run=old.first_run,
        answers=old.answers,
    )


def in_order(attempts: Iterable[Attempt]) -> list[Attempt]:
    """The oldest first. Where nothing proves which is newer, it is the one that came later."""
    ordered: list[Attempt] = []
    for attempt in sorted(attempts, key=lambda each: (each.first_run, each.author)):
        newer = (i for i, each in enumerate(ordered) if _comes_after(each, attempt))
        ordered.insert(next(newer, len(ordered)), attempt)
    return ordered


def _comes_after(known: Attempt, arrival: Attempt) -> bool:
    if is_newer(known, arrival) or is_newer(arrival, known) or known.author == arrival.author:
        return is_newer(known, arrival)
    if known.timestamp and arrival.timestamp:  # Partners, at the very same moment.
        return known.author > arrival.author
    # Of partners' work that came together, the instructor has taken out what shouldn't count.
    return known.first_run == arrival.first_run and known.last_run > arrival.last_run


def without_repeats(ordered: Sequence[Attempt]) -> list[Attempt]:
    """The same work, handed in twice in a row, is one attempt and counts from the first time."""
    distinct: list[Attempt] = []
    for attempt in ordered:
        first = distinct[-1] if distinct else None
        if first and (first.work == attempt.work or first.content == attempt.content):
            time, late = first.timestamp, first.flagged_late
            distinct[-1] = replace(attempt, author=first.author, timestamp=time, flagged_late=late)
        else:
            distinct.append(attempt)
    return distinct


def undated_rival(ordered: Sequence[Attempt]) -> Attempt | None:
    """A partner's different work that came with the latest, if nothing says which is later."""
    *earlier, latest = ordered
    runs = latest.first_run, latest.last_run
    for other in reversed(earlier):
        came_together = other.author != latest.author and (other.first_run, other.last_run) == runs
        if came_together and not is_newer(latest, other):
            return None if latest.timestamp and other.timestamp else other
    return None
