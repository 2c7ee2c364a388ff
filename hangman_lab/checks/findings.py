"""Facts about a failed case that point to its cause. Each was seen, and none is a guess."""

import ast
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from difflib import get_close_matches
from itertools import chain, islice
from typing import Any

from hangman_lab.checks.cases import Case
from hangman_lab.checks.own_code import definition_of, is_own_function, names_reached
from hangman_lab.checks.quiet import passes, quietly
from hangman_lab.checks.setting import current
from hangman_lab.checks.steps import Step


class Replays:
    """Makes a case's call again, with no lasting effect. All its replays share one deadline."""

    def __init__(self, names: dict[str, Any]) -> None:
        self.names, self.ends = names, current().clock() + current().seconds

    def __call__(self, case: Case, first: Callable[..., Any] = bool, **changes: Any) -> Case | None:
        """`changes` are new fields for the case, and `first` runs before it. None if too slow."""
        again = replace(case, complaint=[], wrong_turn=None, **changes)

        def run() -> Case:
            first()
            again.run(self.names[case.task])
            return again

        seconds = self.ends - current().clock()
        return quietly(run, self.names, seconds) if seconds > 0 else None


def findings_on(case: Case, names: dict[str, Any]) -> list[str]:
    """The case's experiments run first, since they may change its mistake."""
    in_code = _in_the_code(names[case.task])
    if case.outcome.problem and case.outcome.problem.kind in ("TooSlow", "MemoryError"):
        return [*islice(in_code, 1)]
    found = case.experiments(Replays(names)) if case.experiments else []
    found += islice(chain(in_code, _in_the_trace(case.steps)), 1)
    return found + _unused_helper(case, names)


def _in_the_trace(steps: list[Step]) -> Iterator[str]:
    """A change that went to two lists at once, or a result that was thrown away."""
    running: dict[int, Step] = {}  # The line at each depth.
    same_lists: list[list[str]] = []
    for step in steps:
        running[step.depth] = step
        for names in same_lists:
            if step.kind == "line" and step.changed.keys() >= {*names} and "=" not in step.code:
                both = " and ".join(f"`{name}`" for name in names)
                yield f"Line {step.line} changes {both} at once. They are names for the same list."
        same_lists += step.same_lists
        caller = running.get(step.depth - 1)
        if step.returned and caller and re.fullmatch(rf" *{step.function}\(.*\)", caller.code):
            yield f"Line {caller.line} calls `{step.function}`, and doesn't use its result."


def _unused_helper(case: Case, names: dict[str, Any]) -> list[str]:
    earlier = current().outline.tasks_before(case.task)
    helper = next((h for h in (case.mistake.helpers if case.mistake else ()) if h in earlier), "")
    # The trace sees calls made by methods, and the names cover lines that this call didn't reach.
    called = {step.function for step in case.steps} | names_reached(names[case.task])
    if helper not in called and is_own_function(names.get(helper)) and passes(helper, names):
        return [f"Your `{helper}` passes its checks, and this game never calls it."]
    return []


def _in_the_code(function: Any) -> Iterator[str]:
    if is_own_function(function) and (tree := definition_of(function.__code__)):
        uses = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
        read = {use.id for use in uses if isinstance(use.ctx, ast.Load)}
        yield from _lost_arguments(tree, uses, read)
        yield from _misspelled(tree, read, function.__code__.co_varnames)


def _lost_arguments(tree: ast.FunctionDef, uses: list[ast.Name], read: set[str]) -> Iterator[str]:
    """An argument that is never read, or that is set to a constant before any line reads it."""
    arguments = [each.arg for each in tree.args.args]
    for name in arguments[: len(arguments) - len(tree.args.defaults)]:
        if name not in read:
            yield f"No line of your function reads its argument `{name}`."
    for statement in tree.body:
        if isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Constant):
            name, line = getattr(statement.targets[0], "id", ""), statement.lineno
            if name in arguments and all(use.lineno >= line for use in uses if use.id == name):
                yield f"Line {line} sets `{name}`, so the value that the caller gave is lost."


def _misspelled(tree: ast.FunctionDef, read: set[str], variables: tuple[str, ...]) -> Iterator[str]:
    """A variable that `=` sets and no line reads, and whose name is nearly another's."""
    for node in ast.walk(tree):
        for target in node.targets if isinstance(node, ast.Assign) else []:
            if isinstance(target, ast.Name) and target.id not in read:
                for meant in get_close_matches(target.id, read & {*variables}, n=1, cutoff=0.8):
                    fact = f"Line {target.lineno} sets `{target.id}`, which no line reads."
                    yield f"{fact} Another variable is called `{meant}`."
