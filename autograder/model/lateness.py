"""How late a student's work is, and what share of its score that costs."""

import math
from datetime import datetime, timedelta

from autograder.course.settings import Settings
from autograder.model.record import Record


def due_date(record: Record, assignment: str, settings: Settings) -> datetime | None:
    """The student's own, in UTC. The settings' dates come before the gradebook's."""
    if own := settings.extensions.get(assignment, {}).get(record.student):
        return settings.in_utc(own)
    due = settings.in_utc(settings.due[assignment]) if assignment in settings.due else record.due
    return due and due + (record.extension or timedelta())


def days_late(record: Record, assignment: str, settings: Settings) -> int:
    """Part of a day counts as a day. An LMS's bare flag proves one day, and no more."""
    due = due_date(record, assignment, settings)
    if record.timestamp and due:
        return max(0, math.ceil((record.timestamp - due) / timedelta(days=1)))
    extended = record.extension or record.student in settings.extensions.get(assignment, {})
    return int(record.flagged_late and not extended)


def share_lost(days: int, settings: Settings) -> float:
    return min(1, days * settings.late_percent_per_day / 100)
