"""Read and write nbgrader's own rows for one assignment: submissions, grades and comments."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import datetime, timedelta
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
from autograder.model.facts import Row

_NO_ROW = Row()


class Rows:
    """The rows as they are in this transaction. Changes are gathered, and made by `save`.

    With `cell`, only that cell's grades and comments are read, and with `only`, those students'.
    With `lock`, Formgrader can't change them until the transaction ends.
    """

    def __init__(
        self,
        db: Connection,
        assignment_id: str,
        cell: str | None,
        lock: bool,
        only: Collection[str] | None = None,
    ) -> None:
        self.db, self.assignment_id, self.lock = db, assignment_id, lock
        self.is_partial = only is not None
        self.added: dict[TableClause, list[dict[str, Any]]] = {
            table: [] for table in (SUBMISSIONS, SUBMITTED_NOTEBOOKS, GRADES, COMMENTS)
        }
        self.changed: dict[TableClause, list[dict[str, Any]]] = defaultdict(list)
        named = select(NOTEBOOKS).where(NOTEBOOKS.c.assignment_id == assignment_id)
        self.notebooks: dict[str, str] = {each.name: each.id for each in db.execute(named)}
        query = select(CELLS).where(CELLS.c.notebook_id.in_(self.notebooks.values()))
        cells = db.execute(query.where(CELLS.c.name == cell) if cell else query).all()
        # An answer that a person marks is both a GradeCell and a SolutionCell.
        self.graded = {each.name: each for each in cells if each.type != "SolutionCell"}
        self.commented = {each.name: each for each in cells if each.type != "GradeCell"}
        ours = select(SUBMISSIONS).where(SUBMISSIONS.c.assignment_id == assignment_id)
        found = self._fetch(ours, "student_id", only or ())
        self.submissions = {each.student_id: each for each in found}
        students = {each.id: student for student, each in self.submissions.items()}
        columns = "id", "assignment_id", "notebook_id", "late_submission_penalty"
        wanted = SUBMITTED_NOTEBOOKS.c.notebook_id.in_(
            {each.notebook_id for each in cells} if cell else self.notebooks.values()
        )
        owners: dict[str, str] = {}
        self.submitted: dict[tuple[str, str], tuple[str, float | None]] = {}  # Its id and penalty.
        for row, submission, notebook, penalty in self._fetch(
            select(*SUBMITTED_NOTEBOOKS.c[columns]).where(wanted), "assignment_id", students
        ):
            if submission in students:
                owners[row] = students[submission]
                self.submitted[students[submission], notebook] = row, penalty
        self.by_student: dict[str, dict[str, Row]] = {student: {} for student in self.submissions}
        self.grade_ids: dict[tuple[str, str], str] = {}
        self.comment_ids: dict[tuple[str, str], str] = {}
        self._read_cells(owners)

    def _read_cells(self, owners: Mapping[str, str]) -> None:
        names = {each.id: each.name for each in [*self.graded.values(), *self.commented.values()]}
        grades = select(GRADES).where(GRADES.c.cell_id.in_(names))
        found = self._fetch(grades, "notebook_id", owners)
        for row, notebook, cell, automatic, manual, extra, awaits in found:
            if student := owners.get(notebook):
                self.grade_ids[student, names[cell]] = row
                self.by_student[student][names[cell]] = Row(automatic, manual, extra, "", awaits)
        comments = select(COMMENTS).where(COMMENTS.c.cell_id.in_(names))
        for row, notebook, cell, text in self._fetch(comments, "notebook_id", owners):
            if student := owners.get(notebook):
                self.comment_ids[student, names[cell]] = row
                own = self.by_student[student]
                if text or names[cell] not in own:  # A task has a comment, and no grade.
                    own[names[cell]] = own.get(names[cell], Row(0.0))._replace(comment=text or "")

    def _fetch(self, query: Any, key: str, wanted: Collection[str]) -> Any:
        if self.is_partial:
            query = query.where(query.selected_columns[key].in_(list(wanted)))
        return self.db.execute(query.with_for_update() if self.lock else query).all()

    def set_submission(
        self,
        student: str,
        timestamp: datetime | None,
        extension: timedelta | None,
        penalties: Mapping[str, float],
    ) -> None:
        if not (known := self.submissions.get(student)):
            key = {"assignment_id": self.assignment_id, "student_id": student}
            submission = self._add(SUBMISSIONS, **key, timestamp=timestamp, extension=extension)
        else:
            submission = known.id
            if known.timestamp != timestamp:
                self.changed[SUBMISSIONS].append({"row": submission, "timestamp": timestamp})
        for name, notebook in self.notebooks.items():
            penalty = {"late_submission_penalty": penalties.get(name, 0)}
            row, old = self.submitted.get((student, notebook), (None, None))
            if not row:
                key = {"assignment_id": submission, "notebook_id": notebook}
                row = self._add(SUBMITTED_NOTEBOOKS, **key, **penalty, flagged=False)
                self.submitted[student, notebook] = row, None
            elif old is None or not math.isclose(old, penalties.get(name, 0)):
                self.changed[SUBMITTED_NOTEBOOKS].append({"row": row, **penalty})

    def set_cell(self, student: str, name: str, new: Row) -> None:
        """Formgrader needs a row for each cell, even if it is empty."""
        old = self.by_student.get(student, {}).get(name, _NO_ROW)
        grade_id, comment_id = (
            ids.get((student, name)) for ids in (self.grade_ids, self.comment_ids)
        )
        if name in self.graded and (not grade_id or old._replace(comment=new.comment) != new):
            values = {
                "auto_score": new.automatic,
                "manual_score": new.manual,
                "extra_credit": new.extra_credit,
                "needs_manual_grade": new.awaits,
            }
            self._set(GRADES, grade_id, student, self.graded[name], values)
        if name in self.commented and (not comment_id or old.comment != new.comment):
            comment = {"manual_comment": new.comment or None}
            self._set(COMMENTS, comment_id, student, self.commented[name], comment)

    def _set(
        self, table: TableClause, row: str | None, student: str, cell: Any, values: dict[str, Any]
    ) -> None:
        if row:
            self.changed[table].append({"row": row, **values})
        elif submitted := self.submitted.get((student, cell.notebook_id)):
            self._add(table, notebook_id=submitted[0], cell_id=cell.id, **values)

    def _add(self, table: TableClause, **values: Any) -> str:
        row = uuid4().hex
        self.added[table].append({"id": row, **values})
        return row

    def remove(self, students: Collection[str]) -> None:
        """Remove their submissions, as when the work turns out to be another group's."""
        for student in self.submissions.keys() & students:
            notebooks = [row for (owner, _), (row, _) in self.submitted.items() if owner == student]
            for table, name, ids in (
                (GRADES, "notebook_id", notebooks),
                (COMMENTS, "notebook_id", notebooks),
                (SUBMITTED_NOTEBOOKS, "id", notebooks),
                (SUBMISSIONS, "id", [self.submissions[student].id]),
            ):
                self.db.execute(table.delete().where(table.c[name].in_(ids)))

    def save(self) -> None:
        for table, rows in self.added.items():
            if rows:
                self.db.execute(table.insert(), rows)
        for table, rows in self.changed.items():
            self.db.execute(table.update().where(table.c.id == bindparam("row")), rows)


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
