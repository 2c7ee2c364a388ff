"""Find the folder that holds the class, and the work that is filed under each student's name.

Two students' work is never merged. Where a folder could be one student's or a class's, its files
decide, or the roster does. If neither can, it isn't graded, and the message says how to settle it.
"""

import re
import zipfile
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import UTC
from itertools import combinations
from pathlib import Path, PurePath, PurePosixPath

from bs4.dammit import UnicodeDammit

from autograder.course.errors import CourseError
from autograder.course.files import files_under
from autograder.course.master import Master
from autograder.course.times import read_time
from autograder.lms.base import Lms, Reading, Upload, readable
from autograder.lms.systems import read_names
from autograder.model.attempts import TIMESTAMP_FILE, HandIn
from autograder.roster.identity import FOLDER, STUDENT, Identity, some_of, words
from autograder.submission import zips
from autograder.submission.contents import read_contents
from autograder.submission.notebooks import find_notebooks
from hangman_lab.notebooks.own_files import is_clutter
from hangman_lab.notebooks.saved import is_backup

WORK = (".zip", ".ipynb")
MOST_FILES_OF_ONE = 40  # More than this, with names of their own, are a class's.
MAX_TIMESTAMP_BYTES = 1000
FEWEST_TO_DIFFER = 3  # Answers, before two files can look like different people's.
# What browsers, Colab and Jupyter add to the name of a copy; and what people add to a draft's.
_COPY = re.compile(r"^Copy of | ?\(\d+\)$|-Copy\d+$")
_SUFFIX = re.compile(r"\.(zip|ipynb|py)$", re.I)
_DRAFT = re.compile(r"copy|draft|final|old|new|backup|untitled\d*|v\d\d?")


def entries_of(folder: Path) -> list[Path]:
    return sorted(p for p in folder.iterdir() if p.name[0] != "." and not is_clutter(p.name))


def _is_work(path: PurePath) -> bool:
    return path.suffix.lower() in WORK


def _possible_work(folder: Path) -> list[Path]:
    return [path for path in entries_of(folder) if path.is_dir() or _is_work(path)]


def lms_uploads(folder: Path, assignment: str) -> tuple[Lms, list[Upload]] | None:
    """What an LMS named. Nothing, if a few names among many only look like an LMS's."""
    system, uploads = read_names(entries_of(folder), assignment)
    others = set(_possible_work(folder)).difference(upload.path for upload in uploads)
    return (system, uploads) if uploads and 3 * len(uploads) >= len(others) else None


def class_folder(folder: Path, reading: Reading) -> tuple[Path, list[Path]]:
    """Go down through folders that only wrap the class's. Also return the files passed by."""
    master = reading.master
    if _is_one_students(folder, reading):
        raise one_students_error(folder, master)
    passed: list[Path] = []
    for _ in range(zips.MAX_FOLDER_DEPTH):
        inside = _possible_work(folder)
        if len(inside) != 1 or lms_uploads(folder, master.name) or not _wraps(inside[0], reading):
            break
        passed += [path for path in entries_of(folder) if path != inside[0]]
        folder = inside[0]
    return folder, passed


def one_students_error(source: Path, master: Master, same_tasks: str = "") -> CourseError:
    finding = "looks like one student's work, and not a class's"
    if same_tasks:
        finding = f"could be one student's work or a class's, as {same_tasks} have the same tasks"
    return CourseError(
        f"{source.name} {finding}. If it is a class's, give each student a folder in it. If it is "
        f"one student's, put it in submitted/STUDENT/{master.name}/, with their id for STUDENT, "
        f"and run: hangman grade {master.name}"
    )


def _wraps(path: Path, reading: Reading) -> bool:
    """Whether the only entry of a folder holds the class, and isn't its only student."""
    master = reading.master
    if not path.is_dir() or path.is_symlink():
        return False
    if lms_uploads(path, master.name):
        return True
    filed = (any(path.glob(f"{name}/*.ipynb")) for name in (master.name, master.assignment))
    if any(filed) or _is_a_student(path, reading) or _is_one_students(path, reading):
        return False
    below = _possible_work(path)
    return len(below) > 1 or any(map(Path.is_dir, below)) or len(_copies(path, master)) > 1


