"""Blackboard, whose downloads have names like `HW3_ada_attempt_2027-03-01-23-30-00_work.zip`.

Each attempt comes with a receipt, which has the same name and ends in `.txt`.
"""

import os
import re
from dataclasses import replace
from pathlib import Path, PureWindowsPath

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


class Blackboard(Lms):
    name = "Blackboard"
    roster_sign = r"\[Total Pts:|\|\d+$|^Last Access$|^Availability$"
    marks_title = r"(?P<title>.*?) *(\[[^:\[]+: *(?P<out_of>\d[\d.,]*)[^\[]*\] *(\|\d+)?|\|\d+)"

    def read_names(self, paths: list[Path], assignment: str) -> list[Upload]:
        """A title and a user name may both hold "_". The receipts show where one ends."""
        matches = matching(_NAME, paths)
        receipts = {path: _text_of(path) for path, found in matches.items() if not found["file"]}
        heads = sorted({found["head"] for found in matches.values()})
        title = os.path.commonprefix(heads).rpartition("_")[0]  # noqa: RUF071
        authors = {}
        for path, receipt in receipts.items():
            head, author = matches[path]["head"], _AUTHOR.fullmatch(receipt[:500].split("\n")[0])
            if author and head.endswith(f"_{author['user']}"):
                authors[head] = author["user"], author["name"]
                title = head.removesuffix(f"_{author['user']}")
        uploads = {}
        for path, found in matches.items():
            head, file = found["head"], found["file"] or ""
            titled = head.startswith(f"{title}_")
            user = head.removeprefix(f"{title}_") if titled else head.rpartition("_")[2]
            user, name = authors.get(head, (user, ""))
            time = "{}-{}-{} {}:{}:{}".format(*found["time"].split("-"))
            uploads[path] = Upload(path, (USERNAME, user), name, file, time, is_receipt=not file)
        # Blackboard stores some files under a name that doesn't say whose they are.
        unowned = {path.name: path for path in paths if path not in uploads}
        return [*uploads.values()] + [
            replace(uploads[path], path=unowned[stored], file=own, is_receipt=False)
            for path, receipt in receipts.items()
            for stored, own in _files_in(receipt).items()
            if stored in unowned
        ]

    def grade_columns(self, roster: Roster, assignment: str) -> list[GradeColumn]:
        columns = super().grade_columns(roster, assignment)
        return [column for column in columns if not _CALCULATED.search(column.header[:500])]


def _text_of(receipt: Path) -> str:
    if receipt.is_symlink() or not receipt.is_file():
        return ""
    with receipt.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(MAX_RECEIPT_CHARACTERS)


def _files_in(receipt: str) -> dict[str, str]:
    """The student's own names for their files, by the download's."""
    files = {}
    # The list of files follows the last heading. Above it is what the student typed.
    for found in _FILE.finditer(re.split(r"^\S.*", receipt, flags=re.M)[-1]):
        stored, own = found["stored"].strip(), PureWindowsPath(found["own"].strip()).name
        usable = own.isprintable() and 0 < len(own.encode()) <= MAX_NAME_BYTES
        files[stored] = own if usable else stored
    return files
