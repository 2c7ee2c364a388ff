"""The class as the gradebook has it now, with any marks entered since it was graded."""

from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.grade.publish import publish
from autograder.gradebook.connection import open_gradebook
from autograder.gradebook.directory import read_directory
from autograder.model.standing import Standing
from autograder.roster.identity import Identity


def read_class(course: Course, master: Master) -> tuple[dict[str, Standing], dict[str, Identity]]:
    """Each student's standing and ids. grades.csv and the feedback are made to agree with them."""
    standings = publish(course, master).standings
    with open_gradebook(course) as gradebook:
        return standings, read_directory(gradebook)


def listing(named: dict[str, list[str]]) -> list[str]:
    """Lines that list students under what is to be said of them."""
    lines = []
    for heading, students in named.items():
        lines += ["", f"{heading}:", *(f"  {student}" for student in students)]
    return lines
