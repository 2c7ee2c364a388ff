"""Gather the saved notebooks and the student's own files, and zip them with a record of checks."""

import hashlib
import io
import json
import os
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from hangman_lab.notebooks.own_files import CHECKPOINTS, choose_own, is_clutter, is_environment
from hangman_lab.notebooks.saved import (
    NotANotebook,
    SavedNotebook,
    choose_copies,
    parse_notebook,
    warning_of_copies,
)
from hangman_lab.outline import Outline

MAX_NOTEBOOK_BYTES = 16 * 2**20  # A larger one is packed without its outputs.
MAX_FILES_SEEN = 5_000
MOST_NAMED = 5
SAVING_SECONDS = 0.5
ZIP_YEARS = range(1980, 2108)
ZIP_ENDING = "-hand-in.zip"
RECORD_FILE = "hand-in-checks.json"  # What `hand_in` found. The grader never trusts it.
RECORD_VERSION = 1
MAX_RECORD_BYTES = 2**20


@dataclass
class Parcel:
    """All that goes in the zip."""

    notebooks: dict[str, SavedNotebook] = field(default_factory=dict)  # By their proper names.
    other_copies: list[SavedNotebook] = field(default_factory=list)  # Packed, but not checked.
    files: dict[str, bytes] = field(default_factory=dict)  # By path, the notebooks included.
    own: list[str] = field(default_factory=list)  # The paths that aren't the notebooks.
    notes: list[str] = field(default_factory=list)  # What the student should know.
    warnings: list[str] = field(default_factory=list)  # What they should act on first.

    def write(self, path: Path, record: bytes = b"") -> None:
        times = {f"{name}.ipynb": saved.saved_at for name, saved in self.notebooks.items()}
        packed = io.BytesIO()
        with ZipFile(packed, "w") as archive:
            for name, content in self.files.items():
                archive.writestr(_entry(name, times.get(name)), content, ZIP_DEFLATED)
            if record:
                archive.writestr(_entry(RECORD_FILE, None), record, ZIP_DEFLATED)
        path.write_bytes(packed.getvalue())


def _entry(name: str, saved_at: float | None) -> ZipInfo:
    when = time.localtime(saved_at)[:6]
    entry = ZipInfo(name, when if when[0] in ZIP_YEARS else time.localtime()[:6])
    entry.external_attr = 0o644 << 16
    return entry


def gather(folder: Path, outline: Outline, newness: Callable[[SavedNotebook], Any]) -> Parcel:
    """`newness` orders the copies of a notebook. A copy that differs is packed too."""
    parcel, sizes = Parcel(), _sizes(folder)
    read: dict[str, tuple[SavedNotebook, bytes]] = {}
    for name in sorted(name for name in sizes if name.endswith(".ipynb") and "/" not in name):
        try:
            read[name] = _read_notebook(folder / name)
        except NotANotebook as reason:
            parcel.notes.append(f"{name} {reason}, so it wasn't checked. Open it, and save it.")
        except OSError as error:
            parcel.notes.append(f"{name} can't be read ({error.strerror}). It isn't in the zip.")
            del sizes[name]
    ours = [
        saved
        for saved, _ in read.values()
        if saved.stamp.get("assignment", outline.assignment) == outline.assignment
    ]
    copies = choose_copies(ours, outline.notebooks, newness)
    for notebook in (each for each in outline.notebooks if each.name in copies):
        best, *others = copies[notebook.name]
        parcel.notebooks[notebook.name] = best
        parcel.files[f"{notebook.name}.ipynb"] = read[best.path][1]
        parcel.other_copies += [other for other in others if other.cells != best.cells]
        parcel.warnings += filter(None, [warning_of_copies([best, *others], notebook)])
        for copy in [best, *others]:
            sizes.pop(copy.path, None)
    for other in parcel.other_copies:
        parcel.files[f"other copy - {other.path}"] = read[other.path][1]
    own, left_out = choose_own(sizes, [*outline.files, *parcel.files])
    for name in own:
        try:
            parcel.files[name] = (folder / name).read_bytes()
            parcel.own.append(name)
        except OSError as error:
            left_out[name] = f"{name} was left out, because it can't be read ({error.strerror})."
    parcel.notes += list(left_out.values())[:MOST_NAMED]
    return parcel


def _read_notebook(path: Path) -> tuple[SavedNotebook, bytes]:
    try:
        content = path.read_bytes()
        saved = parse_notebook(content, path.name, path.stat().st_mtime)
    except NotANotebook:
        time.sleep(SAVING_SECONDS)  # Jupyter may be in the middle of saving it.
        content = path.read_bytes()
        saved = parse_notebook(content, path.name, path.stat().st_mtime)
    if len(content) > MAX_NOTEBOOK_BYTES:
        notebook = json.loads(content)
        for cell in notebook["cells"]:
            if isinstance(cell, dict) and cell.get("outputs"):
                cell["outputs"] = []
        content = json.dumps(notebook).encode()
    return saved, content


def _sizes(folder: Path) -> dict[str, int]:
    """The size of each file in the folder and below, but for clutter and earlier zips."""
    sizes: dict[str, int] = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = [
            name
            for name in sorted(folders)
            if name != CHECKPOINTS and not is_clutter(name)
            if not is_environment(Path(parent, name))
        ]
        for path in (Path(parent, name) for name in names):
            with suppress(OSError):  # It went while we looked.
                if path.is_file() and not is_clutter(path.name) and not _is_packed(path):
                    sizes[path.relative_to(folder).as_posix()] = path.stat().st_size
        if len(sizes) > MAX_FILES_SEEN:
            break
    return sizes


def _is_packed(path: Path) -> bool:
    """Whether this could bring an older copy of the notebooks along."""
    return path.suffix.lower() == ".zip" or path.name == RECORD_FILE


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def write_record(files: Iterable[bytes], passed: Iterable[str]) -> bytes:
    """`files` is all else in the zip, and `passed` has the source of each check that passed."""
    record = {
        "version": RECORD_VERSION,
        "files": sorted(map(digest, files)),
        "passed": sorted(digest(check.encode()) for check in passed),
    }
    return json.dumps(record, indent=1).encode()


def read_record(content: bytes) -> tuple[set[str], set[str]]:
    """The digests of the files, and of the checks that passed. A damaged record has neither."""
    try:
        record = json.loads(content[:MAX_RECORD_BYTES])
        if record["version"] == RECORD_VERSION:
            return set(record["files"]), set(record["passed"])
    except (ValueError, RecursionError, KeyError, TypeError):
        pass
    return set(), set()
