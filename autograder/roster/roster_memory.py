"""Keep what an assignment was last graded with: its roster, its groups and Moodle's times."""

import base64
import json
from pathlib import Path
from typing import Any

from autograder.course.errors import CourseError
from autograder.course.files import write_whole
from autograder.course.folder import Course
from autograder.roster.roster import Roster, parse_roster

# The numbers are the formats'.
ROSTER, GROUPS, TIMES = ".roster-1.json", ".groups-1.json", ".hand-in-times-1.json"


def store(course: Course, assignment: str, file: str, value: dict[str, Any]) -> None:
    write_whole(course.grades_folder(assignment) / file, json.dumps(value))


def stored(course: Course, assignment: str, file: str) -> dict[str, Any]:
    path = course.grades_folder(assignment) / file
    try:
        return dict(json.loads(path.read_bytes()))
    except FileNotFoundError:
        return {}
    except (ValueError, TypeError):
        raise CourseError(
            f"{path} is damaged. Delete it, and grade again with --roster and any --groups."
        ) from None


def remember(course: Course, assignment: str, roster: Roster, file: str = ROSTER) -> None:
    content = base64.b64encode(roster.table.with_cells(0, {})).decode()
    store(course, assignment, file, {"path": str(roster.path.resolve()), "content": content})


def remembered(course: Course, assignment: str, file: str = ROSTER) -> Roster | None:
    if not (copy := stored(course, assignment, file)):
        return None
    return parse_roster(base64.b64decode(copy["content"]), Path(copy["path"]), assignment)
