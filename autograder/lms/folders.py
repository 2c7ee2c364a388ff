"""Work that is filed under each student's id or name, as in nbgrader's submitted/."""

from collections import defaultdict
from dataclasses import replace
from datetime import UTC
from pathlib import Path

from bs4.dammit import UnicodeDammit

from autograder.course.times import read_time
from autograder.lms.base import Reading, readable
from autograder.lms.owners import entries_of, is_work, why_not_a_students
from autograder.model.attempts import TIMESTAMP_FILE, HandIn
from autograder.roster.identity import FOLDER, STUDENT, Identity

MAX_TIMESTAMP_BYTES = 1000


def read_folders(folder: Path, reading: Reading) -> None:
    """Add a hand-in to `reading` for each student's folder or file."""
    inner = _assignment_folder(folder, reading)
    found = _under(folder, inner, reading) if inner else _loose(folder, reading)
    for name, paths in found.items():
        hand_in = _dated(HandIn("", tuple(paths), attention=reading.faults_in(paths)), reading)
        reading.warnings += [f"{name}: {note}" for note in hand_in.notes]
        reading.by_author[Identity(name, {(FOLDER, name), (STUDENT, name)})] = [hand_in]


def _assignment_folder(folder: Path, reading: Reading) -> str:
    """The name of the assignment's folder in each student's, or "" if they have no such folders."""
    course, master = reading.course, reading.master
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


def _under(folder: Path, inner: str, reading: Reading) -> dict[str, list[Path]]:
    found = {}
    for entry in entries_of(folder):
        if (entry / inner).exists():
            found[readable(entry.name)] = [entry / inner]
        elif entry.is_file() or any(map(is_work, entry.glob("*"))):
            reading.warnings.append(f"{entry} wasn't graded. Move its work to STUDENT/{inner}/.")
    return found


def _loose(folder: Path, reading: Reading) -> dict[str, list[Path]]:
    found = defaultdict(list)
    for entry in entries_of(folder):
        if reason := why_not_a_students(entry, reading):
            reading.warnings.append(f"{entry} {reason}")
        else:
            found[readable(entry.name if entry.is_dir() else entry.stem)].append(entry)
    return found


def _dated(hand_in: HandIn, reading: Reading) -> HandIn:
    """The hand-in with the time in its timestamp.txt, which is in UTC unless it names a zone."""
    top = hand_in.paths[0]
    stamps = [top / TIMESTAMP_FILE, top / reading.master.assignment / TIMESTAMP_FILE]
    if not (stamp := next(filter(Path.is_file, stamps), None)):
        return hand_in
    try:
        with stamp.open("rb") as file:
            decoded = UnicodeDammit(file.read(MAX_TIMESTAMP_BYTES), user_encodings=["utf-8"])
        moment = read_time(decoded.unicode_markup or "", reading.course.settings.timezone)
    except (ValueError, PermissionError) as reason:
        note = (
            f"{TIMESTAMP_FILE} couldn't be read as a time like 2027-03-01 23:59:00 UTC "
            f"({getattr(reason, 'strerror', reason)}), so the work counts as on time."
        )
        return replace(hand_in, notes=(note,))
    if moment.tzinfo:
        moment = moment.astimezone(UTC).replace(tzinfo=None)
    return replace(hand_in, timestamp=moment)
