"""A course folder: its settings, and where nbgrader keeps things in it."""

import os
import stat
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any
from urllib.parse import quote

from traitlets.config.loader import Config, LazyConfigValue, PyFileConfigLoader

from autograder.course.errors import CourseError
from autograder.course.master import Master, read_master
from autograder.course.settings import CONFIG, Settings, check_checkpoints, read_settings
from autograder.course.support import read_support

STEPS = ("source", "release", "solution", "submitted", "autograded", "feedback")
# The settings of c.CourseDirectory that we follow.
_LAYOUT = ("root", "db_url", "course_id", *(f"{step}_directory" for step in STEPS))


@dataclass(frozen=True)
class Course:
    root: Path
    settings: Settings
    layout: dict[str, Any]  # The c.CourseDirectory settings.
    _support: dict[str, dict[str, bytes]] = field(default_factory=dict, repr=False)

    @property
    def course_id(self) -> str:
        return str(self.layout.get("course_id") or "default_course")

    @property
    def db_url(self) -> str:
        path = quote(bytes(self.root / "gradebook.db"), safe="/:\\")  # A bare ? would end it.
        return str(self.layout.get("db_url") or f"sqlite:///{path}")

    @property
    def is_shared(self) -> bool:
        """Whether several instructors, in one Unix group, write to the course."""
        return bool(self.layout.get("groupshared"))

    @property
    def excluded_students(self) -> set[str]:
        """Those whom nbgrader is told to leave out, such as staff."""
        return set(str(self.layout.get("student_id_exclude", "")).split(","))

    def folder(self, step: str) -> Path:
        """The folder for one of nbgrader's steps, such as "source", "release" or "feedback"."""
        return self.root / str(self.layout.get(f"{step}_directory", step))

    def grades_folder(self, assignment: str) -> Path:
        return self.root / "grades" / assignment

    def assignments(self) -> list[str]:
        return sorted({path.parent.name for path in self.folder("source").glob("*/*.ipynb")})

    def checkpoints(self) -> list[str]:
        return list(self.settings.checkpoints)

    def source_of(self, name: str) -> str:
        """The assignment that a checkpoint is part of. An assignment stands for itself."""
        checkpoint = self.settings.checkpoints.get(name)
        return checkpoint.of if checkpoint else name

    def master(self, name: str) -> Master:
        """Of an assignment or a checkpoint."""
        name = Path(name).name  # A shell's completion gives "source/name/".
        if name not in (names := [*self.assignments(), *self.checkpoints()]):
            known = ", ".join(names) or "none"
            raise CourseError(f"There is no assignment {name!r}. This course has: {known}.")
        whole = read_master(self.folder("source") / self.source_of(name))
        if name not in self.settings.checkpoints:
            return whole
        part = whole.checkpoint(name, self.settings.checkpoints[name].through)
        if not part.max_score:
            raise CourseError(f"Fix {CONFIG}: the checkpoint {name!r} has no points to earn.")
        return part

    def support_files(self, name: str) -> dict[str, bytes]:
        """What students get beside the notebooks, by path: pictures, data and hangman_lab.

        They are read once, so all the steps of a command see the same files.
        """
        if (assignment := self.source_of(name)) not in self._support:
            source = self.folder("source") / assignment
            data = self.settings.data.get(assignment, [])
            self._support[assignment] = read_support(self.root, source, data)
        return dict(self._support[assignment])


def open_course(folder: Path) -> Course:
    folder = folder.resolve()
    if not (folder / CONFIG).is_file():
        raise CourseError(
            f"There is no {CONFIG} in {folder}. "
            "Go to your course's folder, or make one with `hangman init DIR`."
        )
    try:
        config = PyFileConfigLoader(CONFIG, str(folder)).load_config()
    except Exception as error:
        raise CourseError(f"Fix {CONFIG}: {type(error).__name__}: {error}") from None
    _refuse(_misplaced(config))
    layout = dict(config.CourseDirectory)
    _refuse(_layout_faults(layout))
    course = Course(folder / layout.get("root", ""), read_settings(config.Hangman), layout)
    check_checkpoints(course.settings.checkpoints, course.folder("source"))
    _refuse(_unknown_assignments(course))
    if course.is_shared:  # The group may read and write whatever we make from here on.
        os.umask(os.umask(0) & ~stat.S_IRWXG)
    return course


def _refuse(faults: Iterable[str]) -> None:
    for fault in faults:
        raise CourseError(f"Fix {CONFIG}: {fault}.")


def _misplaced(config: Config) -> Iterator[str]:
    """Settings that nbgrader and we would both ignore in silence."""
    ours = {"hangman": "Hangman", "coursedirectory": "CourseDirectory"}
    for section, content in config.items():
        if section in ours.values():
            continue
        if close := get_close_matches(section.lower(), ours, 1, cutoff=0.8):
            yield f"c.{section} should be c.{ours[close[0]]}"
        elif section in Settings.model_fields:
            yield f"c.{section} should be c.Hangman.{section}"
        elif isinstance(content, LazyConfigValue):
            yield f"c.{section} isn't a section, as those start with a capital, like c.Hangman"


def _layout_faults(layout: dict[str, Any]) -> Iterator[str]:
    for name, value in layout.items():
        setting = f"c.CourseDirectory.{name}"
        if name == "directory_structure":
            yield f"hangman needs nbgrader's usual folders, so remove {setting}"
        elif name in Settings.model_fields:
            yield f"{setting} should be c.Hangman.{name}"
        elif name in _LAYOUT:
            if isinstance(value, (Config, LazyConfigValue)) or (
                name == "root" and not isinstance(value, (str, Path))
            ):
                yield f"{setting} must be text in quotes"
        elif close := get_close_matches(name, _LAYOUT, 1, cutoff=0.8):
            yield f"{setting} should be c.CourseDirectory.{close[0]}"


def _unknown_assignments(course: Course) -> Iterator[str]:
    settings, assignments = course.settings, course.assignments()
    for name in sorted({*settings.due, *settings.extensions, *settings.settled, *settings.free}):
        if name not in assignments and name not in settings.checkpoints:
            yield f"there is no assignment called {name!r}"
    # An entry for an assignment that was removed does no harm, but a misspelt one loses its data.
    without_data = [name for name in assignments if name not in settings.data]
    for name in settings.data.keys() - assignments:
        if close := get_close_matches(name, without_data, 1, cutoff=0.9):
            yield f"c.Hangman.data names {name!r}, which should be {close[0]!r}"
