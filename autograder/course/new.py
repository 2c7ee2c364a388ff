"""Write an editable course from the files that come with the kit."""

from importlib.metadata import version
from pathlib import Path

from autograder.course.errors import CourseError
from autograder.course.files import files_under, write_whole
from autograder.course.folder import Course, open_course
from autograder.course.settings import CONFIG
from autograder.course.support import COPIED_BY_THE_BUILD
from hangman_lab.home import HOME

KIT_VERSION = "kit-version.txt"  # Which kit a course's notebooks and labs were copied from.
# A list of what to leave out would miss a download or a roster, which can have any name.
GITIGNORE = f"""
# Git leaves out everything but the course itself, so that students' work, names and grades stay
# private. To keep another file or folder, add a line such as: !/slides/
/*
!/.git*
!/*.md
!/LICEN[CS]E*
!/{CONFIG}
!/{KIT_VERSION}
!/data/
!/source/

# What `hangman build`, Jupyter and Python leave beside the master notebooks.
/source/*/data/
/source/*/hangman_lab/
*-hand-in.zip
.ipynb_checkpoints/
__pycache__/
.DS_Store
"""


def kit_version() -> str:
    return version("hangman-kit")


def version_of_course(course: Course) -> str:
    """Empty for a course from before the version was recorded."""
    record = course.root / KIT_VERSION
    return record.read_text("utf-8-sig", "replace").strip() if record.is_file() else ""


def write_course(folder: Path) -> None:
    if folder.exists() and (folder.is_file() or any(p.name[0] != "." for p in folder.iterdir())):
        raise CourseError(f"{folder} isn't empty, and nothing was written. Name a new folder.")
    kit = open_course(HOME)
    masters = [
        path
        for path in files_under(HOME / "source")
        if path.relative_to(HOME).parts[2] not in COPIED_BY_THE_BUILD
    ]
    handed_out = {name for names in kit.settings.data.values() for name in names}
    data = [path for name in handed_out for path in files_under(HOME / "data" / name)]
    for path in [*masters, *data, HOME / CONFIG]:
        write_whole(folder / path.relative_to(HOME), path.read_bytes())
    write_whole(folder / KIT_VERSION, f"{kit_version()}\n")
    with (folder / ".gitignore").open("a", encoding="utf-8") as ignored:  # One may be there.
        ignored.write(GITIGNORE)
