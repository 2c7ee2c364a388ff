"""Enrol a class in the gradebook, and read its records."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from sqlalchemy import ColumnElement, Connection, select

from autograder.course.master import Master
from autograder.gradebook.connection import retry_while_locked
from autograder.gradebook.stored import RESULTS, from_stored
from autograder.gradebook.tables import COMMENTS, GRADES, NOTEBOOKS, STUDENTS, SUBMISSIONS, read_ids
from autograder.model.hand_ins import Person
from autograder.model.record import Mark, Record


class ClassRecords:
    def __init__(self, gradebook: Any, master: Master) -> None:
        self.master, self.engine = master, gradebook.engine

    @retry_while_locked
    def enrol(self, people: Sequence[Person]) -> None:
        """Add the students, and fill in what is newly known of those who are there."""
        with self.engine.begin() as db:
            known = {row.id: row._asdict() for row in db.execute(select(STUDENTS))}
            for person in people:
                values = {column: value for column, value in asdict(person).items() if value}
                if person.id not in known:
                    db.execute(STUDENTS.insert(), values)
                    known[person.id] = values
                elif not values.items() <= known[person.id].items():
                    db.execute(STUDENTS.update().filter_by(id=person.id).values(values))

    @retry_while_locked
    def read(self) -> dict[str, Record]:
        """Every student's record, whether they have handed in or not."""
        RESULTS.create(self.engine, checkfirst=True)
        with self.engine.connect() as db:
            return read_records(db, self.master.name)


def read_records(db: Connection, assignment: str) -> dict[str, Record]:
    ids = read_ids(db, assignment)
    names = {cell: name for name, (_, cell) in (*ids.graded.items(), *ids.commented.items())}

    def rows(source: Any, *columns: ColumnElement[Any]) -> Iterator[Any]:
        query = select(SUBMISSIONS.c.student_id, *columns).select_from(source)
        return iter(db.execute(query.where(SUBMISSIONS.c.assignment_id == ids.id)).all())

    # The results come first. A run that ends meanwhile then leaves no result without its marks.
    with_results = SUBMISSIONS.outerjoin(RESULTS, RESULTS.c.submission_id == SUBMISSIONS.c.id)
    submissions = rows(with_results, *SUBMISSIONS.c["timestamp", "extension"], RESULTS.c.content)
    notebooks = SUBMISSIONS.join(NOTEBOOKS)
    penalties: dict[str, float] = defaultdict(float)
    for student, penalty in rows(notebooks, NOTEBOOKS.c.late_submission_penalty):
        penalties[student] += penalty or 0
    marks: dict[str, dict[str, Mark]] = defaultdict(dict)
    scores = GRADES.c["auto_score", "manual_score", "extra_credit", "needs_manual_grade"]
    for student, cell, *values in rows(notebooks.join(GRADES), GRADES.c.cell_id, *scores):
        marks[student][names[cell]] = Mark(*values)
    comments: dict[str, dict[str, str]] = defaultdict(dict)
    texts = COMMENTS.c["cell_id", "manual_comment"]
    for student, cell, text in rows(notebooks.join(COMMENTS), *texts):
        if text:
            comments[student][names[cell]] = text
    handed_in = {
        student: {
            "marks": marks[student],
            "comments": comments[student],
            "timestamp": timestamp,
            "extension": extension,
            "penalty": round(penalties[student], 2),
            **from_stored(content, timestamp),
        }
        for student, timestamp, extension, content in submissions
    }
    records = {}
    for person in db.execute(select(STUDENTS).order_by(STUDENTS.c.id)).all():
        name = f"{person.first_name or ''} {person.last_name or ''}".strip()
        records[person.id] = Record(person.id, name, due=ids.due, **handed_in.get(person.id, {}))
    return records
