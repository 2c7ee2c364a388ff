"""Unpack a class's zip, within limits. A bad entry is noted, and spoils no other."""

import errno
import os
import zipfile
from collections import defaultdict
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from autograder.course.errors import CourseError
from autograder.submission import zips

# What writing gives for a bad name in the zip. Any other error is the machine's.
BAD_NAME = {"EEXIST", "EILSEQ", "EINVAL", "EISDIR", "ENAMETOOLONG", "ENOENT", "ENOTDIR"}
Faults = dict[Path, str]  # Why a file isn't there, by the place where it would be.


def unpack(download: Path, folder: Path) -> Faults:
    try:
        archive = zipfile.ZipFile(download)
    except zips.BAD_ZIP:
        raise CourseError(
            f"{download.name} isn't a zip, or is cut short. Download it again, or name a folder."
        ) from None
    folder.mkdir(parents=True)
    faults: Faults = {}
    with archive:
        entries = zips.entries_of(archive)
        excess, failed = _excess(entries, download.name), 0
        for entry, path in entries.items():
            target = _place(path, folder)
            if zips.is_folder(entry):
                with suppress(OSError):
                    (target.parent if zips.leaves_its_folder(path) else target).mkdir(
                        parents=True, exist_ok=True
                    )
            elif entry in excess:
                if (owner := folder.joinpath(*excess[entry]) / "refused") not in faults:
                    faults[owner] = "The work has too many files, or too large ones, to unpack."
            else:
                try:
                    zips.check(entry, path)
                    _write(target, zips.read(archive, entry), entry)
                except zips.Refused as reason:
                    faults[target] = f"{path.as_posix()[:300]} {reason}."
                    failed += 1
    if failed > 1 and failed == sum(not entry.is_dir() for entry in entries):
        raise CourseError(f"Nothing in {download.name} can be read: {min(faults.values())}")
    for place in faults:  # An empty file stands in, so that its owner is still found.
        with suppress(OSError):
            place.parent.mkdir(parents=True, exist_ok=True)
            place.write_bytes(b"")
    return faults


def _place(path: PureWindowsPath, folder: Path) -> Path:
    """Where an entry goes. One that would leave the folder stops at its last step inside."""
    parts = [] if path.anchor else list(path.parts)
    if zips.leaves_its_folder(path) or not parts:
        parts = [*parts[: [*parts, ".."].index("..")], "refused"]
    parts = [part.replace(":", "_") for part in parts[: zips.MAX_FOLDER_DEPTH + 5]]
    return folder.joinpath(*map(_shortened, parts))


def _shortened(name: str) -> str:
    raw = name.encode()
    fits = len(raw) <= zips.MAX_NAME_BYTES
    return name if fits else (raw[:180] + raw[-50:]).decode(errors="ignore")


def _write(target: Path, content: bytes, entry: zipfile.ZipInfo) -> None:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.exists():  # A zip can hold two files of one name.
            target = target.with_stem(f"{target.stem} ({entry.header_offset})")
        with target.open("xb") as file:
            file.write(content)
        saved = zips.time_saved(entry)
        os.utime(target, (saved, saved))
    except OSError as error:
        if errno.errorcode.get(error.errno or 0) in BAD_NAME:
            raise zips.Refused("has a name that can't be unpacked here") from None
        raise CourseError(
            f"The download couldn't be unpacked: {error.strerror}. Free some space, or set TMPDIR."
        ) from None


def _excess(entries: zips.Entries, name: str) -> dict[zipfile.ZipInfo, tuple[str, ...]]:
    """If the zip is too big, the entries of the students who make it so, with their folders."""
    if zips.WHOLE_CLASS.allows(entries):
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
        if not zips.ONE_STUDENT.allows(own)
        for entry in own
    }
    rest = [entry for entry in entries if entry not in excess]
    if not rest or not zips.WHOLE_CLASS.allows(rest):
        raise CourseError(
            f"{name} holds over {zips.WHOLE_CLASS.files:,} files or "
            f"{zips.WHOLE_CLASS.size >> 30} GB. Unzip it yourself, and name its folder."
        )
    return excess
