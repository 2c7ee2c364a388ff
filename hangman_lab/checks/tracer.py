"""Record what the student's own code does in one call, a line at a time.

The tracer only looks. It runs none of the student's methods, and once it has seen enough it
switches itself off, so that the rest of the call runs at full speed.
"""

import dis
import inspect
import sys
from dataclasses import dataclass, replace
from types import FrameType
from typing import Any

from hangman_lab.checks.listing import ListedStatement, Listing, listing_of
from hangman_lab.checks.own_code import is_own
from hangman_lab.checks.showing import MAX_SHOWN, show
from hangman_lab.checks.steps import Step, StepKind
from hangman_lab.checks.variables import Variables

MAX_STEPS = 1000
MAX_DEPTH = 12
MAX_WORK = 150_000  # Characters of the values looked at, and EVENT_WORK for each event.
EVENT_WORK = 10
_STOPPED = {
    "TooSlow": "still running here when we stopped it",
    "NoMoreInput": "waits for more typing",
}


@dataclass
class _Call:
    """A function that is running, and what the trace has said about it so far."""

    frame: FrameType
    listing: Listing
    variables: Variables
    statement: ListedStatement
    step: Step | None = None  # The line that is running.
    error: str = ""  # The exception that is passing through.


class Tracer:
    """Use it once, as `attempt(function, arguments, tracer=tracer)`. Then read `steps`."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.listings: dict[str, Listing] = {}  # Of each function that ran.
        self._calls: list[_Call] = []
        self._printed = ""
        self._work = 0
        self._gave_up = False

    def __enter__(self) -> None:
        self._before = sys.gettrace()
        if "pydev" not in type(self._before).__module__:  # Leave JupyterLab's debugger alone.
            sys.settrace(self._on_event)

    def __exit__(self, *_: object) -> None:
        sys.settrace(self._before)

    def saw_printed(self, text: str) -> None:
        self._printed = (self._printed + text[:MAX_SHOWN])[: MAX_SHOWN + 1]

    def saw_typed(self, text: str) -> None:
        if self._calls and not self._gave_up:
            self._current_step().notes.extend([*self._take_printed(), f"reads {show(text)}"])

    def finish(self, value: Any, error: str) -> None:
        """Say how the call ended, if the tracer didn't see that."""
        if self._calls:
            if self._gave_up:
                if self.steps[-1].kind == "line" and self.steps[-1] is self._calls[-1].step:
                    self.steps.pop()  # We didn't see what this line did.
                del self._calls[1:]
                call, self._printed = self._calls[0], ""
                self.steps.append(Step("gap", 0, call.frame.f_code.co_name, 0, "more steps"))
                self._begin_line(call.listing.statements.get(call.frame.f_lineno, call.statement))
            self._end_line(
                _STOPPED.get(error, f"stops with {error}") if error else self._returns(value)
            )
        self._calls.clear()

    def _on_event(self, frame: FrameType, event: str, argument: Any) -> Any:
        self._work += EVENT_WORK
        too_much = self._work > MAX_WORK or len(self.steps) > MAX_STEPS
        try:
            if not (too_much or len(self._calls) > MAX_DEPTH):
                return self._on_event if self._record(frame, event, argument) else None
        except Exception:  # Such as running out of stack. The call itself must go on unharmed.
            pass
        self._gave_up = True
        sys.settrace(None)
        return None

    def _record(self, frame: FrameType, event: str, argument: Any) -> bool:
        if event == "call":
            return self._begin_call(frame)
        if not self._calls or (call := self._calls[-1]).frame is not frame:
            return False
        if event == "line":
            statement = call.listing.statements.get(frame.f_lineno)
            if statement and statement is not call.statement:
                self._end_line("" if call.error else _branch_taken(call.statement, statement.line))
                self._begin_line(statement)
                call.error = ""
        elif event == "exception" and not issubclass(argument[0], StopIteration):
            call.error = argument[0].__name__
            if call.error in _STOPPED:
                sys.settrace(None)
            else:
                self._current_step().notes.append(f"raises {call.error}")
        elif event == "return":
            if argument is None and _is_unwinding(frame):
                self._end_line()
            else:
                self._end_line(_branch_taken(call.statement, 0), self._returns(argument))
            self._calls.pop()
        return True

    def _begin_call(self, frame: FrameType) -> bool:
        code = frame.f_code
        if code.co_name.startswith("<") or not is_own(code, frame.f_globals):
            return False  # A comprehension or a lambda counts as part of its line.
        if not (listing := listing_of(code)):
            return False
        if self._calls and (printed := self._take_printed()):
            self._current_step().notes.extend(printed)
        self.listings[code.co_name] = listing
        self._calls.append(_Call(frame, listing, Variables(frame, listing.names), listing.heading))
        self._begin_line(listing.heading, "call")
        self._end_line()
        return True

    def _begin_line(self, statement: ListedStatement, kind: StepKind = "line") -> None:
        call, depth = self._calls[-1], len(self._calls) - 1
        call.statement = statement
        call.step = Step(kind, depth, call.frame.f_code.co_name, statement.line, statement.code)
        self.steps.append(call.step)

    def _current_step(self) -> Step:
        """The running line's step. After a helper's steps, the line gets a second one."""
        call = self._calls[-1]
        assert call.step
        if call.step is not self.steps[-1]:
            call.step = replace(call.step, kind="back", changed={}, notes=[])
            self.steps.append(call.step)
        return call.step

    def _end_line(self, *notes: str) -> None:
        call = self._calls[-1]
        changed, shared, work = call.variables.look()
        self._work += work
        said = [*self._take_printed(), *shared, *notes]
        if changed or any(said):
            step = self._current_step()
            step.changed.update(changed)
            step.notes.extend(filter(None, said))

    def _take_printed(self) -> list[str]:
        printed, self._printed = self._printed.removesuffix("\n"), ""
        return [f"prints {show(printed)}"] if printed else []

    def _returns(self, value: Any) -> str:
        call = self._calls[-1]
        if call.frame.f_code.co_flags & inspect.CO_GENERATOR:
            return "" if value is None else f"yields {show(value)}"
        ran_out = value is None and not call.statement.returns
        return "returns None, as it has run out of lines" if ran_out else f"returns {show(value)}"


def _is_unwinding(frame: FrameType) -> bool:
    """Whether an exception ends this call. Python reports that as a return of None."""
    return not dis.opname[frame.f_code.co_code[frame.f_lasti]].startswith("RETURN")


def _branch_taken(statement: ListedStatement, next_line: int) -> str:
    if not statement.body:
        return ""
    if statement.code.lstrip().startswith("for"):
        return "" if next_line in statement.body else "no items left"
    return "true" if next_line in statement.body else "false"
