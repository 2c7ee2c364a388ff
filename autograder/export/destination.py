"""Keep every export away from what it is made of."""

from pathlib import Path
from urllib.parse import unquote

from autograder.course.errors import CourseError
from autograder.course.folder import STEPS, Course
from autograder.course.settings import CONFIG

PUBLISHED = ("grades.csv", "report.html", ".*")


def check_destination(course: Course, out: Path, example: str) -> None:
    """`example` is a name that would do. If it has no suffix, the export writes a folder."""
    own = [*map(course.folder, STEPS), *(course.root / n for n in (CONFIG, "data", "gradebook.db"))]
    own.append(Path(unquote(course.db_url.removeprefix("sqlite:///"))))
    own += [path for name in PUBLISHED for path in course.root.glob(f"grades/*/{name}")]
    target = out.resolve()
    for path in (path.resolve() for path in own):
        if target.is_relative_to(path) or path.is_relative_to(target):
            raise CourseError(
                f"--out {out} would write over the course's {path.name}. Name another."
            )
    if Path(example).suffix and out.is_dir():
        raise CourseError(f"{out} is a folder. Name a file, as in --out {out / example}")
    if not Path(example).suffix and out.is_file():
        raise CourseError(f"{out} is a file. Name a folder, as in --out {example}")
