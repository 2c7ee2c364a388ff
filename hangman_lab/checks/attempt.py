"""Call a student's function once, safely, and report what it did."""

import builtins
import io
import linecache
import threading
import time
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from typing import Any

from hangman_lab.checks.deadline import Clock, Deadline, Stop, TooSlow, is_students, wall_clock
from hangman_lab.checks.plain import plain

SECONDS = 2.0
MAX_PRINTED = 50_000

# Answers `input`: gets all that was shown since its last answer. None means nothing more to type.
Keyboard = Callable[[str], str | None]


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
        saved_in = f", in {self.file.partition('#')[0]}" if "#" in self.file else ""
        return f"{said}\nline {self.line_number}{place}{saved_in}:  {self.line}"


@dataclass
class Outcome:
    """What one call did, as plain data."""

    value: Any = None
    arguments: list[Any] = field(default_factory=list)  # As the call left them.
    keywords: dict[str, Any] = field(default_factory=dict)
    printed: str = ""  # Since the last `input`.
    problem: Problem | None = None


class RemoteFunction(ABC):
    """A student's function that lives in another process."""

    @abstractmethod
    def attempt(
        self, arguments: Sequence[Any], keywords: Mapping[str, Any], keyboard: Keyboard | None
    ) -> Outcome: ...


class _Screen(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, MAX_PRINTED - self.tell())])
        return len(text)

    def clear(self) -> str:
        text = self.getvalue()
        self.seek(0)
        self.truncate()
        return text


def attempt(
    function: Callable[..., Any],
    arguments: Sequence[Any] = (),
    keywords: Mapping[str, Any] | None = None,
    keyboard: Keyboard | None = None,
    seconds: float = SECONDS,
    clock: Clock = wall_clock,
) -> Outcome:
    """Call `function` on copies of the arguments, catching its output, errors and endless loops."""
    if isinstance(function, RemoteFunction):
        return function.attempt(arguments, keywords or {}, keyboard)
    given = [_copy(argument) for argument in arguments]
    named = {name: _copy(argument) for name, argument in (keywords or {}).items()}
    outcome, screen, deadline = Outcome(), _Screen(), Deadline(seconds, clock)

    def ask(prompt: object = "") -> str:
        screen.write(str(prompt))
        typed = keyboard(screen.clear()) if keyboard else None
        if typed is None:
            raise NoMoreInput
        deadline.renew()
        return typed

    def sleep(length: float) -> None:  # A dramatic pause in a game isn't slowness.
        if threading.get_ident() != deadline.thread or time.sleep is not sleep:
            real_sleep(length)

    def call() -> None:
        outcome.value = plain(function(*given, **named))
        outcome.arguments, outcome.keywords = plain(given), plain(named)

    real_input, real_sleep = builtins.input, time.sleep
    builtins.input, time.sleep = ask, sleep  # type: ignore[assignment]
    try:
        with redirect_stdout(screen), redirect_stderr(_Screen()):
            deadline.run(call)
    except (Exception, Stop, SystemExit) as error:
        outcome.problem = problem_from(error)
    finally:
        builtins.input, time.sleep = real_input, real_sleep
    outcome.printed = screen.clear()
    return outcome


def _copy(argument: Any) -> Any:
    return argument if callable(argument) else plain(argument)


def problem_from(error: BaseException) -> Problem:
    """Describe an exception by the innermost line of the student's that it passed through."""
    kind = type(error).__name__
    if isinstance(error, SyntaxError):
        line = (error.text or "").strip()[:300]
        return Problem(kind, error.msg, "", error.lineno or 0, line, error.filename or "")
    message = str(error)[:300]
    own = [step for step in traceback.walk_tb(error.__traceback__) if is_students(step[0])]
    if not own:
        return Problem(kind, message)
    frame, number = own[-1]
    number, code = number or frame.f_code.co_firstlineno, frame.f_code
    line = linecache.getline(code.co_filename, number).strip()[:300]
    return Problem(kind, message, code.co_name, number, line, code.co_filename)
