"""The gradebook's tables: ours, and the columns of nbgrader's that we use."""

from sqlalchemy import (
    Boolean,
    Column,
    DateTime,
    Float,
    Index,
    Integer,
    Interval,
    MetaData,
    String,
    Table,
    TableClause,
    Text,
    column,
    table,
)
from sqlalchemy.types import TypeEngine

# The number in each name is the version of its format.
OURS = MetaData()
FACTS = Table(
    "hangman_fact_1",
    OURS,
    Column("number", Integer(), primary_key=True),  # A changed fact gets a new, higher number.
    Column("source", String(128), nullable=False),  # The assignment's folder in source/.
    Column("assignment_id", String(32), nullable=False),  # nbgrader's: perhaps a checkpoint.
    Column("kind", String(16), nullable=False),
    Column("name", Text(), nullable=False),
    Column("content", Text().with_variant(Text(2**31 - 1), "mysql", "mariadb"), nullable=False),
    Index("hangman_fact_1_by_source", "source", "assignment_id", "kind"),
    sqlite_autoincrement=True,
)
KEYS = Table(
    "hangman_student_key_1",
    OURS,
    Column("student_id", String(128), nullable=False),
    Column("kind", Text(), nullable=False),
    Column("value", Text(), nullable=False),
)


def _table(name: str, texts: str, **others: type[TypeEngine]) -> TableClause:  # type: ignore[type-arg]
    typed = (column(each, kind) for each, kind in others.items())
    return table(name, *(column(each, Text) for each in texts.split()), *typed)


COURSES = _table("course", "id")
STUDENTS = _table("student", "id first_name last_name email lms_user_id")
ASSIGNMENTS = _table("assignment", "id name course_id", duedate=DateTime)
NOTEBOOKS = _table("notebook", "id name assignment_id")
CELLS = _table("base_cell", "id name notebook_id type")
GRADE_CELLS = _table("grade_cells", "id", max_score=Float)
TASK_CELLS = _table("task_cells", "id", max_score=Float)
# In each of the rest, the two columns after `id` are a key. rows.py relies on that order.
SUBMISSIONS = _table(
    "submitted_assignment", "id assignment_id student_id", timestamp=DateTime, extension=Interval
)
# In this one, `assignment_id` is a submission's.
SUBMITTED_NOTEBOOKS = _table(
    "submitted_notebook",
    "id notebook_id assignment_id",
    late_submission_penalty=Float,
    flagged=Boolean,
)
# In these two, `notebook_id` is a submitted notebook's.
GRADES = _table(
    "grade",
    "id cell_id notebook_id",
    auto_score=Float,
    manual_score=Float,
    extra_credit=Float,
    needs_manual_grade=Boolean,
)
COMMENTS = _table("comment", "id cell_id notebook_id manual_comment")
