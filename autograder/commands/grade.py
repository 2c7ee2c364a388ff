"""`hangman grade`."""

import os
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from autograder.course.errors import CourseError


def grade(
    assignment: Annotated[str, typer.Argument(help="Such as clever_hangman.")],
    submissions: Annotated[
        Path | None,
        typer.Argument(help="A folder, or a zip from your LMS.", show_default="submitted/"),
    ] = None,
    roster: Annotated[
        Path | None,
        typer.Option(metavar="CSV", help="The class: your LMS's export, or a list with id,name."),
    ] = None,
    student: Annotated[str | None, typer.Option(metavar="ID", help="Grade only this one.")] = None,
    jobs: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Students at a time.", show_default="one a core"),
    ] = None,
    reveal: Annotated[
        bool, typer.Option("--reveal", help="Show failed hidden cases in the feedback.")
    ] = False,
) -> None:
    """Grade a class: fill the gradebook, and write the grades, a report and the feedback.

    Run it again after marking, or after changing a test or a date. Unchanged work isn't run again.

    \b
    Examples:
      hangman grade clever_hangman
      hangman grade clever_hangman download.zip --roster roster.csv
      hangman grade clever_hangman --student s042 --reveal
    """
    from rich.progress import Progress

    from autograder.course.folder import open_course
    from autograder.grading.run import alone_in, grade_class
    from autograder.intake.collect import collect
    from autograder.intake.roster import read_roster
    from autograder.output.summary import summary
    from autograder.sandbox.confine import unprotected

    course = open_course(Path.cwd())
    master = course.master(assignment)
    listed = read_roster(roster, master.name) if roster else None
    if gaps := unprotected():
        typer.echo(f"Warning: on this system, students' code can {'; '.join(gaps)}.", err=True)
    with (
        alone_in(course.grades_folder(master.name)),
        tempfile.TemporaryDirectory(prefix="hangman-", ignore_cleanup_errors=True) as scratch,
    ):
        batch = collect(course, master, submissions, listed, Path(scratch))
        if student:
            batch = replace(
                batch,
                submissions=[s for s in batch.submissions if s.student == student],
                people=[person for person in batch.people if person.id == student],
            )
            if not batch.submissions:
                raise CourseError(f"There is no submission from {student!r}. Check the id.")
        with Progress() as progress:
            bar = progress.add_task("Grading", total=len(batch.submissions))
            workers = jobs or os.cpu_count() or 1
            results = grade_class(
                course, master, batch, Path(scratch), workers, reveal, lambda: progress.advance(bar)
            )
    typer.echo(summary(results, course.folder("feedback")))
