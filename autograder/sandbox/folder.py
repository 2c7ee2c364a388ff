"""The scratch folder where a student's code works: the assignment's files, and their own."""

import os
import shutil
import threading
from collections.abc import Mapping
from contextlib import suppress
from itertools import filterfalse
from pathlib import Path
from uuid import uuid4

from autograder.course.errors import MachineFault
from autograder.course.files import write_whole
from hangman_lab.lab import IN_HANDOUT

MAX_BYTES, MAX_ENTRIES, MAX_PATH = 2**26, 1000, 1000
LEAST_FREE_BYTES = 2**20
SHARED_DATE = 10**9  # Each shared file is dated 2001, so that its date shows any later write.


def _is_untouched(path: str) -> bool:
    """Whether this is a shared file that nobody has written to, or a link to one."""
    try:
        return os.stat(path).st_mtime == SHARED_DATE
    except OSError:
        return False


class StudentFolder:
    """`path` is the student's. It links to the `support` files, which lie read-only in `shared`."""

    def __init__(self, scratch: Path, support: Mapping[str, bytes]) -> None:
        self.path, self.shared, self.support = scratch / "student", scratch / "shared", support
        self.path.mkdir()
        self.walking = threading.Lock()  # Windows can't delete a folder that is being listed.
        own = [name for name in support if not name.startswith("hangman_lab/")]
        self.given = {str(self.path / name): str(self.shared / name) for name in own}
        # The judge and its children run the kit's own engine, with the assignment's lab.
        lab = [name for name in support if name.startswith(IN_HANDOUT)]
        self.originals = {str(self.shared / name): support[name] for name in [*own, *lab]}
        self.as_given: dict[str, set[str]] = {}  # The names in each folder, with only those files.
        self._restore_shared()

    def reset(self, own_files: Mapping[str, bytes]) -> None:
        """Leave only the given files, and those of `own_files` that take the place of none."""
        self._restore_shared()
        if not self._is_as_given():
            self.clear()
            self._add_given()
        for name, content in own_files.items():
            with suppress(FileExistsError, NotADirectoryError, IsADirectoryError):
                (self.path / name).parent.mkdir(parents=True, exist_ok=True)
                with (self.path / name).open("xb") as file:
                    file.write(content)

    def _restore_shared(self) -> None:
        """Without Landlock, code that runs as root can write through a link to a read-only file."""
        self.shared.mkdir(exist_ok=True)
        for path in map(Path, filterfalse(_is_untouched, self.originals)):
            with suppress(FileNotFoundError):
                path.chmod(0o644)  # Windows can't replace a read-only file.
            write_whole(path, self.originals[str(path)])
            os.utime(path, (SHARED_DATE, SHARED_DATE))
            path.chmod(0o444)

    def _add_given(self) -> None:
        for place, original in self.given.items():
            os.makedirs(os.path.dirname(place), exist_ok=True)
            if os.name == "nt":  # Links need special rights there.
                shutil.copyfile(original, place)
                os.utime(place, (SHARED_DATE, SHARED_DATE))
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
        """Whether the given files are all still in place, and unchanged."""
        return all(map(_is_untouched, self.given))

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
        count = size = 0
        folders = [str(self.path)]
        with self.walking:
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
