"""`hangman build`."""

from pathlib import Path
from typing import Annotated

import typer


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
