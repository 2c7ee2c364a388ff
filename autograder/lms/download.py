"""Turn what `hangman grade` was given into hand-ins, students, groups and due dates."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from autograder.course.errors import CourseError
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.lms import owners
from autograder.lms.base import Reading
from autograder.lms.folders import read_folders
from autograder.lms.systems import last_roster, read_roster, remember_roster, system_of
from autograder.model.attempts import HandIn, Person
from autograder.roster.enrolment import Enrolment, enrol
from autograder.roster.groups import members_of, named_for_groups, with_teams
from autograder.roster.identity import Directory, Identity, could_be_one_name, some_of
from autograder.roster.roster import GROUPS, Roster, recall
from autograder.submission.zips import unpack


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
    reading = Reading(course, master, scratch, listed, entries, list(directory.values()))
    try:
        _read_source(source, reading)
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
    warnings += [
        f"{group}'s work wasn't graded: no member is in the class."
        for group in sorted({*of_groups.values()} - {*groups.values()})
    ]
    if not grouped and not groups:
        warnings += _signs_of_groups(reading, enrolment)
    if roster:
        remember_roster(course, name, roster)
        warnings += roster.warnings
    if groups_file and grouped:
        remember_roster(course, name, grouped, GROUPS)
        warnings += grouped.warnings
    people, everyone, doubles = enrolment.people, enrolment.directory, enrolment.doubles
    return Download(hand_ins, people, everyone, doubles, groups, due, warnings, reading.notes)


def _teams_and_dates(
    reading: Reading, directory: Directory
) -> tuple[dict[str, str], dict[str, datetime]]:
    """The team and the due date that the LMS's roster gives each student."""
    roster = reading.roster
    if not roster or not (system := system_of(roster)):
        return {}, {}
    ids, _ = roster.students_in(directory)
    dates, in_utc = system.due_dates(roster, reading), reading.course.settings.in_utc
    due = {ids[entry]: in_utc(date) for entry, date in dates.items() if entry in ids}
    return _by_student(system.teams(roster), ids), due


def _by_student(
    groups: Mapping[str, Sequence[Identity]], ids: dict[Identity, str]
) -> dict[str, str]:
    return {ids[who]: group for group, members in groups.items() for who in members if who in ids}


def _read_source(source: Path | None, reading: Reading) -> None:
    master, submitted = reading.master, reading.course.folder("submitted")
    if not source and not submitted.exists():
        return
    source = source.resolve() if source else submitted
    top = _opened(source, reading)
    folder, strays = (top, []) if source == submitted else owners.class_folder(top, reading)
    if found := owners.lms_uploads(folder, master.name):
        system, uploads = found
        used = {upload.path for upload in uploads} | {folder / "index.html"}  # A list of contents.
        strays += [path for path in owners.entries_of(folder) if path not in used]
        system.read_hand_ins(uploads, reading)
    else:
        read_folders(folder, reading)
        used = {path for (hand_in,) in reading.by_author.values() for path in hand_in.paths}
    warnings = reading.warnings
    warnings += [why for at, why in reading.faults.items() if used.isdisjoint([at, *at.parents])]
    warnings += [f"{path} wasn't graded: its name doesn't say whose it is." for path in strays]
    reading.warnings = [warning.replace(str(top), source.name) for warning in warnings]
    if not reading.by_author and source != submitted:
        empty = (
            f"There are no submissions for {master.name} in {source}. "
            "Name your LMS's download, or a folder with a folder or a zip for each student."
        )
        raise CourseError("\n".join([empty, *reading.warnings[:5]]))


def _opened(source: Path, reading: Reading) -> Path:
    """The source as a folder."""
    if source.is_dir():
        return source
    if not source.is_file():
        raise CourseError(
            f"There is no folder or file {source}. Collect the work into it, or name a folder "
            f"or an LMS download: hangman grade {reading.master.name} download.zip"
        )
    if source.suffix.lower() in (".ipynb", ".py"):
        raise owners.one_students_error(source, reading.master)
    top = reading.scratch / "unpacked" / source.name
    reading.faults = unpack(source, top)
    return top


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
