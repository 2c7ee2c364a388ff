"""Keep a copy of the roster that an assignment was last graded with."""

import base64
import json
from pathlib import Path

from autograder.course.files import write_whole
from autograder.course.folder import Course
from autograder.intake.roster import Roster, parse_roster

FILE = ".roster-1.json"  # The number is the format's.


def remember(course: Course, assignment: str, roster: Roster) -> None:
    content = base64.b64encode(roster.table.with_cells(0, {})).decode()
    stored = json.dumps({"path": str(roster.path.resolve()), "content": content})
    write_whole(course.grades_folder(assignment) / FILE, stored)


def remembered(course: Course, assignment: str) -> Roster | None:
    try:
        stored = json.loads((course.grades_folder(assignment) / FILE).read_bytes())
    except FileNotFoundError:
        return None
    return parse_roster(base64.b64decode(stored["content"]), Path(stored["path"]), assignment)
