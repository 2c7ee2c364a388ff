"""The limits on what is handed in, and the rules for reading a zip: a student's or a class's."""

import time
import zlib
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PureWindowsPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from hangman_lab.notebooks.own_files import is_clutter

MAX_FILE_BYTES = 64 * 2**20
MAX_FOLDER_DEPTH = 20
MAX_ZIP_DEPTH = 3
MAX_NAME_BYTES = 240
BAD_ZIP = (BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError)
DAMAGED = "is damaged or locked"
_ZIP_STARTS = (b"PK\3\4", b"PK\5\6")  # The second is an empty one's.
_ZIPS_INSIDE = (".docx", ".xlsx", ".pptx", ".odt", ".ods", ".pages", ".numbers", ".npz", ".whl")
_UTF8_NAME = 0x800
Entries = dict[ZipInfo, PureWindowsPath]  # That kind of path reads both kinds of slash.


@dataclass(frozen=True)
class Limit:
    files: int
    size: int

    def allows(self, entries: Collection[ZipInfo]) -> bool:
        sizes = (entry.file_size for entry in entries if not too_large(entry.file_size))
        return len(entries) <= self.files and sum(sizes) <= self.size


ONE_STUDENT = Limit(files=2_000, size=256 * 2**20)
WHOLE_CLASS = Limit(files=200_000, size=8 * 2**30)


class Refused(Exception):
    """The message finishes a sentence that starts with the file's name."""


def is_archive(name: str, content: bytes) -> bool:
    """Whether this is a zip to look into, whatever it is called, and not a document."""
    return content.startswith(_ZIP_STARTS) and not name.lower().endswith(_ZIPS_INSIDE)


def entries_of(archive: ZipFile) -> Entries:
    """Each entry's path, leaving out clutter."""
    paths = {entry: PureWindowsPath(_name(entry)) for entry in archive.infolist()}
    return {entry: path for entry, path in paths.items() if not any(map(is_clutter, path.parts))}


def _name(entry: ZipInfo) -> str:
    if not entry.flag_bits & _UTF8_NAME:  # macOS writes UTF-8 without setting the flag.
        with suppress(UnicodeError):
            return entry.filename.encode("cp437").decode("utf-8")
    return entry.filename


def is_folder(entry: ZipInfo) -> bool:
    return entry.filename.endswith(("/", "\\"))


def leaves_its_folder(path: PureWindowsPath) -> bool:
    return bool(path.anchor) or ".." in path.parts


def too_large(size: int) -> str:
    """Why a file of this size isn't read, if it isn't."""
    if size <= MAX_FILE_BYTES:
        return ""
    return (
        f"is over {MAX_FILE_BYTES >> 20} MB, so it wasn't read. A notebook's outputs can be cleared"
    )


def check(entry: ZipInfo, path: PureWindowsPath) -> None:
    """Raise `Refused` for an entry that mustn't be read."""
    if leaves_its_folder(path):
        raise Refused("is a path that leaves its folder, so it wasn't read")
    if reason := too_large(entry.file_size):
        raise Refused(reason)
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # Others can't be read in bounds.
        raise Refused("is packed in an unusual way. Unzip it, and zip it again")


def read(archive: ZipFile, entry: ZipInfo) -> bytes:
    try:
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)  # Never more than it owns up to.
    except BAD_ZIP:
        raise Refused(DAMAGED) from None


def time_saved(entry: ZipInfo) -> float:
    return time.mktime((*entry.date_time, 0, 0, -1))
