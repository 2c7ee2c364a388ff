"""`hangman export`, with a command for each kind of export."""

from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from autograder.course.errors import CourseError

Assignment = Annotated[
    str, typer.Argument(metavar="ASSIGNMENT", help="Such as clever_hangman, or a checkpoint.")
]
OutFile = Annotated[Path, typer.Option(metavar="FILE", help="The file to write.")]
OutFolder = Annotated[Path, typer.Option(metavar="FOLDER", help="The folder to write.")]


class _Kinds(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Let flags come before the kind, as in `hangman export --out a.zip zip NAME`."""
        for index, (before, word) in enumerate(zip(["", *args], args, strict=False)):
            is_a_value = before.startswith("--") and "=" not in before and before != "--help"
            if word in self.commands and not is_a_value:
                return super().parse_args(ctx, [word, *args[:index], *args[index + 1 :]])
        return super().parse_args(ctx, args)


export = typer.Typer(
    cls=_Kinds,
    no_args_is_help=True,
    subcommand_metavar="KIND ASSIGNMENT --out PATH",
    help="""Write a file for your students, your LMS or another service.

    Each kind has its own help, as in: hangman export grades --help
    """,
)


@export.command("zip")
def handout(assignment: Assignment, out: OutFile) -> None:
    """The handout, for students to download.

    It holds the notebooks and all that they need, with no solution and no hidden test.

    \b
    Example:
      hangman export zip clever_hangman --out handout.zip
    """
    _write("zip", assignment, out)


@export.command()
def notebook(assignment: Assignment, out: OutFile) -> None:
    """The whole assignment in one notebook, as for Colab.

    Students hand that one file in, and `hangman grade` takes it like any other work.

    \b
    Example:
      hangman export notebook clever_hangman --out clever_hangman.ipynb
    """
    _write("notebook", assignment, out)


@export.command()
def site(assignment: Assignment, out: OutFolder) -> None:
    """A website, for students who have only a browser.

    It is a JupyterLite site. Put the folder on any web server that serves plain files.

    \b
    Example:
      hangman export site clever_hangman --out site
    """
    _write("site", assignment, out)


@export.command()
def gradescope(assignment: Assignment, out: OutFile) -> None:
    """An autograder to upload to Gradescope.

    It holds the solutions and the hidden tests, so keep it private.

    \b
    Example:
      hangman export gradescope clever_hangman --out autograder.zip
    """
    _write("gradescope", assignment, out)


@export.command()
def sheets(
    assignment: Assignment,
    out: OutFolder,
    markers: Annotated[
        str | None, typer.Option(metavar="NAMES", help="Who marks, as in ann,bo.")
    ] = None,
) -> None:
    """A spreadsheet of written answers for each marker.

    Take the filled sheets back with `hangman mark ASSIGNMENT --from FOLDER`.

    \b
    Example:
      hangman export sheets clever_hangman --markers ann,bo --out sheets
    """
    _write("sheets", assignment, out, markers=markers)


@export.command()
def grades(
    assignment: Assignment,
    out: OutFile,
    roster: Annotated[
        Path | None,
        typer.Option(
            "--roster",
            "--template",
            metavar="CSV",
            help="Your LMS's file of grades. Without it, the last one given to `hangman grade`.",
        ),
    ] = None,
    column: Annotated[
        str | None,
        typer.Option(metavar="TITLE", help="The column to fill in, if its title doesn't tell."),
    ] = None,
) -> None:
    """A copy of your LMS's file of grades, with the marks in it.

    \b
    Example:
      hangman export grades clever_hangman --roster lms.csv --out filled.csv
    """
    _write("grades", assignment, out, roster=roster, column=column)


@export.command()
def feedback(assignment: Assignment, out: OutFile) -> None:
    """Every student's feedback, in a zip for your LMS.

    \b
    Example:
      hangman export feedback clever_hangman --out feedback.zip
    """
    _write("feedback", assignment, out)


@export.command()
def quiz(assignment: Assignment, out: OutFolder) -> None:
    """A paper quiz on each student's own code, and its key.

    \b
    Example:
      hangman export quiz clever_hangman --out quiz
    """
    _write("quiz", assignment, out)


@export.command()
def code(assignment: Assignment, out: OutFolder) -> None:
    """A .py file for each student, for MOSS or JPlag.

    \b
    Example:
      hangman export code clever_hangman --out code
    """
    _write("code", assignment, out)


def _write(kind: str, assignment: str, out: Path, **options: object) -> None:
    from autograder.course.folder import open_course
    from autograder.export.destination import check_destination
    from autograder.reports.status import RETURNED, note_export

    course = open_course(Path.cwd())
    master = course.master(assignment)
    try:
        check_destination(course, out)
        message = import_module(f"autograder.export.{kind}").export(course, master, out, **options)
    except OSError as error:
        raise CourseError(f"{out} wasn't written: {error}. Check --out.") from None
    if kind in RETURNED:
        note_export(course, master, kind)
    typer.echo(message)
