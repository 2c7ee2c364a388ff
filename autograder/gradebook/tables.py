"""nbgrader's tables, and the ids that one assignment has in them."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from nbgrader import api
from sqlalchemy import Connection, select

from autograder.course.errors import CourseError
from autograder.gradebook.connection import retry_while_locked

_TABLES = api.Base.metadata.tables
STUDENTS, SUBMISSIONS = _TABLES["student"], _TABLES["submitted_assignment"]
NOTEBOOKS, GRADES, COMMENTS = _TABLES["submitted_notebook"], _TABLES["grade"], _TABLES["comment"]
ASSIGNMENTS = _TABLES["assignment"]


@dataclass(frozen=True)
class AssignmentIds:
    id: str
    due: datetime | None
    notebooks: dict[str, str]  # By name.
    # By a cell's name: its notebook's id, and its own.
    graded: dict[str, tuple[str, str]]
    commented: dict[str, tuple[str, str]]


def read_ids(db: Connection, name: str) -> AssignmentIds:
    if not (found := db.execute(select(ASSIGNMENTS).filter_by(name=name)).first()):
        raise api.MissingEntry(name)
    notebook, cell = _TABLES["notebook"], _TABLES["base_cell"]
    named = select(notebook.c.name, notebook.c.id).filter_by(assignment_id=found.id)
    notebooks: dict[str, str] = {row.name: row.id for row in db.execute(named)}
    cells: Any = db.execute(select(cell).where(cell.c.notebook_id.in_(notebooks.values()))).all()

    def of_kind(kind: str) -> dict[str, tuple[str, str]]:
        return {c.name: (c.notebook_id, c.id) for c in cells if c.type in (kind, "TaskCell")}

    return AssignmentIds(
        found.id, found.duedate, notebooks, of_kind("GradeCell"), of_kind("SolutionCell")
    )


@retry_while_locked
def has_submissions(gradebook: Any, assignment: str) -> bool:
    joined = select(SUBMISSIONS.c.id).join(ASSIGNMENTS).where(ASSIGNMENTS.c.name == assignment)
    with gradebook.engine.connect() as db:
        return db.scalar(joined.limit(1)) is not None


def require_submissions(gradebook: Any, assignment: str) -> None:
    if not has_submissions(gradebook, assignment):
        raise CourseError(f"Nothing is graded yet. First run: hangman grade {assignment}")
