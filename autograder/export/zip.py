"""`hangman export zip`: the handout, made afresh from the master notebooks."""

from pathlib import Path
from zipfile import BadZipFile, ZipFile, is_zipfile

from autograder.build.proof import proved_handout
from autograder.course.errors import CourseError
from autograder.course.files import write_whole, zipped
from autograder.course.folder import Course
from autograder.course.master import Master


def export(course: Course, master: Master, out: Path) -> str:
    if is_zipfile(out) and not _is_a_handout(out, master):
        raise CourseError(f"{out} is a zip of something else. Name another file with --out.")
    files = proved_handout(course, master)
    write_whole(out, zipped({f"{master.assignment}/{name}": files[name] for name in sorted(files)}))
    return f"{out} holds the handout: {len(master.notebooks)} notebooks and all that they need."


def _is_a_handout(path: Path, master: Master) -> bool:
    try:
        with ZipFile(path) as archive:
            return f"{master.assignment}/hangman_lab/__init__.py" in archive.namelist()
    except BadZipFile:
        return False
