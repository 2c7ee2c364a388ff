"""The judge's handle on a student's code: run it in a child, and call its functions there.

remote.begin_student(files, tasks)
remote.load(statements)
outcome = remote.call("find_positions", ["o", "too"])
"""

import os
import tempfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from autograder.sandbox.connection import TOO_SLOW, Connection, Lost
from autograder.sandbox.folder import StudentFolder
from autograder.sandbox.launcher import Launcher
from autograder.sandbox.watchdog import Watchdog
from autograder.sandbox.wire import RAN_OUT, outcome_from_data, outcome_to_data, problem_from_data
from hangman_lab.checks.attempt import SECONDS, Keyboard, Outcome, Problem, Typist
from hangman_lab.checks.file_guard import swapped
from hangman_lab.checks.plain import plain
from hangman_lab.checks.report import Report
from hangman_lab.checks.steps import Step
from hangman_lab.lab import using_labs_of
from hangman_lab.notebooks.names import Statement
from hangman_lab.notebooks.program import STATEMENT_SECONDS

MEMORY_BYTES = 2**30  # For each child.
SEARCH_SECONDS = 3  # For a failed check to look for its line.


@dataclass(frozen=True)
class Loan:
    """Correct versions of some tasks, to use in place of the student's."""

    tasks: tuple[str, ...] = ()
    solutions: tuple[str, ...] = ()  # The statements that define them.
    # Whether they stay in a second child, where the student's code can call but never read them.
    apart: bool = False


class Remote:
    def __init__(self, launcher: Launcher) -> None:
        self.launcher, self.folder = launcher, launcher.folder
        self.watchdog = Watchdog(self.folder)
        self.child: Connection | None = None
        self.lender: Connection | None = None  # Holds a loan that is kept apart.
        self.begin_student({}, [])

    def begin_student(self, files: Mapping[str, bytes], tasks: Collection[str]) -> None:
        """`files` are the student's own. One of `tasks` that they lack says so when called."""
        self.stop()
        self.files, self.tasks, self.watchdog.used = files, [*tasks], 0
        self.failures: dict[str, Problem] = {}  # By the source of the statement that failed.
        self.fatal: set[str] = set()  # Statements that killed a child or used up its memory.

    def stop(self) -> None:
        """The next `load` gets a new child and folder, which has seen nothing so far."""
        for connection in filter(None, (self.child, self.lender)):
            connection.close()
        self.child = self.lender = None
        self.loaded: Sequence[Statement] = []
        self.loan = Loan()
        self.had_data = False  # Whether the given files were unchanged after the last `load`.

    def close(self) -> None:
        self.stop()
        self.watchdog.closed.set()
        self.launcher.close()

    def load(self, statements: Sequence[Statement], loan: Loan = Loan()) -> None:
        """Have a child that has run these statements. One that has run the first few carries on."""
        if not self._can_carry_on(statements, loan):
            self.stop()
        while not self.child or (statements, loan) != (self.loaded, self.loan):
            child = self.child = self.child or self._start()
            new = [s for s in statements[len(self.loaded) :] if s.source not in self.fatal]
            sources = {statement.source for statement in statements} - self.fatal
            try:
                failures = self._run(child, new, loan)
            except Lost as lost:
                self.stop()
                if child.running not in sources:
                    raise
                self.fatal.add(child.running)
                self.failures[child.running] = lost.problem
                continue
            self.loaded, self.loan, self.had_data = statements, loan, self.folder.has_given()
            failures = {source: failures[source] for source in failures if source in sources}
            self.failures |= failures
            if hogs := [s for s in failures if failures[s].kind == MemoryError.__name__]:
                self.fatal.update(hogs)
                self.stop()

    def call(
        self,
        task: str,
        arguments: Sequence[Any] = (),
        keywords: Mapping[str, Any] | None = None,
        keyboard: Keyboard | None = None,
        seconds: float = SECONDS,
        seed: str | None = None,
    ) -> Outcome:
        """Call a function that `load` defined. If that ends the child, `load` again.

        A `seed` sets the child's random numbers from this call on.
        """
        return _call(self.child, task, arguments, keywords or {}, keyboard, seconds, seed)[0]

    def watch(self, task: str, arguments: Sequence[Any]) -> tuple[Outcome, list[Step]]:
        """As `call`, and also give the call's first steps."""
        return _call(self.child, task, arguments, {}, traced=True)

    def explain(
        self, source: str, headline: str | None, outline: str, seconds: float, seed: str | None
    ) -> Report | None:
        """Run a visible test in the child. With no `headline`, it gives no report.

        The child can forge the report, so never let it set a mark.
        """
        assert self.child and (self.loan.apart or not self.loan.tasks)
        request = ["explain", source, headline, outline, seconds, seed]
        functions = {"lent": partial(self._call_lender, self.loan)}
        return self.child.ask(request, functions, 2 * seconds + SEARCH_SECONDS, _report)

    def require_space(self) -> None:
        """A test that failed on a full disk says nothing, unless the student's code filled it."""
        if self.folder.is_disk_full():
            self.stop()
            self.folder.clear()
            if self.folder.is_disk_full():
                raise self.folder.fault("its disk is full")

    def _can_carry_on(self, statements: Sequence[Statement], loan: Loan) -> bool:
        if not self.child or self.child.closed:
            return False
        newly_lent = set(loan.tasks).difference(self.loan.tasks)
        return (
            statements[: len(self.loaded)] == self.loaded
            and set(loan.tasks).issuperset(self.loan.tasks)
            and (loan.apart == self.loan.apart or not self.loan.tasks)
            # What the student's own versions worked out must be worked out again.
            and not any(newly_lent & s.uses for s in self.loaded if s.kind != "definition")
        )

    def _start(self) -> Connection:
        try:
            self.folder.reset(self.files)
        except OSError as error:
            raise self.folder.fault(error.strerror) from error
        return Connection(self.launcher, self.watchdog)

    def _run(self, child: Connection, new: list[Statement], loan: Loan) -> dict[str, Problem]:
        if self.lender and loan != self.loan:
            self.lender.close()
        held = () if self.loan.apart else self.loan.solutions
        request = [
            "run",
            [[s.source, [*s.binds], s.kind, s.line, s.cell, s.notebook] for s in new],
            self.tasks,
            [source for source, problem in self.failures.items() if problem.kind == TOO_SLOW.kind],
            [*loan.tasks],
            [] if loan.apart else [source for source in loan.solutions if source not in held],
        ]
        functions = {"lent": partial(self._call_lender, loan)}
        return child.ask(request, functions, STATEMENT_SECONDS, _failures)

    def _call_lender(self, loan: Loan, task: str, arguments: list[Any], keywords: Any) -> Any:
        if not loan.apart or task not in loan.tasks:
            raise KeyError(task)
        if not self.lender or self.lender.closed:
            self.lender = Connection(self.launcher, self.watchdog)
            request = ["run", [], loan.tasks, [], loan.tasks, loan.solutions]
            self.lender.ask(request, {}, STATEMENT_SECONDS, _failures)
        outcome, _ = _call(self.lender, task, arguments, keywords)
        if problem := outcome.problem:  # Say what went wrong, and never where.
            outcome.problem = Problem(problem.kind, problem.message)
        return outcome_to_data(outcome, [arguments, keywords])


