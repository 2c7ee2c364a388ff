"""The steps of one call, as plain data. Every value is already text."""

from dataclasses import dataclass, field
from typing import Literal

SAME_OBJECT = "are names for the same"  # In a note, as in "a and b are names for the same list".
StepKind = Literal[
    "call",  # A function starts.
    "line",  # One line runs.
    "back",  # That line goes on, now that the helper it called has returned.
    "gap",  # Stands for steps that are left out.
]


@dataclass
class Step:
    kind: StepKind
    depth: int  # 0 in the function that was called, 1 in its helper, and so on.
    function: str
    line: int  # As numbered in the function's own cell or file.
    code: str  # The line's text. For a gap, what is left out.
    changed: dict[str, str] = field(default_factory=dict)  # New values, once the step is over.
    notes: list[str] = field(default_factory=list)  # Such as "returns [1]".

    # What the notes say, for code to read. Only a trace that isn't folded or stored has these.
    reads_input: bool = False
    skips_block: bool = False  # An `if` or `while` is false, or a `for` has no items left.
    same_lists: list[list[str]] = field(default_factory=list)  # Names that now share one list.
    # What the function returns: nothing for None, and each item of a short tuple or list.
    returned: list[str] = field(default_factory=list)


def variables_after(steps: list[Step], index: int) -> dict[str, str]:
    """What each variable of the running function holds once `steps[index]` is over."""
    depth = steps[index].depth
    variables: dict[str, str] = {}
    for step in steps[: index + 1]:
        if step.depth == depth:
            variables = {**({} if step.kind == "call" else variables), **step.changed}
    return variables
