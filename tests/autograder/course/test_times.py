"""A time is read as written, or refused."""

from datetime import datetime, timezone
from zoneinfo import ZoneInfo

import pytest

from autograder.course.times import read_time

NEW_YORK = ZoneInfo("America/New_York")


@pytest.mark.parametrize(
    "text",
    [
        "2027-03-01 19:00:00.000000 UTC\n",
        "2027-03-01T19:00Z",
        "2027-03-02 03:00 UTC+08:00",
        "2027-03-02 03:00 GMT +8",
        "2027-03-01 14:00 UTC-05:00",
        "2027/3/2 00:30 +0530",
        "2027-03-01 14:00:00 EST",
        "Mon Mar  1 19:00:00 UTC 2027",
        "Monday, 1 March 2027, 7:00\u202fPM GMT",
    ],
)
def test_one_moment_written_in_many_ways(text):
    assert read_time(text, NEW_YORK) == datetime(2027, 3, 1, 19, tzinfo=timezone.utc)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("March 2027", "lacks the day"),
        ("1 March, 23:59", "whole year"),
        ("Mar 1 27 10:00", "whole year"),
        ("Monday, March 2027, 10:00", "lacks the day"),
        ("2027-03-01", "time of day"),
        ("2027", "year, month and day"),
        ("", "year, month and day"),
        ("1803927540", "year, month and day"),
        ("01/02/2027 10:00", "year, month and day"),
        ("2027-13-01 10:00", "isn't a time"),
        ("2027-02-30 10:00", "isn't a time"),
        ("2027-03-01 10:00 +99:00", "isn't a time"),
        ("2027-03-01 10:00 CST", "its zone"),
        ("2027-03-01 10:00 EST+1", "its zone"),
        ("2027-07-01 10:00 EST", "its zone"),
        ("1970-01-01 00:00", "1970"),
        ("2027-03-01 10:00" + " " * 100, "too long"),
    ],
)
def test_what_is_partial_or_ambiguous_is_refused(text, reason):
    with pytest.raises(ValueError, match=reason):
        read_time(text, NEW_YORK)


def test_the_hour_that_comes_twice():
    first, second = (read_time(f"2027-11-07 01:30 {name}", NEW_YORK) for name in ("EDT", "EST"))
    assert second.timestamp() - first.timestamp() == 3600
