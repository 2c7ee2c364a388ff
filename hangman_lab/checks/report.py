"""What a failed check has to say, as data that can be stored, or sent between processes."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal, get_args

from hangman_lab.checks.showing import sendable
from hangman_lab.checks.steps import Step, StepKind

State = Literal["not started", "waiting", "wrong"]
MAX_MESSAGE = 3000
MAX_TEXT = 400
MAX_PRINTED = 1300  # In one turn.
MAX_STEPS = 100
MAX_ITEMS = 12  # Changed variables, or notes, in one step.
MAX_TURNS = 12
MAX_FINDINGS = 4
MAX_NUMBER = 1_000_000
MAX_DEPTH = 50
SHOWN_IN_A_STEP = ("kind", "depth", "function", "line", "code", "changed", "notes")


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
        steps = [{name: getattr(step, name) for name in SHOWN_IN_A_STEP} for step in self.trace]
        return asdict(replace(self, trace=[])) | {"trace": steps}

    @staticmethod
    def from_data(data: Any) -> "Report":
        """Read what `to_data` gave, from a process that we don't trust.

        Whatever is too long is cut. Any other shape raises `ValueError`.
        """
        try:
            line = data["line"]
            return Report(
                _one_of(data["state"], State),
                _text(data["message"], MAX_MESSAGE),
                _text(data["hint"], MAX_MESSAGE),
                None if line is None else _line(line),
                [_step(step) for step in data["trace"][:MAX_STEPS]],
                # Reports that were stored before these two parts existed don't have them.
                [_turn(turn) for turn in data.get("turns", [])[:MAX_TURNS]],
                [_text(finding) for finding in data.get("findings", [])[:MAX_FINDINGS]],
            )
        except (TypeError, LookupError, AttributeError) as error:
            raise ValueError("This isn't a check's report.") from error


def _line(data: Any) -> Line:
    return Line(
        _number(data["number"]), _text(data["code"]), _text(data["place"]), _text(data["advice"])
    )


def _turn(data: Any) -> TurnRow:
    return TurnRow(
        _text(data["typed"]),
        _text(data["printed"], MAX_PRINTED),
        _text(data["should"]),
        data["wrong"] is True,
    )


def _step(data: Any) -> Step:
    changed = list(data["changed"].items())[:MAX_ITEMS]
    return Step(
        _one_of(data["kind"], StepKind),
        min(_number(data["depth"]), MAX_DEPTH),
        _text(data["function"]),
        _number(data["line"]),
        _text(data["code"]),
        {_text(name): _text(value) for name, value in changed},
        [_text(note) for note in data["notes"][:MAX_ITEMS]],
    )


def _text(value: object, limit: int = MAX_TEXT) -> str:
    if not isinstance(value, str):
        raise TypeError(type(value))
    return sendable(value[:limit])[:limit]


def _number(value: object) -> int:
    if type(value) is not int or not 0 <= value <= MAX_NUMBER:
        raise TypeError(type(value))
    return value


def _one_of(value: object, choices: Any) -> Any:
    if value not in get_args(choices):
        raise TypeError(type(value))
    return value
