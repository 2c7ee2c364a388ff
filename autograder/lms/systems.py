"""The systems that the kit knows, and which of them wrote a download or a roster."""

import base64
from dataclasses import replace
from pathlib import Path

from autograder.course.errors import CourseError
from autograder.course.folder import Course
from autograder.lms.base import Lms, Upload, recall, remember
from autograder.lms.blackboard import Blackboard
from autograder.lms.brightspace import Brightspace
from autograder.lms.canvas import Canvas
from autograder.lms.moodle import Moodle
from autograder.roster.roster import Roster, find_columns, make_roster
from autograder.roster.table import MAX_BYTES, read_table

ROSTER, GROUPS = ".roster-1.json", ".groups-1.json"  # The copies kept. The number is the format's.
# If two fit, a roster is the earlier one's, and a download's names are the later one's.
SYSTEMS: list[Lms] = [Canvas(), Blackboard(), Brightspace(), Moodle()]


def read_names(paths: list[Path], assignment: str) -> tuple[Lms, list[Upload]]:
    """The system whose names fit the most paths, and those paths."""
    readings = [(system, system.read_names(paths, assignment)) for system in reversed(SYSTEMS)]
    return max(readings, key=lambda reading: len(reading[1]))


def system_of(roster: Roster) -> Lms:
    return next((system for system in SYSTEMS if system.name == roster.system), Lms())


def read_roster(path: Path, assignment: str) -> Roster:
    try:
        with path.open("rb") as file:
            roster = parse_roster(file.read(MAX_BYTES + 1), path, assignment)
        return replace(roster, saved_at=path.stat().st_mtime)
    except OSError as error:
        raise CourseError(f"{path} can't be read ({error.strerror}). Name a CSV file.") from None


def parse_roster(content: bytes, path: Path, assignment: str) -> Roster:
    def header_score(cells: list[str]) -> int:
        return len(find_columns(cells[:200])) + sum(lms.header_score(cells) for lms in SYSTEMS)

    table = read_table(content, path.name, header_score)
    usual = find_columns(table.header.cells)
    for system in SYSTEMS:
        if (columns := system.roster_columns(table, usual)) is not None:
            return make_roster(path, table, system.name, columns, assignment)
    return make_roster(path, table, "", usual, assignment)


def remember_roster(course: Course, assignment: str, roster: Roster, file: str) -> None:
    content = base64.b64encode(roster.table.with_cells(0, {})).decode()
    remember(course, assignment, file, {"path": str(roster.path.resolve()), "content": content})


def last_roster(course: Course, assignment: str, file: str = ROSTER) -> Roster | None:
    if not (copy := recall(course, assignment, file)):
        return None
    return parse_roster(base64.b64decode(copy["content"]), Path(copy["path"]), assignment)
