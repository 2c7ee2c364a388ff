"""The commands that concern a whole course: `hangman init`, `build` and `status`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from autograder.course.errors import CourseError


def init(folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder.")]) -> None:
    """Write an editable course: the master notebooks, their data and the settings.

    Its .gitignore keeps students' work and grades out of git.

    \b
    Example:
      hangman init my-course && cd my-course && hangman build
    """
    from autograder.course.new import write_course

    write_course(folder)
    typer.echo(f"The course is in {folder}. Go there, and run `hangman build` for the handout.")


def build(
    check: Annotated[
        bool,
        typer.Option("--check", help="Write nothing. Fail if a new build is needed."),
    ] = False,
) -> None:
    """Make assignments/ and solutions/ from source/, and update the gradebook.

    It fails unless the solutions earn every automatic point, and the blank handout none.
    It is safe after grading has begun.

    \b
    Examples:
      hangman build
      hangman build --check
    """
    from autograder.build.build import build
    from autograder.course.folder import open_course

    for master in build(open_course(Path.cwd()), check):
        automatic = sum(test.points for test in master.tests)
        written = sum(question.points for question in master.questions)
        typer.echo(
            f"{master.name} is {'up to date' if check else 'built'}: {len(master.tasks)} tasks, "
            f"{automatic:g} automatic points and {written:g} to mark by hand."
        )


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
