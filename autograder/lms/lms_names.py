"""Tell which LMS named the files of a download. Moodle's and Brightspace's names are read here."""

import re
from pathlib import Path

from autograder.course.times import time_or_none
from autograder.lms.blackboard_names import blackboard_items
from autograder.lms.canvas_names import canvas_items
from autograder.lms.items import Item, matching
from autograder.model.origin import BRIGHTSPACE, MOODLE
from autograder.roster import identity as kinds
from autograder.roster.identity import MOODLE_PARTICIPANT, participant

DEFAULT_TEAM = "0"  # Moodle's number for those who are in no team. Its names leave it out.
_MOODLE = re.compile(r"(?P<name>.*?)(?:_(?P<number>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
_BRIGHTSPACE = re.compile(
    r"(?P<user>\d+)-(?P<box>\d+) - (?P<name>.+?) ?- "
    r"(?P<time>(?:(?! - ).)*\b20\d\d\b(?:(?! - ).)* \d\d?[:_.h]?\d\d(?:(?! - ).)*)"
    r"(?: - (?P<file>.+))?"
)
_CLOCK = re.compile(r"\s(\d\d?)[:_.h]?(\d\d)(\s*[AP]\.?M\.?)?$", re.I)  # "926 PM" is 9:26 PM.


def _moodle_items(paths: list[Path], assignment: str) -> list[Item]:
    items = []
    for path, found in matching(_MOODLE, paths).items():
        key, name = participant(assignment, found["number"] or DEFAULT_TEAM), found["name"].strip()
        hidden = " " not in name and MOODLE_PARTICIPANT.fullmatch(name)  # By blind marking.
        items.append(Item(MOODLE, path, key, "" if hidden else name, found["file"]))
    return items


def _brightspace_items(paths: list[Path], assignment: str) -> list[Item]:
    matches = matching(_BRIGHTSPACE, paths)
    # One number is the student's, and the other the assignment's, which everyone shares.
    users, boxes = ({found[part] for found in matches.values()} for part in ("user", "box"))
    own = "box" if len(users) == 1 < len(boxes) else "user"
    items = []
    for path, found in matches.items():
        name, file = found["name"].rpartition(" - ")[2], found["file"] or ""
        key, time = (kinds.LMS, found[own]), time_or_none(_CLOCK.sub(r" \1:\2\3", found["time"]))
        items.append(Item(BRIGHTSPACE, path, key, name, file, found["time"], time))
    return items


READERS = [_moodle_items, blackboard_items, _brightspace_items, canvas_items]  # Strictest first.


def read_names(paths: list[Path], assignment: str) -> list[Item]:
    """The paths that are named in the manner of the LMS that explains the most of them."""
    return max((reader(paths, assignment) for reader in READERS), key=len)
