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


@dataclass(frozen=True)
class Step:
    kind: StepKind
    depth: int  # 0 in the function that was called, 1 in its helper, and so on.
    function: str
    line: int  # As numbered in the function's own cell or file.
    code: str  # The line's text. For a gap, what is left out.
    changed: dict[str, str] = field(default_factory=dict)  # New values, once the step is over.
    notes: list[str] = field(default_factory=list)  # Such as "returns [1]".


def variables_after(steps: list[Step], index: int) -> dict[str, str]:
    """What each variable of the running function holds once `steps[index]` is over."""
    depth = steps[index].depth
    variables: dict[str, str] = {}
    for step in steps[: index + 1]:
        if step.depth == depth:
            variables = {**({} if step.kind == "call" else variables), **step.changed}
    return variables
