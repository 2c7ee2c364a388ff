"""Record what the student's own code does in one call, a line at a time.

The tracer only looks. It runs none of the student's methods, and once it has seen enough it
switches itself off, so that the rest of the call runs at full speed.
"""

import dis
import inspect
import sys
from types import FrameType
from typing import Any

from hangman_lab.checks.listing import ListedStatement, Listing, listing_of
from hangman_lab.checks.own_code import is_own
from hangman_lab.checks.showing import MAX_SHOWN, show
from hangman_lab.checks.steps import Step, StepKind

MAX_STEPS = 1000
MAX_DEPTH = 12
MAX_RETURNED = 5  # A longer tuple or list is one value, and not several.
MAX_WORK = 150_000  # Characters of the values looked at, and EVENT_WORK for each event.
EVENT_WORK = 10
STOPPED = {
    "TooSlow": "still running here when we stopped it",
    "NoMoreInput": "waits for more typing",
}
FIXED = (str, int, float, bool, type(None))
CHANGEABLE: dict[type, str] = {list: "list", dict: "dictionary", set: "set"}
Shared = tuple[str, list[str]]  # Such as ("list", ["a", "b"]), for two names of one list.


class _Call:
    """A function that is running, and what the trace has said about it so far."""

    def __init__(self, frame: FrameType, listing: Listing) -> None:
        self.frame, self.listing, self.statement = frame, listing, listing.heading
        self.is_generator = bool(frame.f_code.co_flags & inspect.CO_GENERATOR)
        self.raising = False  # Whether an exception is passing through.
        self.last_return: ListedStatement | None = None  # A `finally` block may run after it.
        self.shown: dict[str, str] = {}
        self.fixed: dict[str, Any] = {}  # While a name keeps one of these values, it needs no look.
        self.shared: list[Shared] = []

    def variables(self) -> dict[str, Any]:
        """The function's own variables, and the data from outside that it mentions."""
        variables, outside = dict(self.frame.f_locals), self.frame.f_globals
        for name in self.listing.outside_names:
            if name in outside and issubclass(type(outside[name]), (*FIXED, *CHANGEABLE, tuple)):
                variables.setdefault(name, outside[name])
        return variables

    def moves_to(self, statement: ListedStatement) -> bool:
        """Python goes back to a `with` line as it leaves that block. That is no new step."""
        leaves_block = statement.keyword == "with" and self.statement.line in statement.body
        return statement is not self.statement and not leaves_block

    def waiting_return(self, has_result: bool) -> ListedStatement | None:
        """The `return` that ends this call, if a `finally` block has run since."""
        last = self.last_return
        if not last or last is self.statement or self.is_generator:
            return None
        # With no result, the line `if done: return` may just have been passed over.
        return last if has_result or last.keyword == "return" else None

    def last_statement(self, has_result: bool) -> ListedStatement | None:
        """Where the call ended, after we had stopped watching it. None if we can't tell."""
        last = self.listing.statement_at(self.frame) or self.statement
        if last.returns or not has_result:
            return last
        returns = {each for each in self.listing.statements.values() if each.returns}
        return returns.pop() if len(returns) == 1 else None  # It ended in a `with` or a `finally`.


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
            self._note_printed()
            self._note(f"reads {show(text)}").reads_input = True

    def finish(self, value: Any, error: str) -> None:
        """Say how the call ended, if the tracer didn't see that."""
        if not self._calls:
            return
        if self._gave_up:
            if (self.steps[-1].kind, self.steps[-1].depth) == ("line", len(self._calls) - 1):
                self.steps.pop()  # We didn't see what this line did.
            del self._calls[1:]
            self._printed = ""
            self.steps.append(Step("gap", 0, self._calls[0].frame.f_code.co_name, 0, "more steps"))
            if last := self._calls[0].last_statement(has_result=value is not None):
                self._begin_line(last)
        self._end_line()
        if error:
            self._note(STOPPED.get(error, f"stops with {error}"))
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
        """Record one of Python's events, and say whether we want more from this frame."""
        if event == "call":
            return self._begin_call(frame)
        if not self._calls or (call := self._calls[-1]).frame is not frame:
            return False
        if event == "line":
            if (statement := call.listing.statement_at(frame)) and call.moves_to(statement):
                self._end_line()
                if not call.raising:
                    self._note_branch(statement.line)
                self._begin_line(statement)
        elif event == "exception" and not issubclass(argument[0], StopIteration):
            call.raising, error = True, argument[0].__name__
            if call.statement is call.last_return:
                call.last_return = None
            if error in STOPPED:
                sys.settrace(None)
            else:
                self._note(f"raises {error}")
        elif event == "return":
            self._end_line()
            if argument is not None or not _is_unwinding(frame):
                self._note_branch(next_line=0)
                if waiting := call.waiting_return(has_result=argument is not None):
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
            self._note_printed()
        self.listings[code.co_name] = listing
        self._calls.append(_Call(frame, listing))
        self._begin_line(listing.heading, "call")
        self._end_line()
        step, parameters = self.steps[-1], code.co_varnames[: code.co_argcount]
        step.arguments = [step.changed.get(name, "…") for name in parameters]
        return True

    def _begin_line(self, statement: ListedStatement, kind: StepKind = "line") -> None:
        call, depth = self._calls[-1], len(self._calls) - 1
        call.statement = statement
        if kind == "line":
            call.raising = False
            call.last_return = statement if statement.returns else call.last_return
        function = call.frame.f_code.co_name
        self.steps.append(Step(kind, depth, function, statement.line, statement.code))

    def _end_line(self) -> None:
        """Note what the line printed, the new values, and the lists that it gave a second name."""
        self._note_printed()
        call = self._calls[-1]
        variables = call.variables()
        for name, value in variables.items():
            if name not in call.fixed or call.fixed[name] is not value:
                text = show(value)
                self._work += len(text)
                if call.shown.get(name) != text:
                    call.shown[name] = self._current_step().changed[name] = text
        call.fixed = {name: value for name, value in variables.items() if type(value) in FIXED}
        before, call.shared = call.shared, _with_several_names(variables)
        for kind, names in call.shared:
            if (kind, names) not in before:
                step = self._note(f"{' and '.join(names)} are names for the same {kind}")
                if kind == "list":
                    step.same_lists.append(names)

    def _current_step(self) -> Step:
        """The running line's step. After a helper's steps, the line gets a second one."""
        if self.steps[-1].depth >= len(self._calls):
            self._begin_line(self._calls[-1].statement, "back")
        return self.steps[-1]

    def _note(self, note: str) -> Step:
        step = self._current_step()
        step.notes.append(note)
        return step

    def _note_printed(self) -> None:
        printed, self._printed = self._printed.removesuffix("\n"), ""
        if printed:
            self._note(f"prints {show(printed)}")

    def _note_branch(self, next_line: int) -> None:
        statement = self._calls[-1].statement
        if statement.body and statement.keyword != "with":
            is_for = statement.keyword == "for"
            if next_line not in statement.body:
                self._note("no items left" if is_for else "false").skips_block = True
            elif not is_for:
                self._note("true")

    def _note_result(self, value: Any) -> None:
        call = self._calls[-1]
        if call.is_generator:
            if value is not None:
                self._note(f"yields {show(value)}")
        elif value is not None:
            several = type(value) in (tuple, list) and 0 < len(value) <= MAX_RETURNED
            values = value if several else [value]
            self._note(f"returns {show(value)}").returned = list(map(show, values))
        elif call.statement.returns:
            self._note("returns None")
        else:
            self._note("returns None, because it reached the end with no return")


def _with_several_names(variables: dict[str, Any]) -> list[Shared]:
    names: dict[int, Shared] = {}
    for name, value in variables.items():
        if kind := CHANGEABLE.get(type(value)):
            names.setdefault(id(value), (kind, []))[1].append(name)
    return [(kind, same) for kind, same in names.values() if len(same) > 1]


def _is_unwinding(frame: FrameType) -> bool:
    """Whether an exception ends this call. Python reports that as a return of None."""
    return not dis.opname[frame.f_code.co_code[frame.f_lasti]].startswith("RETURN")
