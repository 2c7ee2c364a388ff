"""Open the gradebook, and wait for it when something else has it locked.

nbgrader takes seconds to import, so we do that only to make a new gradebook or change its cells.
"""

import sqlite3
import stat
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Table, create_engine, inspect, make_url, select
from sqlalchemy.exc import ArgumentError, DatabaseError, OperationalError

from autograder.course.errors import CourseError
from autograder.course.folder import Course
from autograder.course.settings import CONFIG
from autograder.gradebook.tables import COURSES, FACTS

LOCKED_TRIES = 60  # SQLite itself waits five seconds at each.


class GradebookError(CourseError):
    """The database can't be used just now. Nothing in it has changed."""


class Gradebook:
    def __init__(self, course: Course) -> None:
        self.course = course
        try:
            url = make_url(course.db_url)
            self.file = Path(url.database or "") if url.get_backend_name() == "sqlite" else None
            if self.file and self.file.name in ("", ":memory:"):
                raise ArgumentError("it names no file")
            self.engine = create_engine(url, pool_pre_ping=not self.file)
        except (ArgumentError, ImportError, ValueError) as error:
            raise CourseError(
                f"Fix {CONFIG}: c.CourseDirectory.db_url must be a database's URL, such as "
                f'"sqlite:///gradebook.db" ({error}).'
            ) from None

    def exists(self) -> bool:
        if self.file and not self.file.exists():
            return False
        with self.reading() as db:
            return bool(inspect(db).get_table_names())

    def reading(self) -> AbstractContextManager[Connection]:
        """A transaction that sees the gradebook at one moment."""
        return self._transaction("BEGIN", "SELECT 1 FROM sqlite_master LIMIT 1")

    @contextmanager
    def reading_a_copy(self) -> Iterator[Connection]:
        """For a long read. Nobody can save a mark in SQLite while its file is being read."""
        if not self.file:
            with self.reading() as db:
                yield db
            return
        with closing(sqlite3.connect("")) as copy:  # A temporary file, which SQLite removes.
            with self.reading() as db:
                _driver(db).backup(copy)
            engine = create_engine("sqlite://", creator=lambda: copy)
            with self._explained(), engine.connect() as db:
                yield db

    @contextmanager
    def writing(self, table: Table | None = FACTS) -> Iterator[Connection]:
        """A transaction that is saved whole or not at all. Our other writers wait for it.

        `table` is the one of ours that it writes in, which is made if need be.
        """
        with self._transaction("BEGIN IMMEDIATE") as db:
            if table is not None:
                table.create(db, checkfirst=True)
            if not self.file:
                db.execute(select(COURSES).with_for_update())
            yield db

    def stamp(self, db: Connection) -> object:
        """Two stamps are equal only if nothing has changed the gradebook between them."""
        if not self.file:  # Only SQLite can tell us.
            return object()
        changes_by_others = db.exec_driver_sql("PRAGMA data_version").scalar()
        return _driver(db), _driver(db).total_changes, changes_by_others

    def create(self) -> None:
        """As nbgrader would, but without the `alembic` program, which may not be on PATH."""
        from alembic.migration import MigrationContext
        from alembic.script import ScriptDirectory
        from nbgrader.api import Base
        from nbgrader.dbutil import ALEMBIC_DIR

        with self._transaction("BEGIN IMMEDIATE") as db:
            if not inspect(db).get_table_names():
                Base.metadata.create_all(db)
                MigrationContext.configure(db).stamp(ScriptDirectory(ALEMBIC_DIR), "head")

    @contextmanager
    def _transaction(self, *start_in_sqlite: str) -> Iterator[Connection]:
        with self._explained(), self.engine.begin() as db:
            for statement in start_in_sqlite if self.file else ():
                _run_when_unlocked(db, statement)
            yield db

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (DatabaseError, sqlite3.DatabaseError) as error:
            cause = str(getattr(error, "orig", error))
            name = f" {self.file}" if self.file else ""
            raise GradebookError(
                f"The gradebook{name} can't be used: {cause}. {_advice(cause)}"
            ) from None


@contextmanager
def open_gradebook(course: Course, may_create: bool = True) -> Iterator[Gradebook]:
    gradebook = Gradebook(course)
    try:
        if may_create and not gradebook.exists():
            gradebook.create()
        if may_create and gradebook.file and course.is_shared:
            with suppress(PermissionError):  # SQLite ignores the umask. Only the owner can do this.
                gradebook.file.chmod(gradebook.file.stat().st_mode | stat.S_IRGRP | stat.S_IWGRP)
        yield gradebook
    finally:
        gradebook.engine.dispose()


def _driver(db: Connection) -> Any:
    return db.connection.dbapi_connection


def _run_when_unlocked(db: Connection, statement: str) -> None:
    for tries in range(LOCKED_TRIES):
        try:
            db.exec_driver_sql(statement).close()
            return
        except OperationalError as error:
            if "locked" not in str(error.orig) or tries == LOCKED_TRIES - 1:
                raise
            if not tries:
                print("The gradebook is locked. Waiting for it...", file=sys.stderr)


def _advice(cause: str) -> str:
    again = "and run this again. No mark was lost."
    if "locked" in cause:
        return f"Close what has it open, {again}"
    if "full" in cause:
        return f"Free some space on the course's disk, {again}"
    if "readonly" in cause or "unable to open" in cause:
        return (
            f"Make it and its folder writable, {again} If instructors share this course, "
            f"set c.CourseDirectory.groupshared = True in {CONFIG}."
        )
    if "I/O error" in cause:
        return f"Check that its disk has free space and allows file locks, {again}"
    if "no such" in cause:
        return "If it comes from an older nbgrader, run `nbgrader db upgrade`."
    if "malformed" in cause or "not a database" in cause:
        return "Restore it from a backup."
    return f"Check the database, and c.CourseDirectory.db_url in {CONFIG}."
