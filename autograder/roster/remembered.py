"""The files that keep what an assignment was last graded with, for later runs."""

import json
from typing import Any

from autograder.course.errors import CourseError
from autograder.course.files import write_whole
from autograder.course.folder import Course

# The roster, the list of groups, and Moodle's times. The numbers are the formats'.
ROSTER, GROUPS, TIMES = ".roster-1.json", ".groups-1.json", ".hand-in-times-1.json"


def remember(course: Course, assignment: str, file: str, value: dict[str, Any]) -> None:
    write_whole(course.grades_folder(assignment) / file, json.dumps(value))


def recall(course: Course, assignment: str, file: str) -> dict[str, Any]:
    path = course.grades_folder(assignment) / file
    try:
        return dict(json.loads(path.read_bytes()))
    except FileNotFoundError:
        return {}
    except (ValueError, TypeError):
        raise CourseError(
            f"{path} is damaged. Delete it, and grade again with --roster and any --groups."
        ) from None
