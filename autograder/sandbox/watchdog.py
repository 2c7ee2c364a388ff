"""Kill a child that its own deadline can't stop: one that sits in C, blocks, or fills the disk.

It counts the child's CPU time, and the ticks at which it is asleep. Waiting for a core counts
as neither, so a busy machine changes nothing.
"""

import threading
from contextlib import suppress
from dataclasses import dataclass

import psutil

from autograder.sandbox.folder import StudentFolder

TICK_SECONDS = 0.05
GRACE_SECONDS = 0.2  # For the child's own deadline, which can name the line.
STALLED_TICKS = 2400  # A last resort, where the system can't say that a process is asleep.
STUDENT_SECONDS = 60


class StudentTimeUsedUp(BaseException):
    """The student's code has used all the time that one submission gets."""


@dataclass
class Watch:
    """One request to a child."""

    process: psutil.Process
    seconds: float
    used: float = 0
    cpu_seen: float | None = None
    stalled: int = 0
    paused: bool = False  # While the judge is the one at work.
    killed: bool = False


class Watchdog:
    def __init__(self, folder: StudentFolder) -> None:
        self.folder = folder
        self.watch: Watch | None = None
        self.used = 0.0  # By all requests since the judge last set it to zero.
        self.closed = threading.Event()
        threading.Thread(target=self._patrol, daemon=True).start()

    def check_total(self) -> None:
        if self.used > STUDENT_SECONDS:
            raise StudentTimeUsedUp

    def _patrol(self) -> None:
        while not self.closed.wait(TICK_SECONDS):
            if (watch := self.watch) and not watch.paused:
                with suppress(psutil.Error, OSError):
                    if self._is_over(watch) and watch is self.watch:
                        watch.killed = True
                        watch.process.kill()

    def _is_over(self, watch: Watch) -> bool:
        cpu = sum(watch.process.cpu_times()[:2])
        spent = cpu - (cpu if watch.cpu_seen is None else watch.cpu_seen)
        watch.stalled = 0 if spent else watch.stalled + 1
        asleep = watch.process.status() in (psutil.STATUS_SLEEPING, psutil.STATUS_STOPPED)
        if asleep and watch.stalled > 2:
            spent = TICK_SECONDS
        watch.cpu_seen = cpu
        watch.used += spent
        self.used += spent
        return (
            watch.used > watch.seconds + GRACE_SECONDS
            or watch.stalled > STALLED_TICKS
            or self.folder.is_overfull()
        )
