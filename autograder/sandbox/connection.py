"""The judge's end of the channel to one child. Whatever a child sends is suspect."""

import signal
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import psutil

from autograder.course.errors import MachineFault
from autograder.sandbox.confine import STARTS_PROCESSES
from autograder.sandbox.launcher import Launcher
from autograder.sandbox.watchdog import Watch, Watchdog
from autograder.sandbox.wire import Hangup
from hangman_lab.checks.attempt import Problem
from hangman_lab.checks.deadline import TooSlow

T = TypeVar("T")
MAX_MESSAGES = 20_000  # In answer to one request.
TOO_SLOW = Problem(TooSlow.__name__)
CRASHED = Problem("Crash", "Python itself stopped during this call, or the result was too large.")
Functions = Mapping[Any, Callable[..., Any]]


class Lost(Exception):
    """The child was killed, or died."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem


class Connection:
    def __init__(self, launcher: Launcher, watchdog: Watchdog) -> None:
        self.launcher, self.watchdog = launcher, watchdog
        self.process, self.channel = launcher.start()
        self.running = ""  # The source of the statement that the child last said it was starting.
        self.closed = False

    def ask(
        self, request: list[Any], functions: Functions, seconds: float, read: Callable[[Any], T]
    ) -> T:
        """Send a request, serve the child's calls to `functions`, and `read` its answer."""
        self.watchdog.check_total()
        outer, watch = self.watchdog.watch, Watch(self.process, seconds)
        self.watchdog.watch = watch
        try:
            self.channel.send(*request)
            for _ in range(MAX_MESSAGES):
                kind, *content = self.channel.receive()
                if kind == "done":
                    return read(*content)
                if kind == "running" and request[0] == "run":  # Each statement has its own time.
                    self.watchdog.check_total()
                    self.running, watch.used, watch.unused = str(content[0]), 0, 0
                    watch.seconds = min(seconds, float(content[1]))
                    continue
                name, arguments, keywords = content
                watch.paused = True
                self.channel.answer(functions[name], arguments, keywords)
                watch.paused = False
            watch.killed = True
            raise Hangup
        except (Hangup, ValueError, TypeError, LookupError, OverflowError):
            by_machine = not (watch.killed or self.closed) and self._was_killed_from_outside()
            self.close()
            if by_machine:
                raise MachineFault(
                    "Something outside the grader killed a process that ran a student's code. "
                    "If this machine is short of memory, try again with --jobs 1."
                ) from None
            raise Lost(TOO_SLOW if watch.killed else CRASHED) from None
        finally:
            self.watchdog.watch = outer

    def close(self) -> None:
        if self.closed:
            return
        self.closed = True
        with suppress(psutil.Error):
            self.process.kill()
        if psutil.WINDOWS:  # Its files can't be deleted until it has gone.
            with suppress(psutil.Error):
                self.process.wait(5)
        self.channel.reader.close()
        with suppress(OSError):
            self.channel.writer.close()

    def _was_killed_from_outside(self) -> bool:
        """A confined child can't send a signal, so SIGKILL is never its own doing."""
        if STARTS_PROCESSES in self.launcher.gaps:
            return False
        try:
            exit_status = Path(f"/proc/{self.process.pid}/stat").read_bytes().split()[-1]
        except (FileNotFoundError, ProcessLookupError):  # Its nursery has gone too.
            return bool(self.launcher.nursery and self.launcher.nursery.poll() is not None)
        return int(exit_status) == signal.SIGKILL
