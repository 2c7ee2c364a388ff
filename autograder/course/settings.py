"""The `c.Hangman` settings of nbgrader_config.py."""

from collections.abc import Mapping
from datetime import datetime, timezone
from typing import Any, Literal
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from autograder.course.errors import CourseError


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    picture: Literal["gallows", "snowman"] = "gallows"
    misses: int | None = Field(None, ge=1, le=12, strict=True)
    timezone: ZoneInfo = ZoneInfo("UTC")
    due: dict[str, datetime] = {}
    late_percent_per_day: float = Field(0, ge=0, le=100)
    extensions: dict[str, dict[str, datetime]] = {}
    settled: dict[str, list[str]] = {}
    gradescope_visibility: Literal["visible", "after_due_date", "after_published"] = "visible"
    data: dict[str, list[str]] = {}

    def in_utc(self, moment: datetime) -> datetime:
        """As the gradebook keeps times: in UTC, with no zone. A bare time is the course's own."""
        zoned = moment if moment.tzinfo else moment.replace(tzinfo=self.timezone)
        return zoned.astimezone(timezone.utc).replace(tzinfo=None)


def read_settings(section: Mapping[str, Any]) -> Settings:
    try:
        return Settings(**section)
    except ValidationError as error:
        faults = [
            f"c.Hangman.{' → '.join(map(str, fault['loc']))} = {fault['input']!r}: {fault['msg']}"
            for fault in error.errors()
        ]
        known = ", ".join(Settings.model_fields)
        raise CourseError(
            "\n".join(["Mend nbgrader_config.py:", *faults])
            + f'\nThe settings are {known}. Dates look like "2027-03-01 23:59".'
        ) from None
