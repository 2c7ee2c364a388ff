"""Shorten a trace until it can be read: fold helpers and long loops, and then the middle."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from hangman_lab.checks.own_code import is_own_function
from hangman_lab.checks.quiet import passes
from hangman_lab.checks.report import MAX_ITEMS
from hangman_lab.checks.steps import Step

MAX_ROWS = 60
LONG_LOOP = 8  # Trips. A longer loop is always folded.
CONSOLE = ("prints", "reads")
ENDINGS = ("returns", "yields")


def folded(steps: list[Step], names: dict[str, Any] | None = None) -> list[Step]:
    """A helper in `names` that passes its checks shows only in its caller's row."""
    steps = _fold_helpers(steps, _passing_helpers(steps, names or {}))
    steps = _fold_loops(steps, longer_than=LONG_LOOP, keep=3)
    for depth in range(max((step.depth for step in steps), default=0), 0, -1):
        if len(steps) > MAX_ROWS:
            steps = _fold_calls(steps, depth)
    if len(steps) > MAX_ROWS:
        steps = _fold_loops(steps, longer_than=3, keep=2)
    if len(steps) > MAX_ROWS:
        start, end = MAX_ROWS * 2 // 3, len(steps) - MAX_ROWS // 3 + 1
        steps = [*steps[:start], _gap(steps[start:end], steps[end], "more steps"), *steps[end:]]
    return [
        replace(
            step,
            changed=dict(islice(step.changed.items(), MAX_ITEMS)),
            notes=step.notes[-MAX_ITEMS:],
        )
        for step in steps
    ]


def _passing_helpers(steps: list[Step], names: dict[str, Any]) -> dict[str, Sequence[str]]:
    """Each one's parameters, by its name."""
    called = {step.function for step in steps} - {step.function for step in steps[:1]}
    codes = {name: names[name].__code__ for name in called if is_own_function(names.get(name))}
    return {
        name: code.co_varnames[: code.co_argcount]
        for name, code in codes.items()
        if passes(name, names)
    }


def _fold_helpers(steps: list[Step], helpers: Mapping[str, Sequence[str]]) -> list[Step]:
    """Turn each call of these that returned into two notes on the line that made the call."""
    kept: list[Step] = []
    starts: dict[int, int] = {}  # Where in `kept` the running call at each depth begins.
    for step in steps:
        if step.kind == "call":
            starts[step.depth] = len(kept)
        if step.kind == "back" and kept[-1].depth == step.depth:  # Nothing stands between now.
            first = kept.pop()
            step = replace(
                first, changed=first.changed | step.changed, notes=first.notes + step.notes
            )
        kept.append(step)
        if step.function in helpers and step.notes and step.notes[-1].startswith("returns"):
            call, *inside = kept[starts[step.depth] :]
            del kept[starts[step.depth] :]
            given = ", ".join(call.changed.get(name, "…") for name in helpers[step.function])
            console = [n for inner in inside for n in inner.notes if n.startswith(CONSOLE)]
            notes = [f"calls {step.function}({given})", *console, f"which {step.notes[-1]}"]
            caller = next(each for each in reversed(kept) if each.depth < step.depth)
            if caller is kept[-1]:
                kept[-1] = replace(caller, notes=caller.notes + notes)
            else:
                kept.append(replace(caller, kind="back", changed={}, notes=notes))
    return kept


def _fold_loops(steps: list[Step], longer_than: int, keep: int) -> list[Step]:
    """Of each long loop, keep the first `keep` trips and the last."""
    steps, index = list(steps), 0
    while index < len(steps):
        trips = _trips(steps, index)
        if len(trips) > longer_than:
            start, end = trips[keep], trips[-1]
            text = f"{len(trips) - keep - 1} more times through the loop"
            steps[start:end] = [_gap(steps[start:end], steps[index], text, indent=4)]
        index += 1
    return steps


def _trips(steps: list[Step], start: int) -> list[int]:
    """Where each trip begins, if `steps[start]` is the heading of a loop."""
    heading = steps[start]
    if heading.kind != "line" or not heading.code.lstrip().startswith(("for ", "while ")):
        return []
    trips = []
    for index in range(start, len(steps)):
        step = steps[index]
        if step.depth > heading.depth or step.kind == "back":
            continue
        if step.depth < heading.depth or step.kind == "call":
            break
        if step.line == heading.line:
            trips += [] if {"no items left", "false"} & {*step.notes} else [index]
        elif _indent(step) <= _indent(heading):
            break
    return trips


def _fold_calls(steps: list[Step], depth: int) -> list[Step]:
    """Make one step of each call at this depth that returned: its arguments, output and result."""
    kept: list[Step] = []
    start = 0
    for step in steps:
        if step.depth == depth and step.kind == "call":
            start = len(kept)
        kept.append(step)
        if step.depth == depth and any(note.startswith(ENDINGS) for note in step.notes):
            notes = [n for inner in kept[start:] for n in inner.notes if n.startswith(CONSOLE)]
            kept[start:] = [replace(kept[start], notes=[*notes, step.notes[-1]])]
    return kept


def _gap(left_out: list[Step], like: Step, text: str, indent: int = 0) -> Step:
    """One step for many. It carries their changes, so that the values after it still make sense."""
    changed: dict[str, str] = {}
    for step in left_out:
        if step.depth == like.depth:
            changed = {**({} if step.kind == "call" else changed), **step.changed}
    return Step("gap", like.depth, like.function, 0, " " * (_indent(like) + indent) + text, changed)


def _indent(step: Step) -> int:
    return len(step.code) - len(step.code.lstrip())
