"""Stop a student's code that runs too long, and leave the kernel alive."""

import sys
import threading
import time
from collections.abc import Callable
from types import FrameType
from typing import Any, TypeVar

from hangman_lab.checks.own_code import is_own

T = TypeVar("T")
Clock = Callable[[], float]
POLL_SECONDS = 0.05
LONGEST_STEP_SECONDS = 0.25
IN_BROWSER = sys.platform == "emscripten"  # Pyodide has no threads.
_MONITORING: Any = getattr(sys, "monitoring", None)
_TOOL = 4  # An id that Python reserves for nobody.


def is_students(frame: FrameType) -> bool:
    """Whether this frame runs code from a notebook's cell, or from the student's own file."""
    return frame.f_globals.get("__name__") == "__main__" or is_own(frame.f_code, frame.f_globals)


class Stop(BaseException):
    """Ends a student's call, even through a loop with a bare `except:`."""

    def __init__(self) -> None:
        # If the student's code runs one more line, it caught this. Raise again from the handler.
        def insist(frame: FrameType, event: str, _: Any) -> Any:
            if event == "line":
                raise self
            return insist

        frame: FrameType | None = sys._getframe()
        while frame and all(frame is not deadline.caller for deadline in Deadline._running):
            if is_students(frame):
                frame.f_trace = insist
                sys.settrace(lambda *_: None)
            frame = frame.f_back


class TooSlow(Stop):
    """The deadline has passed."""

    def __init__(self) -> None:
        super().__init__()
        for deadline in Deadline._running:
            deadline.saw_timeout = True


class _BrowserClock:
    """Leaves out long waits. In a browser, the first use of a file downloads it."""

    def __init__(self) -> None:
        self.last = self.total = time.monotonic()

    def read(self) -> float:
        before, self.last = self.last, time.monotonic()
        self.total += min(self.last - before, LONGEST_STEP_SECONDS)
        return self.total


wall_clock: Clock = _BrowserClock().read if IN_BROWSER else time.monotonic


class Deadline:
    """A time limit on one call. A watching thread enforces it, so the call runs at full speed.

    A `patient` one starts again whenever a deadline inside it ends. That suits a check's own code,
    which makes any number of calls that have their own deadlines.
    """

    _running: "list[Deadline]" = []  # noqa: RUF012
    _lock = threading.Lock()
    _watched = False

    def __init__(self, seconds: float, clock: Clock = wall_clock, patient: bool = False) -> None:
        self.seconds, self.clock, self.patient = seconds, clock, patient
        self.thread = threading.get_ident()
        self.caller: FrameType | None = None
        self.saw_timeout = False  # Whether code was stopped, by this deadline or by one inside it.
        self.renew()

    def renew(self) -> None:
        self.ends = self.clock() + self.seconds

    def run(self, function: Callable[[], T]) -> T:
        """Call `function`, and raise `TooSlow` inside it when the time is up."""
        try:
            self.start(sys._getframe())
            return function()
        finally:
            self.stop()

    def start(self, caller: FrameType) -> None:
        """Time whatever the frame `caller` does from now until `stop`."""
        self.caller, self._tracer = caller, sys.gettrace()
        with Deadline._lock:
            Deadline._running.append(self)
            if IN_BROWSER:
                _monitor(Deadline._check)
            elif not Deadline._watched:
                threading.Thread(target=Deadline._watch, daemon=True).start()
                Deadline._watched = True

    def stop(self) -> None:
        sys.settrace(self._tracer)
        with Deadline._lock:
            Deadline._running[:] = [other for other in Deadline._running if other is not self]
            self.caller = None
            for other in Deadline._running:
                if other.patient:
                    other.renew()
            if IN_BROWSER and not Deadline._running:
                _monitor(None)

    def _is_late(self) -> bool:
        waits = self.patient and self is not Deadline._running[-1]
        return not waits and self.clock() > self.ends

    @staticmethod
    def _check(*_: object) -> Any:
        if not is_students(sys._getframe(1)):
            return _MONITORING.DISABLE
        if any(deadline._is_late() for deadline in Deadline._running):
            raise TooSlow

    @staticmethod
    def _watch() -> None:
        import ctypes

        pause = threading.Event()
        while not pause.wait(POLL_SECONDS):
            with Deadline._lock:
                if not Deadline._running:
                    Deadline._watched = False
                    return
                for late in filter(Deadline._is_late, Deadline._running):
                    late.ends = late.clock() + 2 * POLL_SECONDS
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(
                        ctypes.c_ulong(late.thread), ctypes.py_object(TooSlow)
                    )


def _monitor(callback: Callable[..., Any] | None) -> None:
    """Run `callback` at each call and each repeat of a loop. A trace would end once it raised."""
    if not _MONITORING.get_tool(_TOOL):
        _MONITORING.use_tool_id(_TOOL, __name__)
    call, jump = _MONITORING.events.PY_START, _MONITORING.events.JUMP
    for event in (call, jump):
        _MONITORING.register_callback(_TOOL, event, callback)
    _MONITORING.set_events(_TOOL, call | jump if callback else 0)
