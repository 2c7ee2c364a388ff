"""Start children: forked from a nursery, or each a new interpreter where there is no fork."""

import os
import socket
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from autograder.course.errors import MachineFault
from autograder.sandbox.folder import StudentFolder
from autograder.sandbox.wire import Channel, Hangup

CAN_FORK = hasattr(os, "fork")
_KIT = Path(__file__).parents[2]
# The kit's folder may be site-packages, so it goes after the standard library, never before it.
_START = f"""
import sys
sys.path.remove("")
packages = [path for path in sys.path if path.endswith("-packages")]
sys.path.insert(sys.path.index(packages[0]) if packages else len(sys.path), {str(_KIT)!a})
from autograder.sandbox.nursery import main
__name__ = "nursery"  # Frames of "__main__" are taken to be the student's.
main(*sys.argv[1:])
"""


class Launcher:
    """`secrets` stay unreadable to the children wherever they lie. `memory` is in bytes."""

    def __init__(self, folder: StudentFolder, secrets: Sequence[Path], memory: int) -> None:
        self.folder, self.secrets, self.memory = folder, secrets, memory
        self.nursery: subprocess.Popen[bytes] | None = None
        self.gaps: list[str] = []  # What the children that started weren't kept from doing.

    def start(self) -> tuple[psutil.Process, Channel]:
        """A child that is confined and ready. It holds nothing of a student's yet."""
        try:
            pid, channel = self._fork() if CAN_FORK else self._start_alone()
            _, self.gaps = channel.receive()
            return psutil.Process(pid), channel
        except (OSError, ValueError, Hangup, psutil.Error) as error:
            cause = f"{type(error).__name__}: {error}" if str(error) else "it ended at once"
            raise MachineFault(
                f"No process could be started for students' code ({cause}). See whether this "
                "machine is short of memory or processes, and try again, perhaps with --jobs 1."
            ) from error

    def close(self) -> None:
        if self.nursery:
            self.socket.close()
            with suppress(subprocess.TimeoutExpired):
                self.nursery.wait(5)

    def _fork(self) -> tuple[int, Channel]:
        if not self.nursery or self.nursery.poll() is not None:
            self.socket, theirs = socket.socketpair()
            with theirs:
                self.nursery = self._python("fork", stdin=theirs)
        (from_judge, to_child), (from_child, to_judge) = os.pipe(), os.pipe()
        channel = Channel(os.fdopen(from_child, "rb"), os.fdopen(to_child, "wb"))
        try:
            socket.send_fds(self.socket, [b"+"], [from_judge, to_judge])
            return int(self.socket.recv(32)), channel
        finally:  # macOS needs them open until they have arrived.
            os.close(from_judge)
            os.close(to_judge)

    def _start_alone(self) -> tuple[int, Channel]:
        alone = self._python("alone", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert alone.stdout and alone.stdin
        return alone.pid, Channel(alone.stdout, alone.stdin)

    def _python(self, role: str, **pipes: Any) -> "subprocess.Popen[bytes]":
        kept = ("SYSTEMROOT", "LD_LIBRARY_PATH", "PYTHONUSERBASE", "HOME", "USERPROFILE", "APPDATA")
        environment = {name: os.environ[name] for name in kept if name in os.environ} | {
            "PATH": os.environ.get("PATH", "") if os.name == "nt" else os.defpath,  # For its DLLs.
            "PYTHONHASHSEED": "0",
            "PYTHONUTF8": "1",
            "MALLOC_ARENA_MAX": "1",
            "OPENBLAS_NUM_THREADS": "1",
            **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(self.folder.path)),
        }
        python = sys.executable
        if os.name == "nt":  # A venv's python.exe only starts the real one, whose time we watch.
            environment["__PYVENV_LAUNCHER__"] = python
            python = getattr(sys, "_base_executable", python)
        folders = map(str, [self.folder.path, self.folder.shared, *self.secrets])
        # It starts outside the folder, so that no file of a student's is imported unconfined.
        return subprocess.Popen(
            [python, "-B", "-c", _START, role, str(self.memory), *folders],
            cwd=_KIT,
            env=environment,
            start_new_session=True,
            **pipes,
        )
