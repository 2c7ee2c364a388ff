"""Bring nbgrader's rows, grades.csv, the report and the feedback into line with the facts.

All the files are written beside their places first, then the gradebook is saved, and only then
are they moved into place. So a full disk or a read-only folder changes nothing.
"""

from collections.abc import Callable, Sequence

from autograder.course.files import Staging, locked
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.gradebook.connection import Gradebook, open_gradebook
from autograder.gradebook.results import ClassBook, ClassResults, read_results
from autograder.model.facts import ClassFacts, Facts
from autograder.reports.files import ClassFiles

_LOCK = ".publishing.lock"


def publish(course: Course, master: Master, only_if_current: bool = False) -> ClassResults:
    """It runs no student's code, rewrites only what is out of date, and is safe beside any run."""
    with open_gradebook(course) as gradebook, Staging("published") as staging:
        return publish_with(
            gradebook, ClassBook(course, master), staging, only_if_current=only_if_current
        )


def publish_files(course: Course, master: Master) -> None:
    """Leave the gradebook as it is, so that no marker has to wait for it."""
    with locked(course.grades_folder(master.name) / _LOCK), Staging("published") as staging:
        ClassFiles(course, master, staging).stage(read_results(course, master), None)
        staging.commit()


def publish_with(
    gradebook: Gradebook,
    book: ClassBook,
    staging: Staging,
    add_facts: Callable[[ClassFacts], None] | None = None,
    warnings: Sequence[str] | None = None,
    only_if_current: bool = False,
) -> ClassResults:
    """A grading run gives its warnings, and a function that adds what it has found."""
    course, master = book.course, book.master

    def assess(facts: Facts) -> ClassResults:
        if add_facts:
            add_facts(facts.classes[master.name])
        return book.assess(facts)

    with locked(course.grades_folder(master.name) / _LOCK):
        with gradebook.reading() as db:
            facts = book.read(db)
        results = assess(facts)
        if not add_facts:
            results.require_work()
        if only_if_current:
            results.require_current()
        ClassFiles(course, master, staging).stage(results, warnings)
        # No marker had to wait while the pages were made. So read again, to keep what they saved.
        with gradebook.writing() as db:
            book.save(db, assess(book.read(db, lock=True)))
        staging.commit()
    return results
