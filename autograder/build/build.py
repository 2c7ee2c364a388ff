"""Make every generated file in memory, prove it, and only then touch the disk."""

import json
import shutil
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from autograder.build.proof import Prepared, prepare, prove
from autograder.course.errors import CourseError
from autograder.course.files import files_under, write_whole
from autograder.course.fingerprint import build_record, course_fingerprint
from autograder.course.folder import Course
from autograder.course.master import Master, solution_source
from autograder.course.support import COPIED_BY_THE_BUILD
from autograder.gradebook.assignments import save_assignment
from autograder.gradebook.connection import open_gradebook
from hangman_lab.lab import IN_HANDOUT

Step = TypeVar("Step")
Made = TypeVar("Made")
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
    """Either every assignment is built, or nothing is written and every fault is named.

    What can be seen by reading is reported first, for all of them, before any cell is run.
    """
    _warn_of_removed_assignments(course)
    prepared = _each_or_all_faults(partial(prepare, course), course.assignments())
    generated = _each_or_all_faults(partial(_generate, course), prepared)
    masters = [each.master for each in prepared]
    if not masters:
        raise CourseError(f"There are no master notebooks in {course.folder('source')}.")
    if check_only:
        _refuse_stale([handed_out for handed_out, _ in generated], course.root)
        return masters
    with open_gradebook(course) as gradebook:
        for master in [*masters, *map(course.master, course.checkpoints())]:
            save_assignment(gradebook, master)
    for handed_out, copies in generated:
        handed_out.write()
        copies.write()
    return masters


def _each_or_all_faults(make: Callable[[Step], Made], steps: Iterable[Step]) -> list[Made]:
    made, faults = [], []
    for step in steps:
        try:
            made.append(make(step))
        except CourseError as fault:
            faults.append(str(fault))
    if faults:
        raise CourseError("\n".join(faults))
    return made


def _warn_of_removed_assignments(course: Course) -> None:
    for step in ("release", "solution"):
        for built in sorted(course.folder(step).glob("*/hangman_lab")):
            if built.parent.name not in course.assignments():
                print(
                    f"Warning: {built.parent} is left from an earlier build, and its masters are "
                    "gone. If you removed or renamed that assignment, delete this folder too.",
                    file=sys.stderr,
                )


def _generate(course: Course, prepared: Prepared) -> tuple[Generated, Generated]:
    """What is handed out; and the proof's record, with the copies that let the masters run."""
    master, warnings = prepared.master, prove(course, prepared)
    release, worked, source = (
        course.folder(step) / master.name for step in ("release", "solution", "source")
    )
    files = {release / name: content for name, content in prepared.handout.items()}
    files |= {worked / name: content for name, content in prepared.solutions.items()}
    if master.name == REFERENCE_OF and (course.root / REFERENCE).parent.is_dir():
        files[course.root / REFERENCE] = f"{_HEADER}\n\n{solution_source(master)}".encode()
    copies = {
        source / name: content
        for name, content in prepared.handout.items()
        if name.partition("/")[0] in COPIED_BY_THE_BUILD
        and not (prepared.lab and name.startswith(IN_HANDOUT))  # The masters use their own.
    }
    record = {course_fingerprint(course, master): warnings}
    copies[build_record(course, master)] = json.dumps(record).encode()
    return Generated(files, [release, worked]), Generated(copies, [source / "hangman_lab"])


def _refuse_stale(generated: list[Generated], root: Path) -> None:
    stale = []
    for each in generated:
        # A fresh clone has the notebooks, and none of the copies of code and data.
        cloned = not any((folder / "hangman_lab").exists() for folder in each.folders)
        stale += [p for p in each.stale() if not cloned or p.exists() or p.suffix == ".ipynb"]
    if stale:
        listed = [f"  {path.relative_to(root)}" for path in stale[:20]]
        raise CourseError("\n".join(["Run `hangman build`. These are out of date:", *listed]))
