"""Refuse a checkpoint whose name, assignment or last notebook is wrong."""

import re
from collections.abc import Mapping
from pathlib import Path

from autograder.course.errors import CourseError
from autograder.course.settings import CONFIG, Checkpoint

_FOLDER_NAME = re.compile(r"\w([\w .-]{0,58}\w)?")


def check_checkpoints(checkpoints: Mapping[str, Checkpoint], source: Path) -> None:
    notebooks: dict[str, list[str]] = {}
    for path in sorted(source.glob("*/*.ipynb")):
        notebooks.setdefault(path.parent.name, []).append(path.stem)
    taken = {name.casefold() for name in notebooks}  # Some disks ignore case.
    for name, checkpoint in checkpoints.items():
        fault = f"Mend {CONFIG}: the checkpoint {name!r}"
        if not _FOLDER_NAME.fullmatch(name):
            raise CourseError(f"{fault} needs a short name of letters, digits and _, as in week_1.")
        if name.casefold() in taken:
            raise CourseError(f"{fault} needs a name that no assignment or checkpoint has.")
        taken.add(name.casefold())
        if checkpoint.of not in notebooks:
            raise CourseError(
                f"{fault} is of {checkpoint.of!r}, which isn't an assignment. "
                f"This course has: {', '.join(notebooks)}."
            )
        if checkpoint.through.removesuffix(".ipynb") not in notebooks[checkpoint.of]:
            raise CourseError(
                f"{fault} goes through {checkpoint.through!r}, which isn't a notebook. "
                f"{checkpoint.of} has: {', '.join(notebooks[checkpoint.of])}."
            )
