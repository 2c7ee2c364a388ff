"""The files of each attempt, kept in a zip so that it can be run again without its download."""

import io
import json
import zipfile
import zlib
from pathlib import Path

from autograder.submission.contents import Contents, File

FOLDER = "attempts"
LISTING = ".attempt-1.json"  # The zip's first entry. The number is the format's.
MAX_NAME = 500


def kept_path(grades: Path, work: str) -> Path:
    return grades / FOLDER / f"{work[:16]}.zip"


def pack(contents: Contents) -> bytes:
    files = [[file.path, file.saved_at] for file in contents.files]
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(LISTING, json.dumps({"files": files, "refused": contents.refused}))
        names = {LISTING}
        for number, file in enumerate(contents.files):
            name = file.path[-MAX_NAME:].lstrip("./")
            name = f"{number}/{name}" if name in names or not name else name
            names.add(name)
            archive.writestr(name, file.content)
    return packed.getvalue()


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
