"""Read what one student handed in: files, folders and zips, within limits. Nothing is changed."""

import hashlib
import io
import os
import zipfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from autograder.model.attempts import EXCHANGE_FILES
from autograder.submission import zips
from autograder.submission.zips import MAX_FOLDER_DEPTH, ONE_STUDENT
from hangman_lab.notebooks.own_files import is_clutter, is_environment


@dataclass(frozen=True)
class File:
    path: str  # As the student knows it, such as "work.zip/01_basic_game.ipynb".
    content: bytes
    saved_at: float

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name


class _TooMuch(Exception):
    pass


@dataclass
class Contents:
    files: list[File] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)  # What wasn't read, and why.
    count: int = 0
    size: int = 0

    @property
    def digest(self) -> str:
        hashes = sorted((f.path, hashlib.sha256(f.content).hexdigest()) for f in self.files)
        return hashlib.sha256(ascii([hashes, self.refused]).encode()).hexdigest()

    @property
    def digest_without_names(self) -> str:
        """The same for the same work, whatever its files are called and whenever it came."""
        files = [file for file in self.files if file.name not in EXCHANGE_FILES]
        hashes = sorted(hashlib.sha256(file.content).digest() for file in files)
        return hashlib.sha256(b"".join(hashes)).hexdigest()

    def add_path(self, path: Path, shown: str, depth: int = 0) -> None:
        """A disk that fails raises OSError, as that is no fault of the student's."""
        if is_clutter(PurePosixPath(shown).name) and (depth or path.is_file()):
            return
        shown, status = shown.encode("utf-8", "replace").decode(), path.lstat()
        self._count(status.st_size)
        if path.is_symlink():
            self.refused.append(f"{shown} is a link, and links aren't followed.")
        elif path.is_file():
            if status.st_size > zips.MAX_FILE_BYTES:
                self.refused.append(f"{shown} {zips.TOO_LARGE}.")
            else:
                self._add(File(shown, path.read_bytes(), status.st_mtime), zip_depth=0)
        elif depth > MAX_FOLDER_DEPTH:
            self.refused.append(f"{shown} is more than {MAX_FOLDER_DEPTH} folders deep.")
        elif path.is_dir() and not (depth and is_environment(path)):
            for name in sorted(os.listdir(path)):
                self.add_path(path / name, f"{shown}/{name}" if depth else name, depth + 1)

    def _count(self, size: int) -> None:
        self.count += 1
        self.size += size if size <= zips.MAX_FILE_BYTES else 0  # A larger file isn't read.
        if self.count > ONE_STUDENT.files:
            raise _TooMuch(f"{ONE_STUDENT.files:,} files")
        if self.size > ONE_STUDENT.size:
            raise _TooMuch(f"{ONE_STUDENT.size >> 20} MB")

    def _add(self, file: File, zip_depth: int) -> None:
        if not zips.is_archive(file.name, file.content):
            self.files.append(file)
        elif zip_depth == zips.MAX_ZIP_DEPTH:
            self.refused.append(f"{file.path} is nested in more than {zips.MAX_ZIP_DEPTH} zips.")
        else:
            try:
                archive = zipfile.ZipFile(io.BytesIO(file.content))
            except zips.BAD_ZIP:
                self.refused.append(f"{file.path} {zips.DAMAGED}.")
            else:
                self._add_entries(archive, file.path, zip_depth + 1)

    def _add_entries(self, archive: zipfile.ZipFile, shown: str, zip_depth: int) -> None:
        for entry, inner in zips.entries_of(archive).items():
            if zips.is_folder(entry):
                continue
            path = f"{shown}/{inner.as_posix()}"
            self._count(entry.file_size)
            try:
                content = zips.read(archive, entry, inner)
            except zips.Refused as reason:
                self.refused.append(f"{path[:300]} {reason}.")
            else:
                self._add(File(path, content, zips.time_saved(entry)), zip_depth)


def read_contents(paths: Iterable[Path], names: Mapping[Path, str] | None = None) -> Contents:
    """A file in `names` is read under that name, so that a notebook can import it."""
    contents = Contents()
    try:
        for path in paths:
            name = names.get(path, "") if names else ""
            contents.add_path(path, name if name.strip(".") else path.name)
    except _TooMuch as limit:
        contents.refused.append(f"The submission holds over {limit}, so the rest wasn't read.")
    return contents
