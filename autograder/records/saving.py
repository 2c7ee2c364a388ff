"""Save what has changed in a class's records, and nothing else.

A marker may save at any moment. So a grade or a comment is only written if it is still as it was
read, and the marker's own is kept otherwise.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from nbgrader.api import new_uuid
from sqlalchemy import Connection, Table, bindparam, func, select

from autograder.records.record import Mark, Record
from autograder.records.stored import RESULTS, to_stored
from autograder.records.tables import (
    ASSIGNMENTS,
    COMMENTS,
    GRADES,
    NOTEBOOKS,
    SUBMISSIONS,
    AssignmentIds,
    read_ids,
)

Change = tuple[Record, Record, Mapping[str, float]]  # Before, after, and each notebook's penalty.

_SET_GRADE = (
    GRADES.update()
    .where(GRADES.c.id == bindparam("row"))
    .where(GRADES.c.manual_score.is_not_distinct_from(bindparam("as_read")))
)
_SET_COMMENT = (
    COMMENTS.update()
    .where(COMMENTS.c.id == bindparam("row"))
    .where(func.coalesce(COMMENTS.c.manual_comment, "") == bindparam("as_read"))
)


def keep_markers_waiting(db: Connection, assignment: str) -> None:
    """Take the database's write lock now, so that what is read next stays true until we commit."""
    db.execute(ASSIGNMENTS.update().filter_by(name=assignment).values(name=assignment))


def save_changes(db: Connection, assignment: str, changes: Iterable[Change]) -> None:
    ids = read_ids(db, assignment)
    for before, after, penalties in changes:
        key = {"assignment_id": ids.id, "student_id": after.student}
        submission = _row_id(db, SUBMISSIONS, key, {"timestamp": after.timestamp})
        notebooks = {
            notebook: _row_id(
                db,
                NOTEBOOKS,
                {"assignment_id": submission, "notebook_id": notebook},
                {"late_submission_penalty": penalties.get(name, 0)},
            )
            for name, notebook in ids.notebooks.items()
        }
        db.execute(RESULTS.delete().filter_by(submission_id=submission))
        if after.result:
            db.execute(RESULTS.insert(), {"submission_id": submission, "content": to_stored(after)})
            _save_grades(db, ids, notebooks, before, after)
            _save_comments(db, ids, notebooks, before, after)
        else:  # The work turned out to be another group's.
            for table in (GRADES, COMMENTS):
                db.execute(table.delete().where(table.c.notebook_id.in_(notebooks.values())))
            db.execute(NOTEBOOKS.delete().filter_by(assignment_id=submission))
            db.execute(SUBMISSIONS.delete().filter_by(id=submission))


def _save_grades(
    db: Connection, ids: AssignmentIds, notebooks: dict[str, str], before: Record, after: Record
) -> None:
    def columns(mark: Mark) -> dict[str, Any]:
        return {
            "auto_score": mark.automatic,
            "manual_score": mark.manual,
            "needs_manual_grade": mark.awaits_marker,
        }

    unmarked = Mark(awaits_marker=True)
    values = {cell: columns(after.marks.get(cell, unmarked)) for cell in ids.graded}
    changed = [
        {"row": row, "as_read": before.marks[cell].manual, **values[cell]}
        for cell, row in _rows(db, GRADES, ids.graded, notebooks, values).items()
        if cell in before.marks and values[cell] != columns(before.marks[cell])
    ]
    if changed:
        db.execute(_SET_GRADE, changed)


def _save_comments(
    db: Connection, ids: AssignmentIds, notebooks: dict[str, str], before: Record, after: Record
) -> None:
    values = {cell: {"manual_comment": after.comments.get(cell)} for cell in ids.commented}
    for cell, row in _rows(db, COMMENTS, ids.commented, notebooks, values).items():
        if before.comments.get(cell) != after.comments.get(cell):
            as_read = before.comments.get(cell, "")
            db.execute(_SET_COMMENT, {"row": row, "as_read": as_read, **values[cell]})


def _row_id(db: Connection, table: Table, key: dict[str, str], values: dict[str, Any]) -> str:
    """Update or insert the row with this key."""
    if found := db.scalar(select(table.c.id).filter_by(**key)):
        db.execute(table.update().where(table.c.id == found), values)
        return str(found)
    new: str = new_uuid()
    db.execute(table.insert(), {"id": new, **key, **values})
    return new


def _rows(
    db: Connection,
    table: Table,
    cells: dict[str, tuple[str, str]],
    notebooks: dict[str, str],
    values: dict[str, dict[str, Any]],
) -> dict[str, str]:
    """The ids of the cells' rows, by name. A cell with none gets one, as Formgrader expects."""
    names = {cell: name for name, (_, cell) in cells.items()}
    # Naming the cells as well lets the database use its index.
    ours = table.c.cell_id.in_(names), table.c.notebook_id.in_(notebooks.values())
    found = db.execute(select(table.c.cell_id, table.c.id).where(*ours))
    rows = {names[cell]: row for cell, row in found}
    absent = [
        {"cell_id": cell, "notebook_id": notebooks[notebook], **values[name]}
        for name, (notebook, cell) in cells.items()
        if name not in rows
    ]
    if absent:
        db.execute(table.insert(), absent)
    return rows
