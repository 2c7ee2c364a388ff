"""`watch`: see any call of your own function run, a line at a time."""

import copy
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from hangman_lab.checks.attempt import Keyboard, Outcome, attempt
from hangman_lab.checks.drawing import trace_as_html, trace_as_text
from hangman_lab.checks.folding import folded
from hangman_lab.checks.showing import show, show_call
from hangman_lab.checks.tracer import Tracer
from hangman_lab.outline import under_nbgrader


def watch(
    function: Callable[..., Any],
    /,
    *arguments: Any,
    typing: Sequence[str] | None = None,
    **keywords: Any,
) -> None:
    """Call `function` on copies of the arguments, and step through what it did.

        watch(find_positions, "o", "too")

    If it calls `input`, it gets the texts in `typing`. Without those, you type.
    """
    from IPython.display import display

    if not callable(function):
        print(f"○ watch needs a function, and got {show(function)}.")
        print('  Give its name, and then its arguments: watch(my_function, "a", 3)')
        return
    outcome, tracer = record(function, arguments, keywords, _keyboard(typing))
    name = getattr(function, "__name__", "function")
    if outcome.problem and outcome.problem.kind == NotImplementedError.__name__:
        advice = outcome.problem.message or f"{outcome.problem.function} isn't written yet."
        print(f"○ Nothing to watch so far: {advice}")
    elif not tracer.steps and outcome.problem and outcome.problem.kind == TypeError.__name__:
        print(f"✗ Python couldn't make the call {show_call(name, arguments, keywords)}.")
        print(f"  {outcome.problem.message}")
        print(f"  Give watch each argument of {name}, after its name.")
    elif not tracer.steps:
        print(f"○ {name} isn't a function that you wrote with `def`, so it has no lines to show.")
        print(f"  {outcome.problem or 'It returns ' + show(outcome.value)}")
    else:
        if not under_nbgrader():
            from hangman_lab.checks.stepper import Stepper

            display(Stepper(show_call(name, arguments, keywords), tracer).view)
        steps = folded(tracer.steps)  # Unlike the buttons, this is still there after a reload.
        display({"text/html": trace_as_html(steps), "text/plain": trace_as_text(steps)}, raw=True)


def record(
    function: Callable[..., Any],
    arguments: Sequence[Any] = (),
    keywords: dict[str, Any] | None = None,
    keyboard: Keyboard | None = None,
) -> tuple[Outcome, Tracer]:
    """Make one call on copies of the arguments. The tracer's `steps` aren't folded."""
    given, named = _copied((arguments, keywords or {}))
    tracer = Tracer()
    return attempt(partial(function, *given, **named), keyboard=keyboard, tracer=tracer), tracer


def _copied(value: Any) -> Any:
    try:
        return copy.deepcopy(value)
    except Exception:  # An open file, for one, can't be copied.
        return value


def _keyboard(typing: Sequence[str] | None) -> Keyboard:
    left, ask_person = iter(typing or ()), input

    def answer(screen: str) -> str | None:
        if typing is not None or under_nbgrader():
            return next(left, None)
        try:
            return ask_person(screen)
        except (EOFError, NotImplementedError):  # The notebook is being run by a program.
            return None

    return answer
