"""All that lies beside an assignment's notebooks: pictures, data, its lab and the engine."""

from pathlib import Path

import hangman_lab
from autograder.course.errors import CourseError
from autograder.course.files import files_under
from hangman_lab.home import HOME
from hangman_lab.lab import BESIDE_MASTERS, IN_HANDOUT


def read_support(root: Path, source: Path, data: list[str]) -> dict[str, bytes]:
    """By their paths in a student's folder. `source` holds the masters, in the course `root`."""
    found = {
        path.relative_to(source).as_posix(): path
        for path in files_under(source)
        if path.relative_to(source).parts[0] not in ("data", "hangman_lab", BESIDE_MASTERS)
        and path.suffix != ".ipynb"
        and not path.name.endswith("-hand-in.zip")
    }
    for name in data:
        if not (paths := files_under(root / "data" / name)):
            raise CourseError(f"data/{name} is missing. Put it back, or mend c.Hangman.data.")
        found |= {path.relative_to(root).as_posix(): path for path in paths}
    engine = Path(hangman_lab.__file__).parent
    found |= {path.relative_to(engine.parent).as_posix(): path for path in files_under(engine)}
    own = source / BESIDE_MASTERS
    lab = own if own.is_dir() else HOME / "source" / source.name / BESIDE_MASTERS
    for path in files_under(lab):
        found[f"{IN_HANDOUT}/{source.name}/{path.relative_to(lab).as_posix()}"] = path
    return {name: path.read_bytes() for name, path in found.items()}
