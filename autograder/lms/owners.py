"""Tell one student's files from a class's, so that two students' work is never merged.

Where a folder could be either, its files decide, or the roster does. If neither can, it isn't
graded, and the message says how to settle it.
"""

import re
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path, PurePath, PurePosixPath

from autograder.course.errors import CourseError
from autograder.course.files import files_under
from autograder.course.master import Master
from autograder.lms.base import Lms, Reading, Upload, readable
from autograder.lms.systems import read_names
from autograder.roster.identity import some_of, words
from autograder.roster.matching import is_one_of
from autograder.submission import zips
from autograder.submission.contents import read_contents
from autograder.submission.notebooks import find_notebooks
from hangman_lab.notebooks.own_files import is_clutter
from hangman_lab.notebooks.saved import SavedNotebook, is_backup

WORK = (".zip", ".ipynb")
MOST_FILES_OF_ONE = 40  # More than this, with names of their own, are a class's.
FEWEST_TO_DIFFER = 3  # Answers, before two files can look like different people's.
# What browsers, Colab and Jupyter add to the name of a copy; and what people add to a draft's.
_COPY = re.compile(r"^Copy of | ?\(\d+\)$|-Copy\d+$")
_SUFFIX = re.compile(r"\.(zip|ipynb|py)$", re.I)
_DRAFT = re.compile(r"copy|draft|final|old|new|backup|untitled\d*|v\d\d?")


def entries_of(folder: Path) -> list[Path]:
    return sorted(p for p in folder.iterdir() if p.name[0] != "." and not is_clutter(p.name))


def is_work(path: PurePath) -> bool:
    return path.suffix.lower() in WORK


def _possible_work(folder: Path) -> list[Path]:
    return [path for path in entries_of(folder) if path.is_dir() or is_work(path)]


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


