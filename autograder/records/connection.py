"""Open the gradebook, and wait for it when something else has it locked."""

import os
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, ParamSpec, TypeVar
from unittest.mock import patch

from nbgrader.api import Gradebook
from sqlalchemy.exc import DatabaseError, OperationalError

from autograder.course.errors import CourseError
from autograder.course.folder import Course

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
    # nbgrader runs `alembic` from PATH, which lacks it when the environment isn't activated.
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    try:
        with patch.dict(os.environ, PATH=path):
            gradebook = retry_while_locked(Gradebook)(course.db_url, course.course_id)
        with gradebook:
            yield gradebook
    except DatabaseError as error:
        raise CourseError(
            f"The gradebook can't be used: {error.orig}. Restore it from a backup or, "
            "if it comes from an older nbgrader, run `nbgrader db upgrade`."
        ) from None
