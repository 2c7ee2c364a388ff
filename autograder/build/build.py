"""Make every generated file in memory, prove it, and only then touch the disk."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from autograder.build import reference
from autograder.build.proof import prove
from autograder.course.errors import CourseError
from autograder.course.files import files_under, write_whole
from autograder.course.fingerprint import build_record
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.course.support import COPIED_BY_THE_BUILD
from autograder.gradebook.assignments import save_assignment
from autograder.gradebook.connection import open_gradebook
from hangman_lab.lab import BESIDE_MASTERS, IN_HANDOUT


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


def _generate(course: Course, master: Master) -> tuple[Generated, Generated]:
    """What is handed out; and the proof's record, with the copies that let the masters run."""
    proved = prove(course, master)
    release, worked, source = (
        course.folder(step) / master.name for step in ("release", "solution", "source")
    )
    files = {release / name: content for name, content in proved.handout.items()}
    files |= {worked / name: content for name, content in proved.solutions.items()}
    if master.name == reference.ASSIGNMENT and (course.root / reference.PATH).parent.is_dir():
        files[course.root / reference.PATH] = reference.reference_module(master)
    has_lab = (source / BESIDE_MASTERS).is_dir()  # Then the masters use it where it lies.
    copies = {
        source / name: content
        for name, content in proved.handout.items()
        if _is_a_copy(name) and not (has_lab and name.startswith(IN_HANDOUT))
    }
    copies[build_record(course, master)] = proved.record
    return Generated(files, [release, worked]), Generated(copies, [source / "hangman_lab"])


def _is_a_copy(name: str) -> bool:
    return name.partition("/")[0] in COPIED_BY_THE_BUILD


def build(course: Course, check_only: bool) -> list[Master]:
    """Either every assignment is built, or nothing is written and every fault is named."""
    masters, generated, faults = [], [], []
    for name in course.assignments():
        try:
            masters.append(course.master(name))
            generated.append(_generate(course, masters[-1]))
        except CourseError as fault:
            faults.append(str(fault))
    if faults:
        raise CourseError("\n".join(faults))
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


def _refuse_stale(generated: list[Generated], root: Path) -> None:
    stale = []
    for each in generated:
        # A fresh clone has the notebooks, and none of the copies of code and data.
        cloned = not any((folder / "hangman_lab").exists() for folder in each.folders)
        stale += [p for p in each.stale() if not cloned or p.exists() or p.suffix == ".ipynb"]
    if stale:
        listed = [f"  {path.relative_to(root)}" for path in stale[:20]]
        raise CourseError("\n".join(["Run `hangman build`. These are stale:", *listed]))
