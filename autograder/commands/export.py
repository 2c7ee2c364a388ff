"""`hangman export`."""

from importlib import import_module
from pathlib import Path
from typing import Annotated, Literal

import typer

from autograder.course.errors import CourseError

Kind = Literal[
    "zip", "grades", "code", "gradescope", "site", "feedback", "sheets", "notebook", "quiz"
]

ONLY_FOR = {"roster": "grades", "column": "grades", "markers": "sheets"}


def export(
    kind: Annotated[Kind, typer.Argument(metavar="KIND", help="One of those listed above.")],
    assignment: Annotated[str, typer.Argument(help="Such as clever_hangman.")],
    out: Annotated[Path, typer.Option(metavar="PATH", help="The file or folder to write.")],
    roster: Annotated[
        Path | None,
        typer.Option(
            "--roster",
            "--template",
            metavar="CSV",
            help="For grades: your LMS's file of grades, to fill in a copy of.",
            show_default="the one last given to hangman grade",
        ),
    ] = None,
    column: Annotated[
        str | None, typer.Option(metavar="TITLE", help="For grades: the column to fill in.")
    ] = None,
    markers: Annotated[
        str | None, typer.Option(metavar="NAMES", help="For sheets: who marks, as in ann,bo.")
    ] = None,
) -> None:
    """Write a file for your students, your LMS or another service.

    \b
    KIND is one of:
      zip         the handout, for students to download
      notebook    the whole assignment in one file, as for Colab
      sheets      a CSV of written answers for each marker
      feedback    a zip of feedback that your LMS takes back
      quiz        a printed page for each student on their own code, and a key
      grades      your LMS's own CSV, with the marks filled in
      code        a folder with a .py for each student, for MOSS or JPlag
      gradescope  an autograder zip
      site        a JupyterLite site, for students with only a browser

    \b
    Examples:
      hangman export zip clever_hangman --out handout.zip
      hangman export grades clever_hangman --roster lms.csv --out filled.csv
    """
    from autograder.course.folder import open_course
    from autograder.export.destination import check_destination

    given = {"roster": roster, "column": column, "markers": markers}
    for name, owner in ONLY_FOR.items():
        if given[name] and kind != owner:
            raise CourseError(f"--{name} is only for `hangman export {owner}`.")
    course = open_course(Path.cwd())
    master = course.master(assignment)
    options = {name: given[name] for name in given if ONLY_FOR[name] == kind}
    try:
        check_destination(course, out)
        message = import_module(f"autograder.export.{kind}").export(course, master, out, **options)
    except OSError as error:
        raise CourseError(f"{out} wasn't written: {error}. Check --out.") from None
    typer.echo(message)
