"""The history of marking: what nbgrader's tables have no place for, in a table of our own.

The mark that counts is always nbgrader's. A save says who gave it and what they ticked, and holds
what it replaced, for undo. It belongs to an answer's text and not to a student, so it also
serves a group, a later attempt and a later checkpoint.
"""

from dataclasses import asdict, dataclass, field
from typing import Any

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    ColumnElement,
    Connection,
    Float,
    Integer,
    MetaData,
    String,
    Table,
    Text,
    select,
)

from autograder.course.rubric import RubricItem

SAVES = Table(
    "hangman_marking_1",  # The number is the format's.
    MetaData(),
    Column("number", Integer(), primary_key=True),  # Later saves have higher numbers.
    Column("id", String(32), nullable=False, unique=True),
    Column("source", String(128), nullable=False),  # The assignment's folder in source/.
    Column("assignment", String(128), nullable=False),  # The gradebook's: perhaps a checkpoint.
    Column("question", String(128), nullable=False),
    Column("answer", String(32), nullable=False, index=True),
    Column("marker", Text(), nullable=False),
    Column("score", Float(53), nullable=False),
    Column("rubric", JSON(), nullable=False),
    Column("comment", Text(), nullable=False),
    Column("is_second", Boolean(), nullable=False),
    Column("from_sheet", Boolean(), nullable=False),
    Column("replaced", JSON(), nullable=False),
)


@dataclass(frozen=True)
class Save:
    id: str  # Chosen by the sender, so that a save which is sent twice counts once.
    question: str
    answer: str  # The answer's digest.
    marker: str
    score: float
    rubric: tuple[RubricItem, ...]  # As it read then, with the ticks. Empty for a typed mark.
    comment: str = ""
    is_second: bool = False  # A second opinion, which changes no mark.
    from_sheet: bool = False
    # By student: the mark, the comment and whether it awaited a marker, before and after.
    replaced: dict[str, dict[str, list[Any]]] = field(default_factory=dict)


def add_save(db: Connection, source: str, assignment: str, save: Save) -> None:
    db.execute(SAVES.insert(), {"source": source, "assignment": assignment, **asdict(save)})


def read_saves(
    db: Connection, *conditions: ColumnElement[bool], most: int | None = None
) -> list[Save]:
    """The saves that meet the conditions, latest first."""
    columns = [SAVES.c[name] for name in Save.__dataclass_fields__]
    rows = db.execute(
        select(*columns).where(*conditions).order_by(SAVES.c.number.desc()).limit(most)
    )
    return [
        Save(**{**row._asdict(), "rubric": tuple(RubricItem(**item) for item in row.rubric)})
        for row in rows
    ]