def _is_one_students(folder: Path, reading: Reading) -> bool:
    """Whether the folder's own files are one student's. It is refused if they could be either."""
    master = reading.master
    scripts = [path for path in entries_of(folder) if path.suffix.lower() == ".py"]
    entries = _possible_work(folder) + scripts
    if not entries or lms_uploads(folder, master.name):
        return False
    if len(entries) == 1 and entries[0].is_dir():  # Such as the handout's folder, zipped.
        ours = _is_named_as_ours(entries[0].name, master) and not entries[0].is_symlink()
        return ours and _is_one_students(entries[0], reading)
    named = [path for path in entries if _label(PurePath(path.name), master)]
    if len(named) > MOST_FILES_OF_ONE or sum(_is_a_student(path, reading) for path in named) > 1:
        return False
    packed = sum(map(_is_packed_work, named))
    unnamed = sum(_is_named_as_ours(path.name, master) for path in entries)
    if packed > 1 or (packed and unnamed < 2):  # One beside all the notebooks may be a copy.
        return False
    copies = _copies(folder, master)
    overlaps = [(a, b) for a, b in combinations(copies, 2) if a.shares_tasks(b)]
    if any(a.has_another_name(b) for a, b in overlaps):
        # Unless one file shares tasks with all the others, each student may have several.
        if not unnamed and any(all(map(copy.shares_tasks, copies)) for copy in copies):
            return False
    elif not any(a.diverges_from(b) for a, b in overlaps):
        return bool(unnamed) or len({PurePosixPath(copy.path).stem for copy in copies}) > 1
    raise one_students_error(folder, master, " and ".join(copy.path for copy in overlaps[0]))


def _is_packed_work(path: Path) -> bool:
    return any(map(_is_work, files_under(path))) if path.is_dir() else path.suffix.lower() == ".zip"


def read_folders(folder: Path, reading: Reading) -> None:
    """Add a hand-in to `reading` for each student's folder or file, as in nbgrader's submitted/."""
    inner = _assignment_folder(folder, reading)
    found = defaultdict(list)
    for entry in entries_of(folder):
        if not inner:
            if reason := _why_not_a_students(entry, reading):
                reading.warnings.append(f"{entry} {reason}")
            else:
                found[readable(entry.name if entry.is_dir() else entry.stem)].append(entry)
        elif (entry / inner).exists():
            found[readable(entry.name)].append(entry / inner)
        elif entry.is_file() or any(map(_is_work, entry.glob("*"))):
            reading.warnings.append(f"{entry} wasn't graded. Move its work to STUDENT/{inner}/.")
    for name, paths in found.items():
        hand_in = _dated(HandIn("", tuple(paths)), reading)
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


def _dated(hand_in: HandIn, reading: Reading) -> HandIn:
    """The hand-in with the time in its timestamp.txt, which is in UTC unless it names a zone."""
    top = hand_in.paths[0]
    inside = [*top.glob("*"), *(top / reading.master.assignment).glob("*")]
    stamps = [path for path in inside if path.name.lower() == TIMESTAMP_FILE]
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


def _why_not_a_students(entry: Path, reading: Reading) -> str:
    """Why this entry of a class's folder isn't graded as one student's work, if it isn't."""
    master = reading.master
    if not entry.is_dir():
        if not (_is_work(entry) or (entry.suffix.lower() == ".py" and _copies(entry, master))):
            return "wasn't graded: it isn't a zip, a notebook or a .py file of the tasks."
        if _is_named_as_ours(entry.name, master):
            return "wasn't graded. Put it in a folder named for its student."
    inside = [path for path in _paths_in(entry) if _SUFFIX.search(path.name)]
    tops = {path.parts[0] for path in inside[:100] if len(path.parts[0]) < 250}
    _, uploads = read_names([entry / top for top in tops], master.name)
    if len({upload.key for upload in uploads}) > 1:
        return "is a whole download, and wasn't graded. Name it by itself."
    # If its files have at most one name that could be a person's, nothing needs to be read.
    main = [path for path in inside if _is_work(path)] or inside
    if len({_label(path, master) for path in main} - {""}) < 2 or _is_a_student(entry, reading):
        return ""
    pairs = combinations(_copies(entry, master), 2)
    rivals = [(a, b) for a, b in pairs if a.shares_tasks(b) and a.has_another_name(b)]
    names = {copy.label for a, b in rivals if a.tasks == b.tasks for copy in (a, b)}
    files = some_of(sorted({copy.path for pair in rivals for copy in pair})[:6])
    if len(names) > 2 or any(a.diverges_from(b) for a, b in rivals):
        return (
            f"wasn't graded, as it may hold several students' work: {files}. If it does, move "
            "each student's up beside it. If it is one student's, take out the extra copies, or "
            "pass a --roster that lists them."
        )
    if rivals:
        reading.warnings.append(f"{entry} was graded as one student's drafts: {files}.")
    return ""


