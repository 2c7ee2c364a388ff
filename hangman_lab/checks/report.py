"""What a failed check has to say, as data that can be stored, or sent between processes."""

from dataclasses import asdict, dataclass, field, fields, is_dataclass, replace
from itertools import islice
from types import UnionType
from typing import Any, Literal, get_args, get_origin

from hangman_lab.checks.showing import sendable
from hangman_lab.checks.steps import MAX_ITEMS, Step

State = Literal["not started", "waiting", "wrong"]
STORED_OF_A_STEP = ("kind", "depth", "function", "line", "code", "changed", "notes")
MAX_MESSAGE = 3000
MAX_STEPS = 100
# How large a value may be when it is read: by its field's name, or else by its type.
LIMITS: dict[str | type, int] = {
    "message": MAX_MESSAGE,
    "hint": MAX_MESSAGE,
    "printed": 1300,
    "trace": MAX_STEPS,
    "findings": 4,
    "depth": 50,
    str: 400,
    int: 1_000_000,
    list: MAX_ITEMS,
    dict: MAX_ITEMS,
}


@dataclass(frozen=True)
class Line:
    """A line of the student's, where a small change makes the task's visible checks pass."""

    number: int
    code: str
    place: str = ""  # Such as "of my_helper", when the line isn't in the task's own function.
    advice: str = "a small change there makes these checks pass."


@dataclass(frozen=True)
class TurnRow:
    """One row in the table of a failed call that reads input. Each part is plain text."""

    typed: str  # Such as `" A "`, in quotes. Empty before the first input, and "…" for a gap.
    printed: str  # What the call showed next, in a few short lines.
    should: str = ""  # What should have happened, where the check knows.
    wrong: bool = False  # True for the first turn that went wrong.


@dataclass(frozen=True)
class Report:
    state: State
    message: str  # The headline, and below it the call and what was wrong with it.
    hint: str = ""
    line: Line | None = None
    trace: list[Step] = field(default_factory=list)
    turns: list[TurnRow] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)  # What other runs of the same code showed.

    def to_data(self) -> dict[str, Any]:
        steps = [{name: getattr(step, name) for name in STORED_OF_A_STEP} for step in self.trace]
        return asdict(replace(self, trace=[])) | {"trace": steps}

    @staticmethod
    def from_data(data: Any) -> "Report":
        """Read what `to_data` gave, from a process that we don't trust.

        Whatever is too long is cut. Any other shape raises `ValueError`.
        """
        try:
            report: Report = _read(data, Report)
        except TypeError as error:
            raise ValueError("This isn't a check's report.") from error
        return report


def _read(value: Any, annotation: Any, name: str = "") -> Any:
    """Read the field `name`, whose type is `annotation`. Raise `TypeError` if it doesn't fit."""
    kind, parts = get_origin(annotation) or annotation, get_args(annotation)
    if kind is UnionType:  # As in `Line | None`.
        return None if value is None else _read(value, parts[0])
    if type(value) is kind:
        limit = LIMITS.get(name) or LIMITS.get(kind, 0)
        if kind is str:
            return sendable(value[:limit])[:limit]
        if kind is list:
            return [_read(item, parts[0]) for item in value[:limit]]
        if kind is dict:
            return {_read(key, str): _read(value[key], parts[1]) for key in islice(value, limit)}
        return max(0, min(value, limit)) if kind is int else value
    if kind is Literal and value in parts:
        return value
    if type(value) is dict and isinstance(kind, type) and is_dataclass(kind):
        given = [each for each in fields(kind) if each.name in value]  # An old report has fewer.
        return kind(**{each.name: _read(value[each.name], each.type, each.name) for each in given})
    raise TypeError(type(value))
