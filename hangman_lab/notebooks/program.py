"""Run saved notebooks' statements in order, as Jupyter would, and carry on past any that fails."""

import __future__

import builtins
import importlib
import linecache
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from itertools import groupby
from types import ModuleType
from typing import Any

import hangman_lab
from hangman_lab import lab
from hangman_lab.checks.attempt import Problem, attempt
from hangman_lab.checks.deadline import Clock, TooSlow, wall_clock
from hangman_lab.checks.file_guard import swapped
from hangman_lab.checks.own_code import is_own_function
from hangman_lab.notebooks.magics import Shell
from hangman_lab.notebooks.names import Statement
from hangman_lab.notebooks.statements import parse_cell

STATEMENT_SECONDS = 4.0
SUSPECT_SECONDS = 0.2  # For code that has run out of time before.
_CALLED_NAME = re.compile(r"(?<![.\w])(\w+)\(")
_LACKED_NAME = re.compile(r"(?:name ')?(\w*)")
_HELPERS = ("Mistake", "file_holding")  # The engine's names that only work something out.


def do_nothing(*_: Any, **__: Any) -> None:
    pass


class Program:
    """The names that a student's notebooks have made so far.

    Each notebook starts from a copy of the names that the one before it ended with. `announce` is
    told each statement's source and seconds before it runs.
    """

    def __init__(
        self,
        clock: Clock = wall_clock,
        announce: Callable[[str, float], None] = do_nothing,
    ) -> None:
        self.clock, self.announce, self.folder = clock, announce, os.getcwd()
        self.tasks: dict[str, Any] = {}  # Each task's latest function.
        self.lent: dict[str, Any] = {}  # Correct versions, which win over the student's own.
        self.too_slow: set[str] = set()  # The sources of statements that ran out of time.
        self.failures: list[tuple[str, Problem]] = []
        self.names: dict[str, Any] = {}
        self._begin_notebook("")
        vars(builtins).setdefault("display", do_nothing)

    def expect(self, missing: Mapping[str, str]) -> None:
        """`missing` gives, for each task, what a call to it says until a statement defines it."""
        for task in missing.keys() - self.tasks.keys():
            self.names[task] = self.tasks[task] = _raiser(NotImplementedError(missing[task]))

    def run(self, statements: Iterable[Statement]) -> None:
        """Go on with these statements."""
        real_main = sys.modules["__main__"]
        try:
            with _unattended(), swapped(sys, "argv", [""]):
                for (notebook, _), cell in groupby(statements, lambda s: (s.notebook, s.cell)):
                    if notebook != self.notebook:
                        self._begin_notebook(notebook)
                    sys.modules["__main__"] = self.module
                    self._run_cell(cell)
        finally:
            sys.modules["__main__"] = real_main

    def lend(self, functions: Mapping[str, Any]) -> None:
        """Use these in place of the student's, in their notebooks and in their own modules."""
        self.lent.update(functions)
        homes = [task.__globals__ for task in self.tasks.values() if is_own_function(task)]
        for names in {id(names): names for names in [self.names, *homes]}.values():
            names.update({name: self.lent[name] for name in self.lent if name in names})

    def _begin_notebook(self, notebook: str) -> None:
        self.notebook, self.module = notebook, ModuleType("__main__")
        vars(self.module).update(carried_over(self.names))
        self.names = vars(self.module)
        self.called: set[str] = set()  # The built-ins that this notebook's functions call.
        self.waiting: list[tuple[Statement, str]] = []  # Each with the name that it lacked.
        os.chdir(self.folder)

    def _run_cell(self, statements: Iterable[Statement]) -> None:
        for statement in statements:
            self.waiting = [w for w in self.waiting if w[0].binds.isdisjoint(statement.binds)]
            self._run_statement(statement)
            # A cell may stand above the one that it needs.
            while ready := next((w for w in self.waiting if self._is_defined(w[1])), None):
                self.waiting.remove(ready)
                self._run_statement(ready[0])
        for name in self.called.intersection(self.names):
            if not callable(self.names[name]):  # As after `len = 5`.
                del self.names[name]

    def _is_defined(self, name: str) -> bool:
        return name in self.names and not is_missing(self.names[name])

    def _run_statement(self, statement: Statement) -> None:
        # The limit halves after every second endless statement, so many cost little more than few.
        seconds = max(SUSPECT_SECONDS, STATEMENT_SECONDS / 2 ** min(len(self.too_slow) // 2, 9))
        seconds = SUSPECT_SECONDS if statement.source in self.too_slow else seconds
        self.announce(statement.source, seconds)
        execute = partial(self._execute, statement)
        if problem := attempt(execute, seconds=seconds, clock=self.clock).problem:
            self.failures.append((statement.source, problem))
            if problem.kind == TooSlow.__name__:
                self.too_slow.add(statement.source)
            elif problem.kind in (NameError.__name__, NotImplementedError.__name__):
                lacked = _LACKED_NAME.findall(problem.message)[0]
                if not self._is_defined(lacked):
                    self.waiting.append((statement, lacked))
        if statement.kind == "definition":
            self.called.update(_CALLED_NAME.findall(statement.source))
            self.called &= vars(builtins).keys()
        for task in self.tasks:  # A result stored under a task's name doesn't undo the task.
            if callable(self.names.get(task)):
                self.tasks[task] = self.names[task]
            self.names[task] = self.tasks[task]
        if self.lent:
            self.lend({})

    def _execute(self, statement: Statement) -> None:
        file = f"{self.notebook}#{hash(statement):x}"
        source = "\n" * (statement.line - 1) + statement.source  # Line numbers are the cell's.
        linecache.cache[file] = (0, None, source.splitlines(keepends=True), file)
        try:
            code = compile(source, file, "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError) as error:
            if isinstance(error, SyntaxError):  # As for `return` outside a function.
                error.text = error.text or linecache.getline(file, error.lineno or 0)
            # Calling it gives this error, unless an earlier version of it worked.
            self.names |= {n: _raiser(error) for n in statement.binds if not self._is_defined(n)}
            return
        self.names["get_ipython"] = partial(Shell, self.names, self._execute_cell)
        if statement.kind == "import":
            importlib.invalidate_caches()  # An earlier statement may have written the module.
        if statement.kind == "definition":
            with suppress(Exception):
                return exec(code, self.names)
            # The student's Python may not work out annotations. From 3.14 on, none does.
            code = compile(source, file, "exec", __future__.annotations.compiler_flag)
        return exec(code, self.names)

    def _execute_cell(self, source: str) -> None:
        for statement in parse_cell(source):
            self._execute(statement)


def carried_over(names: Mapping[str, Any]) -> dict[str, Any]:
    """The names that one notebook passes on to the next."""
    return {
        name: value
        for name, value in names.items()
        if not name.startswith("__")
        and name != "get_ipython"
        and (not hasattr(builtins, name) or callable(value))
    }


def _raiser(error: Exception) -> Callable[..., Any]:
    def unavailable(*_: Any, **__: Any) -> Any:
        raise error.with_traceback(None)

    return unavailable


def is_missing(function: object) -> bool:
    """Whether this only stands in for a task that is unwritten or has a syntax error."""
    return getattr(function, "__module__", None) == __name__


def _always_ready(*_: str) -> bool:
    return True


def is_stand_in(value: object) -> bool:
    return value is do_nothing or value is _always_ready


@contextmanager
def _unattended() -> Iterator[None]:
    """Nobody watches saved code, so what it imports from hangman_lab does nothing.

    A lab's helpers still work. Those that play or measure keep quiet, as under nbgrader.
    """
    real = hangman_lab.__getattr__

    def offer(name: str) -> Any:
        if name.startswith("_") or name in _HELPERS or name in hangman_lab._SUBMODULES:
            return real(name)
        if any(name in getattr(module, "__all__", ()) for module in lab.modules()):
            return real(name)
        return _always_ready if name == "ready" else do_nothing

    added = "NBGRADER_EXECUTION" not in os.environ
    os.environ.setdefault("NBGRADER_EXECUTION", "autograde")
    try:
        with swapped(hangman_lab, "__getattr__", offer):
            yield
    finally:
        if added:
            os.environ.pop("NBGRADER_EXECUTION", None)
