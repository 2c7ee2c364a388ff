"""Unpack a class's zip, within limits. A bad entry is noted, and spoils no other."""

import errno
import os
import shutil
import zipfile
from collections import defaultdict
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from bs4.dammit import UnicodeDammit

from autograder.course.errors import CourseError
from autograder.intake import contents
from autograder.intake.contents import leaves_its_folder

MAX_BYTES = 8 * 2**30
MAX_FILES = 200_000
MAX_NAME_BYTES = 240
UTF8_NAME = 0x800
Faults = dict[Path, str]  # Why a file isn't there, by the place where it would be.
Entries = dict[zipfile.ZipInfo, PureWindowsPath]  # That kind of path reads both slashes.


def unpack(download: Path, folder: Path) -> Faults:
    try:
        archive = zipfile.ZipFile(download)
    except contents.BAD_ZIP:
        raise CourseError(
            f"{download.name} isn't a zip, or is cut short. Download it again, or name a folder."
        ) from None
    folder.mkdir(parents=True)
    faults: Faults = {}
    with archive:
        entries = {entry: _path(entry) for entry in archive.infolist()}
        entries = {e: p for e, p in entries.items() if contents.IGNORED.isdisjoint(p.parts)}
        excess, failed = _excess(entries, download.name), 0
        for entry, path in entries.items():
            target = _place(path, folder)
            if entry.filename.endswith(("/", "\\")):
                with suppress(OSError):
                    (target.parent if leaves_its_folder(path) else target).mkdir(
                        parents=True, exist_ok=True
                    )
            elif entry in excess:
                if (owner := folder.joinpath(*excess[entry]) / "refused") not in faults:
                    faults[owner] = "The work has too many files, or too large ones, to unpack."
            elif fault := _refusal(entry, path) or _extract(archive, entry, target):
                faults[target] = f"{path.as_posix()[:300]} {fault}."
                failed += 1
    if failed > 1 and failed == sum(not entry.is_dir() for entry in entries):
        raise CourseError(f"Nothing in {download.name} can be read: {min(faults.values())}")
    for place in faults:  # An empty file stands in, so that its owner is still found.
        with suppress(OSError):
            place.parent.mkdir(parents=True, exist_ok=True)
            place.write_bytes(b"")
    return faults


def _path(entry: zipfile.ZipInfo) -> PureWindowsPath:
    name = entry.filename
    if not name.isascii() and not entry.flag_bits & UTF8_NAME:  # Many tools don't set the flag.
        name = UnicodeDammit(name.encode("cp437"), ["utf-8", "cp437"]).unicode_markup or name
    return PureWindowsPath(name)


def _place(path: PureWindowsPath, folder: Path) -> Path:
    """Where an entry goes. One that would leave the folder stops at its last step inside."""
    parts = [] if path.anchor else list(path.parts)
    if leaves_its_folder(path) or not parts:
        parts = [*parts[: [*parts, ".."].index("..")], "refused"]
    parts = [part.replace(":", "_") for part in parts[: contents.MAX_FOLDER_DEPTH + 5]]
    return folder.joinpath(*map(_shortened, parts))


def _shortened(name: str) -> str:
    raw = name.encode()
    return name if len(raw) <= MAX_NAME_BYTES else (raw[:180] + raw[-50:]).decode(errors="ignore")


def _refusal(entry: zipfile.ZipInfo, path: PureWindowsPath) -> str:
    if leaves_its_folder(path):
        return "is a path that leaves its folder, so it wasn't unpacked"
    if entry.file_size > contents.MAX_FILE_BYTES:
        return f"is over {contents.MAX_FILE_BYTES >> 20} MB, so it wasn't unpacked"
    if entry.compress_type not in contents.USUAL_PACKING:
        return "is packed in an unusual way. Unzip the download, and name its folder"
    return ""


def _extract(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, target: Path) -> str:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.exists():  # A zip can hold two files of one name.
            target = target.with_stem(f"{target.stem} ({entry.header_offset})")
        with archive.open(entry) as packed, target.open("xb") as file:
            shutil.copyfileobj(packed, file)
        saved = contents.time_saved(entry)
        os.utime(target, (saved, saved))
    except contents.BAD_ZIP as error:
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:
            raise CourseError("The disk is full. Free some space, or set TMPDIR.") from None
        return "is damaged or locked in the download"
    return ""


def _fits(entries: list[zipfile.ZipInfo], files: int, size: int) -> bool:
    sizes = (entry.file_size for entry in entries if entry.file_size <= contents.MAX_FILE_BYTES)
    return len(entries) <= files and sum(sizes) <= size


def _excess(entries: Entries, name: str) -> dict[zipfile.ZipInfo, tuple[str, ...]]:
    """If the zip is too big, the entries of the students who make it so, with their folders."""
    if _fits(list(entries), MAX_FILES, MAX_BYTES):
        return {}
    paths = {entry: _place(path, Path()).parts for entry, path in entries.items()}
    files = [Path(*parts) for entry, parts in paths.items() if not entry.is_dir()]
    depth = len(Path(os.path.commonpath(files or [Path()])).parts)
    by_folder = defaultdict(list)
    for entry, parts in paths.items():
        by_folder[parts[: depth + 1]].append(entry)
    excess = {
        entry: folder
        for folder, own in by_folder.items()
        if not _fits(own, contents.MAX_FILES, contents.MAX_TOTAL_BYTES)
        for entry in own
    }
    rest = [entry for entry in entries if entry not in excess]
    if not rest or not _fits(rest, MAX_FILES, MAX_BYTES):
        raise CourseError(
            f"{name} holds over {MAX_FILES:,} files or {MAX_BYTES >> 30} GB. "
            "Unzip it yourself, and name its folder."
        )
    return excess
