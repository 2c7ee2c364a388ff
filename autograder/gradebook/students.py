"""The gradebook's students, with the ids that rosters and downloads know them by."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict

from sqlalchemy import Connection, inspect, select

from autograder.gradebook.connection import Gradebook
from autograder.gradebook.tables import KEYS, STUDENTS, SUBMISSIONS
from autograder.model.attempts import Person
from autograder.roster.identity import EMAIL, ID, LMS, STUDENT, Identity, Key


def read_directory(db: Connection) -> dict[str, Identity]:
    directory, stored = {}, _read_keys(db)
    for row in sorted(db.execute(select(STUDENTS)), key=lambda row: row.id):
        keys = stored[row.id] or {(ID, row.id)}  # Those with no keys were added in nbgrader.
        keys |= {(STUDENT, row.id)} | ({(EMAIL, row.email)} if row.email else set())
        if (row.lms_user_id or "").isdigit():
            keys.add((LMS, row.lms_user_id))
        directory[row.id] = Identity(f"{row.first_name or ''} {row.last_name or ''}".strip(), keys)
    return directory


def _read_keys(db: Connection) -> dict[str, set[Key]]:
    keys: dict[str, set[Key]] = defaultdict(set)
    if inspect(db).has_table(KEYS.name):
        for student, kind, value in db.execute(select(KEYS)):
            keys[student].add((kind, value))
    return keys


def enrol(
    gradebook: Gradebook,
    people: Sequence[Person],
    directory: Mapping[str, Identity],
    doubles: Collection[str],
) -> None:
    """Add the people, fill in what is newly known of them, and store their ids.

    `doubles` are second entries for some of them. One that a roster made, and that has never
    handed anything in, is removed.
    """
    with gradebook.writing(KEYS) as db:
        known = {row.id: row._asdict() for row in db.execute(select(STUDENTS))}
        for person in people:
            values = {column: value for column, value in asdict(person).items() if value}
            if person.id not in known:
                db.execute(STUDENTS.insert(), values)
                known[person.id] = values
            elif not values.items() <= known[person.id].items():
                db.execute(STUDENTS.update().where(STUDENTS.c.id == person.id).values(values))
        stored = _read_keys(db)
        idle = stored.keys() - db.scalars(select(SUBMISSIONS.c.student_id))
        removed = idle.intersection(doubles)
        keys = {
            person.id: {key for key in directory[person.id].keys if key[0] != STUDENT}
            for person in people
        }
        changed = {student: own for student, own in keys.items() if own != stored[student]}
        db.execute(STUDENTS.delete().where(STUDENTS.c.id.in_(removed)))
        db.execute(KEYS.delete().where(KEYS.c.student_id.in_([*changed, *removed])))
        rows = [
            {"student_id": student, "kind": kind, "value": value}
            for student, own in changed.items()
            for kind, value in sorted(own)
        ]
        if rows:
            db.execute(KEYS.insert(), rows)
