"""Save what has changed in a class's records, and nothing else.

A marker may save at any moment. So a grade or a comment is only written if it is still as it was
read, and the marker's own is kept otherwise.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from nbgrader.api import new_uuid
from sqlalchemy import Connection, Executable, Table, bindparam, func, select

from autograder.gradebook.stored import RESULTS, to_stored
from autograder.gradebook.tables import (
    ASSIGNMENTS,
    COMMENTS,
    GRADES,
    NOTEBOOKS,
    SUBMISSIONS,
    AssignmentIds,
    read_ids,
)
from autograder.model.record import Mark, Record

Change = tuple[Record, Record, Mapping[str, float]]  # Before, after, and each notebook's penalty.

_SET_TIME = SUBMISSIONS.update().where(SUBMISSIONS.c.id == bindparam("row"))
_SET_PENALTY = NOTEBOOKS.update().where(NOTEBOOKS.c.id == bindparam("row"))
_SET_GRADE = GRADES.update().where(
    GRADES.c.notebook_id == bindparam("notebook"),
    GRADES.c.cell_id == bindparam("cell"),
    GRADES.c.manual_score.is_not_distinct_from(bindparam("as_read")),
)
_SET_COMMENT = COMMENTS.update().where(
    COMMENTS.c.notebook_id == bindparam("notebook"),
    COMMENTS.c.cell_id == bindparam("cell"),
    func.coalesce(COMMENTS.c.manual_comment, "") == bindparam("as_read"),
)
_ADD = {table: table.insert() for table in (SUBMISSIONS, NOTEBOOKS, GRADES, COMMENTS)}


def keep_markers_waiting(db: Connection, assignment: str) -> None:
    """Take the database's write lock now, so that what is read next stays true until we commit."""
    db.execute(ASSIGNMENTS.update().filter_by(name=assignment).values(name=assignment))


def save_changes(db: Connection, assignment: str, changes: Sequence[Change]) -> None:
    if not changes:
        return
    saver = _Saver(db, read_ids(db, assignment))
    for before, after, penalties in changes:
        if after.result:
            saver.save(before, after, penalties)
        else:  # The work turned out to be another group's.
            saver.remove(after.student)
    for statement, rows in saver.batches.items():
        if rows:
            db.execute(statement, rows)


class _Saver:
    """Gathers the rows for each statement, which then runs once for the whole class."""

    def __init__(self, db: Connection, ids: AssignmentIds) -> None:
        self.db, self.ids = db, ids
        statements = [*_ADD.values(), _SET_TIME, _SET_PENALTY, _SET_GRADE, _SET_COMMENT]
        self.batches: dict[Executable, list[dict[str, Any]]] = {each: [] for each in statements}
        ours = SUBMISSIONS.c.assignment_id == ids.id
        found = db.execute(select(SUBMISSIONS.c["student_id", "id"]).where(ours))
        self.submissions: dict[str, str] = {row.student_id: row.id for row in found}
        with_notebooks = SUBMISSIONS.join(NOTEBOOKS)
        query = select(NOTEBOOKS.c["assignment_id", "notebook_id", "id"]).select_from(
            with_notebooks
        )
        self.notebooks = {(owner, kind): row for owner, kind, row in db.execute(query.where(ours))}
        query = select(COMMENTS.c["notebook_id", "cell_id"]).select_from(
            with_notebooks.join(COMMENTS)
        )
        self.comments = {(notebook, cell) for notebook, cell in db.execute(query.where(ours))}

    def save(self, before: Record, after: Record, penalties: Mapping[str, float]) -> None:
        submission = self._row(
            SUBMISSIONS,
            self.submissions.get(after.student),
            {"assignment_id": self.ids.id, "student_id": after.student},
            {"timestamp": after.timestamp},
        )
        notebooks = {
            notebook: self._row(
                NOTEBOOKS,
                self.notebooks.get((submission, notebook)),
                {"assignment_id": submission, "notebook_id": notebook},
                {"late_submission_penalty": penalties.get(name, 0)},
            )
            for name, notebook in self.ids.notebooks.items()
        }
        self._forget_result(submission)
        self.db.execute(
            RESULTS.insert(), {"submission_id": submission, "content": to_stored(after)}
        )
        for name, (notebook, cell) in self.ids.graded.items():
            old, new = before.marks.get(name), after.marks.get(name, Mark(awaits_marker=True))
            if old != new:
                values = {
                    "auto_score": new.automatic,
                    "manual_score": new.manual,
                    "needs_manual_grade": new.awaits_marker,
                }
                self._cell(GRADES, notebooks[notebook], cell, bool(old), old and old.manual, values)
        for name, (notebook, cell) in self.ids.commented.items():
            exists = (notebooks[notebook], cell) in self.comments  # Formgrader needs every row.
            as_read, text = before.comments.get(name, ""), after.comments.get(name)
            if not exists or as_read != (text or ""):
                comment = {"manual_comment": text}
                self._cell(COMMENTS, notebooks[notebook], cell, exists, as_read, comment)

    def remove(self, student: str) -> None:
        submission = self.submissions[student]
        notebooks = [row for (owner, _), row in self.notebooks.items() if owner == submission]
        self._forget_result(submission)
        for table in (GRADES, COMMENTS):
            self.db.execute(table.delete().where(table.c.notebook_id.in_(notebooks)))
        self.db.execute(NOTEBOOKS.delete().filter_by(assignment_id=submission))
        self.db.execute(SUBMISSIONS.delete().filter_by(id=submission))

    def _forget_result(self, submission: str) -> None:
        self.db.execute(RESULTS.delete().filter_by(submission_id=submission))

    def _row(
        self, table: Table, row: str | None, key: dict[str, str], values: dict[str, Any]
    ) -> str:
        """Update this submission or notebook, or add it. Return its id."""
        if row:
            update = _SET_TIME if table is SUBMISSIONS else _SET_PENALTY
            self.batches[update].append({"row": row, **values})
            return row
        new: str = new_uuid()
        self.batches[_ADD[table]].append({"id": new, **key, **values})
        return new

    def _cell(
        self,
        table: Table,
        notebook: str,
        cell: str,
        exists: bool,
        as_read: object,
        values: dict[str, Any],
    ) -> None:
        """Update this grade or comment, unless a marker just has, or add it."""
        if exists:
            update = _SET_GRADE if table is GRADES else _SET_COMMENT
            key = {"notebook": notebook, "cell": cell, "as_read": as_read}
            self.batches[update].append(key | values)
        else:
            self.batches[_ADD[table]].append({"notebook_id": notebook, "cell_id": cell, **values})