@contextmanager
def open_sandbox(
    support: Mapping[str, bytes], secrets: Sequence[Path], memory: int = MEMORY_BYTES
) -> Iterator[Remote]:
    """Give a `Remote` whose children see the `support` files, and none of the `secrets` folders.

    Meanwhile this process works in the children's folder, so that a test can hand them a file.
    """
    folder_before = Path.cwd()
    with tempfile.TemporaryDirectory(prefix="hangman-", ignore_cleanup_errors=True) as scratch:
        folder = StudentFolder(Path(scratch).resolve(), support)
        remote = Remote(Launcher(folder, secrets, memory))
        os.chdir(folder.path)
        try:
            with swapped(tempfile, "tempdir", str(folder.path)), using_labs_of(folder.shared):
                yield remote
        finally:
            remote.close()
            with suppress(OSError):
                folder.clear()
            os.chdir(folder_before)


def _call(
    child: Connection | None,
    task: str,
    arguments: Sequence[Any],
    keywords: Mapping[str, Any],
    keyboard: Keyboard | None = None,
    seconds: float = SECONDS,
    seed: str | None = None,
    traced: bool = False,
) -> tuple[Outcome, list[Step]]:
    assert child, "load comes first"
    given: list[tuple[int | str, Any]] = [*enumerate(arguments), *keywords.items()]
    functions = {place: value for place, value in given if callable(value)}
    copies = [plain(list(arguments)), plain(keywords)]
    # A fixed list of inputs goes with the call, which saves a round trip for each `input`.
    typing = list(keyboard.typing) if type(keyboard) is Typist else None
    request = ["call", task, *copies, [*functions], typing, seconds, traced, seed]
    functions["keyboard"] = lambda screen: keyboard(str(screen)) if keyboard else None
    try:
        outcome, screens, steps = child.ask(request, functions, seconds, partial(_called, copies))
    except Lost as lost:
        return Outcome(problem=lost.problem), []
    if type(keyboard) is Typist:
        keyboard.screens += screens
    if outcome.problem and outcome.problem.kind in RAN_OUT:
        child.close()  # It may have been stopped in the middle of a message.
    return outcome, steps


def _failures(answer: Any) -> dict[str, Problem]:
    return {str(source): problem_from_data(fields) for source, fields in answer}


def _called(given: list[Any], answer: Any) -> tuple[Outcome, list[str], list[Step]]:
    outcome, screens, trace = answer
    steps = Report.from_data(trace).trace if trace else []
    return outcome_from_data(outcome, given), [*map(str, screens)], steps


def _report(answer: Any) -> Report | None:
    return None if answer is None else Report.from_data(answer)
