"""Gather the saved notebooks and the student's own files, and zip them with a record of checks."""

import ast
import hashlib
import io
import json
import os
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from hangman_lab.notebooks.names import Statement
from hangman_lab.notebooks.own_files import CHECKPOINTS, choose_own, is_clutter, is_environment
from hangman_lab.notebooks.saved import (
    NotANotebook,
    SavedNotebook,
    choose_copies,
    parse_notebook,
    warning_of_copies,
)
from hangman_lab.notebooks.statements import parse_cell, syntax_tree
from hangman_lab.outline import Outline

MAX_NOTEBOOK_BYTES = 16 * 2**20  # A larger one is packed without its outputs.
MAX_FILES_SEEN = 5_000
MOST_NAMED = 5
SAVING_SECONDS = 0.5
ZIP_YEARS = range(1980, 2108)
RECORD_FILE = "hand-in-checks.json"  # What `hand_in` found. The grader never trusts it.
RECORD_VERSION = 1
MAX_RECORD_BYTES = 2**20


@dataclass
class Parcel:
    """All that goes in the zip at `path`."""

    path: Path
    notebooks: dict[str, SavedNotebook] = field(default_factory=dict)  # By their proper names.
    other_copies: dict[str, SavedNotebook] = field(default_factory=dict)  # By path. Not checked.
    files: dict[str, bytes] = field(default_factory=dict)  # By path, the notebooks included.
    own: list[str] = field(default_factory=list)  # The paths that aren't the notebooks.
    unsaved: list[str] = field(default_factory=list)  # Names whose latest code isn't in the zip.
    notes: list[str] = field(default_factory=list)  # What the student should know.
    warnings: list[str] = field(default_factory=list)  # What they should act on first.

    def write(self) -> None:
        times = {f"{name}.ipynb": saved.saved_at for name, saved in self.notebooks.items()}
        packed = io.BytesIO()
        with ZipFile(packed, "w") as archive:
            for name, content in self.files.items():
                when = time.localtime(times.get(name))[:6]
                entry = ZipInfo(name, when if when[0] in ZIP_YEARS else time.localtime()[:6])
                entry.external_attr = 0o644 << 16
                archive.writestr(entry, content, ZIP_DEFLATED)
        self.path.write_bytes(packed.getvalue())


class History:
    """The tasks, and the helpers and constants that they use, as this kernel has run them."""

    def __init__(self, cells: Iterable[str], tasks: Collection[str]) -> None:
        ran = list(_statements(cells))
        latest = {name: statement for statement in ran for name in statement.binds}
        needed = [task for task in tasks if task in latest]
        for name in needed:  # It grows as we go.
            needed += sorted(latest[name].uses.intersection(latest) - set(needed))
        self.latest = {name: _meaning(latest[name]) for name in needed}
        self.older = {_meaning(s) for s in ran if s.binds & {*needed}} - {*self.latest.values()}

    def unsaved(self, notebooks: Iterable[SavedNotebook]) -> list[str]:
        """The names whose latest code is in none of these notebooks."""
        saved = set().union(*map(_meanings_in, notebooks))
        return [name for name, meaning in self.latest.items() if meaning not in saved]

    def newness(self, copy: SavedNotebook) -> tuple[bool, float]:
        """A copy that holds code which has since been changed is older, whenever it was saved."""
        saved = _meanings_in(copy)
        is_current = saved.isdisjoint(self.older) or saved.issuperset(self.latest.values())
        return is_current, copy.saved_at


def _statements(cells: Iterable[str]) -> Iterator[Statement]:
    return (each for cell in cells for each in parse_cell(cell) if each.kind != "broken")


def _meanings_in(notebook: SavedNotebook) -> set[str]:
    return set(map(_meaning, _statements(cell.source for cell in notebook.cells if cell.is_code)))


def _meaning(statement: Statement) -> str:
    """The same for two statements that differ only in comments and layout."""
    with suppress(RecursionError):
        if tree := syntax_tree(statement.source):
            return ast.dump(tree)
    return statement.source


def gather(folder: Path, outline: Outline, history: History) -> Parcel:
    """The best copy of each notebook, any copy that differs from it, and the student's files."""
    parcel, sizes = Parcel(folder / f"{outline.assignment}-hand-in.zip"), _sizes(folder)
    readable, contents = [], {}
    for name in sorted(name for name in sizes if name.endswith(".ipynb") and "/" not in name):
        try:
            saved, contents[name] = _read_notebook(folder / name)
            if saved.stamp.get("assignment", outline.assignment) == outline.assignment:
                readable.append(saved)
        except NotANotebook as reason:
            parcel.notes.append(f"{name} {reason}, so it wasn't checked. Open it, and save it.")
        except OSError as error:
            parcel.notes.append(f"{name} can't be read ({error.strerror}). It isn't in the zip.")
            del sizes[name]
    copies = choose_copies(readable, outline.notebooks, history.newness)
    for notebook in (each for each in outline.notebooks if each.name in copies):
        best, *others = copies[notebook.name]
        parcel.notebooks[notebook.name] = best
        parcel.files[f"{notebook.name}.ipynb"] = contents[best.path]
        parcel.other_copies |= {copy.path: copy for copy in others if copy.cells != best.cells}
        parcel.warnings += filter(None, [warning_of_copies([best, *others], notebook)])
        for copy in [best, *others]:
            sizes.pop(copy.path, None)
    parcel.files |= {f"other copy - {name}": contents[name] for name in parcel.other_copies}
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
