"""Read an assignment's facts from the gradebook, and save those that have changed.

Each fact is a row of JSON in a table of our own, so it changes in one transaction with nbgrader's
rows. A fact that changes gets a new number. So reading again parses only what is new, which is
quick enough for the marking page to do at every key.
"""

import json
from contextlib import suppress
from dataclasses import is_dataclass
from datetime import datetime, timedelta
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Connection, inspect, or_, select

from autograder.course.errors import CourseError
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.gradebook.migration import NEWER_KIT, Migration
from autograder.gradebook.rows import Rows
from autograder.gradebook.students import read_names
from autograder.gradebook.tables import ASSIGNMENTS, FACTS
from autograder.model.attempts import Attempt
from autograder.model.edits import take_marks
from autograder.model.facts import ClassFacts, Facts, Graded, Student, Written
from autograder.model.marks import History, Mark
from autograder.model.results import Result

_AT_ONCE = 500  # Numbers in one statement.
# The kinds of fact. Each but the marks is a field of `ClassFacts`.
MARKS, GRADED = "marks", "graded"
_KINDS: dict[str, TypeAdapter[Any]] = {
    "students": TypeAdapter(Student),
    "attempts": TypeAdapter(tuple[Attempt, ...]),
    "written": TypeAdapter(Written),
    MARKS: TypeAdapter(Mark),
}
Place = tuple[str, str, str]  # A fact's assignment id, kind and name.


class Store:
    """After `read`, change the facts and `rows`, and `save` them in the same transaction."""

    def __init__(self, course: Course, master: Master) -> None:
        self.course, self.master = course, master
        self.rows: Rows | None = None  # nbgrader's, unless it doesn't have the assignment yet.
        self._ids: dict[str, str] = {}  # Of the assignment and its checkpoints, by name.
        self._parsed: dict[int, tuple[Place, Any]] = {}  # By number.
        self._migration: Migration | None = None

    def read(
        self,
        db: Connection,
        lock: bool = False,
        question: str | None = None,
        answer: str | None = None,
    ) -> Facts:
        """The facts, with the marks and comments that Formgrader has saved since.

        With `question`, nbgrader's rows are read for that one alone. With `answer` too, they
        are read only for the students whom a mark on that answer concerns.
        """
        master, course = self.master, self.course
        has_table = bool(self._parsed) or inspect(db).has_table(FACTS.name)
        related = [n for n in course.checkpoints() if course.source_of(n) == master.assignment]
        wanted: list[Any] = [ASSIGNMENTS.c.name.in_([master.assignment, *related])]
        if has_table:  # The marks from a checkpoint outlive its setting.
            ours = select(FACTS.c.assignment_id).where(FACTS.c.source == master.assignment)
            wanted.append(ours.where(FACTS.c.assignment_id == ASSIGNMENTS.c.id).exists())
        found = db.execute(select(ASSIGNMENTS).where(or_(*wanted))).all()
        self._ids = {each.name: each.id for each in found}
        classes = {each.id: ClassFacts(each.name, each.duedate) for each in found}
        history = History()
        for (assignment, kind, name), value in self._load(db) if has_table else ():
            if kind == MARKS:
                history.add(value)
            elif value is not None:
                getattr(classes[assignment], kind)[name] = value
        by_name = {master.name: ClassFacts(master.name)} | {c.name: c for c in classes.values()}
        facts = Facts(by_name, history, read_names(db))
        only = facts.concerned_by(question, answer) if question and answer else None
        rows = {each.name: Rows(db, each.id, question, lock, only) for each in found}
        for name, own in rows.items():
            by_name[name].rows = own.by_student
            for student, submission in own.submissions.items():
                if submission.extension != by_name[name].student(student).extension:
                    by_name[name].update(student, extension=submission.extension)
        self.rows = rows.get(master.name)
        self._migration = None if question else Migration(db, course, master, facts, rows)
        take_marks(facts)
        return facts

    def marks(self, db: Connection) -> list[Mark]:
        """The saved marks alone, the oldest first."""
        return [value for (_, kind, _), value in self._load(db) if kind == MARKS]

    def graded(self, work: str) -> Graded | None:
        """A result, as it was last read."""
        place = self._ids[self.master.name], GRADED, work
        return next((value for each, value in self._parsed.values() if each == place), None)

    def _load(self, db: Connection) -> list[tuple[Place, Any]]:
        """In the order in which they were saved. Only our own assignment's results are needed."""
        own = FACTS.c.assignment_id == self._ids.get(self.master.name, "")
        query = select(FACTS.c.number).where(
            FACTS.c.source == self.master.assignment,
            FACTS.c.assignment_id.in_(self._ids.values()),
            or_(own, FACTS.c.kind != GRADED),
        )
        numbers = sorted(db.scalars(query).all())
        new = [number for number in numbers if number not in self._parsed]
        for start in range(0, len(new), _AT_ONCE):
            some = FACTS.c.number.in_(new[start : start + _AT_ONCE])
            for row in db.execute(select(FACTS).where(some)):
                place = row.assignment_id, row.kind, row.name
                self._parsed[row.number] = place, parse_fact(row.kind, row.name, row.content)
        self._parsed = {number: self._parsed[number] for number in numbers}
        return list(self._parsed.values())

    def save(self, db: Connection, facts: Facts) -> None:
        now: dict[Place, Any] = {
            (self._ids[name], kind, key): value
            for name in self._ids
            for kind in (*_KINDS.keys() - {MARKS}, GRADED)
            for key, value in getattr(facts.classes[name], kind).items()
        }
        marks = facts.history.marks.values()
        now |= {(self._ids[mark.assignment], MARKS, mark.id): mark for mark in marks}
        gone = []
        for number, (place, old) in self._parsed.items():
            if place in now and (now[place] is old or now[place] == old):
                del now[place]
            else:
                gone.append(number)
        for start in range(0, len(gone), _AT_ONCE):
            db.execute(FACTS.delete().where(FACTS.c.number.in_(gone[start : start + _AT_ONCE])))
        new = list(now.items())
        for start in range(0, len(new), _AT_ONCE):
            rows = [
                {"source": self.master.assignment, "assignment_id": assignment, "kind": kind}
                | {"name": name, "content": json.dumps(value, default=_as_json)}
                for (assignment, kind, name), value in new[start : start + _AT_ONCE]
            ]
            db.execute(FACTS.insert(), rows)
        if self._migration:
            self._migration.finish(db)
        if self.rows:
            self.rows.save()


def _as_json(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, timedelta):
        return value.total_seconds()
    assert is_dataclass(value), value
    return vars(value)


def parse_fact(kind: str, name: str, content: str) -> Any:
    """None for a damaged result, as the work can be run again."""
    if kind != GRADED and kind not in _KINDS:
        raise CourseError(NEWER_KIT)
    with suppress(ValueError, TypeError, LookupError, AttributeError):
        stored = json.loads(content)
        if kind == GRADED:
            return Graded(**stored | {"result": Result.from_json(stored["result"])})
        return _KINDS[kind].validate_python(stored)
    if kind == GRADED:
        return None
    raise CourseError(
        f"The gradebook is damaged, in the {kind} of {name!r} in the table {FACTS.name}. "
        "Restore it from a backup."
    )
