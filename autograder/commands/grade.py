"""`hangman grade`."""

import gc
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from autograder.commands import skip_nbgraders_server
from autograder.course.errors import CourseError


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

    Run it again after a resubmission, or a new test or date. Unchanged work isn't run again.

    \b
    Examples:
      hangman grade clever_hangman
      hangman grade clever_hangman download.zip --roster roster.csv
      hangman grade week_1 download.zip --groups pairs.csv
      hangman grade clever_hangman --student s042 --reveal
    """
    from autograder.course.fingerprint import course_fingerprint
    from autograder.course.folder import open_course
    from autograder.grade.pool import Workers, usable_cores
    from autograder.grade.worker import Grader
    from autograder.lms.systems import read_roster

    course = open_course(Path.cwd())
    master = course.master(assignment)
    listed = read_roster(roster, master.name) if roster else None
    support = course.support_files(master.name)
    grader = Grader(course, master, support, course_fingerprint(course, master))
    handed_in = (submissions or course.folder("submitted")).resolve()
    with (
        _stopping_plainly(),
        _alone_in(course.grades_folder(master.name)),
        tempfile.TemporaryDirectory(prefix="hangman-", ignore_cleanup_errors=True) as temporary,
        Workers(
            grader, jobs or usable_cores(), Path(temporary), [course.root, handed_in]
        ) as workers,
    ):
        # These are slow to import. The first workers start meanwhile.
        skip_nbgraders_server()
        from autograder.grade.batch import batch_of
        from autograder.grade.run import grade_class
        from autograder.gradebook.connection import open_gradebook
        from autograder.gradebook.directory import read_directory, save_keys
        from autograder.lms.download import read_download
        from autograder.reports.summary import summary

        gc.freeze()  # The collector needn't walk through those modules again.
        if gaps := workers.check_the_machine():
            typer.echo(f"Warning: on this system, students' code can {'; '.join(gaps)}.", err=True)
        with open_gradebook(course) as gradebook:
            known = read_directory(gradebook)
            download = read_download(
                course, master, submissions, Path(temporary), known, {}, listed, groups
            )
            met = {person.id: download.directory[person.id] for person in download.people}
            save_keys(gradebook, met, download.doubles)
        batch = batch_of(download)
        if student:
            batch = batch.only(student)
            if not batch.submissions:
                raise CourseError(f"There is no submission from {student!r}. Check the id.")
        with _progress_bar() as on_progress:
            results = grade_class(workers, batch, not student, reveal, on_progress)
    text = summary(results, course.folder("feedback"))
    typer.echo(text if "utf" in sys.stdout.encoding.lower() else text.replace("→", "->"))


@contextmanager
def _stopping_plainly() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        typer.echo("Stopped. No mark was lost. Run the same command to start again.", err=True)
        raise


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    """Keep any other grading run out of this assignment."""
    from filelock import FileLock, Timeout

    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / ".lock", timeout=0):
            yield
    except Timeout:
        raise CourseError(f"{folder.name} is being graded already. Wait for that run.") from None


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    from rich.progress import Progress

    # With no thread to refresh it, Ctrl-C reaches only the main thread.
    with Progress(auto_refresh=False, transient=True, disable=not sys.stdout.isatty()) as progress:
        bar = progress.add_task("Grading", total=None)
        yield lambda done, total: progress.update(bar, completed=done, total=total, refresh=True)
