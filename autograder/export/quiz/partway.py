"""Choose a moment in a traced call, and a variable to ask about there."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from hangman_lab.checks.report import MAX_STEPS
from hangman_lab.checks.steps import Step

MAX_ANSWER = 90


@dataclass(frozen=True)
class Moment:
    """Just after `line` has run for the `time`th time, `variable` holds `value`."""

    line: int
    time: int
    runs: int  # How often the line runs in the whole call.
    variable: str
    value: str


def can_be_written(shown: str) -> bool:
    """Whether a person could write this value out: it is short, and has no `<object>` in it."""
    return len(shown) <= MAX_ANSWER and not re.search("[<…]", shown)


def choose_moment(steps: list[Step], result: str) -> Moment | None:
    """Best is a collection that is being built in a loop, and isn't yet the result."""
    if any(
        step.kind == "gap" or (step.depth and step.function == steps[0].function) for step in steps
    ):
        return None  # With steps left out or with recursion, "the second time" is unclear.

    def preference(moment: Moment) -> tuple[bool, bool, bool, float]:
        filled = moment.value[:1] in "[{" and len(moment.value) > len("[]")
        return moment.runs > 1, filled, moment.time < moment.runs, -abs(moment.time - 2)

    moments = [m for m in _moments(steps) if can_be_written(m.value) and m.value != result]
    return max(moments, key=preference, default=None)


def _moments(steps: list[Step]) -> Iterator[Moment]:
    own = [step for step in steps if step.depth == 0 and step.kind != "call"]
    runs = Counter(step.line for step in own if step.kind == "line")
    if len(steps) >= MAX_STEPS:  # We haven't seen the end, so any line may run again.
        runs.update(set(runs))
    so_far: Counter[int] = Counter()
    for step in own:
        so_far[step.line] += step.kind == "line"
        if not re.match(r"\s*(for|while|return)\b", step.code):  # When has a loop's head "run"?
            for variable, value in step.changed.items():
                yield Moment(step.line, so_far[step.line], runs[step.line], variable, value)
