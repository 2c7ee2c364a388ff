"""Turn the arguments of `hangman grade` into a batch of submissions."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from autograder.course.errors import CourseError
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.gradebook.connection import open_gradebook
from autograder.gradebook.directory import read_directory, save_keys
from autograder.lms.download import find_work
from autograder.lms.lms_worksheet import HandInTimes, with_worksheet
from autograder.model.submissions import Batch, Group
from autograder.roster.enrolment import Enrolment, enrol
from autograder.roster.groups import members_of, read_groups
from autograder.roster.identity import LMS, Identity, some_of
from autograder.roster.roster import Entry, Roster
from autograder.roster.roster_columns import WORKSHEET
from autograder.roster.roster_memory import GROUPS, TIMES, remember, remembered, store, stored
from autograder.roster.sharing import Attempts, lms_groups, share, take_named_for_groups


def collect(
    course: Course,
    master: Master,
    source: Path | None,
    roster: Roster | None,
    scratch: Path,
    groups: Path | None = None,
) -> Batch:
    """Who handed in what. Their ids, the roster and the groups are kept for later runs."""
    name = master.name
    source = source.resolve() if source else course.folder("submitted")
    last_roster = roster or remembered(course, name)
    grouped = read_groups(groups, name) if groups else remembered(course, name, GROUPS)
    members = members_of(grouped) if grouped else {}
    everyone_in_groups = [entry for entries in members.values() for entry in entries]
    listed = [entry for table in (grouped, last_roster) if table for entry in table.entries]
    last_times, saved_at = stored(course, name, TIMES), roster and roster.path.stat().st_mtime
    times = HandInTimes(
        last_times.get("times", {}), saved_at not in (None, last_times.get("saved_at"))
    )
    with open_gradebook(course) as gradebook:
        directory = read_directory(gradebook)
        users = _lms_users(listed) or _lms_users(directory.values())
        try:
            work, warnings = find_work(course, master, source, users, scratch)
        except (PermissionError, FileNotFoundError) as error:
            raise CourseError(f"{error.filename} can't be read: {error.strerror}.") from None
        if last_roster and last_roster.system == WORKSHEET:
            work, of_times = with_worksheet(work, last_roster, times, course.settings)
            warnings += of_times
        unsigned = take_named_for_groups(work, members, listed)
        enrolment = enrol(work, roster, directory, everyone_in_groups, bool(last_roster))
        save_keys(gradebook, enrolment.identities, enrolment.doubles)
    if roster:
        remember(course, name, roster)
        warnings += roster.warnings
    if roster and times.known:
        store(course, name, TIMES, {"saved_at": saved_at, "times": times.known})
    if groups and grouped:
        remember(course, name, grouped, GROUPS)
        warnings += grouped.warnings
    batch = _with_groups(enrolment, members, unsigned)
    if not grouped and not batch.groups:
        warnings += _signs_of_groups(course, master, enrolment)
    return replace(batch, warnings=[*warnings, *batch.warnings])


def _lms_users(people: Iterable[Identity]) -> dict[str, str]:
    """Their names, by the LMS's numbers for them."""
    return {number: who.name for who in people if (number := who.value(LMS))}


def _signs_of_groups(course: Course, master: Master, enrolment: Enrolment) -> Iterator[str]:
    """Groups may change between checkpoints, so they are never carried over unasked."""
    if enrolment.under_other_names:
        yield (
            f"Canvas has another name on the work of {some_of(enrolment.under_other_names)}. "
            "If that is a group's, pass the group set's CSV with --groups to mark every member."
        )
    for part in [master.assignment, *course.checkpoints()]:
        if course.source_of(part) == master.assignment and stored(course, part, GROUPS):
            yield f"{part} has groups, but {master.name} has none. To use them, pass --groups."
            break


def _with_groups(
    enrolment: Enrolment, members: dict[str, list[Entry]], unsigned: Attempts
) -> Batch:
    """The batch, in which each member has the group's attempts. The list overrules the LMS."""
    ids = enrolment.member_ids
    named = [
        Group(name, tuple(sorted(ids[entry] for entry in entries if entry in ids)))
        for name, entries in members.items()
    ]
    placed = set(ids.values())
    rest = {student: own for student, own in enrolment.attempts.items() if student not in placed}
    attempts, warnings = dict(enrolment.attempts), list(enrolment.warnings)
    groups: dict[str, Group] = {}
    for group in [*named, *lms_groups(rest)]:
        shared, clashes = share(group, enrolment.attempts, unsigned.get(group.name, []))
        attempts |= shared
        warnings += clashes
        groups |= dict.fromkeys(group.members, group)
        if group.name in unsigned and not group.members:
            warnings.append(f"{group.name}'s work wasn't graded: no member is in the class.")
    latest = [own[-1] for own in attempts.values()]
    earlier = [attempt for own in attempts.values() for attempt in own[:-1]]
    return Batch(latest, enrolment.people, warnings, earlier, groups)
