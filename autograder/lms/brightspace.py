"""Brightspace, whose downloads have names like `101-77 - Ada Example - Mar 1, 2027 926 PM/`."""

import re
from pathlib import Path

from autograder.lms.base import Lms, Upload, matching
from autograder.roster.identity import LMS

_NAME = re.compile(
    r"(?P<user>\d+)-(?P<box>\d+) - (?P<name>.+?) ?- "
    r"(?P<time>(?:(?! - ).)*\b20\d\d\b(?:(?! - ).)* \d\d?[:_.h]?\d\d(?:(?! - ).)*)"
    r"(?: - (?P<file>.+))?"
)
_CLOCK = re.compile(r"\s(\d\d?)[:_.h]?(\d\d)(\s*[AP]\.?M\.?)?$", re.I)  # "926 PM" is 9:26 PM.


class Brightspace(Lms):
    name = "Brightspace"
    roster_sign = r"^OrgDefinedId$|^End-of-Line Indicator$|Points Grade"
    marks_title = r"(?P<title>.*) Points Grade( *<.*?(Max ?Points: *(?P<out_of>[\d.,]+).*)?>)?"

    def read_names(self, paths: list[Path], assignment: str) -> list[Upload]:
        matches = matching(_NAME, paths)
        # One number is the student's, and the other the assignment's, which everyone shares.
        users, boxes = ({found[part] for found in matches.values()} for part in ("user", "box"))
        own = "box" if len(users) == 1 < len(boxes) else "user"
        uploads = []
        for path, found in matches.items():
            name, file = found["name"].rpartition(" - ")[2], found["file"] or ""
            time = _CLOCK.sub(r" \1:\2\3", found["time"])
            uploads.append(Upload(path, (LMS, found[own]), name, file, time))
        return uploads
