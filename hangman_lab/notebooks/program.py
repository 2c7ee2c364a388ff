"""Pick the statements that the answers need, and run them, each notebook by itself."""

import __future__

import builtins
import linecache
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from hangman_lab.checks.attempt import Problem, attempt
from hangman_lab.checks.deadline import Clock, wall_clock
from hangman_lab.notebooks.names import ARGUMENTS, Statement

# Notebooks in course order, by name, and their statements.
Program = Mapping[str, Sequence[Statement]]
STATEMENT_SECONDS = 4.0


def select(program: Program, wanted: Iterable[str]) -> Program:
    """Only the statements that bind or fill the `wanted` names, or names that those use."""
    needed = {*wanted, "*"}
    chosen: dict[str, list[Statement]] = {}
    for name, statements in reversed(list(program.items())):
        changes = _changes(statements)
        left = set(range(len(statements)))
        while picked := {index for index in left if not needed.isdisjoint(changes[index])}:
            left -= picked
            needed.update(*(statements[index].uses for index in picked))
        chosen[name] = [s for index, s in enumerate(statements) if index not in left]
    return {name: chosen[name] for name in program if chosen[name]}


def _changes(statements: Sequence[Statement]) -> list[frozenset[str]]:
    """The names that each statement changes when it runs, also through helpers that it calls."""
    filled_by = {name: s.fills for s in statements if s.kind == "definition" for name in s.binds}

    def filled(statement: Statement) -> frozenset[str]:
        names = statement.fills.union(*(filled_by.get(name, ()) for name in statement.calls))
        return names | (statement.uses - statement.calls) if ARGUMENTS in names else names

    return [s.binds if s.kind == "definition" else s.binds | filled(s) for s in statements]


def run(
    program: Program,
    missing: Mapping[str, str],
    may_run: Callable[[str], bool] = lambda source: True,
    clock: Clock = wall_clock,
) -> tuple[dict[str, Any], list[tuple[str, Problem]]]:
    """Run a program. Return the names that it ends with, and each failed statement's problem.

    Each notebook starts from a copy of the names that the one before it ended with. `missing`
    gives, for each task, what a call to it says if no statement defines it.
    """
    names: dict[str, Any] = {task: _raiser(NotImplementedError(missing[task])) for task in missing}
    placeholders = dict(names)
    called = set(missing).union(*(s.calls for statements in program.values() for s in statements))
    failures: list[tuple[str, Problem]] = []
    for notebook, statements in program.items():
        names = {**names, "__name__": "__main__"}
        waiting = list(statements)
        while True:  # A cell may stand above the one that it needs, so go round while that helps.
            problems = [
                (statement, _execute(statement, notebook, names, called, placeholders, clock))
                for statement in waiting
                if statement.kind in ("definition", "broken") or may_run(statement.source)
            ]
            failures += [(s.source, p) for s, p in problems if p and p.kind != "NameError"]
            too_early = [s for s, p in problems if p and p.kind == "NameError"]
            if len(too_early) in (0, len(waiting)):
                break
            waiting = too_early
    return names, failures


def _execute(
    statement: Statement,
    notebook: str,
    names: dict[str, Any],
    called: set[str],
    placeholders: dict[str, Any],
    clock: Clock,
) -> Problem | None:
    file = f"{notebook}#{hash(statement):x}"
    source = "\n" * (statement.line - 1) + statement.source  # Line numbers are the cell's.
    linecache.cache[file] = (0, None, source.splitlines(keepends=True), file)
    try:
        code = compile(source, file, "exec", __future__.annotations.compiler_flag)
    except (SyntaxError, ValueError, RecursionError) as error:
        if isinstance(error, SyntaxError):  # As for `return` outside a function.
            error.text = error.text or linecache.getline(file, error.lineno or 0)
        for name in statement.binds:
            if names.get(name) is placeholders.get(name):  # An earlier, sound version stands.
                names[name] = _raiser(error)
        return None
    functions = {n: names.get(n, getattr(builtins, n, None)) for n in statement.binds & called}
    problem = attempt(partial(exec, code, names), seconds=STATEMENT_SECONDS, clock=clock).problem
    for name, before in functions.items():
        if callable(before) and not callable(names.get(name)):
            names[name] = before  # As after `len = 5`, or a result stored under its task's name.
            if before is getattr(builtins, name, None):
                del names[name]  # `input` must be looked up afresh at each call.
    return problem


def _raiser(error: Exception) -> Callable[..., Any]:
    def unavailable(*_: Any, **__: Any) -> Any:
        raise error.with_traceback(None)

    return unavailable


def is_missing(function: object) -> bool:
    """Whether this only stands in for a task that is unwritten or has a syntax error."""
    return getattr(function, "__module__", None) == __name__
