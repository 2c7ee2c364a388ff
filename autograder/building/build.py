"""Make every generated file in memory, prove it, and only then touch the disk."""

import sys
from dataclasses import dataclass
from pathlib import Path

from autograder.building import reference
from autograder.building.handout import proved_folders
from autograder.course.errors import CourseError
from autograder.course.files import files_under, write_whole
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.records.assignments import save_assignment
from autograder.records.connection import open_gradebook

_COPIED = ("hangman_lab/", "data/")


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
            write_whole(path, self.files[path]) if path in self.files else path.unlink()


def _generate(course: Course, master: Master) -> tuple[Generated, Generated]:
    """What is committed, and the copies that make the master notebooks runnable."""
    handout, solutions = proved_folders(course, master)
    release, worked, source = (
        course.folder(step) / master.name for step in ("release", "solution", "source")
    )
    files = {release / name: content for name, content in handout.items()}
    files |= {worked / name: content for name, content in solutions.items()}
    if master.name == reference.ASSIGNMENT and (course.root / reference.PATH).parent.is_dir():
        files[course.root / reference.PATH] = reference.reference_module(master)
    copies = {source / name: handout[name] for name in handout if name.startswith(_COPIED)}
    return Generated(files, [release, worked]), Generated(copies, [source / "hangman_lab"])


def build(course: Course, check_only: bool) -> list[Master]:
    masters = [course.master(name) for name in course.assignments()]
    if not masters:
        raise CourseError(f"There are no master notebooks in {course.folder('source')}.")
    for warning in (warning for master in masters for warning in master.warnings):
        print(f"Warning: {warning}", file=sys.stderr)
    generated = [_generate(course, master) for master in masters]
    if check_only:
        stale = [path for committed, _ in generated for path in committed.stale()]
        # A fresh clone has the notebooks, and no copies of code or data.
        stale = [path for path in stale if path.exists() or path.suffix == ".ipynb"]
        if stale:
            listed = [f"  {path.relative_to(course.root)}" for path in stale[:20]]
            raise CourseError("\n".join(["Run `hangman build`. These are stale:", *listed]))
        return masters
    with open_gradebook(course) as gradebook:
        for master in masters:
            save_assignment(gradebook, master)
    for committed, copies in generated:
        committed.write()
        copies.write()
    return masters
