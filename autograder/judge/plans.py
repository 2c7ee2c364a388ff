"""Save round trips: the child makes, in one go, the calls that a test cell made of the solution.

The cell still decides the mark. It takes each result from that batch if it asks for the same call,
and goes to the child for any other.
"""

from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from autograder.sandbox.outcomes import outcome_from_data
from autograder.sandbox.wire import from_json, to_json
from hangman_lab.checks.attempt import Keyboard, Outcome, Typist
from hangman_lab.checks.cases import FileHolding
from hangman_lab.checks.plain import plain

MAX_REMEMBERED = 1000


def planned_call(
    task: str, arguments: Sequence[Any], keywords: Mapping[str, Any], keyboard: Keyboard | None
) -> str | None:
    """A case's call as JSON, or None if it needs the judge at hand or a file made just for it."""
    given = [*arguments, *keywords.values()]
    if type(keyboard) is not Typist or any(callable(a) or type(a) is FileHolding for a in given):
        return None
    return to_json(plain([task, list(arguments), keywords, list(keyboard.typing)]))


@dataclass
class Plan:
    """The calls of one test cell, in order."""

    # Each with whether it only repeats a call that drew at random.
    calls: list[tuple[str, bool]] = field(default_factory=list)
    usable: bool = True
    # Digests of whole batches that passed. Right answers mostly return the very same values.
    passing: set[bytes] = field(default_factory=set)
    _drew: bool = False

    def note(self, call: str | None, outcome: Outcome) -> None:
        if call is None:
            self.usable = False
        else:
            self.calls.append((call, self._drew and call == self.calls[-1][0]))
            self._drew = outcome.random

    def remember(self, digest: bytes) -> None:
        if len(self.passing) < MAX_REMEMBERED:
            self.passing.add(digest)


class BatchResults:
    """What the planned calls did. The child wrote `text`, so it may be anything."""

    def __init__(self, plan: Plan, text: str) -> None:
        self.results: dict[str, deque[tuple[Outcome, list[str]]]] = defaultdict(deque)
        for (call, _), result in zip(plan.calls, from_json(text), strict=False):
            if result:
                outcome, screens = result
                self.results[call].append((outcome_from_data(outcome), [*map(str, screens)]))

    def take(self, call: str | None, keyboard: Keyboard | None) -> Outcome | None:
        if not (call and keyboard and self.results[call]):
            return None
        outcome, screens = self.results[call].popleft()
        for screen in screens:
            if keyboard(screen) is None:
                break
        return outcome
