"""Find the work that is filed under each student's id or name, as in nbgrader's submitted/."""

import os
from collections import defaultdict
from dataclasses import replace
from datetime import timezone
from pathlib import Path

from bs4.dammit import UnicodeDammit

from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.course.times import read_time
from autograder.lms import layout
from autograder.lms.lms import faults_in
from autograder.model.submissions import TIMESTAMP_FILE, Submission, Work
from autograder.roster.identity import FOLDER, STUDENT, Identity
from autograder.submission.unpack import Faults

MAX_TIMESTAMP_BYTES = 1000


def in_folders(
    course: Course, master: Master, folder: Path, faults: Faults
) -> tuple[Work, list[str]]:
    inner = _assignment_folder(course, master, folder)
    found, warnings = _under(folder, inner) if inner else _loose(folder, master)
    work = {}
    for name, paths in found.items():
        submission = _dated(Submission("", tuple(paths)), course, master)
        warnings += [f"{name}: {note}" for note in submission.notes]
        author = Identity(name, {(FOLDER, name), (STUDENT, name)})
        work[author] = [replace(submission, attention=faults_in(paths, faults))]
    return work, warnings


def _assignment_folder(course: Course, master: Master, folder: Path) -> str:
    """The name of the assignment's folder in each student's, or "" if they have no such folders."""
    others = {*course.assignments()} - {master.assignment}
    by_assignment = (
        folder.name == course.folder("submitted").name
        or any(folder.glob(f"*/{master.assignment}/{TIMESTAMP_FILE}"))
        or any(any(folder.glob(f"*/{name}/")) for name in others)
    )
    # Students may hand a checkpoint in under its own name, or under its assignment's.
    if master.name != master.assignment and any(folder.glob(f"*/{master.name}/")):
        return master.name
    return master.assignment if by_assignment else ""


def _under(folder: Path, inner: str) -> tuple[dict[str, list[Path]], list[str]]:
    found, warnings = {}, []
    for entry in layout.entries_of(folder):
        if (entry / inner).exists():
            found[_readable(entry.name)] = [entry / inner]
        elif entry.is_file() or any(map(layout.is_work, entry.glob("*"))):
            warnings.append(f"{entry} wasn't graded. Move its work to STUDENT/{inner}/.")
    return found, warnings


def _loose(folder: Path, master: Master) -> tuple[dict[str, list[Path]], list[str]]:
    found, warnings = defaultdict(list), []
    for entry in layout.entries_of(folder):
        if entry.is_dir():
            found[_readable(entry.name)].append(entry)
        elif not (layout.is_work(entry) or layout.tasks_in(entry, master)):
            warnings.append(
                f"{entry} wasn't graded: it isn't a zip, a notebook or a .py file of the tasks."
            )
        elif layout.is_named_as_ours(entry, master):
            warnings.append(f"{entry} wasn't graded. Put it in a folder named for its student.")
        elif layout.is_a_download(entry, master.name):
            warnings.append(f"{entry} is a whole download, and wasn't graded. Name it by itself.")
        else:
            found[_readable(entry.stem)].append(entry)
    return found, warnings


def _readable(name: str) -> str:
    return os.fsencode(name).decode(errors="replace")


def _dated(submission: Submission, course: Course, master: Master) -> Submission:
    """The submission with the time in its timestamp.txt, which is in UTC unless it says not."""
    top = submission.paths[0]
    stamps = [top / TIMESTAMP_FILE, top / master.assignment / TIMESTAMP_FILE]
    if not (stamp := next(filter(Path.is_file, stamps), None)):
        return submission
    try:
        with stamp.open("rb") as file:
            decoded = UnicodeDammit(file.read(MAX_TIMESTAMP_BYTES), user_encodings=["utf-8"])
        moment = read_time(decoded.unicode_markup or "", course.settings.timezone)
    except (ValueError, PermissionError) as reason:
        note = (
            f"{TIMESTAMP_FILE} couldn't be read as a time like 2027-03-01 23:59:00 UTC "
            f"({getattr(reason, 'strerror', reason)}), so the work counts as on time."
        )
        return replace(submission, notes=(note,))
    if moment.tzinfo:
        moment = moment.astimezone(timezone.utc).replace(tzinfo=None)
    return replace(submission, timestamp=moment)
