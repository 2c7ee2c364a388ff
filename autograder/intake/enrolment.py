"""Decide whose each submission is, and give new students their ids."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from autograder.course.errors import CourseError
from autograder.intake import identity as kinds
from autograder.intake.identity import Identity, first_and_last, words
from autograder.intake.matching import match
from autograder.intake.roster import Entry, Roster
from autograder.intake.submissions import Person, Submission

MAX_ID_CHARACTERS = 60
STRANGERS_OF_A_WRONG_ROSTER = 5
HOW_TO_LINK = (
    "To say who is who, run `hangman grade` with a roster that holds the download's ids: Canvas's "
    "export, Moodle's grading worksheet, or a copy of yours with the numbers of Brightspace's or "
    "Canvas's file names in a column called lms_user_id. For a folder, use the id as its name."
)
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.I)


@dataclass
class Enrolment:
    submissions: list[Submission] = field(default_factory=list)
    people: list[Person] = field(default_factory=list)
    identities: dict[str, Identity] = field(default_factory=dict)  # Of those people, by id.
    doubles: list[str] = field(default_factory=list)  # Other ids that turn out to be theirs.
    warnings: list[str] = field(default_factory=list)


def enrol(
    work: Mapping[Identity, Submission], roster: Roster | None, directory: dict[str, Identity]
) -> Enrolment:
    """Place the roster's students in the directory, and then the authors of the work."""
    entries = roster.entries if roster else []
    listed = match(entries, list(directory.values()))
    rows: dict[Identity, Entry] = {
        listed.sure.get(entry) or Identity(entry.name, set(entry.keys)): entry
        for entry in entries
        if entry not in listed.doubtful
    }
    for who, entry in rows.items():
        who.name = entry.name or who.name
    authors = match(list(work), list(dict.fromkeys([*directory.values(), *rows])))
    owners = {authors.sure.get(author, author): author for author in work}
    ids = {who: student for student, who in directory.items()}
    # Whoever may be the author of some work isn't missing, so is left out until that is clear.
    unclear = {who for people in authors.doubtful.values() for who in people} - owners.keys()
    present = list(dict.fromkeys([*owners, *(who for who in rows if who not in unclear)]))
    _name_newcomers([who for who in present if who not in ids], ids)

    result = Enrolment(identities={ids[who]: who for who in present})
    result.submissions = [replace(work[owners[who]], student=ids[who]) for who in owners]
    result.people = [_person(ids[who], who, rows.get(who), owners.get(who)) for who in present]
    held = {key for who in rows if who not in unclear for key in who.keys if key[0] != kinds.EMAIL}
    result.doubles = [
        student
        for student, who in directory.items()
        if student not in result.identities and not held.isdisjoint(who.keys)
    ]
    rivals = {
        who: [str(rows.get(other) or ids[other]) for other in authors.doubtful.get(author, [])]
        + [str(entry) for entry, people in listed.doubtful.items() if who in people]
        for who, author in owners.items()
        if who not in rows
    }
    strangers = [ids[who] for who in rivals if roster and not rivals[who]]
    if roster and len(strangers) == len(work) >= STRANGERS_OF_A_WRONG_ROSTER:
        raise CourseError(
            f"Nobody who handed in is on {roster.path.name}: {', '.join(strangers[:3])} and the "
            "others. Use this class's roster or, for anonymous work, leave --roster out."
        )
    result.warnings = [
        f"The work of {ids[who]} is graded under that id. Its name or id is ambiguous, as more "
        f"than one student has it: it may belong to {' or '.join(sorted(others))}."
        for who, others in rivals.items()
        if others
    ]
    result.warnings += [
        f"{entry} is ambiguous: it may be {' or '.join(sorted(ids[who] for who in people))}."
        for entry, people in listed.doubtful.items()
        if owners.keys().isdisjoint(people)
    ]
    result.warnings += [f"{student} handed in, but isn't on the roster." for student in strangers]
    result.warnings += [HOW_TO_LINK] * bool(result.warnings)
    return result


def _name_newcomers(newcomers: list[Identity], ids: dict[Identity, str]) -> None:
    """A folder keeps its name, as nbgrader needs. Other ids are made safe, and distinct."""
    ids |= {who: folder for who in newcomers if (folder := who.value(kinds.FOLDER))}
    taken = {student.casefold() for student in ids.values()}
    wishes = {who: _wished_id(who) for who in newcomers if who not in ids}
    for who, wish in sorted(wishes.items(), key=lambda item: (_safe(item[1]) != item[1], item[1])):
        student, count = _safe(wish), 1
        while student.casefold() in taken:
            count += 1
            student = f"{_safe(wish)}-{count}"
        taken.add(student.casefold())
        ids[who] = student


def _wished_id(who: Identity) -> str:
    if own := who.value(kinds.ID, kinds.USERNAME, kinds.NUMBER, kinds.EMAIL):
        return own
    name = "-".join(words(who.name))[:40]
    if not who.keys:
        return name
    kind, number = min(who.keys)
    return f"{name or kind.partition(' ')[0]}_{number}"


def _safe(wish: str) -> str:
    """A name for a folder on any system."""
    plain = re.sub(r"[^\w@.+-]+", "-", unicodedata.normalize("NFC", wish))
    plain = plain[:MAX_ID_CHARACTERS].strip("@.+-") or "student"
    return f"_{plain}" if _WINDOWS_DEVICE.match(plain) else plain


def _person(student: str, who: Identity, entry: Entry | None, author: Identity | None) -> Person:
    """A roster's name replaces the gradebook's, and a download's only fills a gap."""
    first = last = ""
    if entry and entry.name:
        first, last = entry.first_name, entry.last_name
    elif author and (who is author or not who.name) and not author.value(kinds.FOLDER):
        first, last = first_and_last(author.name)
    email, number = (entry.value(kind) if entry else "" for kind in (kinds.EMAIL, kinds.LMS))
    return Person(student, first, last, email, number)
