"""Facts about a failed case that point to its cause. Each was seen, and none is a guess."""

import ast
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from difflib import get_close_matches
from itertools import islice
from typing import Any

from hangman_lab.checks.cases import Case
from hangman_lab.checks.own_code import definition_of, is_own_function, names_reached
from hangman_lab.checks.quiet import passes, quietly
from hangman_lab.checks.setting import current
from hangman_lab.checks.steps import SAME_OBJECT, Step

SAME_LIST = f" {SAME_OBJECT} list"  # The end of a note in the trace.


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
    if case.outcome.problem and case.outcome.problem.kind in ("TooSlow", "MemoryError"):
        return _never_read(names[case.task])
    found = case.experiments(Replays(names)) if case.experiments else []
    found += _never_read(names[case.task]) or [*islice(_seen_in(case.steps), 1)]
    return found + _unused_helper(case, names)


def _seen_in(steps: list[Step]) -> Iterator[str]:
    """A result that was thrown away, or a change that went to two lists at once."""
    callers: dict[int, Step] = {}  # The line that is running at each depth.
    same_lists: dict[str, list[str]] = {}
    for step in steps:
        callers[step.depth] = step
        caller = callers.get(step.depth - 1)
        for names in same_lists.values():
            if step.kind == "line" and step.changed.keys() >= {*names} and "=" not in step.code:
                both = " and ".join(f"`{name}`" for name in names)
                yield f"Line {step.line} changes {both} at once. They are names for the same list."
        for note in step.notes:
            if note.endswith(SAME_LIST):
                same_lists[note] = note.removesuffix(SAME_LIST).split(" and ")
            has_result = note.startswith("returns ") and not note.startswith("returns None")
            if has_result and caller and re.fullmatch(rf" *{step.function}\(.*\)", caller.code):
                yield f"Line {caller.line} calls `{step.function}`, and doesn't use its result."


def _unused_helper(case: Case, names: dict[str, Any]) -> list[str]:
    tasks = outline.tasks if (outline := current().outline) else []
    earlier = tasks[: tasks.index(case.task)] if case.task in tasks else []
    helper = next((h for h in (case.mistake.helpers if case.mistake else ()) if h in earlier), "")
    # The trace sees calls made by methods, and the names cover lines that this call didn't reach.
    called = {step.function for step in case.steps} | names_reached(names[case.task])
    if helper not in called and is_own_function(names.get(helper)) and passes(helper, names):
        return [f"Your `{helper}` passes its checks, and this game never calls it."]
    return []


def _never_read(function: Any) -> list[str]:
    """An argument whose value is never used, or a variable whose name is nearly another's."""
    if not (is_own_function(function) and (tree := definition_of(function.__code__))):
        return []
    uses = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    read = {use.id for use in uses if isinstance(use.ctx, ast.Load)}
    for argument in tree.args.args[: len(tree.args.args) - len(tree.args.defaults)]:
        if argument.arg not in read:
            return [f"No line of your function reads its argument `{argument.arg}`."]
    for statement in tree.body:
        if isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Constant):
            name, line = getattr(statement.targets[0], "id", ""), statement.lineno
            is_first_use = all(use.lineno >= line for use in uses if use.id == name)
            if is_first_use and name in (argument.arg for argument in tree.args.args):
                return [f"Line {line} sets `{name}`, so the value that the caller gave is lost."]
    variables = read.intersection(function.__code__.co_varnames)
    for node in ast.walk(tree):
        for target in node.targets if isinstance(node, ast.Assign) else []:
            if isinstance(target, ast.Name) and target.id not in read:
                for meant in get_close_matches(target.id, variables, n=1, cutoff=0.8):
                    fact = f"Line {target.lineno} sets `{target.id}`, which no line reads."
                    return [f"{fact} Another variable is called `{meant}`."]
    return []
