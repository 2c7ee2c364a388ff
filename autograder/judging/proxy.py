"""What a task's name is bound to while a test cell runs."""

from collections.abc import Mapping, Sequence
from typing import Any

from autograder.sandbox.remote import Remote
from autograder.sandbox.wire import exception_named
from hangman_lab.checks.attempt import Keyboard, Outcome, RemoteFunction


class Proxy(RemoteFunction):
    """Acts as the student's function, for `check` and for a plain `assert` alike."""

    def __init__(self, task: str, remote: Remote) -> None:
        self.__name__, self.remote = task, remote

    def attempt(
        self, arguments: Sequence[Any], keywords: Mapping[str, Any], keyboard: Keyboard | None
    ) -> Outcome:
        return self.remote.call(self.__name__, arguments, keywords, keyboard)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        outcome = self.attempt(arguments, keywords, _own_keyboard)
        print(outcome.printed, end="")
        if outcome.problem:
            raise exception_named(outcome.problem.kind, str(outcome.problem))
        after = [*outcome.arguments, *map(outcome.keywords.get, keywords)]
        for ours, theirs in zip([*arguments, *keywords.values()], after, strict=False):
            _copy_changes(ours, theirs)
        return outcome.value


def _copy_changes(ours: Any, theirs: Any) -> None:
    """Change the test's argument as the function changed its copy."""
    if isinstance(ours, (list, dict, set)) and type(theirs) is type(ours) and ours != theirs:
        ours.clear()
        ours.extend(theirs) if isinstance(ours, list) else ours.update(theirs)


def _own_keyboard(screen: str) -> str | None:
    """Pass the student's `input` to whatever the test has put in place of ours."""
    print(screen, end="")
    try:
        return input("")
    except (EOFError, StopIteration, IndexError):
        return None
