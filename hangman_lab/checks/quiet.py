"""Run a task's visible checks without showing anything."""

from functools import lru_cache, partial
from types import CodeType
from typing import Any

from hangman_lab.checks.attempt import pretend_console
from hangman_lab.checks.deadline import Deadline, Stop
from hangman_lab.checks.setting import checking, current
from hangman_lab.outline import Outline


def first_failure(task: str, names: dict[str, Any], outline: Outline) -> Exception | None:
    """The first failure among the task's visible checks, on the functions in `names`."""
    with checking(outline=outline, explains=False):
        failures = (failure_of(source, names) for source in outline.checks.get(task, []))
        return next(filter(None, failures), None)


def failure_of(source: str, names: dict[str, Any]) -> Exception | None:
    """Run one test cell. Even a plain `assert` that calls the task has a deadline."""
    deadline = Deadline(current().seconds, current().clock, patient=True)
    try:
        with pretend_console(deadline):
            deadline.run(partial(exec, compiled(source), {**names, "__name__": "checks"}))
    except Exception as error:
        return error
    except (Stop, SystemExit) as error:
        return RuntimeError(f"The check was stopped by {type(error).__name__}.")
    return None


@lru_cache(maxsize=256)
def compiled(source: str) -> CodeType:
    return compile(source, "<check>", "exec")
