"""Bring nbgrader's rows, grades.csv, the report and the feedback into line with the facts.

All the files are written beside their places first, then the gradebook is saved, and only then
are they moved into place. So a full disk or a read-only folder changes nothing.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from autograder.course.errors import CourseError
from autograder.course.files import Staging, locked
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.gradebook.connection import open_gradebook
from autograder.gradebook.results import ClassBook, ClassResults, read_results
from autograder.reports.files import ClassFiles


@contextmanager
def publishing(course: Course, master: Master) -> Iterator[Staging]:
    """One process at a time may stage a class's files. They are moved into place on leaving."""
    lock = course.grades_folder(master.name) / ".publishing.lock"
    with locked(lock), Staging() as staging:
        yield staging
        staging.commit()


def publish(course: Course, master: Master, only_if_current: bool = False) -> ClassResults:
    """It runs no student's code, rewrites only what is out of date, and is safe beside any run."""
    with open_gradebook(course) as gradebook, publishing(course, master) as staging:
        book = ClassBook(gradebook, master)
        results = book.read()
        results.require_work()
        if only_if_current and not results.is_current:
            raise CourseError(
                f"The masters of {master.name} have changed since the class was graded, so "
                f"nothing was exported. Run `hangman grade {master.name}` first."
            )
        ClassFiles(course, results, staging).stage()
        book.save()  # It reads again, as markers didn't have to wait while the pages were made.
    return results


def publish_files(course: Course, master: Master) -> None:
    """Leave the gradebook as it is, so that no marker has to wait for it."""
    with publishing(course, master) as staging:
        ClassFiles(course, read_results(course, master), staging).stage()
