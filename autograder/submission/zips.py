"""The limits on what is handed in, and the rules for reading a zip: a student's or a class's."""

import errno
import os
import time
import zlib
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from autograder.course.errors import CourseError
from hangman_lab.notebooks.own_files import is_clutter

MAX_FILE_BYTES = 64 * 2**20
MAX_FOLDER_DEPTH = 20
MAX_ZIP_DEPTH = 3
MAX_NAME_BYTES = 240
BAD_ZIP = (BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError)
DAMAGED = "is damaged or locked"
TOO_LARGE = (
    f"is over {MAX_FILE_BYTES >> 20} MB, so it wasn't read. A notebook's outputs can be cleared"
)
TOO_MUCH = "The work has too many files, or too large ones, to unpack."
_ZIP_STARTS = (b"PK\3\4", b"PK\5\6")  # The second is an empty one's.
_ZIPS_INSIDE = (".docx", ".xlsx", ".pptx", ".odt", ".ods", ".pages", ".numbers", ".npz", ".whl")
_UTF8_NAME = 0x800
# What writing gives for a bad name in the zip. Any other error is the machine's.
_BAD_NAME = {"EEXIST", "EILSEQ", "EINVAL", "EISDIR", "ENAMETOOLONG", "ENOENT", "ENOTDIR"}
Faults = dict[Path, str]  # Why a file wasn't unpacked, by the place where it would be.


@dataclass(frozen=True)
class Limit:
    files: int
    size: int

    def allows(self, entries: Collection[ZipInfo]) -> bool:
        sizes = (entry.file_size for entry in entries if entry.file_size <= MAX_FILE_BYTES)
        return len(entries) <= self.files and sum(sizes) <= self.size


ONE_STUDENT = Limit(files=2_000, size=256 * 2**20)
WHOLE_CLASS = Limit(files=200_000, size=8 * 2**30)


class Refused(Exception):
    """The message finishes a sentence that starts with the file's name."""


def is_archive(name: str, content: bytes) -> bool:
    """Whether this is a zip to look into, whatever it is called, and not a document."""
    return content.startswith(_ZIP_STARTS) and not name.lower().endswith(_ZIPS_INSIDE)


def entries_of(archive: ZipFile) -> dict[ZipInfo, PureWindowsPath]:
    """Each entry's path, leaving out clutter. That kind of path reads both kinds of slash."""
    paths = {entry: PureWindowsPath(_name(entry)) for entry in archive.infolist()}
    return {entry: path for entry, path in paths.items() if not any(map(is_clutter, path.parts))}


def _name(entry: ZipInfo) -> str:
    if not entry.flag_bits & _UTF8_NAME:  # macOS writes UTF-8 without setting the flag.
        with suppress(UnicodeError):
            return entry.filename.encode("cp437").decode("utf-8")
    return entry.filename


def is_folder(entry: ZipInfo) -> bool:
    return entry.filename.endswith(("/", "\\"))


def _leaves_its_folder(path: PureWindowsPath) -> bool:
    return bool(path.anchor) or ".." in path.parts


def read(archive: ZipFile, entry: ZipInfo, path: PureWindowsPath) -> bytes:
    """Raise `Refused` for an entry that can't or mustn't be read."""
    if _leaves_its_folder(path):
        raise Refused("is a path that leaves its folder, so it wasn't read")
    if entry.file_size > MAX_FILE_BYTES:
        raise Refused(TOO_LARGE)
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # Others can't be read in bounds.
        raise Refused("is packed in an unusual way. Unzip it, and zip it again")
    try:
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)  # A zip may understate a file's size.
    except BAD_ZIP:
        raise Refused(DAMAGED) from None


def time_saved(entry: ZipInfo) -> float:
    return time.mktime((*entry.date_time, 0, 0, -1))


def unpack(download: Path, folder: Path) -> Faults:
    """Unpack a class's zip, within limits. A bad entry is noted, and spoils no other."""
    try:
        archive = ZipFile(download)
    except BAD_ZIP:
        raise CourseError(
            f"{download.name} isn't a zip, or is cut short. Download it again, or name a folder."
        ) from None
    folder.mkdir(parents=True)
    with archive:
        entries = entries_of(archive)
        places = {entry: _place(path, folder) for entry, path in entries.items()}
        oversized = _oversized_folders(places, download.name)
        faults = {owner / "refused": TOO_MUCH for owner in oversized}
        for entry, path in entries.items():
            if oversized and not oversized.isdisjoint(places[entry].parents):
                continue
            if not is_folder(entry):
                try:
                    _write(places[entry], read(archive, entry, path), entry)
                except Refused as reason:
                    faults[places[entry]] = f"{path.as_posix()[:300]} {reason}."
            elif not _leaves_its_folder(path):
                with suppress(OSError):
                    places[entry].mkdir(parents=True, exist_ok=True)
    if len(faults) == sum(not is_folder(entry) for entry in entries) > 1:
        raise CourseError(f"Nothing in {download.name} can be read: {min(faults.values())}")
    for place in faults:  # An empty file stands in, so that its owner is still found.
        with suppress(OSError):
            place.parent.mkdir(parents=True, exist_ok=True)
            place.write_bytes(b"")
    return faults


def _place(path: PureWindowsPath, folder: Path) -> Path:
    """Where an entry goes. One that would leave the folder stops at its last step inside."""
    parts = [] if path.anchor else list(path.parts)
    if _leaves_its_folder(path) or not parts:
        parts = [*parts[: [*parts, ".."].index("..")], "refused"]
    parts = [part.replace(":", "_") for part in parts[: MAX_FOLDER_DEPTH + 5]]
    return folder.joinpath(*map(_shortened, parts))


def _shortened(name: str) -> str:
    raw = name.encode()
    fits = len(raw) <= MAX_NAME_BYTES
    return name if fits else (raw[:180] + raw[-50:]).decode(errors="ignore")


def _write(target: Path, content: bytes, entry: ZipInfo) -> None:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.exists():  # A zip can hold two files of one name.
            target = target.with_stem(f"{target.stem} ({entry.header_offset})")
        with target.open("xb") as file:
            file.write(content)
        saved = time_saved(entry)
        os.utime(target, (saved, saved))
    except OSError as error:
        if errno.errorcode.get(error.errno or 0) in _BAD_NAME:
            raise Refused("has a name that can't be unpacked here") from None
        raise CourseError(
            f"The download couldn't be unpacked: {error.strerror}. Free some space, or set TMPDIR."
        ) from None


def _oversized_folders(places: dict[ZipInfo, Path], name: str) -> set[Path]:
    """If the zip is too big, the folders of the students who make it so."""
    if WHOLE_CLASS.allows(places):
        return set()
    files = [place for entry, place in places.items() if not is_folder(entry)]
    depth = len(Path(os.path.commonpath(files or [Path()])).parts)
    by_folder = defaultdict(list)
    for entry, place in places.items():
        by_folder[Path(*place.parts[: depth + 1])].append(entry)
    oversized = {folder for folder, own in by_folder.items() if not ONE_STUDENT.allows(own)}
    rest = [entry for folder in by_folder.keys() - oversized for entry in by_folder[folder]]
    if not rest or not WHOLE_CLASS.allows(rest):
        raise CourseError(
            f"{name} holds over {WHOLE_CLASS.files:,} files or "
            f"{WHOLE_CLASS.size >> 30} GB. Unzip it yourself, and name its folder."
        )
    return oversized
