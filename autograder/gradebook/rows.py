"""Read and write nbgrader's own rows for one assignment: submissions, grades and comments."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any
from uuid import uuid4

from sqlalchemy import Connection, TableClause, bindparam, func, select

from autograder.course.master import Master
from autograder.gradebook.tables import (
    ASSIGNMENTS,
    CELLS,
    COMMENTS,
    GRADE_CELLS,
    GRADES,
    NOTEBOOKS,
    SUBMISSIONS,
    SUBMITTED_NOTEBOOKS,
    TASK_CELLS,
)
from autograder.model.facts import ClassFacts, Row
from autograder.model.standing import Standing

# Some rows of a table. Each one's key is the two columns after `id`, and its values are the rest.
Values = dict[tuple[str, str], tuple[Any, ...]]


def read_rows(db: Connection, facts: ClassFacts, only: Collection[str] | None, lock: bool) -> None:
    """Fill in `facts.rows` and the extensions. `only` names the cells to read, if not all.

    With `lock`, Formgrader can't change them until the transaction ends.
    """

    def fetch(table: TableClause, wanted: Any) -> Any:
        query = select(table).where(wanted)
        return db.execute(query.with_for_update() if lock else query).all()

    for submission in fetch(SUBMISSIONS, SUBMISSIONS.c.assignment_id == facts.id):
        facts.rows[submission.student_id] = {}
        if submission.extension != facts.student(submission.student_id).extension:
            facts.update(submission.student_id, extension=submission.extension)
    cells = _cells(db, facts, only)
    names = {cell.id: cell.name for cell in cells}
    rows = {notebook: facts.rows.get(student, {}) for notebook, student, _ in _submitted(db, cells)}
    grades = fetch(GRADES, GRADES.c.cell_id.in_(names))
    for _, cell, notebook, automatic, manual, extra_credit, awaits in grades:
        rows.get(notebook, {})[names[cell]] = Row(automatic, manual, extra_credit, "", awaits)
    for _, cell, notebook, text in fetch(COMMENTS, COMMENTS.c.cell_id.in_(names)):
        own, name = rows.get(notebook, {}), names[cell]
        own[name] = own.get(name, Row(0.0))._replace(comment=text or "")  # A task has no grade.


def write_submissions(db: Connection, facts: ClassFacts, standings: Sequence[Standing]) -> None:
    """Their times, extensions and late penalties."""
    times: Values = {}
    for each in standings:
        timestamp = each.attempt and each.attempt.timestamp
        times[facts.id, each.student] = timestamp, facts.student(each.student).extension
    _put(db, SUBMISSIONS, times)
    ours = select(SUBMISSIONS).where(SUBMISSIONS.c.assignment_id == facts.id)
    submissions = {row.student_id: row.id for row in db.execute(ours)}
    penalties: Values = {}
    for notebook in db.execute(select(NOTEBOOKS).where(NOTEBOOKS.c.assignment_id == facts.id)):
        for each in standings:
            key = notebook.id, submissions[each.student]
            penalties[key] = (each.penalties.get(notebook.name, 0),)
    _put(db, SUBMITTED_NOTEBOOKS, penalties, flagged=False)


def write_rows(db: Connection, facts: ClassFacts, rows: Mapping[str, Mapping[str, Row]]) -> None:
    """`rows` is by student and cell. Formgrader needs even the empty ones."""
    cells = _cells(db, facts, {name for own in rows.values() for name in own})
    grades: Values = {}
    comments: Values = {}
    for submitted, student, notebook in _submitted(db, cells):
        for cell, name, its_notebook, kind in cells:
            if its_notebook != notebook or not (row := rows.get(student, {}).get(name)):
                continue
            # An answer that a person marks is both a GradeCell and a SolutionCell.
            if kind != "SolutionCell":
                grades[cell, submitted] = row.automatic, row.manual, row.extra_credit, row.awaits
            if kind != "GradeCell":
                comments[cell, submitted] = (row.comment or None,)
    _put(db, GRADES, grades)
    _put(db, COMMENTS, comments)


def remove_submissions(db: Connection, facts: ClassFacts, students: Collection[str]) -> None:
    are_theirs = (SUBMISSIONS.c.assignment_id == facts.id) & SUBMISSIONS.c.student_id.in_(students)
    in_those = SUBMITTED_NOTEBOOKS.c.assignment_id.in_(select(SUBMISSIONS.c.id).where(are_theirs))
    notebooks = select(SUBMITTED_NOTEBOOKS.c.id).where(in_those)
    db.execute(GRADES.delete().where(GRADES.c.notebook_id.in_(notebooks)))
    db.execute(COMMENTS.delete().where(COMMENTS.c.notebook_id.in_(notebooks)))
    db.execute(SUBMITTED_NOTEBOOKS.delete().where(in_those))
    db.execute(SUBMISSIONS.delete().where(are_theirs))


def _cells(db: Connection, facts: ClassFacts, only: Collection[str] | None) -> Sequence[Any]:
    notebooks = select(NOTEBOOKS.c.id).where(NOTEBOOKS.c.assignment_id == facts.id)
    cells = db.execute(select(CELLS).where(CELLS.c.notebook_id.in_(notebooks)))
    return [cell for cell in cells if only is None or cell.name in only]


def _submitted(db: Connection, cells: Sequence[Any]) -> Sequence[Any]:
    """Each submitted notebook with one of these cells: its id, its student and its notebook."""
    submitted = SUBMITTED_NOTEBOOKS.c
    query = select(submitted.id, SUBMISSIONS.c.student_id, submitted.notebook_id).where(
        submitted.assignment_id == SUBMISSIONS.c.id,
        submitted.notebook_id.in_({cell.notebook_id for cell in cells}),
    )
    return db.execute(query).all()


def _put(db: Connection, table: TableClause, wanted: Values, **defaults: Any) -> None:
    """Update the rows that differ, and add those that are absent. `defaults` fill last columns."""
    columns = table.c.keys()
    found = db.execute(select(table).where(table.c[1].in_({first for first, _ in wanted}))).all()
    stored = {row[1:3]: row for row in found}
    added, changed = [], []
    for key, values in wanted.items():
        if not (row := stored.get(key)):
            added.append(dict(zip(columns, [uuid4().hex, *key, *values], strict=False), **defaults))
        elif row[3 : 3 + len(values)] != values:
            changed.append(dict(zip(columns[3:], values, strict=False), row=row.id))
    if added:
        db.execute(table.insert(), added)
    if changed:
        db.execute(table.update().where(table.c.id == bindparam("row")), changed)


def has_todays_cells(db: Connection, master: Master) -> bool:
    """Whether the gradebook has the master's notebooks, answers and points, and no others."""
    points = func.coalesce(GRADE_CELLS.c.max_score, TASK_CELLS.c.max_score)
    query = (
        select(NOTEBOOKS.c.name, CELLS.c.name, points)
        .join_from(NOTEBOOKS, ASSIGNMENTS, ASSIGNMENTS.c.id == NOTEBOOKS.c.assignment_id)
        .outerjoin(CELLS, CELLS.c.notebook_id == NOTEBOOKS.c.id)
        .outerjoin(GRADE_CELLS, GRADE_CELLS.c.id == CELLS.c.id)
        .outerjoin(TASK_CELLS, TASK_CELLS.c.id == CELLS.c.id)
        .where(ASSIGNMENTS.c.name == master.name)
    )
    wanted: set[tuple[str, str | None, float | None]] = set()
    for notebook in master.notebooks:
        name, cells = notebook.name, notebook.cells
        graded = {(name, c.grade_id, c.points) for c in cells if c.kind in ("test", "question")}
        answers = {(name, c.grade_id, None) for c in cells if c.roles.get("solution")}
        wanted |= {*graded, *answers} or {(name, None, None)}
    return wanted == {tuple(row) for row in db.execute(query)}
