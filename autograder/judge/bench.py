"""Set up a process to judge in."""

import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from autograder.course.files import write_whole
from autograder.sandbox.folder import StudentFolder
from autograder.sandbox.launcher import Launcher
from autograder.sandbox.remote import Remote
from hangman_lab.lab import IN_HANDOUT, using_labs_of


@contextmanager
def judging_bench(support: Mapping[str, bytes], secrets: Sequence[Path]) -> Iterator[Remote]:
    """Give a `Remote` whose children see the `support` files.

    Meanwhile this process works in the children's folder, so that a test can hand them a file.
    """
    folder_before, temporary_before = Path.cwd(), tempfile.tempdir
    with tempfile.TemporaryDirectory(prefix="hangman-", ignore_cleanup_errors=True) as scratch:
        folder, shared = Path(scratch, "student").resolve(), Path(scratch, "shared").resolve()
        folder.mkdir()
        shared.mkdir()
        for name, content in support.items():
            # Judge and children run the kit's own engine, with the assignment's lab.
            if name.startswith(IN_HANDOUT) or not name.startswith("hangman_lab/"):
                write_whole(shared / name, content)
        remote = Remote(Launcher(StudentFolder(folder, shared), secrets))
        os.chdir(folder)
        tempfile.tempdir = str(folder)
        try:
            with using_labs_of(shared):
                yield remote
        finally:
            remote.close()
            with suppress(OSError):
                remote.folder.clear()
            os.chdir(folder_before)
            tempfile.tempdir = temporary_before
