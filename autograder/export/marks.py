"""The class as the gradebook has it now, with any marks entered since it was graded."""

from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.grade.publish import publish
from autograder.gradebook.results import ClassResults


def read_class(course: Course, master: Master) -> ClassResults:
    """For an export. grades.csv and the feedback are made to agree with it."""
    return publish(course, master, only_if_current=True)


def listing(named: dict[str, list[str]]) -> list[str]:
    """Lines that list students under what is to be said of them."""
    lines = []
    for heading, students in named.items():
        lines += ["", f"{heading}:", *(f"  {student}" for student in students)]
    return lines
