"""What a call did, on its way from one process to another."""

from collections.abc import Mapping, Sequence
from typing import Any

from autograder.sandbox.wire import exception_named
from hangman_lab.checks.attempt import Outcome, Problem
from hangman_lab.checks.deadline import TooSlow
from hangman_lab.checks.plain import plain

RAN_OUT = (TooSlow.__name__, MemoryError.__name__)  # After these, a child is of no more use.


def problem_to_data(problem: Problem | None) -> list[Any] | None:
    return [*vars(problem).values()] if problem else None


def problem_from_data(fields: Sequence[Any]) -> Problem:
    kind, message, function, number, line, file = (str(field)[:300] for field in fields)
    return Problem(kind, message, function, int(number), line, file)


def outcome_to_data(did: Outcome) -> list[Any]:
    problem = problem_to_data(did.problem)
    return [did.value, did.arguments, did.keywords, did.printed, problem, did.random]


def outcome_from_data(data: Any) -> Outcome:
    value, arguments, keywords, printed, problem, random = data
    return Outcome(
        plain(value),
        plain(list(arguments)),
        plain(dict(keywords)),
        str(printed),
        problem_from_data(problem) if problem else None,
        bool(random),
    )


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
