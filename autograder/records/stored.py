"""The part of a record that nbgrader's tables have no place for.

It lies in a table of our own in the gradebook, so that it always changes together with the marks.
"""

import json
from typing import Any

from sqlalchemy import Column, MetaData, String, Table, Text

from autograder.course.errors import CourseError
from autograder.records.record import Record
from autograder.records.results import Result

FORMAT = 1
RESULTS = Table(
    "hangman_result",
    MetaData(),
    Column("submission_id", String(32), primary_key=True),
    Column("content", Text(), nullable=False),
)


def to_stored(record: Record) -> str:
    return json.dumps(
        {
            "format": FORMAT,
            "result": (record.result or Result()).to_json(),
            "changed_answers": record.changed_answers,
            "flagged_late": record.flagged_late,
        }
    )


def from_stored(content: str | None) -> dict[str, Any]:
    if content is None:  # nbgrader graded it.
        return {"result": Result()}
    stored = json.loads(content)
    if stored["format"] > FORMAT:
        raise CourseError("A newer Hangman Kit has graded this assignment. Upgrade to go on.")
    return {
        "result": Result.from_json(stored["result"]),
        "changed_answers": tuple(stored["changed_answers"]),
        "flagged_late": stored["flagged_late"],
    }
