"""Decide which student each author and each roster entry is, and give new students their ids."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from autograder.course.errors import CourseError
from autograder.model.attempts import Person
from autograder.roster import identity as kinds
from autograder.roster.identity import Directory, Identity, first_and_last, some_of, words
from autograder.roster.matching import Matches, match
from autograder.roster.roster import Roster, RosterEntry

STRANGERS_OF_A_WRONG_ROSTER = 5
MAX_ID_CHARACTERS = 60
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.I)
HOW_TO_LINK = (
    "To say who is who, run `hangman grade` with a roster that holds the download's ids: Canvas's "
    "export, Moodle's grading worksheet, or a copy of yours with the numbers of Brightspace's or "
    "Canvas's file names in a column called lms_user_id. For a folder, use the id as its name."
)
NEW_TERM = (
    "To start a new term, move gradebook.db and the folders grades, submitted, autograded and "
    "feedback out of the course's folder, and grade again."
)


@dataclass(frozen=True)
class Enrolment:
    ids: dict[Identity, str]  # Of each author, and of each member of a group who is in the class.
    people: list[Person]  # Those whom this run has met.
    directory: Directory  # The whole class, with what is newly known.
    doubles: list[str]  # Second ids of some of those people.
    warnings: list[str]


def enrol(
    authors: Sequence[Identity],
    roster: Roster | None,
    members: Sequence[RosterEntry],
    directory: Directory,
    class_is_listed: bool,
) -> Enrolment:
    """Place the roster's students in the directory, then the groups' members, then the authors.

    Once a roster has listed the class, the groups add nobody to it.
    """
    ids = {who: student for student, who in directory.items()}
    entries = roster.entries if roster else []
    listed = match(entries, list(ids))
    rows = _rows_by_person(entries, listed)
    for who, entry in rows.items():
        who.name = entry.name or who.name
    known = list(dict.fromkeys([*ids, *rows]))
    member_rows = _rows_by_person(members, match(members, known, learn=[kinds.LMS]))
    placed = match(authors, list(dict.fromkeys([*known, *member_rows])))
    owners = {placed.sure.get(author, author): author for author in authors}
    # Whoever may be the author of some work isn't missing, so is left out until that is clear.
    unclear = {who for people in placed.doubtful.values() for who in people} - owners.keys()
    outsiders = member_rows.keys() - known - owners.keys()
    left_out = unclear | outsiders if class_is_listed else unclear
    present = [who for who in dict.fromkeys([*owners, *rows, *member_rows]) if who not in left_out]
    _give_ids([who for who in present if who not in ids], ids)

    named_by = rows if class_is_listed else member_rows
    people = [_person(ids[who], who, named_by.get(who), owners.get(who)) for who in present]
    held = {key for who in rows if who not in unclear for key in who.keys if key[0] != kinds.EMAIL}
    absent = directory.keys() - {person.id for person in people}
    doubles = [
        student for student in sorted(absent) if not held.isdisjoint(directory[student].keys)
    ]
    found = {
        each: ids[who]
        for who, each in [*owners.items(), *member_rows.items()]
        if who not in left_out
    }
    warnings = _mismatches(roster, rows, listed, placed, owners, ids)
    warnings += [
        f"{entry} of the groups' list gets no group's marks: that isn't clearly one student of "
        "the class. Check the id."
        for entry in members
        if entry not in found
    ]
    if added := sorted(ids[who] for who in outsiders - left_out):
        warnings.append(f"Added to the class from the groups' list alone: {some_of(added)}.")
    shared = len(listed.sure) + len(listed.doubtful)
    if roster and 2 * shared < min(len(entries), len(directory)):
        repeating = sorted(ids[who] for who in listed.sure.values())
        warnings.append(
            f"{roster.path.name} shares {shared} of its {len(entries)} students with the "
            f"gradebook, which has {len(directory)}. If it is another section, all is well. If it "
            f"is another year, the old marks still count"
            f"{f', also for {some_of(repeating)}' if repeating else ''}. {NEW_TERM}"
        )
    for who, student in ids.items():
        who.keys.add((kinds.STUDENT, student))
    everyone = {student: who for who, student in ids.items()}
    return Enrolment(found, people, everyone, doubles, warnings)


def _rows_by_person(
    entries: Sequence[RosterEntry], matches: Matches
) -> dict[Identity, RosterEntry]:
    """Each row under its known person, or under a new one. A row in doubt is left out."""
    return {
        matches.sure.get(entry) or Identity(entry.name, set(entry.keys)): entry
        for entry in entries
        if entry not in matches.doubtful
    }


def _mismatches(
    roster: Roster | None,
    rows: dict[Identity, RosterEntry],
    listed: Matches,
    authors: Matches,
    owners: dict[Identity, Identity],
    ids: dict[Identity, str],
) -> list[str]:
    """Warnings of work and rows that fit nobody, or more than one student."""
    rivals = {
        who: [
            str(rows.get(other) or ids.get(other) or other.value(kinds.ID) or other.name)
            for other in authors.doubtful.get(author, [])
        ]
        + [str(entry) for entry, people in listed.doubtful.items() if who in people]
        for who, author in owners.items()
        if who not in rows
    }
    strangers = [ids[who] for who in rivals if roster and not rivals[who]]
    if roster and len(strangers) == len(owners) >= STRANGERS_OF_A_WRONG_ROSTER:
        raise CourseError(
            f"Nobody who handed in is on {roster.path.name}: {', '.join(strangers[:3])} and the "
            "others. Use this class's roster or, for anonymous work, leave --roster out."
        )
    warnings = [
        f"The work of {ids[who]} is graded under that id. Its name or id is ambiguous, as more "
        f"than one student has it: it may belong to {' or '.join(sorted(others))}."
        for who, others in rivals.items()
        if others
    ]
    warnings += [
        f"{entry} is ambiguous: it may be {' or '.join(sorted(ids[who] for who in people))}."
        for entry, people in listed.doubtful.items()
        if owners.keys().isdisjoint(people)
    ]
    warnings += [f"{student} handed in, but isn't on the roster." for student in strangers]
    return [*warnings, HOW_TO_LINK] if warnings else []


def _person(
    student: str, who: Identity, entry: RosterEntry | None, author: Identity | None
) -> Person:
    """A roster's name replaces the gradebook's, and a download's only fills a gap."""
    first = last = ""
    if entry and entry.name:
        first, last = entry.first_name, entry.last_name
    elif author and (who is author or not who.name) and not author.value(kinds.FOLDER):
        first, last = first_and_last(author.name)
    email, number = (entry.value(kind) if entry else "" for kind in (kinds.EMAIL, kinds.LMS))
    return Person(student, first, last, email, number)


