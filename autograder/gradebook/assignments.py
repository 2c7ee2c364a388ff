"""Bring the gradebook's notebooks and cells into line with the master, also after grading.

This imports nbgrader, which is slow. `rows.has_todays_cells` tells whether it is needed.
"""

import json
from typing import Any

from nbgrader import api, utils
from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from autograder.course.copies import blank_with_hidden_tests
from autograder.course.errors import CourseError
from autograder.course.master import Master, MasterNotebook
from autograder.gradebook.connection import Gradebook


def save_assignment(gradebook: Gradebook, master: Master) -> None:
    course_id = gradebook.course.course_id
    cells = {notebook.name: _cells_of(notebook) for notebook in master.notebooks}
    with gradebook.writing(table=None) as db, Session(db) as session:
        if not session.get(api.Course, course_id):
            session.add(api.Course(id=course_id))
        assignment = session.scalar(select(api.Assignment).filter_by(name=master.name))
        if not assignment:
            assignment = api.Assignment(master.name, course_id=course_id)
            session.add(assignment)
        stored = {notebook.name: notebook for notebook in assignment.notebooks}
        for notebook in master.notebooks:
            row = stored.pop(notebook.name, None) or api.Notebook(name=notebook.name)
            session.add(row)
            row.assignment = assignment
            row.kernelspec = json.dumps(notebook.document["metadata"].get("kernelspec", {}))
            _save_cells(session, row, cells[notebook.name])
        for row in stored.values():
            _save_cells(session, row, {})
            session.execute(delete(api.SubmittedNotebook).filter_by(notebook_id=row.id))
            session.delete(row)
        session.flush()


def _cells_of(notebook: MasterNotebook) -> dict[tuple[type, str], dict[str, Any]]:
    """The rows that nbgrader's own release would save, by class and name."""
    rows: dict[tuple[type, str], dict[str, Any]] = {}
    for cell in blank_with_hidden_tests(notebook).cells:
        roles = cell.metadata.get("nbgrader", {})
        if not (name := roles.get("grade_id")):
            continue
        kind = {"cell_type": cell.cell_type}
        if utils.is_grade(cell) or utils.is_task(cell):
            table = api.TaskCell if utils.is_task(cell) else api.GradeCell
            rows[table, name] = {**kind, "max_score": float(roles["points"])}
        if utils.is_solution(cell):
            rows[api.SolutionCell, name] = {}
        source = {"source": cell.source, "checksum": roles.get("checksum")}
        rows[api.SourceCell, name] = {**kind, **source, "locked": utils.is_locked(cell)}
    return rows


def _save_cells(session: Session, notebook: Any, rows: dict[tuple[type, str], Any]) -> None:
    cells = [*notebook.grade_cells, *notebook.task_cells, *notebook.solution_cells]
    stored = {(type(cell), cell.name): cell for cell in [*cells, *notebook.source_cells]}
    for (table, name), values in rows.items():
        cell = stored.pop((table, name), None) or table(name=name, notebook=notebook)
        session.add(cell)
        for column, value in values.items():
            setattr(cell, column, value)
    for cell in stored.values():
        _remove(session, cell)


def _remove(session: Session, cell: Any) -> None:
    for table, by_hand in (
        (api.Grade, func.coalesce(api.Grade.manual_score, api.Grade.extra_credit).is_not(None)),
        (api.Comment, api.Comment.manual_comment != ""),
    ):
        if count := session.scalar(select(func.count()).where(table.cell_id == cell.id, by_hand)):
            raise CourseError(
                f"The cell {cell.name} has gone from {cell.notebook.name}, but it has {count} "
                "manual marks or comments. Put the cell back, or clear those in Formgrader first."
            )
        session.execute(delete(table).where(table.cell_id == cell.id))
    session.delete(cell)
