"""`hangman export`, with a command for each kind of export."""

from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from autograder.course.errors import CourseError

# Each kind is a module of autograder/export. Here it has an example of what follows --out, and
# its help. If the example's name has no suffix, the export writes a folder.
KINDS = {
    "zip": ("handout.zip", "The handout, for students to download. It has no solutions."),
    "notebook": ("clever_hangman.ipynb", "The whole assignment in one notebook, as for Colab."),
    "site": ("site", "A JupyterLite website, for students who have only a browser."),
    "gradescope": ("autograder.zip", "An autograder for Gradescope. It holds the solutions."),
    "sheets": ("sheets --markers ann,bo", "A spreadsheet of written answers for each marker."),
    "grades": ("filled.csv", "A copy of your LMS's file of grades, with the marks in it."),
    "feedback": ("feedback.zip", "Every student's feedback, in a zip for your LMS."),
    "quiz": ("quiz", "A paper quiz on each student's own code, and its key."),
    "code": ("code", "A .py file for each student, for MOSS or JPlag."),
}
Assignment = Annotated[
    str, typer.Argument(metavar="ASSIGNMENT", help="Such as clever_hangman, or a checkpoint.")
]
Out = Annotated[Path, typer.Option(metavar="PATH", help="Where to write it.")]


class _FlagsAnywhere(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Let flags come before the kind, as in `hangman export --out a.zip zip NAME`."""
        for index, (before, word) in enumerate(zip(["", *args], args, strict=False)):
            is_a_value = before.startswith("--") and "=" not in before and before != "--help"
            if word in self.commands and not is_a_value:
                return super().parse_args(ctx, [word, *args[:index], *args[index + 1 :]])
        return super().parse_args(ctx, args)


def _with_no_flags(context: typer.Context, assignment: Assignment, out: Out) -> None:
    _write(str(context.command.name), assignment, out)


def _sheets(
    assignment: Assignment,
    out: Out,
    markers: Annotated[
        str | None, typer.Option(metavar="NAMES", help="Who marks, as in ann,bo.")
    ] = None,
) -> None:
    _write("sheets", assignment, out, markers=markers)


def _grades(
    assignment: Assignment,
    out: Out,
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
    _write("grades", assignment, out, roster=roster, column=column)


def _write(kind: str, assignment: str, out: Path, **options: object) -> None:
    from autograder.course.folder import open_course
    from autograder.export.destination import check_destination
    from autograder.reports.status import RETURNED, note_export

    course = open_course(Path.cwd())
    master = course.master(assignment)
    try:
        check_destination(course, out, example=KINDS[kind][0].split()[0])
        message = import_module(f"autograder.export.{kind}").export(course, master, out, **options)
    except OSError as error:
        raise CourseError(f"{out} wasn't written: {error}. Check --out.") from None
    if kind in RETURNED:
        note_export(course, master, kind)
    typer.echo(message)


export = typer.Typer(
    cls=_FlagsAnywhere,
    no_args_is_help=True,
    subcommand_metavar="KIND ASSIGNMENT --out PATH",
    help="""Write a file for your students, your LMS or another service.

    Each kind has its own help, as in: hangman export grades --help
    """,
)
_WITH_FLAGS: dict[str, Any] = {"sheets": _sheets, "grades": _grades}
for kind, (out, summary) in KINDS.items():
    example = f"\b\nExample:\n  hangman export {kind} clever_hangman --out {out}"
    export.command(kind, help=f"{summary}\n\n{example}")(_WITH_FLAGS.get(kind, _with_no_flags))
