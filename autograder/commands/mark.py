"""`hangman mark`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from autograder.course.errors import CourseError


def mark(
    assignment: Annotated[str, typer.Argument(help="Such as clever_hangman.")],
    more_sheets: Annotated[list[Path] | None, typer.Argument(hidden=True, metavar="")] = None,
    sheets: Annotated[
        list[Path] | None,
        typer.Option(
            "--from",
            metavar="SHEET...",
            help="Take the marks from filled sheets, or a folder of them, in place of the page.",
        ),
    ] = None,
    host: Annotated[
        str,
        typer.Option(metavar="ADDRESS", help="Where to listen. 0.0.0.0 lets other computers in."),
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="The port. 0 picks a free one.")
    ] = 8765,
) -> None:
    """Mark the written answers in your browser, one question at a time.

    Several people can mark at once. The grades, the report and the feedback follow by themselves.

    \b
    Examples:
      hangman mark clever_hangman
      hangman mark clever_hangman --host 0.0.0.0
      hangman mark clever_hangman --from ann.csv bo.csv
    """
    from autograder.course.folder import open_course
    from autograder.grade.publish import publish
    from autograder.reports.second_opinions import harshness
    from autograder.reports.summary import printable

    if more_sheets and not sheets:
        raise CourseError(f"To take marks from a sheet, write: --from {more_sheets[0]}")
    course = open_course(Path.cwd())
    master = course.master(assignment)
    if sheets:
        from autograder.mark.taking_sheets import take_sheets

        typer.echo(printable(take_sheets(course, master, [*sheets, *(more_sheets or [])])))
    else:
        from autograder.mark.server import serve

        serve(course, master, host, port)
        course = open_course(Path.cwd())  # A date or a test may have changed meanwhile.
        master = course.master(assignment)
    try:
        results = publish(course, master)
    except (CourseError, OSError) as error:
        raise CourseError(f"The marks are saved, but the files aren't updated: {error}") from None
    for sentence in harshness(results):
        typer.echo(printable([sentence]))
    questions = {question.id for question in master.questions}
    waiting = sum(not questions.isdisjoint(s.unmarked) for s in results.standings.values())
    folder = os.path.relpath(course.grades_folder(master.name))
    typer.echo(f"The feedback, and the grades and the report in {folder}, are up to date.")
    if waiting:
        typer.echo(f"Students with a written answer still to mark: {waiting}.")
    else:
        typer.echo("Every written answer is marked. To return the feedback, run:")
        typer.echo(f"  hangman export feedback {master.name} --out feedback.zip")
