"""Make every generated file in memory, prove it, and only then touch the disk."""

import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from autograder.build.handout import Handout
from autograder.build.proof import prove
from autograder.course.errors import CourseError
from autograder.course.files import files_under, write_whole
from autograder.course.fingerprint import record_build
from autograder.course.folder import Course
from autograder.course.master import Master, solution_source
from autograder.course.support import COPIED_BY_THE_BUILD
from autograder.gradebook.assignments import save_assignment
from autograder.gradebook.connection import open_gradebook
from hangman_lab.lab import IN_HANDOUT

# In the kit itself, the games use the solutions as a module, so that each algorithm has one home.
REFERENCE, REFERENCE_OF = "hangman_games/reference.py", "clever_hangman"
_HEADER = f'"""The solution cells of source/{REFERENCE_OF}. `hangman build` writes this file."""'


@dataclass
class Generated:
    files: dict[Path, bytes]
    folders: list[Path]  # These hold nothing but the files.

    def stale(self) -> list[Path]:
        on_disk = {path for folder in self.folders for path in files_under(folder)}
        differ = [p for p in self.files if not p.is_file() or p.read_bytes() != self.files[p]]
        return sorted([*differ, *(on_disk - self.files.keys())])

    def write(self) -> None:
        for path in self.stale():
            if path in self.files:
                write_whole(path, self.files[path])
            else:
                path.unlink()
        # Python would take what is left of an old package for the package itself.
        for folder in self.folders:
            for inner in sorted(folder.glob("[!.]*/**/"), reverse=True):
                if not files_under(inner):
                    shutil.rmtree(inner)


def build(course: Course, check_only: bool) -> list[Master]:
    """Either every assignment is built, or nothing is written."""
    _warn_of_removed_assignments(course)
    handouts = [Handout(course, name) for name in course.assignments()]
    if not handouts:
        raise CourseError(f"There are no master notebooks in {course.folder('source')}.")
    found, masters = prove(handouts), [handout.master for handout in handouts]
    if check_only:
        _refuse_stale([_released(handout) for handout in handouts], course.root)
        return masters
    with open_gradebook(course) as gradebook:
        for master in [*masters, *map(course.master, course.checkpoints())]:
            save_assignment(gradebook, master)
    for handout, findings in zip(handouts, found, strict=True):
        _released(handout).write()
        _copies_beside_masters(handout).write()
        record_build(course, handout.master, findings.warnings)
    return masters


def _warn_of_removed_assignments(course: Course) -> None:
    for step in ("release", "solution"):
        for built in sorted(course.folder(step).glob("*/hangman_lab")):
            if built.parent.name not in course.assignments():
                print(
                    f"Warning: {built.parent} is left from an earlier build, and its masters are "
                    "gone. If you removed or renamed that assignment, delete this folder too.",
                    file=sys.stderr,
                )


def _released(handout: Handout) -> Generated:
    course, master = handout.course, handout.master
    blank, solved = course.folder("release") / master.name, course.folder("solution") / master.name
    files = {blank / name: content for name, content in handout.blank.items()}
    files |= {solved / name: content for name, content in handout.solved.items()}
    if master.name == REFERENCE_OF and (course.root / REFERENCE).parent.is_dir():
        files[course.root / REFERENCE] = f"{_HEADER}\n\n{solution_source(master)}".encode()
    return Generated(files, [blank, solved])


def _copies_beside_masters(handout: Handout) -> Generated:
    """The engine and the data, so that the masters can be run."""
    copies = {
        handout.source / name: content
        for name, content in handout.blank.items()
        if name.partition("/")[0] in COPIED_BY_THE_BUILD
        and not (handout.lab and name.startswith(IN_HANDOUT))  # The masters use their own.
    }
    return Generated(copies, [handout.source / "hangman_lab"])


def _refuse_stale(generated: list[Generated], root: Path) -> None:
    stale = []
    for each in generated:
        # A fresh clone has the notebooks, and none of the copies of code and data.
        cloned = not any((folder / "hangman_lab").exists() for folder in each.folders)
        stale += [p for p in each.stale() if not cloned or p.exists() or p.suffix == ".ipynb"]
    if stale:
        listed = [f"  {path.relative_to(root)}" for path in stale[:20]]
        raise CourseError("\n".join(["Run `hangman build`. These are out of date:", *listed]))
