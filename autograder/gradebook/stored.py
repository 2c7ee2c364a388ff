"""The part of a record that nbgrader's tables have no place for.

It lies in a table of our own in the gradebook, so that it always changes together with the marks.
Format 2 added the attempts, `reveal` and what a group shares.
"""

import json
from datetime import datetime
from typing import Any

from sqlalchemy import Column, MetaData, String, Table, Text

from autograder.course.errors import CourseError
from autograder.model.hand_ins import Origin
from autograder.model.record import Attempt, Record
from autograder.model.results import Result
from autograder.model.submissions import Group

FORMAT = 2
RESULTS = Table(
    "hangman_result",
    MetaData(),
    Column("submission_id", String(32), primary_key=True),
    Column("content", Text().with_variant(Text(2**31 - 1), "mysql", "mariadb"), nullable=False),
)
_ADDED_IN_2 = ("counted", "reveal", "shared_marks", "shared_comments")


def to_stored(record: Record) -> str:
    stored = {
        "format": FORMAT,
        "result": record.result or Result(),
        "changed_answers": record.changed_answers,
        "flagged_late": record.flagged_late,
        "attempts": [_attempt_to_json(each, each is record.attempt) for each in record.attempts],
        **{name: getattr(record, name) for name in _ADDED_IN_2},
    }
    return json.dumps(stored, default=vars)


def from_stored(content: str | None, timestamp: datetime | None = None) -> dict[str, Any]:
    """The record's fields. `timestamp` is the submission's, from nbgrader's table.

    With no row, as when nbgrader graded it, or a damaged one, the work has to be run again.
    """
    try:
        fields = _fields(json.loads(content or ""))
    except (ValueError, TypeError, LookupError, AttributeError):
        fields = {"result": Result()}
    if not fields.get("attempts"):
        late = fields.get("flagged_late", False)
        only = Attempt("", fields["result"], timestamp=timestamp, flagged_late=late)
        fields["attempts"] = (only,)
    return fields


def _fields(stored: dict[str, Any]) -> dict[str, Any]:
    if stored["format"] > FORMAT:
        raise CourseError("A newer Hangman Kit has graded this assignment. Upgrade to go on.")
    result = Result.from_json(stored["result"])
    return {
        "result": result,
        "changed_answers": tuple(stored["changed_answers"]),
        "flagged_late": stored["flagged_late"],
        "attempts": tuple(_attempt_from_json(each, result) for each in stored.get("attempts", [])),
        **{name: stored[name] for name in _ADDED_IN_2 if name in stored},
    }


def _attempt_to_json(attempt: Attempt, counts: bool) -> dict[str, Any]:
    return vars(attempt) | {
        "result": None if counts else attempt.result,  # The record's own isn't stored twice.
        "timestamp": attempt.timestamp and attempt.timestamp.isoformat(),
        "origin": attempt.origin and attempt.origin.to_json(),
    }


def _attempt_from_json(stored: dict[str, Any], counted: Result) -> Attempt:
    fields: dict[str, Any] = {
        name: tuple(v) if isinstance(v, list) else v for name, v in stored.items()
    }
    fields["result"] = Result.from_json(stored["result"]) if stored["result"] else counted
    if stored["timestamp"]:
        fields["timestamp"] = datetime.fromisoformat(stored["timestamp"])
    if stored["origin"]:
        fields["origin"] = Origin.from_json(stored["origin"])
    if group := stored["group"]:
        fields["group"] = Group(group["name"], tuple(group["members"]), group["author"])
    return Attempt(**fields)
