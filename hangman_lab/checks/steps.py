"""The steps of one call, as plain data, and how a long list of them is folded to be read."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Literal

MAX_ROWS = 60
MAX_ITEMS = 12  # Changed variables, or notes, in one row.
LONG_LOOP = 8  # Trips. A longer loop is always folded.
StepKind = Literal[
    "call",  # A function starts.
    "line",  # One line runs.
    "back",  # That line goes on, now that the helper it called has returned.
    "gap",  # Stands for steps that are left out.
]


@dataclass
class Step:
    """Every value in a step is already text."""

    kind: StepKind
    depth: int  # 0 in the function that was called, 1 in its helper, and so on.
    function: str
    line: int  # As numbered in the function's own cell or file.
    code: str  # The line's text. For a gap, what is left out.
    changed: dict[str, str] = field(default_factory=dict)  # New values, once the step is over.
    notes: list[str] = field(default_factory=list)  # Such as "returns [1]".

    # Facts for code to read, so that it needn't know the notes' wording. These aren't stored.
    arguments: list[str] = field(default_factory=list)  # Of a call.
    reads_input: bool = False
    skips_block: bool = False  # An `if` or `while` is false, or a `for` has no items left.
    same_lists: list[list[str]] = field(default_factory=list)  # Names that now share one list.
    # What the function returns: nothing for None, and each item of a short tuple or list.
    returned: list[str] = field(default_factory=list)

    @property
    def indent(self) -> int:
        return len(self.code) - len(self.code.lstrip())


def variables_after(steps: Iterable[Step], depth: int) -> dict[str, str]:
    """The values that these steps leave in the last function to run at this depth."""
    variables: dict[str, str] = {}
    for step in steps:
        if step.depth == depth:
            variables = step.changed if step.kind == "call" else variables | step.changed
    return variables


def folded(steps: list[Step], helpers: Collection[str] = ()) -> list[Step]:
    """Fold the calls of `helpers`, and long loops. Then fold and cut until it all fits."""
    steps = _fold_calls(steps, functions=helpers)
    steps = _fold_loops(steps, longer_than=LONG_LOOP, keep=3)
    for depth in range(max((step.depth for step in steps), default=0), 0, -1):
        if len(steps) > MAX_ROWS:
            steps = _fold_calls(steps, depth=depth)
    if len(steps) > MAX_ROWS:
        steps = _fold_loops(steps, longer_than=3, keep=2)
    if len(steps) > MAX_ROWS:
        start, end = MAX_ROWS * 2 // 3, len(steps) - MAX_ROWS // 3 + 1
        steps[start:end] = [_gap(steps[start:end], steps[end], "more steps")]
    return [
        replace(
            step,
            changed=dict(islice(step.changed.items(), MAX_ITEMS)),
            notes=step.notes[-MAX_ITEMS:],
        )
        for step in steps
    ]


def _fold_calls(steps: list[Step], functions: Collection[str] = (), depth: int = -1) -> list[Step]:
    """Turn each finished call of these functions, or at this depth, into notes on its caller."""
    kept: list[Step] = []
    starts: dict[int, int] = {}  # Where in `kept` the running call at each depth begins.
    for step in steps:
        if step.kind == "call":
            starts[step.depth] = len(kept)
        _append(kept, step)
        is_chosen = step.function in functions or step.depth == depth
        if is_chosen and step.notes and step.notes[-1].startswith(("returns", "yields")):
            call, *inside = kept[starts[step.depth] :]
            del kept[starts[step.depth] :]
            notes = [f"calls {call.function}({', '.join(call.arguments)})"]
            for inner in inside:
                notes += [note for note in inner.notes if note.startswith(("prints", "reads"))]
            notes.append(f"which {step.notes[-1]}")
            caller = next(each for each in reversed(kept) if each.depth < step.depth)
            _append(kept, replace(caller, kind="back", changed={}, notes=notes))
    return kept


def _append(steps: list[Step], step: Step) -> None:
    """The two parts of a line become one step again, if no helper's steps stand between them."""
    if step.kind == "back" and steps[-1].depth == step.depth:
        first = steps.pop()
        changed, notes = first.changed | step.changed, first.notes + step.notes
        step = replace(step, kind=first.kind, changed=changed, notes=notes)
    steps.append(step)


def _fold_loops(steps: list[Step], longer_than: int, keep: int) -> list[Step]:
    """Of each long loop, keep the first `keep` trips and the last."""
    steps, index = list(steps), 0
    while index < len(steps):
        trips = _trips(steps, index)
        if len(trips) > longer_than:
            start, end = trips[keep], trips[-1]
            text = f"    {len(trips) - keep - 1} more times through the loop"
            steps[start:end] = [_gap(steps[start:end], steps[index], text)]
        index += 1
    return steps


def _trips(steps: list[Step], start: int) -> list[int]:
    """Where each trip begins, if `steps[start]` is the heading of a loop."""
    heading = steps[start]
    if heading.kind != "line" or not heading.code.lstrip().startswith(("for ", "while ")):
        return []
    trips = []
    for index, step in enumerate(steps[start:], start):
        if step.depth > heading.depth or step.kind == "back":
            continue
        is_heading = step.line == heading.line
        if step.depth < heading.depth or (step.indent <= heading.indent and not is_heading):
            break
        if is_heading and not step.skips_block:
            trips.append(index)
    return trips


def _gap(left_out: list[Step], like: Step, text: str) -> Step:
    """One step for many. It carries their changes, so that the values after it still make sense."""
    changed = variables_after(left_out, like.depth)
    return Step("gap", like.depth, like.function, 0, " " * like.indent + text, changed)
