"""Messages between the judge and a child: lines of JSON that carry plain data, never code."""

import builtins
import json
from collections.abc import Callable, Mapping, Sequence
from typing import IO, Any

from autograder.course.errors import MachineFault
from hangman_lab.checks.attempt import Outcome, Problem
from hangman_lab.checks.deadline import TooSlow
from hangman_lab.checks.plain import Opaque, plain

RAN_OUT = (TooSlow.__name__, MemoryError.__name__)  # After these, a child is of no more use.
MAX_MESSAGE_BYTES = 16_000_000
_ATOMS = frozenset({str, int, bool, type(None)})
_SEQUENCES: dict[str, Callable[[Any], Any]] = {"tuple": tuple, "set": set, "frozenset": frozenset}


class Hangup(Exception):
    """The other side has gone, or sent something that isn't a message."""


def encode(value: Any) -> Any:
    """Plain data as JSON. An object is always a tag, so tuples, sets and odd keys survive."""
    if isinstance(value, list):
        return [item if type(item) in _ATOMS else encode(item) for item in value]
    if isinstance(value, dict):
        return {"dict": [[encode(key), encode(item)] for key, item in value.items()]}
    if isinstance(value, (tuple, set, frozenset)):
        return {type(value).__name__: encode(list(value))}
    return {"opaque": value.type_name} if isinstance(value, Opaque) else value


def _decode(tagged: dict[str, Any]) -> Any:
    ((tag, content),) = tagged.items()
    if tag == "opaque":
        return Opaque(str(content)[:100])
    return dict(content) if tag == "dict" else _SEQUENCES[tag](content)


_ENCODER, _DECODER = json.JSONEncoder(check_circular=False), json.JSONDecoder(object_hook=_decode)


class Channel:
    """One end of the connection. Each message is a kind, then its content."""

    def __init__(self, reader: IO[bytes], writer: IO[bytes]) -> None:
        self.reader, self.writer = reader, writer

    def send(self, *message: Any) -> None:
        text = _ENCODER.encode(encode(list(message)))
        try:
            self.writer.write(text.encode() + b"\n")
            self.writer.flush()
        except OSError as error:
            raise Hangup from error

    def receive(self) -> list[Any]:
        try:
            kind, *content = _DECODER.decode(self.reader.readline(MAX_MESSAGE_BYTES).decode())
        except (OSError, ValueError, TypeError, KeyError, RecursionError) as error:
            raise Hangup from error
        return [kind, *content]

    def answer(self, function: Callable[..., Any], arguments: Sequence[Any], keywords: Any) -> None:
        """Call a function for the other side, and send back its result or its error."""
        try:
            result = plain(function(*arguments, **keywords))
        except MachineFault:
            raise
        except Exception as error:
            self.send("raised", type(error).__name__, str(error))
        else:
            self.send("returned", result)


def exception_named(kind: str, message: str) -> Exception:
    """The built-in exception of that name, so that an `except` on this side catches it."""
    known = getattr(builtins, kind, None)
    ordinary = isinstance(known, type) and issubclass(known, Exception)
    if ordinary and not kind.startswith(("Unicode", "ExceptionGroup")):  # Those need more parts.
        return known(message)  # type: ignore[misc,no-any-return]
    return RuntimeError(message)


def problem_to_data(problem: Problem | None) -> list[Any] | None:
    return [*vars(problem).values()] if problem else None


def problem_from_data(fields: Sequence[Any]) -> Problem:
    kind, message, function, number, line, file = (str(field)[:300] for field in fields)
    return Problem(kind, message, function, int(number), line, file)


def outcome_to_data(did: Outcome, given: list[Any]) -> list[Any]:
    """`given` holds the call's arguments and keywords. They go back only if they have changed."""
    after = [did.arguments, did.keywords]
    changed = None if after == given else after
    return [did.value, changed, did.printed, problem_to_data(did.problem), did.random]


def outcome_from_data(data: Any, given: list[Any]) -> Outcome:
    value, changed, printed, problem, random = data
    arguments, keywords = given if changed is None else plain(changed)
    problem = problem_from_data(problem) if problem else None
    return Outcome(plain(value), [*arguments], {**keywords}, str(printed), problem, bool(random))


def act_out(outcome: Outcome, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> Any:
    """Do here what the call did over there: print, change the arguments, and return or raise."""
    print(outcome.printed, end="")
    if outcome.problem:
        raise exception_named(outcome.problem.kind, str(outcome.problem))
    after: list[Any] = [*outcome.arguments, *map(outcome.keywords.get, keywords)]
    for ours, theirs in zip([*arguments, *keywords.values()], after, strict=False):
        if isinstance(ours, (list, dict, set)) and type(theirs) is type(ours) and ours != theirs:
            ours.clear()
            ours.extend(theirs) if isinstance(ours, list) else ours.update(theirs)
    return outcome.value
