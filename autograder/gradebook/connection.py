"""Open the gradebook, and wait for it when something else has it locked."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, ParamSpec, TypeVar
from unittest.mock import patch

from nbgrader.api import Gradebook
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError, DatabaseError, OperationalError

from autograder.course.errors import CourseError
from autograder.course.folder import Course
from autograder.course.settings import CONFIG

P = ParamSpec("P")
T = TypeVar("T")
LOCKED_TRIES = 60  # SQLite itself waits five seconds at each.


def retry_while_locked(action: Callable[P, T]) -> Callable[P, T]:
    """Try a whole transaction again while the database is locked."""

    @wraps(action)
    def retrying(*arguments: P.args, **keywords: P.kwargs) -> T:
        for tries in range(LOCKED_TRIES):
            try:
                return action(*arguments, **keywords)
            except OperationalError as error:
                if "locked" not in str(error.orig):
                    raise
                if not tries:
                    print("The gradebook is locked. Waiting for it...", file=sys.stderr)
        raise CourseError("The gradebook stays locked. Close what has it open, and run this again.")

    return retrying


@contextmanager
def open_gradebook(course: Course) -> Iterator[Any]:
    try:
        with _connect(course) as gradebook:
            yield gradebook
    except DatabaseError as error:
        raise CourseError(
            f"The gradebook can't be used: {error.orig}. {_advice(str(error.orig))}"
        ) from None


@retry_while_locked
def _connect(course: Course) -> Any:
    try:
        url = make_url(course.db_url)
        if url.get_backend_name() == "sqlite" and url.database in (None, "", ":memory:"):
            raise ArgumentError("it names no file")
        # To stamp a new gradebook, nbgrader runs the `alembic` program, which may not be on PATH.
        with patch("nbgrader.api.get_alembic_version", _schema_version):
            return Gradebook(url, course.course_id)
    except (ArgumentError, ImportError, ValueError) as error:
        raise CourseError(
            f"Mend {CONFIG}: c.CourseDirectory.db_url must be a database's URL, such as "
            f'"sqlite:///gradebook.db" ({error}).'
        ) from None


def _schema_version() -> str | None:
    from alembic.script import ScriptDirectory

    return ScriptDirectory(ALEMBIC_DIR).get_current_head()


def _advice(cause: str) -> str:
    if "full" in cause:
        return "Free some space on the course's disk, and run this again. No mark was lost."
    if any(words in cause for words in ("I/O error", "readonly", "unable to open")):
        return (
            "Free some space on its disk, or make it and its folder writable, and run this again. "
            "No mark was lost."
        )
    if "no such" in cause:
        return "If it comes from an older nbgrader, run `nbgrader db upgrade`."
    if "malformed" in cause or "not a database" in cause:
        return "Restore it from a backup."
    return f"Check the database, and c.CourseDirectory.db_url in {CONFIG}."
