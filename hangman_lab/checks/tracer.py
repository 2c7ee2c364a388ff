"""Record what the student's own code does in one call, a line at a time.

The tracer only looks. It runs none of the student's methods, and once it has seen enough it
switches itself off, so that the rest of the call runs at full speed.
"""

import dis
import inspect
import sys
from dataclasses import dataclass
from types import FrameType
from typing import Any

from hangman_lab.checks.listing import ListedStatement, Listing, listing_of
from hangman_lab.checks.own_code import is_own
from hangman_lab.checks.showing import MAX_SHOWN, show
from hangman_lab.checks.steps import SAME_OBJECT, Step, StepKind

MAX_STEPS = 1000
MAX_DEPTH = 12
MAX_RETURNED = 5  # A longer tuple or list is one value, and not several.
MAX_WORK = 150_000  # Characters of the values looked at, and EVENT_WORK for each event.
EVENT_WORK = 10
_STOPPED = {
    "TooSlow": "still running here when we stopped it",
    "NoMoreInput": "waits for more typing",
}
FIXED = (str, int, float, bool, type(None))
CHANGEABLE: dict[type, str] = {list: "list", dict: "dictionary", set: "set"}
Shared = tuple[str, list[str]]  # Such as ("list", ["a", "b"]), for two names of one list.


class Variables:
    def __init__(self, frame: FrameType, mentioned: frozenset[str]) -> None:
        self._frame = frame
        self._outside = sorted(
            mentioned.intersection(frame.f_globals) - {*frame.f_code.co_varnames}
        )
        self._shown: dict[str, str] = {}
        self._fixed: dict[str, Any] = {}  # While a name keeps one of these, it needs no look.
        self._shared: list[Shared] = []

    def look(self) -> tuple[dict[str, str], list[Shared], int]:
        """The new values, the newly shared lists, and how many characters we compared."""
        variables, changed, work = self._read(), {}, 0
        for name, value in variables.items():
            if name not in self._fixed or self._fixed[name] is not value:
                text = show(value)
                work += len(text)
                if self._shown.get(name) != text:
                    self._shown[name] = changed[name] = text
        self._fixed = {name: value for name, value in variables.items() if type(value) in FIXED}
        before, self._shared = self._shared, _shared_lists(variables)
        return changed, [each for each in self._shared if each not in before], work

    def _read(self) -> dict[str, Any]:
        """The function's own variables, and the data from outside that it mentions."""
        variables, outside = dict(self._frame.f_locals), self._frame.f_globals
        for name in self._outside:
            used = name in self._frame.f_code.co_names and name in outside
            if used and issubclass(type(outside[name]), (*FIXED, *CHANGEABLE, tuple)):
                variables.setdefault(name, outside[name])
        return variables


def _shared_lists(variables: dict[str, Any]) -> list[Shared]:
    """Each list, dictionary or set that has several names."""
    names: dict[tuple[int, str], list[str]] = {}
    for name, value in variables.items():
        if kind := CHANGEABLE.get(type(value)):
            names.setdefault((id(value), kind), []).append(name)
    return [(kind, same) for (_, kind), same in names.items() if len(same) > 1]


