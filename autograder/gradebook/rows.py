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

Values = dict[tuple[str, str], dict[str, Any]]  # For some rows of a table, by each one's key.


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
    times = {
        (facts.id, each.student): {
            "timestamp": each.attempt and each.attempt.timestamp,
            "extension": facts.student(each.student).extension,
        }
        for each in standings
    }
    _put(db, SUBMISSIONS, times)
    ours = select(SUBMISSIONS).where(SUBMISSIONS.c.assignment_id == facts.id)
    submissions = {row.student_id: row.id for row in db.execute(ours)}
    penalties: Values = {}
    for notebook in db.execute(select(NOTEBOOKS).where(NOTEBOOKS.c.assignment_id == facts.id)):
        for each in standings:
            penalty = each.penalties.get(notebook.name, 0)
            penalties[notebook.id, submissions[each.student]] = {"late_submission_penalty": penalty}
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
                grades[cell, submitted] = {
                    "auto_score": row.automatic,
                    "manual_score": row.manual,
                    "extra_credit": row.extra_credit,
                    "needs_manual_grade": row.awaits,
                }
            if kind != "GradeCell":
                comments[cell, submitted] = {"manual_comment": row.comment or None}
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
    """Update the rows that differ, and add those that are absent, with the `defaults`."""
    _, first, second, *_ = table.c  # The key is the two columns after the id.
    found = db.execute(select(table).where(first.in_({key[0] for key in wanted}))).all()
    stored = {row[1:3]: row for row in found}
    added, changed = [], []
    for key, values in wanted.items():
        if not (row := stored.get(key)):
            identity = {"id": uuid4().hex, first.name: key[0], second.name: key[1]}
            added.append(identity | defaults | values)
        elif any(getattr(row, column) != value for column, value in values.items()):
            changed.append({"row": row.id} | values)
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
        name, outline = notebook.name, notebook.outline
        questions = [each for each in master.questions if each.notebook == name]
        tests = [each for each in master.tests if each.notebook == name]
        answers = [*outline.tasks, *(each.id for each in questions if each.about_tasks is None)]
        cells = {(name, each.id, each.points) for each in tests}
        cells |= {(name, each.id, each.points) for each in questions}
        wanted |= {*cells, *((name, each, None) for each in answers)} or {(name, None, None)}
    return wanted == {tuple(row) for row in db.execute(query)}
