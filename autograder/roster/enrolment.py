"""Decide whose each submission is, from the roster, the groups and the gradebook."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from autograder.course.errors import CourseError
from autograder.model.origin import CANVAS
from autograder.model.submissions import Person, Submission, Work
from autograder.roster import identity as kinds
from autograder.roster.identity import Identity, could_be_one_name, first_and_last, some_of
from autograder.roster.matching import Matches, match
from autograder.roster.roster import Entry, Roster
from autograder.roster.student_ids import name_newcomers

STRANGERS_OF_A_WRONG_ROSTER = 5
HOW_TO_LINK = (
    "To say who is who, run `hangman grade` with a roster that holds the download's ids: Canvas's "
    "export, Moodle's grading worksheet, or a copy of yours with the numbers of Brightspace's or "
    "Canvas's file names in a column called lms_user_id. For a folder, use the id as its name."
)


@dataclass
class Enrolment:
    attempts: dict[str, list[Submission]] = field(default_factory=dict)  # By student.
    people: list[Person] = field(default_factory=list)
    identities: dict[str, Identity] = field(default_factory=dict)  # Of those people, by id.
    doubles: list[str] = field(default_factory=list)  # Other ids that turn out to be theirs.
    member_ids: dict[Entry, str] = field(default_factory=dict)  # For the rows of the groups' list.
    under_other_names: list[str] = field(default_factory=list)  # Perhaps for a group in Canvas.
    warnings: list[str] = field(default_factory=list)


def enrol(
    work: Work,
    roster: Roster | None,
    directory: dict[str, Identity],
    members: Sequence[Entry],
    class_is_listed: bool,
) -> Enrolment:
    """Place the roster's students in the directory, then the groups' members, then the authors.

    Once a roster has listed the class, the groups add nobody to it.
    """
    entries = roster.entries if roster else []
    listed = match(entries, list(directory.values()))
    rows = _rows_by_person(entries, listed)
    for who, entry in rows.items():
        who.name = entry.name or who.name
    known = list(dict.fromkeys([*directory.values(), *rows]))
    member_rows = _rows_by_person(members, match(members, known, learn=[kinds.LMS]))
    authors = match(list(work), list(dict.fromkeys([*known, *member_rows])))
    owners = {authors.sure.get(author, author): author for author in work}
    # Whoever may be the author of some work isn't missing, so is left out until that is clear.
    unclear = {who for people in authors.doubtful.values() for who in people} - owners.keys()
    outsiders = member_rows.keys() - known - owners.keys()
    left_out = unclear | outsiders if class_is_listed else unclear
    present = [who for who in dict.fromkeys([*owners, *rows, *member_rows]) if who not in left_out]
    ids = {who: student for student, who in directory.items()}
    name_newcomers([who for who in present if who not in ids], ids)

    result = Enrolment(identities={ids[who]: who for who in present})
    named_by = rows if class_is_listed else member_rows
    result.people = [_person(ids[who], who, named_by.get(who), owners.get(who)) for who in present]
    for who, author in owners.items():
        result.attempts[ids[who]] = [replace(each, student=ids[who]) for each in work[author]]
        origin = work[author][-1].origin
        if origin and origin.system == CANVAS and not could_be_one_name(who.name, author.name):
            result.under_other_names.append(ids[who])
    held = {key for who in rows if who not in unclear for key in who.keys if key[0] != kinds.EMAIL}
    result.doubles = [
        student
        for student, who in directory.items()
        if student not in result.identities and not held.isdisjoint(who.keys)
    ]
    result.warnings = _mismatches(roster, rows, listed, authors, owners, ids)
    result.member_ids = {e: ids[who] for who, e in member_rows.items() if who not in left_out}
    result.warnings += [
        f"{entry} of the groups' list gets no group's marks: that isn't clearly one student of "
        "the class. Check the id."
        for entry in members
        if entry not in result.member_ids
    ]
    if added := sorted(ids[who] for who in outsiders - left_out):
        result.warnings.append(f"Added to the class from the groups' list alone: {some_of(added)}.")
    return result


def _rows_by_person(entries: Sequence[Entry], matches: Matches) -> dict[Identity, Entry]:
    """Each row under its known person, or under a new one. A row in doubt is left out."""
    return {
        matches.sure.get(entry) or Identity(entry.name, set(entry.keys)): entry
        for entry in entries
        if entry not in matches.doubtful
    }


def _mismatches(
    roster: Roster | None,
    rows: dict[Identity, Entry],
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


def _person(student: str, who: Identity, entry: Entry | None, author: Identity | None) -> Person:
    """A roster's name replaces the gradebook's, and a download's only fills a gap."""
    first = last = ""
    if entry and entry.name:
        first, last = entry.first_name, entry.last_name
    elif author and (who is author or not who.name) and not author.value(kinds.FOLDER):
        first, last = first_and_last(author.name)
    email, number = (entry.value(kind) if entry else "" for kind in (kinds.EMAIL, kinds.LMS))
    return Person(student, first, last, email, number)
