"""Read an assignment's facts from the gradebook, and save those that have changed.

Each fact is a row of JSON in a table of our own, so it changes in one transaction with nbgrader's
rows. A fact that changes gets a new number, so reading again parses only what is new.
"""

import json
from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Connection, inspect, select

from autograder.course.errors import CourseError
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.gradebook.rows import read_rows
from autograder.gradebook.tables import ASSIGNMENTS, FACTS
from autograder.model.attempts import Attempt
from autograder.model.edits import take_edits
from autograder.model.facts import ClassFacts, Facts, Student, Written
from autograder.model.marks import Mark
from autograder.model.results import Result

NEWER_KIT = "A newer Hangman Kit has graded this assignment. Upgrade to go on."
# The kinds of fact. Each but the marks is a field of `ClassFacts`.
MARKS, GRADED = "marks", "graded"
KINDS: dict[str, TypeAdapter[Any]] = {
    "students": TypeAdapter(Student),
    "attempts": TypeAdapter(tuple[Attempt, ...]),
    "written": TypeAdapter(Written),
    GRADED: TypeAdapter(Result),
    MARKS: TypeAdapter(Mark),
}
Place = tuple[str, str, str]  # A fact's assignment id, kind and name.


class Store:
    """After `read`, change the facts, and `save` them before anyone else has written."""

    def __init__(self, course: Course, master: Master) -> None:
        self.course, self.master = course, master
        self._parsed: dict[int, tuple[Place, Any]] = {}  # By number, the oldest first.

    def read(self, db: Connection, lock: bool, only: Collection[str] | None = None) -> Facts:
        """The facts, with all that markers have changed in Formgrader. See `read_rows`."""
        if inspect(db).has_table(FACTS.name):
            self._load(db)
        course, source = self.course, self.master.assignment
        names = [source, *(n for n in course.checkpoints() if course.source_of(n) == source)]
        # The marks from a checkpoint outlive its setting.
        with_facts = {assignment for (assignment, _, _), _ in self._parsed.values()}
        related = ASSIGNMENTS.c.name.in_(names) | ASSIGNMENTS.c.id.in_(with_facts)
        found = db.execute(select(ASSIGNMENTS).where(related))
        by_id = {row.id: ClassFacts(row.name, row.id, row.duedate) for row in found}
        facts = Facts({name: ClassFacts(name) for name in names})
        facts.classes |= {each.name: each for each in by_id.values()}
        for (assignment, kind, name), value in self._parsed.values():
            if kind == MARKS:
                facts.history.add(value)
            elif value is not None:
                getattr(by_id[assignment], kind)[name] = value
        for each in by_id.values():
            read_rows(db, each, only, lock)
        take_edits(facts)
        return facts

    def save(self, db: Connection, facts: Facts) -> None:
        unsaved: dict[Place, Any] = {
            (each.id, kind, name): value
            for each in facts.classes.values()
            for kind in KINDS.keys() - {MARKS}
            for name, value in getattr(each, kind).items()
        }
        for mark in facts.history.marks.values():
            unsaved[facts.classes[mark.assignment].id, MARKS, mark.id] = mark
        self._load(db)
        for number, (place, old) in self._parsed.items():
            if place in unsaved and (unsaved[place] is old or unsaved[place] == old):
                del unsaved[place]
            else:
                db.execute(FACTS.delete().where(FACTS.c.number == number))
        insert = FACTS.insert().values(source=self.master.assignment)
        for (assignment, kind, name), value in unsaved.items():
            row = {"assignment_id": assignment, "kind": kind, "name": name}
            db.execute(insert, row | {"content": json.dumps(value, default=_as_json)})

    def _load(self, db: Connection) -> None:
        """Bring `_parsed` up to date. Results are large, and only our own are needed."""
        ours = select(FACTS).where(
            FACTS.c.source == self.master.assignment,
            FACTS.c.assignment_id == ASSIGNMENTS.c.id,
            (FACTS.c.kind != GRADED) | (ASSIGNMENTS.c.name == self.master.name),
        )
        numbers = sorted(db.scalars(ours.with_only_columns(FACTS.c.number)).all())
        if new := [number for number in numbers if number not in self._parsed]:
            for row in db.execute(ours.where(FACTS.c.number >= new[0])):
                place = row.assignment_id, row.kind, row.name
                self._parsed[row.number] = place, parse_fact(row.kind, row.name, row.content)
        self._parsed = {number: self._parsed[number] for number in numbers}


def _as_json(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat()
    return value.total_seconds() if isinstance(value, timedelta) else vars(value)


def parse_fact(kind: str, name: str, content: str) -> Any:
    """None for a damaged result, as the work can be run again."""
    if kind not in KINDS:
        raise CourseError(NEWER_KIT)
    try:
        return KINDS[kind].validate_python(json.loads(content))
    except ValueError:
        if kind == GRADED:
            return None
        raise CourseError(
            f"The gradebook is damaged, in the {kind} of {name!r} in the table {FACTS.name}. "
            "Restore it from a backup."
        ) from None
