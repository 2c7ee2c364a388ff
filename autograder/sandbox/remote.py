"""The judge's side of a child: load a student's program there, and call its tasks."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import psutil

from autograder.sandbox.launcher import Launcher
from autograder.sandbox.watchdog import Watch, Watchdog
from autograder.sandbox.wire import Hangup, Line
from hangman_lab.checks.attempt import SECONDS, Keyboard, Outcome, Problem
from hangman_lab.checks.deadline import TooSlow
from hangman_lab.checks.plain import plain
from hangman_lab.notebooks.program import STATEMENT_SECONDS, Program

STUDENT_SECONDS = 60
MAX_MESSAGES = 20_000  # For one test cell: its calls, and the student's calls back.
TOO_SLOW = Problem(TooSlow.__name__)
CRASHED = Problem("Crash", "Python itself stopped during this call, or the result was too large.")
Functions = Mapping[int | str, Callable[..., Any]]


class StudentTimeUsedUp(BaseException):
    """The student's code has used all the time that one submission gets."""


class Lost(Exception):
    """The child was killed, or died."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem


class Remote:
    def __init__(self, launcher: Launcher) -> None:
        self.launcher, self.watchdog = launcher, Watchdog(launcher.folder)
        self.child: tuple[psutil.Process, Line] | None = None
        self.program: Program = {}
        self.missing: Mapping[str, str] = {}
        self.begin_student({})

    def begin_student(self, modules: Mapping[str, bytes]) -> None:
        self.modules = modules
        self.watchdog.used = 0
        self.skipped: set[str] = set()  # Statements that hung or killed the child.
        self.begin_cell(SECONDS)

    def begin_cell(self, seconds: float) -> None:
        self.seconds, self.messages = seconds, 0
        self.timed_out: Problem | None = None

    def start_afresh(self) -> None:
        """Go on with a new child in a clean folder, so that nothing seen so far can be told."""
        self.stop()
        self.launcher.reset_folder(self.modules)

    def stop(self) -> None:
        if self.child:
            process, line = self.child
            self.child = None
            with suppress(psutil.Error):
                process.kill()
            line.reader.close()
            with suppress(OSError):
                line.writer.close()

    def load(self, program: Program, missing: Mapping[str, str]) -> list[tuple[str, Problem]]:
        """Run a program's statements in the child, and return those that failed."""
        self.program, self.missing = program, missing
        notebooks = {name: [[*vars(s).values()] for s in program[name]] for name in program}
        sources = {statement.source for name in program for statement in program[name]}
        running: list[str] = []

        def may_run(source: str) -> bool:
            running[:] = [source]
            return source not in self.skipped

        while True:
            running.clear()
            message = ["load", notebooks, dict(missing)]
            try:
                failures = self._ask(message, {"may_run": may_run}, STATEMENT_SECONDS, _failures)
            except Lost:
                if not running or running[0] not in sources - self.skipped:
                    raise
                self.skipped.add(running[0])
            else:
                self.skipped |= {s for s, problem in failures if problem.kind == TOO_SLOW.kind}
                return [(source, problem) for source, problem in failures if source in sources]

    def call(
        self,
        task: str,
        arguments: Sequence[Any],
        keywords: Mapping[str, Any],
        keyboard: Keyboard | None,
    ) -> Outcome:
        if self.timed_out:  # The cell is lost already.
            return Outcome(problem=self.timed_out)
        given: list[tuple[int | str, Any]] = [*enumerate(arguments), *keywords.items()]
        functions = {place: value for place, value in given if callable(value)}
        message = [
            "call",
            task,
            plain(list(arguments)),
            plain(keywords),
            [*functions],
            self.seconds,
        ]
        functions["keyboard"] = lambda screen: keyboard(str(screen)) if keyboard else None
        try:
            if not self.child:
                self.load(self.program, self.missing)
            outcome: Outcome = self._ask(message, functions, self.seconds, _outcome)
        except Lost as lost:
            outcome = Outcome(problem=lost.problem)
        if outcome.problem and outcome.problem.kind in (TOO_SLOW.kind, MemoryError.__name__):
            self.timed_out = outcome.problem
            self.stop()  # It may have been stopped in the middle of a message.
        return outcome

    def _ask(
        self, message: list[Any], functions: Functions, seconds: float, read: Callable[[Any], Any]
    ) -> Any:
        if self.watchdog.used > STUDENT_SECONDS:
            raise StudentTimeUsedUp
        process, line = self.child = self.child or self.launcher.start()
        outer, watch = self.watchdog.watch, Watch(process, seconds)
        self.watchdog.watch = watch
        try:
            line.send(*message)
            while self.messages < MAX_MESSAGES:
                self.messages += 1
                kind, *content = line.receive()
                if kind == "done":
                    return read(*content)
                name, arguments, keywords = content
                watch.paused = True
                line.answer(functions[name], arguments, keywords)
                watch.paused = False
            watch.killed = True
            raise Hangup
        except (Hangup, ValueError, TypeError, KeyError):  # Whatever a child sends is suspect.
            self.stop()
            raise Lost(TOO_SLOW if watch.killed else CRASHED) from None
        finally:
            self.watchdog.watch = outer

    def close(self) -> None:
        self.stop()
        self.watchdog.closed.set()
        self.launcher.close()


def _problem(fields: Sequence[Any]) -> Problem:
    kind, message, function, number, line, file = (str(field)[:300] for field in fields)
    return Problem(kind, message, function, int(number), line, file)


def _failures(reply: Any) -> list[tuple[str, Problem]]:
    return [(str(source), _problem(fields)) for source, fields in reply]


def _outcome(reply: Any) -> Outcome:
    value, arguments, keywords, printed, problem = reply
    value, arguments, keywords = plain(value), plain(list(arguments)), plain(dict(keywords))
    return Outcome(value, arguments, keywords, str(printed), _problem(problem) if problem else None)
