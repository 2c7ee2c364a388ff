"""Blackboard, whose downloads have names like `HW3_ada_attempt_2027-03-01-23-30-00_work.zip`.

Each attempt comes with a receipt, which has the same name and ends in `.txt`.
"""

import os
import re
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath

from autograder.course.times import time_or_none
from autograder.lms.base import GradeColumn, Lms, Upload, matching
from autograder.roster.identity import USERNAME
from autograder.roster.roster import Roster
from autograder.submission.zips import MAX_NAME_BYTES

MAX_RECEIPT_CHARACTERS = 2**20
_NAME = re.compile(  # The word is "attempt" in English.
    r"(?P<head>.+?_.+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
_AUTHOR = re.compile(r"[^:]+: *(?P<name>.*) \((?P<user>[^()]+)\)\s*")
_FILE = re.compile(r"^\t[^:\n]+: *(?P<own>.+)\n\t[^:\n]+: *(?P<stored>.+)$", re.M)
# A calculated column's title ends like "[Total Pts: up to 40 Score]", in any language.
_CALCULATED = re.compile(r"\[[^:\[\]]+: *[^\W\d][^\[\]]*\d[^\[\]]*\] *(\|\d+)?$")


@dataclass(frozen=True)
class Receipt:
    user: str = ""
    name: str = ""
    files: dict[str, str] = field(default_factory=dict)  # The student's names, by the download's.


class Blackboard(Lms):
    name = "Blackboard"
    roster_sign = r"\[Total Pts:|\|\d+$|^Last Access$|^Availability$"
    marks_title = r"(?P<title>.*?) *(\[[^:\[]+: *(?P<out_of>\d[\d.,]*)[^\[]*\] *(\|\d+)?|\|\d+)"

    def read_names(self, paths: list[Path], assignment: str) -> list[Upload]:
        """A title and a user name may both hold "_". The receipts show where one ends."""
        matches = matching(_NAME, paths)
        receipts = {
            path: _read_receipt(path) for path, found in matches.items() if not found["file"]
        }
        heads = sorted({found["head"] for found in matches.values()})
        title = os.path.commonprefix(heads).rpartition("_")[0]  # noqa: RUF071
        authors = {}
        for path, receipt in receipts.items():
            head = matches[path]["head"]
            if receipt.user and head.endswith(f"_{receipt.user}"):
                authors[head] = receipt.user, receipt.name
                title = head.removesuffix(f"_{receipt.user}")
        uploads = {}
        for path, found in matches.items():
            head, file, stamp = found["head"], found["file"] or "", found["time"]
            titled = head.startswith(f"{title}_")
            user = head.removeprefix(f"{title}_") if titled else head.rpartition("_")[2]
            user, name = authors.get(head, (user, ""))
            time = time_or_none("{}-{}-{} {}:{}:{}".format(*stamp.split("-")))
            uploads[path] = Upload(
                path, (USERNAME, user), name, file, stamp, time, is_receipt=not file
            )
        return [*uploads.values(), *_named_only_in(receipts, uploads, paths)]

    def grade_columns(self, roster: Roster, assignment: str) -> list[GradeColumn]:
        columns = super().grade_columns(roster, assignment)
        return [column for column in columns if not _CALCULATED.search(column.header[:500])]


def _named_only_in(
    receipts: dict[Path, Receipt], uploads: dict[Path, Upload], paths: list[Path]
) -> list[Upload]:
    """Blackboard stores some files under a name that doesn't say whose they are."""
    unowned = {path.name: path for path in paths if path not in uploads}
    return [
        replace(uploads[path], path=unowned[stored], file=own, is_receipt=False)
        for path, receipt in receipts.items()
        for stored, own in receipt.files.items()
        if stored in unowned
    ]


def _read_receipt(path: Path) -> Receipt:
    if path.is_symlink() or not path.is_file():
        return Receipt()
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        author, rest = _AUTHOR.fullmatch(file.readline(500)), file.read(MAX_RECEIPT_CHARACTERS)
    files = {}
    # The list of files follows the last heading. Above it is what the student typed.
    for found in _FILE.finditer(re.split(r"^\S.*", rest, flags=re.M)[-1]):
        stored, own = found["stored"].strip(), PureWindowsPath(found["own"].strip()).name
        usable = own.isprintable() and 0 < len(own.encode()) <= MAX_NAME_BYTES
        files[stored] = own if usable else stored
    return Receipt(author["user"], author["name"], files) if author else Receipt(files=files)
