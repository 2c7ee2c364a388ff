"""Find the level of a folder at which each entry is one student's."""

import re
import zipfile
from collections import Counter
from pathlib import Path

from autograder.course.errors import CourseError
from autograder.course.files import files_under
from autograder.course.master import Master
from autograder.lms.items import Item
from autograder.lms.lms_names import read_names
from autograder.submission.contents import read_contents
from autograder.submission.notebooks import find_notebooks
from autograder.submission.scripts import MAX_SCRIPT_BYTES
from autograder.submission.zips import MAX_FOLDER_DEPTH
from hangman_lab.notebooks.own_files import is_clutter

WORK = (".zip", ".ipynb")
MOST_NOTEBOOKS_OF_ONE = 15


def entries_of(folder: Path) -> list[Path]:
    return sorted(p for p in folder.iterdir() if p.name[0] != "." and not is_clutter(p.name))


def is_work(path: Path) -> bool:
    return path.suffix.lower() in WORK


def tasks_in(path: Path, master: Master) -> set[str]:
    """The tasks that a .py file defines. Any other file defines none."""
    if path.suffix.lower() != ".py" or not path.is_file():
        return set()
    with path.open(errors="replace") as file:
        return {*re.findall(r"\bdef +(\w+)", file.read(MAX_SCRIPT_BYTES))}.intersection(
            master.tasks
        )


def _possible_work(folder: Path) -> list[Path]:
    return [path for path in entries_of(folder) if path.is_dir() or is_work(path)]


def lms_items(folder: Path, assignment: str) -> list[Item]:
    """What an LMS named. Nothing, if a few names among many only look like an LMS's."""
    items = read_names(entries_of(folder), assignment)
    others = set(_possible_work(folder)).difference(item.path for item in items)
    return items if 3 * len(items) >= len(others) else []


def class_folder(folder: Path, master: Master) -> tuple[Path, list[Path]]:
    """Go down through folders that only wrap the class's. Also return the files passed by."""
    passed: list[Path] = []
    for _ in range(MAX_FOLDER_DEPTH):
        inside = _possible_work(folder)
        if len(inside) != 1 or not inside[0].is_dir() or lms_items(folder, master.name):
            break
        wrapper, below = inside[0], _possible_work(inside[0])
        defined = Counter(task for path in entries_of(wrapper) for task in tasks_in(path, master))
        scripts_of_several = not below and max(defined.values(), default=0) > 1
        several = len(below) > 1 or any(path.is_dir() for path in below) or scripts_of_several
        # STUDENT/ASSIGNMENT, as in nbgrader.
        filed = any(
            any(wrapper.glob(f"{name}/*.ipynb")) for name in (master.name, master.assignment)
        )
        a_class = several and not filed and not is_one_students(wrapper, master)
        if wrapper.is_symlink() or not (a_class or lms_items(wrapper, master.name)):
            break
        passed += [path for path in entries_of(folder) if path != wrapper]
        folder = wrapper
    return folder, passed


def is_one_students(folder: Path, master: Master) -> bool:
    """Whether the folder holds the assignment's notebooks itself, and nobody else's work."""
    if lms_items(folder, master.name):
        return False
    inside = _possible_work(folder)
    notebooks = [path for path in inside if path.suffix.lower() == ".ipynb" and path.is_file()]
    rest = [
        path for path in inside if path not in notebooks and any(map(is_work, files_under(path)))
    ]
    named = sum(is_named_as_ours(path, master) for path in notebooks)
    if rest:  # One folder or zip beside a set of the notebooks is a copy of them.
        return len(rest) == 1 and (named > 1 or _is_own_copy(rest[0], master))
    if named:
        return True
    if len(notebooks) > MOST_NOTEBOOKS_OF_ONE:
        return False
    found = find_notebooks(read_contents(notebooks).files, master).used
    return len({notebook.path for notebook in found.values()}) > 1


def _is_own_copy(path: Path, master: Master) -> bool:
    if path.is_dir() and path.name in (master.assignment, f"{master.assignment}-hand-in"):
        return not path.is_symlink() and is_one_students(path, master)
    return path.is_file() and is_named_as_ours(path, master)


def is_named_as_ours(path: Path, master: Master) -> bool:
    """A file with the name that it has in everyone's folder says nothing of whose it is."""
    stem = path.stem.partition(" (")[0]
    return stem == f"{master.assignment}-hand-in" or stem in (n.name for n in master.notebooks)


def is_a_download(path: Path, assignment: str) -> bool:
    """Whether this is a zip with the work of several students in it."""
    try:
        with zipfile.ZipFile(path) as archive:
            tops = {name.partition("/")[0] for name in archive.namelist()[:100]}
    except (zipfile.BadZipFile, OSError, ValueError, RuntimeError):
        return False
    named = read_names([path / top for top in tops if len(top) < 250], assignment)
    return len({item.key for item in named}) > 1


def one_students_error(source: Path, master: Master) -> CourseError:
    return CourseError(
        f"{source.name} looks like one student's work, and not a class's. Put it in "
        f"submitted/STUDENT/{master.name}/, with their id for STUDENT, and run: "
        f"hangman grade {master.name}"
    )
