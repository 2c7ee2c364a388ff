"""Write files so that a killed run or a full disk never leaves half of one."""

import errno
import io
import os
import stat
from collections.abc import Collection, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from autograder.course.errors import CourseError

_NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP)


class Staging(AbstractContextManager["Staging"]):
    """Files that are written beside their places first, and then all moved into place.

    Whatever isn't committed is removed on leaving, with any folder that was made for it.
    """

    def __init__(self) -> None:
        self.written: dict[Path, Path] = {}  # For each place, the file that waits beside it.
        self.unwanted: set[Path] = set()
        self.new_folders: list[Path] = []

    def __exit__(self, *_: object) -> None:
        for waiting in self.written.values():
            with suppress(OSError):
                waiting.unlink()
        for folder in reversed(self.new_folders):
            with suppress(OSError):
                folder.rmdir()

    def write(self, path: Path, content: str | bytes) -> None:
        try:
            absent = takewhile(lambda folder: not folder.exists(), path.parents)
            for folder in reversed(list(absent)):
                folder.mkdir(exist_ok=True)
                self.new_folders.append(folder)
            # Fail now, and not in the commit. Windows can't replace a file that Excel has open.
            if path.is_dir() or (os.name == "nt" and path.exists()):
                path.open("ab").close()
            self.unwanted.discard(path)
            self.written[path] = path.with_name(f".{path.name}.partial")
            self.written[path].write_bytes(as_bytes(content))
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(path)) from None

    def remove(self, path: Path) -> None:
        if waiting := self.written.pop(path, None):
            waiting.unlink()
        self.unwanted.add(path)

    def commit(self) -> None:
        for path, waiting in self.written.items():
            waiting.replace(path)
        for path in self.unwanted:
            path.unlink(missing_ok=True)
        self.written, self.unwanted, self.new_folders = {}, set(), []


def write_whole(path: Path, content: str | bytes) -> None:
    with Staging() as staging:
        staging.write(path, content)
        staging.commit()


@contextmanager
def locked(path: Path, if_busy: str = "") -> Iterator[None]:
    """Wait until no other process has this lock. With `if_busy`, refuse with that message."""
    from filelock import FileLock, Timeout

    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path, timeout=0 if if_busy else -1)
    try:
        lock.acquire()
    except Timeout:
        raise CourseError(if_busy) from None
    except (OSError, NotImplementedError) as error:
        if isinstance(error, OSError) and error.errno not in _NO_LOCKS:
            raise
        raise CourseError(
            f"{path} can't be locked, because its disk has no file locks. Some network drives "
            "have none, and the gradebook isn't safe there. Move the course to a local disk."
        ) from None
    try:
        yield
    finally:
        lock.release()


def zipped(
    files: Mapping[str, bytes], comment: bytes = b"", programs: Collection[str] = (), level: int = 6
) -> bytes:
    """The same files always give the same zip. Those named in `programs` can be run."""
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        archive.comment = comment
        for name, content in files.items():
            entry = ZipInfo(name)
            entry.create_system = 3  # Unix, or the mode isn't read.
            entry.external_attr = (stat.S_IFREG | (0o755 if name in programs else 0o644)) << 16
            archive.writestr(entry, content, ZIP_DEFLATED, level)
    return packed.getvalue()


def as_bytes(content: str | bytes) -> bytes:
    return content.encode("utf-8", "replace") if isinstance(content, str) else content


def files_under(path: Path) -> list[Path]:
    """The files of a folder, without hidden ones and caches. A file stands for itself."""
    if path.is_file():
        return [path]
    return sorted(
        file
        for file in path.rglob("*")
        if file.is_file()
        and not any(part.startswith((".", "__pycache__")) for part in file.relative_to(path).parts)
    )