def one_students_error(source: Path, master: Master) -> CourseError:
    return CourseError(
        f"{source.name} looks like one student's work, and not a class's. Put it in "
        f"submitted/STUDENT/{master.name}/, with their id for STUDENT, and run: "
        f"hangman grade {master.name}\nIf it is a class's, give each student a folder in it."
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
    packed = [
        path
        for path in named
        if path.suffix.lower() == ".zip" or (path.is_dir() and any(map(is_work, files_under(path))))
    ]
    unnamed = sum(_is_named_as_ours(path.name, master) for path in entries)
    if len(packed) > 1 or (packed and unnamed < 2):  # One beside all the notebooks may be a copy.
        return False
    copies = _copies(folder, master)
    overlaps = _overlaps(copies)
    if any(a.has_another_name(b) for a, b in overlaps):
        # Unless one file shares tasks with all the others, each student may have several.
        if not unnamed and any(all(a.tasks & b.tasks for b in copies) for a in copies):
            return False
    elif not any(a.diverges_from(b) for a, b in overlaps):
        return bool(unnamed) or len({PurePosixPath(v.saved.path).stem for v in copies}) > 1
    raise CourseError(
        f"{folder.name} could be one student's work or a class's, as several of its files have "
        f"the same tasks: {some_of([copy.saved.path for copy in overlaps[0]])}. If it is a "
        "class's, give each student a folder in it. If it is one student's, put it in "
        f"submitted/STUDENT/{master.name}/, with their id for STUDENT."
    )


def why_not_a_students(entry: Path, reading: Reading) -> str:
    """Why this entry of a class's folder isn't graded as one student's work, if it isn't."""
    master = reading.master
    if not entry.is_dir():
        if not (is_work(entry) or (entry.suffix.lower() == ".py" and _copies(entry, master))):
            return "wasn't graded: it isn't a zip, a notebook or a .py file of the tasks."
        if _is_named_as_ours(entry.name, master):
            return "wasn't graded. Put it in a folder named for its student."
    inside = [path for path in _paths_in(entry) if _SUFFIX.search(path.name)]
    tops = {path.parts[0] for path in inside[:100] if len(path.parts[0]) < 250}
    _, uploads = read_names([entry / top for top in tops], master.name)
    if len({upload.key for upload in uploads}) > 1:
        return "is a whole download, and wasn't graded. Name it by itself."
    # If its files have at most one name that could be a person's, nothing needs to be read.
    main = [path for path in inside if is_work(path)] or inside
    if len({_label(path, master) for path in main} - {""}) < 2 or _is_a_student(entry, reading):
        return ""
    rivals = [(a, b) for a, b in _overlaps(_copies(entry, master)) if a.has_another_name(b)]
    names = {copy.label for a, b in rivals if a.tasks == b.tasks for copy in (a, b)}
    files = some_of(sorted({copy.saved.path for pair in rivals for copy in pair})[:6])
    if len(names) > 2 or any(a.diverges_from(b) for a, b in rivals):
        return (
            f"wasn't graded, as it may hold several students' work: {files}. If it does, move "
            "each student's up beside it. If it is one student's, take out the extra copies, or "
            "pass a --roster that lists them."
        )
    if rivals:
        reading.warnings.append(f"{entry} was graded as one student's drafts: {files}.")
    return ""


@dataclass(frozen=True, eq=False)
class _Copy:
    """A notebook or script that has some of the tasks."""

    saved: SavedNotebook
    tasks: frozenset[str]  # Answered or not.
    label: str  # The part of its path that may be someone's name.

    def has_another_name(self, other: "_Copy") -> bool:
        return bool(self.label and other.label and self.label != other.label)

    def diverges_from(self, other: "_Copy") -> bool:
        """Whether neither looks like a draft of the other.

        That is so if each answers a task that the other leaves blank, or if most answers differ.
        """
        shared = self.tasks & other.tasks
        ours, theirs = self._answers(shared), other._answers(shared)
        both = ours.keys() & theirs.keys()
        differing = sum(ours[task] != theirs[task] for task in both)
        each_has_more = len(both) < min(len(ours), len(theirs))
        return each_has_more or (differing >= FEWEST_TO_DIFFER and 2 * differing > len(both))

    def _answers(self, tasks: frozenset[str]) -> dict[str, str]:
        statements = self.saved.statements(self.tasks)
        return {task: s.source.strip() for s in statements for task in tasks & s.binds}


def _copies(path: Path, master: Master) -> list[_Copy]:
    """Those in a file, a folder or a zip."""
    copies = []
    for file in read_contents([path]).files:
        found = find_notebooks([file], master)
        # A function that was pasted from another notebook doesn't make this a copy of that one.
        own = [task for n in master.notebooks if n.name in found.copies for task in n.outline.tasks]
        for saved in found.used.values():
            tasks = frozenset(saved.defined.intersection(own))
            if tasks and not is_backup(saved.path):
                inner = saved.path.removeprefix(f"{path.name}/") if path.is_file() else saved.path
                copies.append(_Copy(saved, tasks, _label(PurePosixPath(inner), master)))
    return copies


def _overlaps(copies: Iterable[_Copy]) -> list[tuple[_Copy, _Copy]]:
    return [(a, b) for a, b in combinations(copies, 2) if a.tasks & b.tasks]


def _stem(name: str) -> str:
    """The name without its suffix or the mark of a copy. A folder such as j.doe has no suffix."""
    return _COPY.sub("", _SUFFIX.sub("", name))


def _is_a_student(path: Path, reading: Reading) -> bool:
    return is_one_of(_stem(readable(path.name)), reading.students_names)


def _is_named_as_ours(name: str, master: Master) -> bool:
    """A file with the name that it has in everyone's folder says nothing of whose it is."""
    ours = [master.assignment, f"{master.assignment}-hand-in"]
    return _stem(name) in [
        *ours,
        *(n.name for n in master.notebooks),
        *(n.name for n in master.later),
    ]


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