def _give_ids(newcomers: list[Identity], ids: dict[Identity, str]) -> None:
    """An id also names folders, so it is made safe and distinct. A folder's own name stays."""
    ids |= {who: folder for who in newcomers if (folder := who.value(kinds.FOLDER))}
    taken = {student.casefold() for student in ids.values()}
    preferred = {who: _preferred_id(who) for who in newcomers if who not in ids}
    for who, name in sorted(
        preferred.items(), key=lambda item: (_safe(item[1]) != item[1], item[1])
    ):
        student, count = _safe(name), 1
        while student.casefold() in taken:
            count += 1
            student = f"{_safe(name)}-{count}"
        taken.add(student.casefold())
        ids[who] = student


def _preferred_id(who: Identity) -> str:
    if own := who.value(kinds.ID, kinds.USERNAME, kinds.NUMBER, kinds.EMAIL):
        return own
    name = "-".join(words(who.name))[:40]
    if not who.keys:
        return name
    kind, number = min(who.keys)
    return f"{name or kind.partition(' ')[0]}_{number}"


def _safe(name: str) -> str:
    """A name for a folder on any system."""
    plain = re.sub(r"[^\w@.+-]+", "-", unicodedata.normalize("NFC", name))
    plain = plain[:MAX_ID_CHARACTERS].strip("@.+-") or "student"
    return f"_{plain}" if _WINDOWS_DEVICE.match(plain) else plain
