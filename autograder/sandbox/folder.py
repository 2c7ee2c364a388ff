"""The scratch folder where a student's code works: the assignment's files, and their own."""

import os
import shutil
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from autograder.course.files import files_under
from autograder.sandbox.fault import MachineFault

MAX_BYTES, MAX_ENTRIES, MAX_PATH = 2**26, 1000, 1000
LEAST_FREE_BYTES = 2**20


class StudentFolder:
    """`shared` holds the assignment's files, which the student's code may only read."""

    def __init__(self, path: Path, shared: Path) -> None:
        self.path, self.shared = path, shared
        self.walking = threading.Lock()  # Windows can't delete a folder that is being listed.
        names = [file.relative_to(shared) for file in files_under(shared)]
        self.given = {
            str(path / name): str(shared / name) for name in names if name.parts[0] != "hangman_lab"
        }
        self.as_given: dict[str, set[str]] = {}  # The names in each folder, with only those files.

    def reset(self, own_files: Mapping[str, bytes]) -> None:
        """Leave only the given files, and those of `own_files` that take the place of none."""
        if not self._is_as_given():
            self.clear()
            self._add_given()
        for name, content in own_files.items():
            with suppress(FileExistsError, NotADirectoryError, IsADirectoryError):
                (self.path / name).parent.mkdir(parents=True, exist_ok=True)
                with (self.path / name).open("xb") as file:
                    file.write(content)

    def _add_given(self) -> None:
        for place, original in self.given.items():
            os.makedirs(os.path.dirname(place), exist_ok=True)
            if os.name == "nt":  # Links need special rights there.
                shutil.copyfile(original, place)
            else:
                os.symlink(original, place)
        self.as_given = {top: {*folders, *files} for top, folders, files in os.walk(self.path)}

    def _is_as_given(self) -> bool:
        """Most code leaves it so, and then there is nothing to make again."""
        try:
            same = [set(os.listdir(top)) == names for top, names in self.as_given.items()]
            same += [os.readlink(place) == original for place, original in self.given.items()]
        except OSError:
            return False
        return bool(self.as_given) and all(same)

    def has_given(self) -> bool:
        """Whether the given files are all still in place. A child can't make a link of its own."""
        return os.name == "nt" or all(map(os.path.islink, self.given))

    def clear(self) -> None:
        with self.walking:
            while entries := list(os.scandir(self.path)):
                for entry in entries:
                    with suppress(FileNotFoundError):  # A test's temporary file deletes itself.
                        self._remove(entry)

    def _remove(self, entry: os.DirEntry[str]) -> None:
        """Move what is nested up a level at a time, so that no depth of folders is too much."""
        if not entry.is_dir(follow_symlinks=False):
            os.unlink(entry)
            return
        for inner in list(os.scandir(entry)):
            if inner.is_dir(follow_symlinks=False):
                os.rename(inner, self.path / uuid4().hex)
            else:
                os.unlink(inner)
        os.rmdir(entry)

    def is_overfull(self) -> bool:
        with self.walking:
            return self._is_past_a_limit()

    def _is_past_a_limit(self) -> bool:
        count = size = 0
        folders = [str(self.path)]
        for folder in folders:
            if len(folder) > len(str(self.path)) + MAX_PATH:
                return True
            for entry in list(os.scandir(folder)):
                if entry.path not in self.given:
                    count, size = count + 1, size + entry.stat(follow_symlinks=False).st_size
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
                if size > MAX_BYTES or count > MAX_ENTRIES:
                    return True
        return False

    def is_disk_full(self) -> bool:
        return shutil.disk_usage(self.path).free < LEAST_FREE_BYTES

    def fault(self, cause: object) -> MachineFault:
        return MachineFault(
            f"The temporary folder {self.path.parent} can't be used ({cause}). "
            "Free some space there, or set TMPDIR to another folder, and try again."
        )
