"""Run a student's code again, and their checks, without showing or changing anything."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from types import CodeType
from typing import Any, Literal, TypeVar

from hangman_lab.checks.attempt import pretend_console
from hangman_lab.checks.deadline import Deadline, Stop
from hangman_lab.checks.file_guard import files_guarded
from hangman_lab.checks.memory_guard import memory_guarded
from hangman_lab.checks.setting import checking, current
from hangman_lab.outline import required_outline

T = TypeVar("T")
# "waiting" is for a task that uses a failing one, and "endless" for one that had to be stopped.
TaskState = Literal["passed", "not started", "waiting", "wrong", "endless"]


def quietly(action: Callable[[], T], names: dict[str, Any], seconds: float) -> T | None:
    """Call `action`, which runs the student's functions in `names`, and undo what they did.

    Nothing is printed, and their variables and files are left as they were. The result is None
    if `action` took more than `seconds`, or if any call inside it had to be stopped.
    """
    deadline = Deadline(seconds, current().clock)
    try:
        with no_effects(names), pretend_console(deadline):
            result = deadline.run(action)
    except (Stop, SystemExit):
        return None
    return None if deadline.saw_timeout else result


def task_states(
    names: dict[str, Any], tasks: Iterable[str] | None = None
) -> Iterator[tuple[str, TaskState]]:
    """How each of `tasks` does on its visible checks now, in the course's order. None means all.

    A task is checked only when its turn comes, so it is cheap to stop at the first that fails.
    """
    outline = current().outline
    wanted = set(outline.tasks if tasks is None else tasks)
    for task in outline.tasks:
        if task in wanted:
            yield task, state_of_checks(outline.checks.get(task, []), names)


def passes(task: str, names: dict[str, Any]) -> bool:
    """Whether this is one of the course's tasks, and passes all its visible checks now."""
    with checking(verdict_only=True):
        return dict(task_states(names, [task])).get(task) == "passed"


def ready(*tasks: str) -> bool:
    """For an example's cell: whether these tasks all pass. If not, say which it waits for."""
    outline, names = required_outline(), sys._getframe(1).f_globals
    if unknown := [task for task in tasks if task not in outline.tasks]:
        raise ValueError(f"This cell waits for {unknown[0]}, but there is no task of that name.")
    waiting = [task for task in tasks if not passes(task, names)]
    if waiting:
        print(f"◔ This example is waiting for {', '.join(waiting)}.")
        print("  Run it again once the checks pass.")
    return not waiting


def state_of_checks(sources: Iterable[str], names: dict[str, Any]) -> TaskState:
    """The state of the first of these test cells that doesn't pass. Their effects are undone."""
    with no_effects(names):
        states = (state_of_check(source, names) for source in sources)
        return next((state for state in states if state != "passed"), "passed")


def state_of_check(source: str, names: dict[str, Any]) -> TaskState:
    deadline = Deadline(current().seconds, current().clock, patient=True)
    with checking(explains=False):
        failure = failure_of(source, names, deadline)
    state: TaskState = getattr(failure, "state", "wrong") if failure else "passed"
    return "endless" if state == "wrong" and deadline.saw_timeout else state


def failure_of(
    source: str, names: dict[str, Any], deadline: Deadline | None = None
) -> Exception | None:
    """Run one test cell, effects and all. Even a plain `assert` on the task has a deadline."""
    deadline = deadline or Deadline(current().seconds, current().clock, patient=True)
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


@contextmanager
def no_effects(names: dict[str, Any]) -> Iterator[None]:
    """What the student's functions in `names` do inside this is undone at the end."""
    with files_guarded(), memory_guarded(names):
        yield
