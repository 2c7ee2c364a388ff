"""Read who is in which group, from a roster with a column of groups."""

import re
import unicodedata
from pathlib import Path

from autograder.course.errors import CourseError
from autograder.roster.roster import NO_VALUE, Entry, Roster, read_roster
from autograder.roster.roster_columns import TEAM

MAX_MEMBERS = 12
NO_GROUP = {*NO_VALUE, "nan", "no group", "no groups", "unassigned", "solo", "alone", "individual"}


def read_groups(path: Path, assignment: str) -> Roster:
    listed = read_roster(path, assignment)
    if TEAM not in listed.columns:
        raise CourseError(
            f"{path.name} has no column of groups. Use the CSV of Canvas's group set, or a list "
            "with a row for each student, under the titles: id,group_name"
        )
    return listed


def members_of(listed: Roster) -> dict[str, list[Entry]]:
    """Each group's members. A student with no group works alone."""
    spellings: dict[str, str] = {}  # "Pair 1" and "pair  1" are one group.
    groups: dict[str, list[Entry]] = {}
    for entry in listed.entries:
        lines = {}
        for row in entry.rows:
            name = " ".join(row[listed.columns[TEAM]].split())
            plain = unicodedata.normalize("NFKC", name).casefold()
            if plain not in NO_GROUP:
                lines[spellings.setdefault(plain, name)] = row.line
        if len(lines) > 1:
            places = " and ".join(f"{name!r} (line {line})" for name, line in lines.items())
            raise CourseError(
                f"In {listed.path.name}, {entry.label} is in more than one group: {places}. "
                "Keep one of those lines."
            )
        for name in lines:
            groups.setdefault(name, []).append(entry)
    for name, members in groups.items():
        if re.fullmatch(r"#[A-Z/0]+[!?]", name):
            raise CourseError(
                f"In {listed.path.name}, the group of {members[0]} is a spreadsheet's error, "
                f"{name}. Mend that cell."
            )
        if len(members) > MAX_MEMBERS:
            raise CourseError(
                f"In {listed.path.name}, {len(members)} students are in {name!r}, and would all "
                f"get one hand-in's marks. A group has at most {MAX_MEMBERS}. "
                "Leave the group blank for those who work alone."
            )
    return groups
