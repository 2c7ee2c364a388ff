"""The widget that `watch` shows: the code, the variables, and buttons to step through a call."""

from html import escape

import ipywidgets as widgets

from hangman_lab.checks.drawing import CELL, WRAPPED, code_html
from hangman_lab.checks.steps import Step, variables_after
from hangman_lab.checks.tracer import Tracer

MARKED = "font-weight:bold;background:rgba(128,128,128,0.22)"  # It suits light and dark themes.
LINES_AROUND = 12


class Stepper:
    def __init__(self, call: str, tracer: Tracer) -> None:
        self.call, self.steps, self.listings = call, tracer.steps, tracer.listings
        self.index = 0
        self.picture = widgets.HTML()
        moves = {"Start": -len(self.steps), "Back": -1, "Forward": 1, "End": len(self.steps)}
        self.buttons = {name: self._button(name, by) for name, by in moves.items()}
        if any(step.depth for step in self.steps):
            self.buttons["Next line"] = self._button("Next line", None)
            self.buttons["Next line"].tooltip = "Go forward without stepping into a helper"
        row = widgets.HBox(list(self.buttons.values()), layout={"flex_flow": "row wrap"})
        self.view = widgets.VBox([row, self.picture])  # Buttons first, so that they stay put.
        self.move(0)

    def _button(self, name: str, by: int | None) -> widgets.Button:
        # None is ever disabled, as that would drop the keyboard's focus.
        button = widgets.Button(description=name, layout={"width": "7em"})
        button.on_click(lambda _: self.move(self._to_next_line() if by is None else by))
        return button

    def _to_next_line(self) -> int:
        """How many steps it takes to finish another line, passing over the helpers it calls."""
        steps, depth = self.steps, self.steps[self.index].depth
        for index in range(self.index + 1, len(steps) - 1):
            if steps[index].depth <= depth and not self._goes_on_later(index):
                return index - self.index
        return len(steps)

    def _goes_on_later(self, index: int) -> bool:
        later = (step for step in self.steps[index + 1 :] if step.depth <= self.steps[index].depth)
        return next((step.kind == "back" for step in later), False)

    def move(self, by: int) -> None:
        self.index = max(0, min(self.index + by, len(self.steps) - 1))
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
            for name, value in variables_after(self.steps, self.index).items()
        ]
        table = f'<table aria-label="Variables">{"".join(rows)}</table>'
        return table if rows else ""
