"""A course folder: its settings, and where nbgrader keeps things in it."""

import os
import re
import stat
from difflib import get_close_matches
from pathlib import Path
from typing import Any
from urllib.parse import quote

from traitlets.config.loader import Config, LazyConfigValue, PyFileConfigLoader

from autograder.course.errors import CourseError
from autograder.course.master import Master, read_master
from autograder.course.settings import CONFIG, Settings, bad_setting, read_settings
from autograder.course.support import read_support

STEPS = ("source", "release", "solution", "submitted", "autograded", "feedback")
# The settings of c.CourseDirectory that we follow.
_LAYOUT = ("root", "db_url", "course_id", *(f"{step}_directory" for step in STEPS))
_FOLDER_NAME = re.compile(r"\w([\w .-]{0,58}\w)?")


class Course:
    """`layout` holds the settings of c.CourseDirectory."""

    def __init__(self, root: Path, settings: Settings, layout: dict[str, Any]) -> None:
        self.root, self.settings, self.layout = root, settings, layout
        self.course_id = str(layout.get("course_id") or "default_course")
        database = quote(bytes(root / "gradebook.db"), safe="/:\\")  # A bare ? would end it.
        self.db_url = str(layout.get("db_url") or f"sqlite:///{database}")
        self.is_shared = bool(layout.get("groupshared"))  # Between the instructors of a Unix group.
        self.excluded_students = set(str(layout.get("student_id_exclude", "")).split(","))
        self._support: dict[str, dict[str, bytes]] = {}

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
            raise bad_setting(f"the checkpoint {name!r} has no points to earn")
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
        raise bad_setting(f"{type(error).__name__}: {error}") from None
    _check_sections(config)
    layout = dict(config.CourseDirectory)
    _check_layout(layout)
    course = Course(folder / layout.get("root", ""), read_settings(config.Hangman), layout)
    _check_checkpoints(course)
    _check_assignment_names(course)
    if course.is_shared:  # The group may read and write whatever we make from here on.
        os.umask(os.umask(0) & ~stat.S_IRWXG)
    return course


def _check_sections(config: Config) -> None:
    """Refuse settings that nbgrader and we would both ignore in silence."""
    ours = {"hangman": "Hangman", "coursedirectory": "CourseDirectory"}
    for name in sorted(config.keys() - ours.values()):
        if close := get_close_matches(name.lower(), ours, 1, cutoff=0.8):
            raise bad_setting(f"c.{name} should be c.{ours[close[0]]}")
        if name in Settings.model_fields:
            raise bad_setting(f"c.{name} should be c.Hangman.{name}")
        if isinstance(config[name], LazyConfigValue):
            raise bad_setting(f"c.{name} isn't a section. Those start with a capital, as c.Hangman")


def _check_layout(layout: dict[str, Any]) -> None:
    for name, value in layout.items():
        setting = f"c.CourseDirectory.{name}"
        if name == "directory_structure":
            raise bad_setting(f"hangman needs nbgrader's usual folders, so remove {setting}")
        if name in Settings.model_fields:
            raise bad_setting(f"{setting} should be c.Hangman.{name}")
        if name not in _LAYOUT and (close := get_close_matches(name, _LAYOUT, 1, cutoff=0.8)):
            raise bad_setting(f"{setting} should be c.CourseDirectory.{close[0]}")
        is_unset = name in _LAYOUT and isinstance(value, (Config, LazyConfigValue))
        if is_unset or (name == "root" and not isinstance(value, (str, Path))):
            raise bad_setting(f"{setting} must be text in quotes")


def _check_checkpoints(course: Course) -> None:
    assignments = course.assignments()
    # Some disks ignore case.
    taken = [name.casefold() for name in [*assignments, *course.checkpoints()]]
    for name, checkpoint in course.settings.checkpoints.items():
        it = f"the checkpoint {name!r}"
        if not _FOLDER_NAME.fullmatch(name):
            raise bad_setting(f"{it} needs a short name of letters, digits and _, as in week_1")
        if taken.count(name.casefold()) > 1:
            raise bad_setting(f"{it} needs a name that no assignment or checkpoint has")
        if checkpoint.of not in assignments:
            raise bad_setting(
                f"{it} is of {checkpoint.of!r}, which isn't an assignment. "
                f"This course has: {', '.join(assignments)}"
            )
        source = course.folder("source") / checkpoint.of
        notebooks = sorted(path.stem for path in source.glob("*.ipynb"))
        if checkpoint.through.removesuffix(".ipynb") not in notebooks:
            raise bad_setting(
                f"{it} goes through {checkpoint.through!r}, which isn't a notebook. "
                f"{checkpoint.of} has: {', '.join(notebooks)}"
            )


def _check_assignment_names(course: Course) -> None:
    settings, assignments = course.settings, course.assignments()
    for name in sorted({*settings.due, *settings.extensions, *settings.settled, *settings.free}):
        if name not in assignments and name not in settings.checkpoints:
            raise bad_setting(f"there is no assignment called {name!r}")
    # An entry for an assignment that was removed does no harm, but a misspelt one loses its data.
    without_data = [name for name in assignments if name not in settings.data]
    for name in settings.data.keys() - assignments:
        if close := get_close_matches(name, without_data, 1, cutoff=0.9):
            raise bad_setting(f"c.Hangman.data names {name!r}, which should be {close[0]!r}")
