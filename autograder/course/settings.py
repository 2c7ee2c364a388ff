"""The `c.Hangman` settings of nbgrader_config.py. What is partial or ambiguous is refused."""

from collections.abc import Mapping
from datetime import datetime, timezone
from difflib import get_close_matches
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

from pydantic import BaseModel, BeforeValidator, Field, ValidationError, ValidationInfo

from autograder.course.errors import CourseError
from autograder.course.master import Master
from autograder.course.times import EXAMPLE, read_time

CONFIG = "nbgrader_config.py"


def bad_setting(fault: str) -> CourseError:
    return CourseError(f"Fix {CONFIG}: {fault}.")


def _read_date(value: object, info: ValidationInfo) -> datetime:
    if not isinstance(value, (str, datetime)):  # Without quotes, 2027-3-1 is the number 2023.
        raise ValueError("it must be a date and a time of day, in quotes")
    moment = read_time(value.replace("_", " ")) if isinstance(value, str) else value
    zone = info.data.get("timezone", timezone.utc)
    offsets = {moment.replace(tzinfo=zone, fold=fold).utcoffset() for fold in (0, 1)}
    if not moment.tzinfo and len(offsets) > 1:
        raise ValueError(f"the clocks change at that time in {zone}, so add its offset")
    return moment


def _refuse_truth(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("it must be a number")
    return value


Date = Annotated[datetime, BeforeValidator(_read_date)]


class Checkpoint(BaseModel, extra="forbid"):
    """The first notebooks of an assignment, graded by themselves."""

    of: str
    through: str  # The last of its notebooks.


class Settings(BaseModel, extra="forbid", coerce_numbers_to_str=True):
    picture: Literal["gallows", "snowman"] = "gallows"
    misses: int | None = Field(None, ge=1, le=12, strict=True)
    timezone: ZoneInfo = ZoneInfo("UTC")
    due: dict[str, Date] = {}
    late_percent_per_day: Annotated[float, BeforeValidator(_refuse_truth)] = Field(0, ge=0, le=100)
    extensions: dict[str, dict[str, Date]] = {}
    settled: dict[str, list[str]] = {}
    free: dict[str, list[str]] = {}
    checkpoints: dict[str, Checkpoint] = {}
    attempts: Literal["latest", "best"] = "latest"
    gradescope_visibility: Literal["visible", "after_due_date", "after_published"] = "visible"
    data: dict[str, list[str]] = {}

    def in_utc(self, moment: datetime) -> datetime:
        """As the gradebook keeps times: in UTC, with no zone. A bare time is the course's own."""
        zoned = moment if moment.tzinfo else moment.replace(tzinfo=self.timezone)
        return zoned.astimezone(timezone.utc).replace(tzinfo=None)

    def free_tests(self, master: Master) -> set[str]:
        """The tests that everyone earns. Those of an assignment are free in its checkpoints too."""
        named = {*self.free.get(master.name, []), *self.free.get(master.assignment, [])}
        return named.intersection(test.id for test in master.tests)

    def check_free_tests(self, master: Master) -> None:
        tests = [test.id for test in master.tests]
        for name in self.free.get(master.name, []):
            if name not in tests:
                close = [t.id for t in master.tests_of(name)] or get_close_matches(name, tests)
                raise bad_setting(
                    f"c.Hangman.free names {name!r}, which isn't a test of {master.name}. "
                    f"Choose from: {', '.join(close or tests)}"
                )


def read_settings(section: Mapping[str, Any]) -> Settings:
    try:
        return Settings(**section)
    except ValidationError as error:
        faults = [
            f"c.Hangman.{' → '.join(map(str, fault['loc']))} = {fault['input']!r}: "
            + fault["msg"].removeprefix("Value error, ")
            for fault in error.errors()
        ]
        known = ", ".join(Settings.model_fields)
        raise CourseError(
            "\n".join([f"Fix {CONFIG}:", *faults])
            + f'\nThe settings are {known}. Dates look like "{EXAMPLE}".'
        ) from None
