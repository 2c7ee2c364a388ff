"""Read a time strictly. What is partial or ambiguous is refused, and never guessed."""

import re
from datetime import datetime, timezone, tzinfo
from warnings import catch_warnings, simplefilter

from dateutil.parser import UnknownTimezoneWarning, parse

EXAMPLE = "2027-03-01 23:59"
MAX_CHARACTERS = 100
_YEAR_FIRST = re.compile(r"\d{4}[-/.]\d\d?[-/.]\d|\d{8}T")
_ENGLISH_MONTH = re.compile(r"\b(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)", re.I)
# The parser takes UTC+8 in the POSIX sense, as 8 hours west. People mean east, as in +08:00.
_NAME_BEFORE_OFFSET = re.compile(r"(?:UTC|GMT)\s*(?=[+-]\d)", re.I)
_ZONE_NAME = re.compile(r"(?<![A-Za-z])(?!(?:UTC|GMT|AM|PM)\b)[A-Z]{2,5}\b\s*([+-][\d:]+)?$")
# The parser fills what is missing from a default, so two of them show what was missing.
_DEFAULTS = datetime(2001, 1, 1, 1), datetime(2002, 3, 2, 2)


def read_time(text: str, zone: tzinfo = timezone.utc) -> datetime:
    """The time, with a zone only if the text has one. A `ValueError` says what is wrong.

    CST is both Chicago's and China's, so such a name counts only if it is that of `zone`.
    """
    if len(text) > MAX_CHARACTERS:
        raise ValueError("it is too long to be a time")
    text = _NAME_BEFORE_OFFSET.sub(" ", " ".join(text.split()))
    if not (_YEAR_FIRST.match(text) or _ENGLISH_MONTH.search(text)):
        raise ValueError("it must start with year, month and day, or name its month in English")
    if named := _ZONE_NAME.search(text):
        local = read_time(text[: named.start()]).replace(tzinfo=zone)
        for moment in local, local.replace(fold=1):  # An hour comes twice when summer time ends.
            if moment.tzname() == named[0]:
                return moment
        raise ValueError("its zone must be UTC, the course's own, or an offset such as +08:00")
    try:
        with catch_warnings():
            simplefilter("error", UnknownTimezoneWarning)
            moment, other = (parse(text, default=default) for default in _DEFAULTS)
        moment.utcoffset()  # This refuses an offset of a day or more.
    except (ValueError, OverflowError, UnknownTimezoneWarning):
        raise ValueError("it isn't a time") from None
    if moment.date() != other.date() or str(moment.year) not in text:
        raise ValueError("it lacks the day or the whole year")
    if moment != other:
        raise ValueError("it lacks the time of day")
    if not 2000 < moment.year < 2200:
        raise ValueError(f"its year is {moment.year}")
    return moment


def time_or_none(text: str) -> datetime | None:
    try:
        return read_time(text)
    except ValueError:
        return None
