"""Read a class's records from the gradebook, and save each student's in one transaction."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime
from typing import Any

from nbgrader import api
from sqlalchemy import Connection, Table, bindparam, select
from sqlalchemy.orm import Session

from autograder.course.master import Master
from autograder.intake.submissions import Person
from autograder.records.connection import retry_while_locked
from autograder.records.record import Mark, Record
from autograder.records.stored import RESULTS, from_stored, to_stored

_TABLES = api.Base.metadata.tables
STUDENTS, SUBMISSIONS = _TABLES["student"], _TABLES["submitted_assignment"]
NOTEBOOKS, GRADES, COMMENTS = _TABLES["submitted_notebook"], _TABLES["grade"], _TABLES["comment"]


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
        due = self._read_assignment()
        ours = SUBMISSIONS.c.assignment_id == self.assignment_id
        rows: dict[str, dict[Table, list[Any]]] = defaultdict(lambda: defaultdict(list))
        with self.engine.connect() as db:
            stored = dict(db.execute(select(RESULTS)).all())
            joined = SUBMISSIONS.join(NOTEBOOKS)
            for table, source in (
                (SUBMISSIONS, SUBMISSIONS),
                (NOTEBOOKS, joined),
                (GRADES, joined.join(GRADES)),
                (COMMENTS, joined.join(COMMENTS)),
            ):
                query = select(SUBMISSIONS.c.student_id.label("owner"), table).select_from(source)
                for row in db.execute(query.where(ours)):
                    rows[row.owner][table].append(row)
            students = db.execute(select(STUDENTS).order_by(STUDENTS.c.id)).all()
        records = {}
        for person in students:
            name = f"{person.first_name or ''} {person.last_name or ''}".strip()
            work = self._handed_in(rows[person.id], stored) if person.id in rows else {}
            records[person.id] = Record(person.id, name, due=due, **work)
        return records

    def _read_assignment(self) -> datetime | None:
        """Note the ids of its notebooks and cells, and return its due date."""
        with Session(self.engine) as session:
            found = session.scalar(select(api.Assignment).filter_by(name=self.master.name))
            if not found:
                raise api.MissingEntry(self.master.name)
            self.assignment_id = found.id
            self.notebook_ids = {notebook.name: notebook.id for notebook in found.notebooks}
            # Each cell's name, with its notebook's name and its own id.
            self.graded: dict[str, tuple[str, str]] = {}
            self.commented: dict[str, tuple[str, str]] = {}
            for n in found.notebooks:
                self.graded |= {c.name: (n.name, c.id) for c in n.grade_cells + n.task_cells}
                self.commented |= {c.name: (n.name, c.id) for c in n.solution_cells + n.task_cells}
            due: datetime | None = found.duedate
            return due

    def _handed_in(self, rows: dict[Table, list[Any]], stored: dict[str, str]) -> dict[str, Any]:
        """The fields of a record that come from one submission's rows."""
        (submission,) = rows[SUBMISSIONS]
        names = {id: name for name, (_, id) in (*self.graded.items(), *self.commented.items())}
        marks = {
            names[g.cell_id]: Mark(
                g.auto_score, g.manual_score, g.extra_credit, g.needs_manual_grade
            )
            for g in rows[GRADES]
        }
        comments = {names[c.cell_id]: c.manual_comment for c in rows[COMMENTS] if c.manual_comment}
        return {
            "marks": marks,
            "comments": comments,
            "timestamp": submission.timestamp,
            "extension": submission.extension,
            "penalty": sum(notebook.late_submission_penalty or 0 for notebook in rows[NOTEBOOKS]),
            **from_stored(stored.get(submission.id)),
        }

    @retry_while_locked
    def save(self, record: Record, penalties: dict[str, float]) -> None:
        """Save all that grading decides. Manual marks and comments are never written."""
        with self.engine.begin() as db:
            key = {"assignment_id": self.assignment_id, "student_id": record.student}
            submission = _row_id(db, SUBMISSIONS, key, {"timestamp": record.timestamp})
            notebooks = {
                name: _row_id(
                    db,
                    NOTEBOOKS,
                    {"assignment_id": submission, "notebook_id": notebook_id},
                    {"late_submission_penalty": penalties.get(name, 0)},
                )
                for name, notebook_id in self.notebook_ids.items()
            }
            _add_rows(db, COMMENTS, self.commented, notebooks)
            _add_rows(db, GRADES, self.graded, notebooks)
            # A mark may have been entered since we read the record. Then it awaits nobody.
            awaits = bindparam("awaits") & (GRADES.c.manual_score.is_(None) | bindparam("changed"))
            db.execute(
                GRADES.update()
                .where(GRADES.c.cell_id == bindparam("cell"))
                .where(GRADES.c.notebook_id == bindparam("notebook"))
                .values(auto_score=bindparam("score"), needs_manual_grade=awaits),
                [
                    {
                        "cell": cell_id,
                        "notebook": notebooks[notebook],
                        "score": record.marks[cell].automatic,
                        "awaits": record.marks[cell].awaits_marker,
                        "changed": cell in record.changed_answers,
                    }
                    for cell, (notebook, cell_id) in self.graded.items()
                    if cell in record.marks
                ],
            )
            db.execute(RESULTS.delete().filter_by(submission_id=submission))
            db.execute(
                RESULTS.insert(), {"submission_id": submission, "content": to_stored(record)}
            )


def _row_id(db: Connection, table: Table, key: dict[str, str], values: dict[str, Any]) -> str:
    """Update or insert the row with this key."""
    if found := db.scalar(select(table.c.id).filter_by(**key)):
        db.execute(table.update().where(table.c.id == found), values)
        return str(found)
    new: str = api.new_uuid()
    db.execute(table.insert(), {"id": new, **key, **values})
    return new


def _add_rows(
    db: Connection, table: Table, cells: dict[str, tuple[str, str]], notebooks: dict[str, str]
) -> None:
    """Give each cell its row of `table`, as Formgrader expects."""
    wanted = {cell_id: notebooks[notebook] for notebook, cell_id in cells.values()}
    # Naming the cells as well lets the database use its index.
    ours = table.c.cell_id.in_(wanted), table.c.notebook_id.in_(notebooks.values())
    absent = wanted.keys() - set(db.scalars(select(table.c.cell_id).where(*ours)))
    if absent:
        db.execute(table.insert(), [{"cell_id": id, "notebook_id": wanted[id]} for id in absent])
