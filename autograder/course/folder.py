"""A course folder: its settings, and where nbgrader keeps things in it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from traitlets.config.loader import PyFileConfigLoader

from autograder.course.errors import CourseError
from autograder.course.master import Master, read_master
from autograder.course.settings import Settings, read_settings
from autograder.course.support import read_support

CONFIG = "nbgrader_config.py"


@dataclass(frozen=True)
class Course:
    root: Path
    settings: Settings
    layout: dict[str, Any]  # The c.CourseDirectory settings.

    @property
    def course_id(self) -> str:
        return str(self.layout.get("course_id") or "default_course")

    @property
    def db_url(self) -> str:
        return str(self.layout.get("db_url") or f"sqlite:///{self.root / 'gradebook.db'}")

    def folder(self, step: str) -> Path:
        """The folder for one of nbgrader's steps, such as "source", "release" or "feedback"."""
        return self.root / str(self.layout.get(f"{step}_directory", step))

    def grades_folder(self, assignment: str) -> Path:
        return self.root / "grades" / assignment

    def assignments(self) -> list[str]:
        return sorted({path.parent.name for path in self.folder("source").glob("*/*.ipynb")})

    def master(self, assignment: str) -> Master:
        assignment = Path(assignment).name  # A shell's completion gives "source/name/".
        if assignment not in self.assignments():
            known = ", ".join(self.assignments()) or "none"
            raise CourseError(f"There is no assignment {assignment!r}. This course has: {known}.")
        return read_master(self.folder("source") / assignment)

    def support_files(self, assignment: str) -> dict[str, bytes]:
        """What students get beside the notebooks, by path: pictures, data and hangman_lab."""
        source = self.folder("source") / assignment
        return read_support(self.root, source, self.settings.data.get(assignment, []))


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
        raise CourseError(f"Mend {CONFIG}: {type(error).__name__}: {error}") from None
    layout = dict(config.CourseDirectory)
    if "directory_structure" in layout:
        raise CourseError("hangman needs nbgrader's usual folders: remove directory_structure.")
    course = Course(folder / layout.get("root", ""), read_settings(config.Hangman), layout)
    dated = {*course.settings.due, *course.settings.extensions, *course.settings.settled}
    if unknown := dated.difference(course.assignments()):
        raise CourseError(f"Mend {CONFIG}: there is no assignment called {min(unknown)!r}.")
    return course
