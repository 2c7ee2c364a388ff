"""The files of each attempt, kept in a zip so that it can be run again without its download."""

import json
import zipfile
import zlib
from dataclasses import fields
from datetime import timezone
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.course.files import Staging, zipped
from autograder.model.attempts import EXCHANGE_FILES, SECRET_FILE, Attempt, HandIn, Receipt
from autograder.submission.contents import Contents, File, read_contents

if TYPE_CHECKING:  # The workers import this file, and start sooner without the settings.
    from autograder.course.folder import Course

FOLDER = "attempts"
LISTING = ".attempt-1.json"  # The zip's first entry. The number is the format's.
MAX_NAME = 500


def kept_path(grades: Path, work: str) -> Path:
    return grades / FOLDER / f"{work[:16]}.zip"


def keep(hand_in: HandIn, course: "Course", grades: Path, staging: Staging) -> Attempt:
    """The hand-in as an attempt. Its zip is written, unless that work is kept already."""
    contents = _read(hand_in)
    files = [file for file in contents.files if file.name not in EXCHANGE_FILES]
    work = Contents(files, contents.refused)
    digest = work.digest
    path = kept_path(grades, digest)
    if path not in staging.written and not zipfile.is_zipfile(path):  # It may be cut short.
        staging.write(path, pack(work))
    top = {file.path: file.content for file in contents.files if "/" not in file.path}
    secret = top.get(SECRET_FILE, b"")[:1000].decode("ascii", "ignore")
    notebooks = tuple(name.removesuffix(".ipynb") for name in top if name.endswith(".ipynb"))
    submitted = course.folder("submitted")
    in_submitted = not hand_in.origin and all(p.is_relative_to(submitted) for p in hand_in.paths)
    return Attempt(
        author=hand_in.author,
        work=digest,
        content=work.digest_without_names[:16] if files else digest,
        secret=secret,
        notebooks=notebooks if secret else (),
        place=_place(hand_in, course),
        saved_at=max((file.saved_at for file in files), default=0) if in_submitted else 0,
        **{each.name: getattr(hand_in, each.name) for each in fields(Receipt)},
    )


def _read(hand_in: HandIn) -> Contents:
    try:
        return read_contents(hand_in.paths, hand_in.names)
    except (OSError, MemoryError):
        raise
    except Exception as error:  # The rest of the class must still be graded.
        return Contents(refused=[f"The files couldn't be read ({type(error).__name__})."])


def _place(hand_in: HandIn, course: "Course") -> str:
    if not hand_in.origin:
        return "".join(str(path).removeprefix(str(course.root)) for path in hand_in.paths[:1])
    time = hand_in.timestamp and hand_in.timestamp.replace(tzinfo=timezone.utc)
    return f"{hand_in.upload} {time and time.astimezone(course.settings.timezone).ctime()}"


def pack(contents: Contents) -> bytes:
    files = [[file.path, file.saved_at] for file in contents.files]
    entries = {LISTING: json.dumps({"files": files, "refused": contents.refused}).encode()}
    for number, file in enumerate(contents.files):
        name = file.path[-MAX_NAME:].lstrip("./")
        entries[f"{number}/{name}" if name in entries or not name else name] = file.content
    return zipped(entries, level=1)  # A whole class is packed before grading starts.


def unpack(path: Path) -> Contents | None:
    """None if the zip has been removed or damaged."""
    try:
        with zipfile.ZipFile(path) as archive:
            listing = json.loads(archive.read(LISTING))
            entries = zip(listing["files"], archive.infolist()[1:], strict=True)
            files = [File(name, archive.read(entry), saved) for (name, saved), entry in entries]
            return Contents(files, listing["refused"])
    except (FileNotFoundError, zipfile.BadZipFile, zlib.error, KeyError, ValueError):
        return None
