"""Facts about a failed case that point to its cause. Each was seen, and none is a guess."""

import ast
from collections.abc import Callable
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from hangman_lab.checks.cases import Case
from hangman_lab.checks.own_code import definition_of, is_own_function, names_reached
from hangman_lab.checks.quiet import passes, quietly
from hangman_lab.checks.setting import current


class Replays:
    """Makes a case's call again, with no lasting effect. All its replays share one deadline."""

    def __init__(self, names: dict[str, Any]) -> None:
        self.names, self.ends = names, current().clock() + current().seconds

    def __call__(self, case: Case, first: Callable[..., Any] = bool, **changes: Any) -> Case | None:
        """`changes` are new fields for the case, and `first` runs before it. None if too slow."""
        again = replace(case, complaint=[], wrong_turn=None, should={}, **changes)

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
    return found + _never_read(names[case.task]) + _unused_helper(case, names)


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
    """An argument that no line reads, or such a variable whose name is nearly another's."""
    if not (is_own_function(function) and (tree := definition_of(function.__code__))):
        return []
    uses = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    read = {use.id for use in uses if isinstance(use.ctx, ast.Load)}
    for argument in tree.args.args[: len(tree.args.args) - len(tree.args.defaults)]:
        if argument.arg not in read:
            return [f"No line of your function reads its argument `{argument.arg}`."]
    variables = read.intersection(function.__code__.co_varnames)
    for node in ast.walk(tree):
        for target in node.targets if isinstance(node, ast.Assign) else []:
            if isinstance(target, ast.Name) and target.id not in read:
                for meant in get_close_matches(target.id, variables, n=1, cutoff=0.8):
                    fact = f"Line {target.lineno} sets `{target.id}`, which no line reads."
                    return [f"{fact} Another variable is called `{meant}`."]
    return []
