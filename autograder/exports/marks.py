"""The class as the gradebook has it now, with any marks entered since it was graded."""

from nbgrader.api import MissingEntry

from autograder.course.errors import CourseError
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.grading.standing import Standing, standing_of
from autograder.intake.identity import Identity
from autograder.records.connection import open_gradebook
from autograder.records.directory import read_directory
from autograder.records.students import ClassRecords


def read_class(course: Course, master: Master) -> tuple[dict[str, Standing], dict[str, Identity]]:
    with open_gradebook(course) as gradebook:
        try:
            records = ClassRecords(gradebook, master).read()
        except MissingEntry:
            records = {}
        directory = read_directory(gradebook)
    if not any(record.result for record in records.values()):
        raise CourseError(f"Nothing is graded yet. First run: hangman grade {master.name}")
    return {s: standing_of(r, master, course.settings) for s, r in records.items()}, directory
