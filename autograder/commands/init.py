"""`hangman init`."""

from pathlib import Path
from typing import Annotated

import typer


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
