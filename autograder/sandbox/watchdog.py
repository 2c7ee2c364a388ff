"""Kill a child that its own deadline can't stop: one that sits in C, blocks, or fills the disk.

It counts the child's CPU time. An idle child may be blocked, or only waiting for a core, and macOS
can't say which. So the watchdog then keeps a core busy, and counts the CPU time that it gets
itself. A child that wanted a core would have got as much, so a busy machine changes nothing.
"""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass

import psutil

from autograder.sandbox.folder import StudentFolder

TICK_SECONDS = 0.05
GRACE_SECONDS = 0.2  # For the child's own deadline, which can name the line.
IDLE_SECONDS = 0.002  # Of CPU time in a tick. A blocked child's deadline still looks at its clock.
STUDENT_SECONDS = 60


class StudentTimeUsedUp(BaseException):
    """The student's code has used all the time that one submission gets."""


@dataclass
class Watch:
    """One request to a child."""

    process: psutil.Process
    seconds: float
    used: float = 0  # The child's CPU time.
    unused: float = 0  # The CPU time that it could have had, and didn't take.
    cpu_seen: float | None = None
    is_idle: bool = False  # In the last tick.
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
        while not self.closed.is_set():
            self._pass_a_tick()
            if (watch := self.watch) and not watch.paused:
                with suppress(psutil.Error, OSError):
                    if self._is_over(watch) and watch is self.watch:
                        watch.killed = True
                        watch.process.kill()

    def _pass_a_tick(self) -> None:
        if not (watch := self.watch) or not watch.is_idle or watch.paused:
            self.closed.wait(TICK_SECONDS)
            return
        started, ends = time.thread_time(), time.monotonic() + TICK_SECONDS
        while time.monotonic() < ends and watch is self.watch and not watch.paused:
            pass
        self._count(watch, unused=time.thread_time() - started)

    def _is_over(self, watch: Watch) -> bool:
        watch.is_idle = False
        cpu = sum(watch.process.cpu_times()[:2])
        if watch.cpu_seen is not None:
            self._count(watch, used=cpu - watch.cpu_seen)
            waits_for_disk = watch.process.status() == psutil.STATUS_DISK_SLEEP
            watch.is_idle = cpu - watch.cpu_seen < IDLE_SECONDS and not waits_for_disk
        watch.cpu_seen = cpu
        grace = min(GRACE_SECONDS, watch.seconds / 2)
        is_late = max(watch.used, watch.unused) > watch.seconds + grace
        return is_late or self.folder.is_overfull()

    def _count(self, watch: Watch, used: float = 0, unused: float = 0) -> None:
        """The larger total counts, and not the sum: a child that is short of a core has both."""
        before = max(watch.used, watch.unused)
        watch.used += used
        watch.unused += unused
        self.used += max(watch.used, watch.unused) - before
