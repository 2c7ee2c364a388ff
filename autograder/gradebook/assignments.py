"""Bring the gradebook's notebooks and cells into line with the master, also after grading."""

import json
from typing import Any

from nbgrader import api, utils
from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from autograder.course.errors import CourseError
from autograder.course.master import Master, MasterNotebook
from autograder.gradebook.connection import retry_while_locked


@retry_while_locked
def has_todays_cells(gradebook: Any, master: Master) -> bool:
    """Whether the gradebook has the master's notebooks, answers and points, and no others."""
    wanted = {
        notebook.name: (
            {
                cell.grade_id: float(marks.get("points", 0))
                for cell, marks in _marked_cells(notebook)
                if marks.get("grade") or marks.get("task")
            },
            {cell.grade_id for cell, marks in _marked_cells(notebook) if marks.get("solution")},
        )
        for notebook in master.notebooks
    }
    with Session(gradebook.engine) as session:
        assignment = session.scalar(select(api.Assignment).filter_by(name=master.name))
        return assignment is not None and wanted == {
            notebook.name: (
                {cell.name: cell.max_score for cell in notebook.grade_cells + notebook.task_cells},
                {cell.name for cell in notebook.solution_cells},
            )
            for notebook in assignment.notebooks
        }


def _marked_cells(notebook: MasterNotebook) -> list[tuple[Any, dict[str, Any]]]:
    return [(cell, notebook.marks(index)) for index, cell in enumerate(notebook.cells)]


@retry_while_locked
def save_assignment(gradebook: Any, master: Master) -> None:
    with Session(gradebook.engine) as session, session.begin():
        assignment = session.scalar(select(api.Assignment).filter_by(name=master.name))
        if not assignment:
            assignment = api.Assignment(master.name, course_id=gradebook.course_id)
            session.add(assignment)
        stored = {notebook.name: notebook for notebook in assignment.notebooks}
        for notebook in master.notebooks:
            row = stored.pop(notebook.name, None) or api.Notebook(name=notebook.name)
            session.add(row)
            row.assignment = assignment
            row.kernelspec = json.dumps(notebook.document["metadata"].get("kernelspec", {}))
            _save_cells(session, row, _cells_of(notebook))
        for row in stored.values():
            _save_cells(session, row, {})
            session.execute(delete(api.SubmittedNotebook).filter_by(notebook_id=row.id))
            session.delete(row)


def _cells_of(notebook: MasterNotebook) -> dict[tuple[type, str], dict[str, Any]]:
    """The rows that nbgrader's own release would save, by class and name."""
    from autograder.course.copies import blank_with_hidden_tests  # It is slow to import.

    rows: dict[tuple[type, str], dict[str, Any]] = {}
    for cell in blank_with_hidden_tests(notebook).cells:
        marks = cell.metadata.get("nbgrader", {})
        if not (name := marks.get("grade_id")):
            continue
        kind = {"cell_type": cell.cell_type}
        if utils.is_grade(cell) or utils.is_task(cell):
            table = api.TaskCell if utils.is_task(cell) else api.GradeCell
            rows[table, name] = {**kind, "max_score": float(marks["points"])}
        if utils.is_solution(cell):
            rows[api.SolutionCell, name] = {}
        source = {"source": cell.source, "checksum": marks.get("checksum")}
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