@dataclass(frozen=True)
class _Copy:
    """A notebook or script that has some of the tasks."""

    path: str
    label: str  # The part of its path that may be someone's name.
    tasks: set[str]  # Answered or not.
    answers: dict[str, str]  # By task.

    def shares_tasks(self, other: "_Copy") -> bool:
        return bool(self.tasks & other.tasks)

    def has_another_name(self, other: "_Copy") -> bool:
        return bool(self.label and other.label and self.label != other.label)

    def diverges_from(self, other: "_Copy") -> bool:
        """Whether most answers differ, or each has one that the other lacks. Drafts don't."""
        ours, theirs = other.tasks & self.answers.keys(), self.tasks & other.answers.keys()
        differing = sum(self.answers[task] != other.answers[task] for task in ours & theirs)
        most_differ = differing >= FEWEST_TO_DIFFER and 2 * differing > len(ours & theirs)
        return most_differ or bool(ours - theirs and theirs - ours)


def _copies(path: Path, master: Master) -> list[_Copy]:
    """Those in a file, a folder or a zip."""
    copies = []
    for file in read_contents([path]).files:
        found = find_notebooks([file], master)
        # A function that was pasted from another notebook doesn't make this a copy of that one.
        own = [task for n in master.notebooks if n.name in found.copies for task in n.outline.tasks]
        for saved in found.used.values():
            tasks = saved.defined.intersection(own)
            if tasks and not is_backup(file.path):
                inner = file.path.removeprefix(f"{path.name}/") if path.is_file() else file.path
                label, statements = _label(PurePosixPath(inner), master), saved.statements(tasks)
                answers = {task: s.source.strip() for s in statements for task in tasks & s.binds}
                copies.append(_Copy(file.path, label, tasks, answers))
    return copies


def _stem(name: str) -> str:
    """The name without its suffix or the mark of a copy. A folder such as j.doe has no suffix."""
    return _COPY.sub("", _SUFFIX.sub("", name))


def _is_a_student(path: Path, reading: Reading) -> bool:
    return bool(reading.students.find(_stem(readable(path.name))))


def _is_named_as_ours(name: str, master: Master) -> bool:
    """A file with the name that it has in everyone's folder says nothing of whose it is."""
    notebooks = [notebook.name for notebook in master.notebooks] + [n.name for n in master.later]
    return _stem(name) in [master.assignment, f"{master.assignment}-hand-in", *notebooks]


def _label(path: PurePath, master: Master) -> str:
    """What may name a person. "Ann (1)/01_basic_game.ipynb" and "ann_final.py" both give "ann"."""
    parts = [part for part in path.parts if not _is_named_as_ours(part, master)]
    found = [word for part in parts for word in words(_stem(part))]
    return " ".join(word for word in found if not _DRAFT.fullmatch(word))


def _paths_in(entry: Path) -> list[PurePath]:
    """The files of a folder or a zip, without reading them."""
    if entry.is_dir():
        paths = [] if entry.is_symlink() else [p.relative_to(entry) for p in files_under(entry)]
        return [path for path in paths if not any(map(is_clutter, path.parts))]
    try:
        with zipfile.ZipFile(entry) as archive:
            return list(zips.entries_of(archive).values())
    except zips.BAD_ZIP:
        return []
