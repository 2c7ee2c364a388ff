"""`hangman grade`."""

import gc
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer


def grade(
    assignment: Annotated[str, typer.Argument(help="Such as clever_hangman, or a checkpoint.")],
    submissions: Annotated[
        Path | None,
        typer.Argument(help="A folder, or a zip from your LMS.", show_default="submitted/"),
    ] = None,
    roster: Annotated[
        Path | None,
        typer.Option(metavar="CSV", help="The class: your LMS's export, or a list with id,name."),
    ] = None,
    groups: Annotated[
        Path | None,
        typer.Option(metavar="CSV", help="Who works together: a roster with a group_name column."),
    ] = None,
    student: Annotated[
        str | None,
        typer.Option(metavar="WHO", help="Grade only this student: any id, or their whole name."),
    ] = None,
    jobs: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Students at a time.", show_default="one a core"),
    ] = None,
    reveal: Annotated[
        bool, typer.Option("--reveal", help="Show failed hidden cases in the feedback.")
    ] = False,
) -> None:
    """Grade a class: fill the gradebook, and write the grades, a report and the feedback.

    Run it again after a resubmission, or a new test or date. Unchanged work isn't run again.
    Every attempt is kept, so regrading needs no download.

    \b
    Examples:
      hangman grade clever_hangman
      hangman grade clever_hangman download.zip --roster roster.csv
      hangman grade week_1 download.zip --groups pairs.csv
      hangman grade clever_hangman --student "Ada Example" --reveal
    """
    from autograder.course.files import locked
    from autograder.course.folder import open_course
    from autograder.grade.workers import Workers, usable_cores

    course = open_course(Path.cwd())
    master = course.master(assignment)
    course.settings.check_free_tests(master)
    support = course.support_files(master.name)
    secrets = [course.root, (submissions or course.folder("submitted")).resolve()]
    busy = f"{master.name} is being graded already. Wait for that run."
    with (
        _stopping_plainly(),
        locked(course.grades_folder(master.name) / ".lock", if_busy=busy),
        tempfile.TemporaryDirectory(prefix="hangman-", ignore_cleanup_errors=True) as temporary,
        Workers(master, support, jobs or usable_cores(), Path(temporary), secrets) as workers,
    ):
        # These are slow to import. The first workers start meanwhile.
        from autograder.grade.run import Request, grade_class
        from autograder.reports.summary import summary

        gc.freeze()  # The collector needn't walk through those modules again.
        if gaps := workers.check_the_machine():
            typer.echo(f"Warning: on this system, students' code can {'; '.join(gaps)}.", err=True)
        request = Request(submissions, roster, groups, student, reveal)
        results = grade_class(course, request, workers)
    text = summary(results, course)
    typer.echo(text if "utf" in sys.stdout.encoding.lower() else text.replace("→", "->"))


@contextmanager
def _stopping_plainly() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        typer.echo("Stopped. No mark was lost. Run the same command to start again.", err=True)
        raise
