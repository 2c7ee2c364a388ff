"""`hangman status`."""

import sys
from pathlib import Path
from typing import Annotated

import typer


def status(
    assignment: Annotated[
        str | None, typer.Argument(help="Only this one, with every name in its lists.")
    ] = None,
) -> None:
    """Say where each assignment stands, and what to run next.

    It changes nothing.

    \b
    Examples:
      hangman status
      hangman status clever_hangman
    """
    from autograder.course.errors import CourseError
    from autograder.course.folder import open_course
    from autograder.course.new import kit_version, version_of_course
    from autograder.reports.status import status_of

    sys.dont_write_bytecode = True  # Not even a cache beside the course's lab.
    course = open_course(Path.cwd())
    if (made_with := version_of_course(course)) not in ("", kit_version()):
        typer.echo(f"This course was made with kit {made_with}, and this is {kit_version()}.\n")
    faults = []
    for name in [assignment] if assignment else [*course.assignments(), *course.checkpoints()]:
        try:
            typer.echo(status_of(course, course.master(name), every_name=bool(assignment)) + "\n")
        except CourseError as fault:  # One broken assignment shouldn't hide the others.
            faults.append(str(fault))
    if faults:
        raise CourseError("\n".join(dict.fromkeys(faults)))
