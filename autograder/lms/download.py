"""Turn what `hangman grade` was given into hand-ins, students, groups and due dates."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from autograder.course.errors import CourseError
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.lms import folders
from autograder.lms.base import Reading, recall
from autograder.lms.systems import (
    GROUPS,
    ROSTER,
    last_roster,
    read_roster,
    remember_roster,
    system_of,
)
from autograder.model.attempts import HandIn, Person
from autograder.roster.enrolment import Enrolment, enrol
from autograder.roster.groups import members_of, named_for_groups, with_teams
from autograder.roster.identity import Directory, Identity, could_be_one_name, some_of
from autograder.roster.roster import Roster
from autograder.submission.zips import Faults, unpack


@dataclass(frozen=True)
class Download:
    hand_ins: list[HandIn]  # Each once. One author's are in order, the oldest first.
    people: list[Person]  # Those to add to the gradebook, or to update there.
    directory: Directory  # The whole class, with every id that is now known.
    doubles: list[str]  # Second ids of some of those people.
    groups: dict[str, str]  # Today's, by student. Those who work alone aren't here.
    due: dict[str, datetime]  # The LMS's own date for each student who has one, in UTC.
    warnings: list[str]  # Of files that belong to nobody, and the like.
    notes: list[str]  # What this kind of download can't tell us.


def read_download(
    course: Course,
    master: Master,
    source: Path | None,
    scratch: Path,
    directory: Directory,
    groups_before: Mapping[str, str],
    roster: Roster | None = None,
    groups_file: Path | None = None,
) -> Download:
    """`source` is a zip or a folder, or None for submitted/, which may be empty or absent.

    The roster and the list of groups are remembered, and stand in when a later run has none.
    """
    name = master.name
    listed = roster or last_roster(course, name)
    grouped = read_roster(groups_file, name) if groups_file else last_roster(course, name, GROUPS)
    members = members_of(grouped) if grouped else {}
    entries = [entry for table in (grouped, listed) if table for entry in table.entries]
    reading = Reading(course, master, listed, entries, list(directory.values()))
    try:
        _read_source(source, scratch, reading)
    except (PermissionError, FileNotFoundError) as error:
        raise CourseError(f"{error.filename} can't be read: {error.strerror}.") from None

    of_groups = named_for_groups(reading.by_author, members, entries)
    of_groups |= {author: own[0].group for author, own in reading.by_author.items() if own[0].group}
    authors = [author for author in reading.by_author if author not in of_groups]
    in_groups = [entry for own in members.values() for entry in own]
    enrolment = enrol(authors, roster, in_groups, directory, class_is_listed=bool(listed))
    ids = enrolment.ids
    hand_ins = [
        replace(hand_in, student=ids.get(author, ""), group=of_groups.get(author, ""))
        for author, own in reading.by_author.items()
        for hand_in in own
    ]

    teams, due = _teams_and_dates(reading, enrolment.directory)
    if {*of_groups.values(), *groups_before.values()}.isdisjoint(teams.values()):
        teams = {}  # No work has come in a team's name, so students hand in one by one.
    groups = {}
    if not grouped:  # An LMS's group lasts until its worksheet or download says otherwise.
        ended = {*teams.values(), *(groups_before.get(each.student) for each in hand_ins)}
        groups = {student: group for student, group in groups_before.items() if group not in ended}
    groups |= _by_student(reading.partners, ids) | with_teams(_by_student(members, ids), teams)

    warnings = [*reading.warnings, *enrolment.warnings]
    if unread := reading.unread_times:
        warnings.append(
            f"{len(unread)} of the LMS's times can't be read, such as {unread[0]!r}, so they "
            "weren't used to count days late. Set your LMS's language to English, download "
            "again, and don't save the file from a spreadsheet."
        )
    for group in sorted({*of_groups.values()} - {*groups.values()}):
        warnings.append(f"{group}'s work wasn't graded: no member is in the class.")
    if not grouped and not groups:
        warnings += _signs_of_groups(reading, enrolment)
    for table, file in (roster, ROSTER), (grouped, GROUPS):
        if table and table.saved_at is not None:  # It was given today.
            remember_roster(course, name, table, file)
            warnings += table.warnings
    people, everyone, doubles = enrolment.people, enrolment.directory, enrolment.doubles
    return Download(hand_ins, people, everyone, doubles, groups, due, warnings, reading.notes)


def _teams_and_dates(
    reading: Reading, directory: Directory
) -> tuple[dict[str, str], dict[str, datetime]]:
    """The team and the due date that the LMS's roster gives each student."""
    if not (roster := reading.roster) or not roster.system:
        return {}, {}
    ids, _ = roster.students_in(directory)
    system, due = system_of(roster), {}
    for entry in roster.entries:
        if entry in ids and (date := reading.in_utc(system.due_date(roster, entry))):
            due[ids[entry]] = date
    return _by_student(system.teams(roster), ids), due


