"""Call a student's function once, safely, and report what it did."""

import builtins
import io
import linecache
import math
import sys
import threading
import time
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass, field
from typing import Any

from hangman_lab.checks.deadline import Clock, Deadline, Stop, TooSlow, wall_clock
from hangman_lab.checks.file_guard import swapped
from hangman_lab.checks.own_code import is_own, line_offset, running_shell
from hangman_lab.checks.plain import plain
from hangman_lab.checks.tracer import Tracer

SECONDS = 2.0
MAX_PRINTED = 50_000
MAX_AT_ONCE = 10_000  # So that one huge line leaves room for the rest of a game's screen.

# Answers `input`: gets all that was shown since its last answer. None means nothing more to type.
Keyboard = Callable[[str], str | None]


class Typist:
    """A keyboard that types a fixed list, and notes the screen that it saw before each answer."""

    def __init__(self, typing: Sequence[str]) -> None:
        self.typing, self.screens = typing, list[str]()

    def __call__(self, screen: str) -> str | None:
        self.screens.append(screen)
        return self.typing[len(self.screens) - 1] if len(self.screens) <= len(self.typing) else None


class NoMoreInput(Stop):
    """The function called `input`, and there was nothing left to type."""


@dataclass(frozen=True)
class Problem:
    """Why a call gave no result, and the student's own line where that happened."""

    kind: str  # The exception's class name.
    message: str = ""
    function: str = ""
    line_number: int = 0
    line: str = ""
    file: str = ""

    def __str__(self) -> str:
        said = {
            TooSlow.__name__: "It ran for too long, so we stopped it.",
            NoMoreInput.__name__: "It called input() when there was nothing to type.",
        }.get(self.kind) or f"{self.kind}: {self.message}".rstrip(": ")
        if not self.line_number:
            return said
        place = f" of {self.function}" if self.function.isidentifier() else ""
        notebook = self.file.rpartition("#")[0]
        saved_in = f", in {notebook}" if notebook else ""
        return f"{said}\nline {self.line_number}{place}{saved_in}:  {self.line}"


@dataclass
class Outcome:
    """What one call did, as plain data."""

    value: Any = None
    arguments: list[Any] = field(default_factory=list)  # As the call left them.
    keywords: dict[str, Any] = field(default_factory=dict)
    printed: str = ""  # Since the last `input`.
    problem: Problem | None = None
    # Whether it drew from `random`, so that another call may differ. A check's cases note this.
    random: bool = False


class RemoteFunction(ABC):
    """A student's function that lives in another process."""

    @abstractmethod
    def attempt(
        self, arguments: Sequence[Any], keywords: Mapping[str, Any], keyboard: Keyboard | None
    ) -> Outcome: ...


class Screen(io.StringIO):
    """Keeps the start of what is printed."""

    tracer: Tracer | None = None

    def write(self, text: str) -> int:
        if (room := min(MAX_AT_ONCE, MAX_PRINTED - self.tell())) > 0:
            io.StringIO.write(self, text[:room])  # Quicker than `super`, in every `print`.
        if self.tracer:
            self.tracer.saw_printed(text)
        return len(text)

    def clear(self) -> str:
        text = self.getvalue()
        self.seek(0)
        self.truncate()
        return text


@contextmanager
def pretend_console(
    deadline: Deadline, keyboard: Keyboard | None = None, tracer: Tracer | None = None
) -> Iterator[Screen]:
    """Catch what is printed, answer `input` from `keyboard`, and skip `time.sleep`."""
    screen = Screen()
    screen.tracer = tracer

    def ask(prompt: object = "") -> str:
        screen.write(str(prompt))
        deadline.ends = math.inf  # A person may be thinking.
        try:
            typed = keyboard(screen.clear()) if keyboard else None
        finally:
            deadline.renew()
        if typed is None:
            raise NoMoreInput
        if tracer:
            tracer.saw_typed(typed)
        return typed

    def sleep(length: float) -> None:  # A dramatic pause in a game isn't slowness.
        if threading.get_ident() != deadline.thread or time.sleep is not sleep:
            real_sleep(length)

    real_sleep, shell = time.sleep, running_shell()
    with (
        swapped(builtins, "input", ask),
        swapped(time, "sleep", sleep),
        # In a notebook, `exit()` would carry on with the call, and then shut the kernel down.
        swapped(shell, "ask_exit", sys.exit) if hasattr(shell, "ask_exit") else nullcontext(),
        redirect_stdout(screen),
        redirect_stderr(Screen()),
    ):
        yield screen


def attempt(
    function: Callable[..., Any],
    arguments: Sequence[Any] = (),
    keywords: Mapping[str, Any] | None = None,
    keyboard: Keyboard | None = None,
    seconds: float = SECONDS,
    clock: Clock = wall_clock,
    tracer: Tracer | None = None,
) -> Outcome:
    """Call `function` on copies of the arguments, catching its output, errors and endless loops.

    A `tracer` records the steps of this same call, so that nothing has to run twice.
    """
    if isinstance(function, RemoteFunction):
        return function.attempt(arguments, keywords or {}, keyboard)
    given = [_copy(argument) for argument in arguments]
    named = {name: _copy(argument) for name, argument in (keywords or {}).items()}
    outcome, deadline = Outcome(), Deadline(seconds, clock)

    def call() -> None:
        with tracer or nullcontext():
            value = function(*given, **named)
        outcome.value = plain(value)
        outcome.arguments, outcome.keywords = plain(given), plain(named)

    with pretend_console(deadline, keyboard, tracer) as screen:
        try:
            deadline.run(call)
        except (Exception, Stop, SystemExit) as error:
            outcome.problem = problem_from(error)
    outcome.printed = screen.clear()
    if tracer:
        tracer.finish(outcome.value, outcome.problem.kind if outcome.problem else "")
    return outcome


def _copy(argument: Any) -> Any:
    return argument if callable(argument) else plain(argument)


def problem_from(error: BaseException) -> Problem:
    """Describe an exception by the innermost line of the student's that it passed through."""
    kind = type(error).__name__
    if isinstance(error, SyntaxError):
        line = (error.text or "").strip()[:300]
        return Problem(kind, error.msg, "", error.lineno or 0, line, error.filename or "")
    message = ""
    with suppress(Exception):  # As for a KeyError whose key has a broken `repr`.
        message = str(error)[:300]
    passed = traceback.walk_tb(error.__traceback__)
    own = [(frame, number) for frame, number in passed if is_own(frame.f_code, frame.f_globals)]
    if not own:
        return Problem(kind, message)
    if isinstance(error, TooSlow):  # It may have been stopped anywhere in a task that it calls.
        files = [frame.f_code.co_filename for frame, _ in own if frame.f_code.co_name != "<module>"]
        own = [place for place in own if place[0].f_code.co_filename in files[:1]] or own
    frame, number = own[-1]
    number, code = number or frame.f_code.co_firstlineno, frame.f_code
    line = linecache.getline(code.co_filename, number).strip()[:300]
    return Problem(kind, message, code.co_name, number + line_offset(code), line, code.co_filename)
