"""Read who is in which group, from a roster with a column of groups; and find work in its name."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence

from autograder.course.errors import CourseError
from autograder.roster import identity as kinds
from autograder.roster.identity import Identity, Names, squeezed
from autograder.roster.roster import NO_VALUE, TEAM, Roster, RosterEntry

MAX_MEMBERS = 12
NO_GROUP = {*NO_VALUE, "nan", "no group", "no groups", "unassigned", "solo", "alone", "individual"}


def members_of(listed: Roster) -> dict[str, list[RosterEntry]]:
    """Each group's members. A student with no group works alone."""
    if TEAM not in listed.columns:
        raise CourseError(
            f"{listed.path.name} has no column of groups. Use the CSV of Canvas's group set, or a "
            "list with a row for each student, under the titles: id,group_name"
        )
    spellings: dict[str, str] = {}  # "Pair 1" and "pair  1" are one group.
    groups: dict[str, list[RosterEntry]] = {}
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
                f"{name}. Fix that cell."
            )
        if len(members) > MAX_MEMBERS:
            raise CourseError(
                f"In {listed.path.name}, {len(members)} students are in {name!r}, and would all "
                f"get one hand-in's marks. A group has at most {MAX_MEMBERS}. "
                "Leave the group blank for those who work alone."
            )
    return groups


def group_called(name: str, groups: Collection[str]) -> str:
    """The one group that a download may mean by this name, from which it drops punctuation."""
    if name in groups:
        return name
    plain = squeezed(name)
    fitting = [group for group in groups if plain and squeezed(group) == plain]
    return fitting[0] if len(fitting) == 1 else ""


def named_for_groups(
    authors: Collection[Identity], groups: Collection[str], students: Sequence[Identity]
) -> dict[Identity, str]:
    """The authors that are really groups: they have a group's name, and no student's name or id."""
    keys = {key for student in students for key in student.keys}
    names, found = Names(students), {}
    for author in authors:
        called = author.value(kinds.FOLDER, kinds.USERNAME) or author.name
        is_a_student = names.find(called) or keys & author.keys
        if not is_a_student and (name := group_called(called, groups)):
            found[author] = name
    return found


def with_teams(listed: Mapping[str, str], teams: Mapping[str, str]) -> dict[str, str]:
    """Each student's group, from the instructor's list or else from the LMS's teams.

    Work comes under a team's name, so a listed group takes the name of its members' team.
    """
    groups = dict(teams)
    for group in set(listed.values()):
        members = [student for student in listed if listed[student] == group]
        own = {teams[student] for student in members if student in teams}
        name = group_called(group, set(teams.values())) or (own.pop() if len(own) == 1 else group)
        groups |= dict.fromkeys(members, name)
    return groups