def _by_student(
    groups: Mapping[str, Sequence[Identity]], ids: dict[Identity, str]
) -> dict[str, str]:
    return {ids[who]: group for group, members in groups.items() for who in members if who in ids}


def _read_source(source: Path | None, scratch: Path, reading: Reading) -> None:
    master, submitted = reading.master, reading.course.folder("submitted")
    if not source and not submitted.exists():
        return
    source = source.resolve() if source else submitted
    top, faults = _opened(source, scratch, master)
    folder, strays = (top, []) if source == submitted else folders.class_folder(top, reading)
    if found := folders.lms_uploads(folder, master.name):
        system, uploads = found
        used = {upload.path for upload in uploads} | {folder / "index.html"}  # A list of contents.
        strays += [path for path in folders.entries_of(folder) if path not in used]
        system.read_hand_ins(uploads, reading)
    else:
        folders.read_folders(folder, reading)
    _add_faults(faults, reading)
    reading.warnings += [f"{p} wasn't graded: its name doesn't say whose it is." for p in strays]
    reading.warnings = [warning.replace(str(top), source.name) for warning in reading.warnings]
    if not reading.by_author and source != submitted:
        empty = (
            f"There are no submissions for {master.name} in {source}. "
            "Name your LMS's download, or a folder with a folder or a zip for each student."
        )
        raise CourseError("\n".join([empty, *reading.warnings[:5]]))


def _opened(source: Path, scratch: Path, master: Master) -> tuple[Path, Faults]:
    """The source as a folder, and what couldn't be unpacked into it."""
    if source.is_dir():
        return source, {}
    if not source.is_file():
        raise CourseError(
            f"There is no folder or file {source}. Collect the work into it, or name a folder "
            f"or an LMS download: hangman grade {master.name} download.zip"
        )
    if source.suffix.lower() in (".ipynb", ".py"):
        raise folders.one_students_error(source, master)
    top = scratch / "unpacked" / source.name
    return top, unpack(source, top)


def _add_faults(faults: Faults, reading: Reading) -> None:
    """A hand-in that lacks a file needs attention. A fault in nobody's work gets a warning."""
    owned: set[Path] = set()
    for own in reading.by_author.values():
        for index, hand_in in enumerate(own):
            lacking = [at for at in faults if any(map(at.is_relative_to, hand_in.paths))]
            reasons = tuple(faults[at] for at in lacking)
            own[index] = replace(hand_in, attention=hand_in.attention + reasons)
            owned.update(lacking)
    reading.warnings += [why for at, why in faults.items() if at not in owned]


def _signs_of_groups(reading: Reading, enrolment: Enrolment) -> Iterator[str]:
    """Groups may change between checkpoints, so they are never carried over unasked."""
    course, master = reading.course, reading.master
    under_other_names = [
        student
        for author, (*_, latest) in reading.by_author.items()
        if latest.origin and (student := enrolment.ids.get(author))
        if not could_be_one_name(enrolment.directory[student].name, author.name)
    ]
    if under_other_names:
        yield (
            f"The download has another name on the work of {some_of(under_other_names)}. If that "
            "is a group's, pass the list of groups with --groups to mark every member."
        )
    for part in [master.assignment, *course.checkpoints()]:
        if course.source_of(part) == master.assignment and recall(course, part, GROUPS):
            yield f"{part} has groups, but {master.name} has none. To use them, pass --groups."
            break
