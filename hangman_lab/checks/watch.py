"""`watch`: see any call of your own function run, a line at a time."""

import copy
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from html import escape
from itertools import pairwise
from typing import Any

from hangman_lab.checks.attempt import Keyboard, Outcome, Typist, attempt
from hangman_lab.checks.drawing import CELL, WRAPPED, code_html, trace_as_html, trace_as_text
from hangman_lab.checks.showing import show, show_call
from hangman_lab.checks.steps import Step, folded, variables_after
from hangman_lab.checks.tracer import Tracer
from hangman_lab.outline import under_nbgrader

MARKED = "font-weight:bold;background:rgba(128,128,128,0.22)"  # It suits light and dark themes.
LINES_AROUND = 12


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
    person_types = typing is None and not under_nbgrader()
    keyboard = partial(_ask_person, input) if person_types else Typist(list(typing or ()))
    outcome, tracer = record(function, arguments, keywords, keyboard)
    name, problem = getattr(function, "__name__", "function"), outcome.problem
    call = show_call(name, arguments, keywords)
    if problem and problem.kind == NotImplementedError.__name__:
        advice = problem.message or f"{problem.function} isn't written yet."
        print(f"○ Nothing to watch so far: {advice}")
    elif tracer.steps:
        if not under_nbgrader():
            display(Stepper(call, tracer).view)
        steps = folded(tracer.steps)  # Unlike the buttons, this is still there after a reload.
        display({"text/html": trace_as_html(steps), "text/plain": trace_as_text(steps)}, raw=True)
    elif problem and problem.kind == TypeError.__name__:
        print(f"✗ Python couldn't make the call {call}.\n  {problem.message}")
        print(f"  Give watch each argument of {name}, after its name.")
    else:
        print(f"○ {name} isn't a function that you wrote with `def`, so it has no lines to show.")
        print(f"  {problem or 'It returns ' + show(outcome.value)}")


def record(
    function: Callable[..., Any],
    arguments: Sequence[Any] = (),
    keywords: dict[str, Any] | None = None,
    keyboard: Keyboard | None = None,
) -> tuple[Outcome, Tracer]:
    """Make one call on copies of the arguments. The tracer's `steps` aren't folded."""
    with suppress(Exception):  # An open file, for one, can't be copied.
        arguments, keywords = copy.deepcopy((arguments, keywords))
    call, tracer = partial(function, *arguments, **(keywords or {})), Tracer()
    return attempt(call, keyboard=keyboard, tracer=tracer), tracer


def _ask_person(real_input: Callable[[str], str], screen: str) -> str | None:
    try:
        return real_input(screen)
    except (EOFError, NotImplementedError):  # The notebook is being run by a program.
        return None


class Stepper:
    """The code, the variables, and buttons to step through a call."""

    def __init__(self, call: str, tracer: Tracer) -> None:
        import ipywidgets as widgets  # It loads slowly, and the grader has no use for it.

        self.call, self.steps, self.listings = call, tracer.steps, tracer.listings
        self.picture = widgets.HTML()
        targets = {
            "Start": lambda: 0,
            "Back": lambda: self.index - 1,
            "Forward": lambda: self.index + 1,
            "End": lambda: len(self.steps),
            "Next line": self._next_line,
        }
        # No button is ever disabled, as that would drop the keyboard's focus.
        self.buttons = {
            name: widgets.Button(description=name, layout={"width": "7em"}) for name in targets
        }
        for button in self.buttons.values():
            button.on_click(lambda pressed: self._go_to(targets[pressed.description]()))
        self.buttons["Next line"].tooltip = "Go forward without stepping into a helper"
        if not any(step.depth for step in self.steps):
            del self.buttons["Next line"]
        row = widgets.HBox(list(self.buttons.values()), layout={"flex_flow": "row wrap"})
        self.view = widgets.VBox([row, self.picture])  # Buttons first, so that they stay put.
        self._go_to(0)

    def _next_line(self) -> int:
        """The step that finishes another line, after any helpers that it calls."""
        steps, depth = self.steps, self.steps[self.index].depth
        later = [i for i in range(self.index + 1, len(steps)) if steps[i].depth <= depth]
        for index, following in pairwise(later):
            if steps[following].kind != "back":
                return index
        return later[-1] if later else len(steps)

    def _go_to(self, index: int) -> None:
        self.index: int = max(0, min(index, len(self.steps) - 1))
        step = self.steps[self.index]
        self.picture.value = (
            '<div class="hangman-watch" style="line-height:1.5;color:var(--jp-ui-font-color1)">'
            f'<div>{code_html(self.call)}</div><div role="status">{self._story(step)}</div>'
            '<div style="display:flex;flex-wrap:wrap;gap:8px 32px;margin-top:6px">'
            f"<div>{self._code(step)}</div><div>{self._variables(step)}</div></div></div>"
        )

    def _story(self, step: Step) -> str:
        happened = {
            "call": f"{step.function} starts",
            "line": f"line {step.line} has run",
            "back": f"back in line {step.line} of {step.function}",
            "gap": f"{step.code}, too many to show",
        }[step.kind]
        following = self.steps[self.index + 1 : self.index + 2]
        if following and following[0].depth > step.depth and step.kind == "line":
            happened = f"line {step.line} calls {following[0].function}"
        notes = "".join(f" · <b>{escape(note)}</b>" for note in step.notes)
        return f"Step {self.index + 1} of {len(self.steps)}: {escape(happened)}{notes}"

    def _code(self, step: Step) -> str:
        lines = self.listings[step.function].lines
        first = max(min(lines, default=0), step.line - LINES_AROUND)
        rows = []
        for number, text in lines.items():
            if first <= number <= first + 2 * LINES_AROUND:
                arrow, style = ("→", MARKED) if number == step.line else (" ", "")
                rows.append(f'<div style="{style}">{code_html(f"{arrow}{number:3}  {text}")}</div>')
        return "".join(rows)

    def _variables(self, step: Step) -> str:
        rows = [
            f'<tr style="{MARKED if name in step.changed else ""}">'
            f'<th scope="row" style="{CELL};font-weight:inherit">{code_html(name)}</th>'
            f'<td style="{CELL};{WRAPPED}">{code_html(value)}</td></tr>'
            for name, value in variables_after(self.steps[: self.index + 1], step.depth).items()
        ]
        table = f'<table aria-label="Variables">{"".join(rows)}</table>'
        return table if rows else ""