@dataclass
class _Call:
    """A function that is running, and what the trace has said about it so far."""

    frame: FrameType
    listing: Listing
    variables: Variables
    statement: ListedStatement
    step: Step | None = None  # The line that is running.
    error: str = ""  # The exception that is passing through.
    last_return: ListedStatement | None = None  # A `finally` block may still run after it.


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
            self._note(*self._take_printed(), f"reads {show(text)}")
            self._current_step().reads_input = True

    def finish(self, value: Any, error: str) -> None:
        """Say how the call ended, if the tracer didn't see that."""
        if self._calls:
            if self._gave_up:
                if self.steps[-1].kind == "line" and self.steps[-1] is self._calls[-1].step:
                    self.steps.pop()  # We didn't see what this line did.
                del self._calls[1:]
                call, self._printed = self._calls[0], ""
                self.steps.append(Step("gap", 0, call.frame.f_code.co_name, 0, "more steps"))
                if last := _last_statement(call, has_result=value is not None):
                    self._begin_line(last)
                else:
                    call.step = self.steps[-1]
            self._end_line()
            if error:
                self._note(_STOPPED.get(error, f"stops with {error}"))
            else:
                self._note_result(value)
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
            statement = call.listing.statement_at(frame)
            if statement and statement is not call.statement and not _leaves(statement, call):
                self._end_line()
                if not call.error:
                    self._note_branch(statement.line)
                self._begin_line(statement)
                call.error = ""
        elif event == "exception" and not issubclass(argument[0], StopIteration):
            call.error = argument[0].__name__
            if call.statement is call.last_return:
                call.last_return = None
            if call.error in _STOPPED:
                sys.settrace(None)
            else:
                self._note(f"raises {call.error}")
        elif event == "return":
            self._end_line()
            if argument is not None or not _is_unwinding(frame):
                self._note_branch(0)
                if waiting := _waiting_return(call, has_result=argument is not None):
                    self._begin_line(waiting)
                self._note_result(argument)
            self._calls.pop()
        return True

    def _begin_call(self, frame: FrameType) -> bool:
        code = frame.f_code
        if code.co_name.startswith("<") or not is_own(code, frame.f_globals):
            return False  # A comprehension or a lambda counts as part of its line.
        if not (listing := listing_of(code)):
            return False
        if self._calls:
            self._note(*self._take_printed())
        self.listings[code.co_name] = listing
        self._calls.append(_Call(frame, listing, Variables(frame, listing.names), listing.heading))
        self._begin_line(listing.heading, "call")
        self._end_line()
        return True

    def _begin_line(self, statement: ListedStatement, kind: StepKind = "line") -> None:
        call, depth = self._calls[-1], len(self._calls) - 1
        call.statement = statement
        if statement.returns:
            call.last_return = statement
        call.step = Step(kind, depth, call.frame.f_code.co_name, statement.line, statement.code)
        self.steps.append(call.step)

    def _current_step(self) -> Step:
        """The running line's step. After a helper's steps, the line gets a second one."""
        call = self._calls[-1]
        assert call.step
        if call.step is not self.steps[-1]:
            call.step = Step(
                "back", call.step.depth, call.step.function, call.step.line, call.step.code
            )
            self.steps.append(call.step)
        return call.step

    def _note(self, *notes: str) -> None:
        for note in notes:
            self._current_step().notes.append(note)

    def _end_line(self) -> None:
        changed, shared, work = self._calls[-1].variables.look()
        self._work += work
        if changed:
            self._current_step().changed.update(changed)
        self._note(*self._take_printed())
        for kind, names in shared:
            self._note(f"{' and '.join(names)} {SAME_OBJECT} {kind}")
            if kind == "list":
                self._current_step().same_lists.append(names)

    def _take_printed(self) -> list[str]:
        printed, self._printed = self._printed.removesuffix("\n"), ""
        return [f"prints {show(printed)}"] if printed else []

    def _note_branch(self, next_line: int) -> None:
        statement = self._calls[-1].statement
        if statement.body and not statement.is_with:
            is_for = statement.code.lstrip().startswith("for")
            if next_line not in statement.body:
                self._note("no items left" if is_for else "false")
                self._current_step().skips_block = True
            elif not is_for:
                self._note("true")

    def _note_result(self, value: Any) -> None:
        call = self._calls[-1]
        if _is_generator(call):
            if value is not None:
                self._note(f"yields {show(value)}")
        elif value is not None:
            self._note(f"returns {show(value)}")
            several = type(value) in (tuple, list) and 0 < len(value) <= MAX_RETURNED
            self._current_step().returned = [*map(show, value if several else [value])]
        elif call.statement.returns:
            self._note("returns None")
        else:
            self._note("returns None, because it reached the end with no return")


def _is_generator(call: _Call) -> bool:
    return bool(call.frame.f_code.co_flags & inspect.CO_GENERATOR)


def _leaves(statement: ListedStatement, call: _Call) -> bool:
    """Python goes back to a `with` line as it leaves that block. The student needn't see that."""
    return statement.is_with and call.statement.line in statement.body


def _waiting_return(call: _Call, has_result: bool) -> ListedStatement | None:
    """The `return` that ends this call, if a `finally` block has run since."""
    last = call.last_return
    if not last or last is call.statement or _is_generator(call):
        return None
    # With no result, the line `if done: return` may just have been passed over.
    return last if has_result or last.code.lstrip().startswith("return") else None


def _last_statement(call: _Call, has_result: bool) -> ListedStatement | None:
    """Where a call ended, after we had stopped watching it. None means that we can't tell."""
    last = call.listing.statement_at(call.frame) or call.statement
    if last.returns or not has_result:
        return last
    returns = {each for each in call.listing.statements.values() if each.returns}
    return returns.pop() if len(returns) == 1 else None  # It ended in a `with` or a `finally`.


def _is_unwinding(frame: FrameType) -> bool:
    """Whether an exception ends this call. Python reports that as a return of None."""
    return not dis.opname[frame.f_code.co_code[frame.f_lasti]].startswith("RETURN")
