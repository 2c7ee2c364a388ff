"""Decide which student each author and each roster entry is, and give new students their ids."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from autograder.course.errors import CourseError
from autograder.model.attempts import Person
from autograder.roster import identity as kinds
from autograder.roster.identity import Directory, Doubts, Identity, match, some_of, words
from autograder.roster.roster import Roster, RosterEntry, first_and_last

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
Rows = dict[Identity, RosterEntry]  # By person.


@dataclass
class Enrolment:
    directory: Directory  # The whole class, with every id that is now known.
    people: list[Person]  # Those whom this run has met: to add to the gradebook, or to update.
    doubles: list[str]  # Second ids of some of those people.
    ids: dict[Identity, str]  # Of each author, and of each member of a group who is in the class.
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
    rows, doubtful_rows = _place(roster.entries if roster else [], directory.values())
    for who, entry in rows.items():
        who.name = entry.name or who.name
    warnings = _new_term_warnings(roster, rows, directory) if roster else []
    known = dict.fromkeys([*directory.values(), *rows])
    member_rows, _ = _place(members, known, learn=kinds.LMS)
    sure, doubts = match(authors, known | member_rows)
    owners = {sure.get(author, author): author for author in authors}

    # Whoever may be the author of some work isn't missing, so is left out until that is clear.
    unclear = {who for people in doubts.values() for who in people} - owners.keys()
    outsiders = member_rows.keys() - known.keys() - owners.keys()
    left_out = unclear | outsiders if class_is_listed else unclear
    present = [who for who in owners | rows | member_rows if who not in left_out]
    _give_ids([who for who in present if not who.student], [*directory.values(), *present])
    placed = [*owners.items(), *member_rows.items()]
    ids = {stranger: who.student for who, stranger in placed if who not in left_out}

    warnings += _mismatches(roster, rows, owners, doubtful_rows, doubts)
    warnings += [
        f"{entry} of the groups' list gets no group's marks: that isn't clearly one student of "
        "the class. Check the id."
        for entry in members
        if entry not in ids
    ]
    if added := sorted(who.student for who in outsiders - left_out):
        warnings.append(f"Added to the class from the groups' list alone: {some_of(added)}.")

    named_by = rows if class_is_listed else member_rows
    people = [_person(who, named_by.get(who), owners.get(who)) for who in present]
    met = {who.student: who for who in present}
    held = {key for who in rows.keys() - unclear for key in who.keys if key[0] != kinds.EMAIL}
    doubles = [student for student in directory.keys() - met if held & directory[student].keys]
    return Enrolment(directory | met, people, doubles, ids, warnings)


def _place(
    entries: Sequence[RosterEntry], known: Collection[Identity], learn: str = ""
) -> tuple[Rows, Doubts]:
    """Each row under its known person, or under a new one; and the rows that are in doubt."""
    sure, doubts = match(entries, known, learn)
    clear = [entry for entry in entries if entry not in doubts]
    return {sure.get(each) or Identity(each.name, set(each.keys)): each for each in clear}, doubts


def _new_term_warnings(roster: Roster, rows: Rows, directory: Directory) -> list[str]:
    """Call this before the new students have ids."""
    repeating = sorted(who.student for who in rows if who.student)
    size = len(roster.entries)
    shared = size - sum(not who.student for who in rows)
    if 2 * shared >= min(size, len(directory)):
        return []
    also = f", also for {some_of(repeating)}" if repeating else ""
    return [
        f"{roster.path.name} shares {shared} of its {size} students with the gradebook, which has "
        f"{len(directory)}. If it is another section, all is well. If it is another year, the old "
        f"marks still count{also}. {NEW_TERM}"
    ]


def _mismatches(
    roster: Roster | None,
    rows: Rows,
    owners: dict[Identity, Identity],
    doubtful_rows: Doubts,
    doubtful_authors: Doubts,
) -> list[str]:
    """Warnings of work and rows that fit nobody, or more than one student."""
    warnings, strangers = [], []
    for who in [who for who in owners if who not in rows]:
        rivals = [
            str(rows.get(other) or other.value(kinds.STUDENT, kinds.ID) or other.name)
            for other in doubtful_authors.get(owners[who], [])
        ]
        rivals += [str(entry) for entry, people in doubtful_rows.items() if who in people]
        if rivals:
            warnings.append(
                f"The work of {who.student} is graded under that id. Its name or id is ambiguous, "
                f"as more than one student has it: it may belong to {' or '.join(sorted(rivals))}."
            )
        elif roster:
            strangers.append(who.student)
    if roster and len(strangers) == len(owners) >= STRANGERS_OF_A_WRONG_ROSTER:
        raise CourseError(
            f"Nobody who handed in is on {roster.path.name}: {', '.join(strangers[:3])} and the "
            "others. Use this class's roster or, for anonymous work, leave --roster out."
        )
    warnings += [
        f"{entry} is ambiguous: it may be {' or '.join(sorted(who.student for who in people))}."
        for entry, people in doubtful_rows.items()
        if owners.keys().isdisjoint(people)
    ]
    warnings += [f"{student} handed in, but isn't on the roster." for student in strangers]
    return [*warnings, HOW_TO_LINK] if warnings else []


def _person(who: Identity, entry: RosterEntry | None, author: Identity | None) -> Person:
    """A roster's name replaces the gradebook's, and a download's only fills a gap."""
    first = last = ""
    if entry and entry.name:
        first, last = entry.first_name, entry.last_name
    elif author and (who is author or not who.name) and not author.value(kinds.FOLDER):
        first, last = first_and_last(author.name)
    email, number = (entry.value(kind) if entry else "" for kind in (kinds.EMAIL, kinds.LMS))
    return Person(who.student, first, last, email, number)


def _give_ids(newcomers: list[Identity], everyone: list[Identity]) -> None:
    """An id also names folders, so it is made safe and distinct. A folder's own name stays."""
    taken = {who.value(kinds.STUDENT, kinds.FOLDER).casefold() for who in everyone}
    wanted = {who: _preferred_id(who) for who in newcomers}
    # Of "a/b" and "a-b", the one that is safe already is kept.
    for who in sorted(wanted, key=lambda who: (_safe(wanted[who]) != wanted[who], wanted[who])):
        student, count = _safe(wanted[who]), 1
        while student.casefold() in taken:
            count += 1
            student = f"{_safe(wanted[who])}-{count}"
        student = who.value(kinds.FOLDER) or student
        taken.add(student.casefold())
        who.keys.add((kinds.STUDENT, student))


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
