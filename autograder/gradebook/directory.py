"""The gradebook's students, with the ids that rosters and downloads know them by."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import Column, MetaData, String, Table, Text, select

from autograder.gradebook.connection import retry_while_locked
from autograder.gradebook.tables import STUDENTS, SUBMISSIONS
from autograder.roster.identity import EMAIL, ID, LMS, STUDENT, Identity, Key

KEYS = Table(
    "hangman_student_key_1",  # The number is the format's.
    MetaData(),
    Column("student_id", String(128), nullable=False),
    Column("kind", Text(), nullable=False),
    Column("value", Text(), nullable=False),
)


@retry_while_locked
def read_directory(gradebook: Any) -> dict[str, Identity]:
    KEYS.create(gradebook.engine, checkfirst=True)
    stored: dict[str, set[Key]] = defaultdict(set)
    with gradebook.engine.connect() as db:
        for student, kind, value in db.execute(select(KEYS)):
            stored[student].add((kind, value))
        rows = db.execute(select(STUDENTS).order_by(STUDENTS.c.id)).all()
    directory = {}
    for row in rows:
        keys = stored[row.id] or {(ID, row.id)}  # Those with no keys were added in nbgrader.
        keys |= {(STUDENT, row.id)} | ({(EMAIL, row.email)} if row.email else set())
        if (row.lms_user_id or "").isdigit():
            keys.add((LMS, row.lms_user_id))
        directory[row.id] = Identity(f"{row.first_name or ''} {row.last_name or ''}".strip(), keys)
    return directory


@retry_while_locked
def save_keys(gradebook: Any, people: Mapping[str, Identity], doubles: Collection[str]) -> None:
    """Store these students' keys. `doubles` are second entries for some of them.

    A double that a roster made, and that has never handed anything in, is removed.
    """
    with gradebook.engine.begin() as db:
        idle = set(db.scalars(select(KEYS.c.student_id))).difference(
            db.scalars(select(SUBMISSIONS.c.student_id))
        )
        removed = idle.intersection(doubles)
        db.execute(STUDENTS.delete().where(STUDENTS.c.id.in_(removed)))
        db.execute(KEYS.delete().where(KEYS.c.student_id.in_([*people, *removed])))
        rows = [
            {"student_id": student, "kind": kind, "value": value}
            for student, who in people.items()
            for kind, value in sorted(who.keys)
            if kind != STUDENT
        ]
        if rows:
            db.execute(KEYS.insert(), rows)
