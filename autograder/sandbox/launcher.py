"""Start children, in a folder that holds only what one student may see."""

import os
import shutil
import socket
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from autograder.sandbox.wire import Line

CAN_FORK = hasattr(os, "fork")
_COMMAND = [sys.executable, "-B", "-m", "autograder.sandbox.nursery"]


class Launcher:
    """`shared` holds the assignment's data. `secrets` stay unreadable wherever they lie."""

    def __init__(self, folder: Path, shared: Path, secrets: Sequence[Path]) -> None:
        self.folder, self.shared, self.secrets = folder, shared, secrets
        self.nursery: subprocess.Popen[bytes] | None = None

    def reset_folder(self, modules: Mapping[str, bytes]) -> None:
        """Empty the folder, and put the data and the student's own .py files in it."""
        for entry in self.folder.iterdir():
            shutil.rmtree(entry) if entry.is_dir() and not entry.is_symlink() else entry.unlink()
        for name, content in modules.items():
            if not (self.shared / name).exists():
                (self.folder / name).write_bytes(content)
        if CAN_FORK:
            for entry in self.shared.iterdir():
                (self.folder / entry.name).symlink_to(entry)
        else:
            shutil.copytree(self.shared, self.folder, dirs_exist_ok=True)

    def start(self) -> tuple[psutil.Process, Line]:
        if not CAN_FORK:
            alone = self._python([], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            assert alone.stdout and alone.stdin
            return psutil.Process(alone.pid), Line(alone.stdout, alone.stdin)
        if not self.nursery or self.nursery.poll() is not None:
            self._start_nursery()
        (from_judge, to_child), (from_child, to_judge) = os.pipe(), os.pipe()
        socket.send_fds(self.socket, [b"+"], [from_judge, to_judge])
        os.close(from_judge)
        os.close(to_judge)
        line = Line(os.fdopen(from_child, "rb"), os.fdopen(to_child, "wb"))
        return psutil.Process(int(self.socket.recv(32))), line

    def close(self) -> None:
        if self.nursery:
            self.socket.close()
            with suppress(subprocess.TimeoutExpired):
                self.nursery.wait(5)

    def _start_nursery(self) -> None:
        self.socket, theirs = socket.socketpair()
        with theirs:
            self.nursery = self._python([self.shared, *self.secrets], stdin=theirs)

    def _python(self, arguments: Sequence[Path], **pipes: Any) -> "subprocess.Popen[bytes]":
        kept = ("SYSTEMROOT", "LD_LIBRARY_PATH", "PYTHONUSERBASE", "HOME")
        environment = {name: os.environ[name] for name in kept if name in os.environ} | {
            "PATH": os.defpath,
            "PYTHONPATH": str(Path(__file__).parents[2]),
            "PYTHONHASHSEED": "0",
            "PYTHONUTF8": "1",
            "MALLOC_ARENA_MAX": "1",
            "OPENBLAS_NUM_THREADS": "1",
            "NBGRADER_EXECUTION": "autograde",
            "TMPDIR": str(self.folder),
        }
        command = [*_COMMAND, str(self.folder), *map(str, arguments)]
        # It starts outside the folder, so that no file of a student's is imported unconfined.
        return subprocess.Popen(
            command, cwd=Path(__file__).parents[2], env=environment, start_new_session=True, **pipes
        )
