"""The frame around every widget: its look, its news, and one way to take a turn."""

import sys
from collections.abc import Callable, Mapping
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets
from IPython.display import display

from hangman_lab.outline import under_nbgrader
from hangman_lab.widgets.rehearsal import note_fault, note_widget
from hangman_lab.widgets.student import Fault, Student, Unwritten

PRINTED_LINES = 12
PRINTED_WIDTH = 200


def html(style: str) -> Any:
    """An empty part that holds HTML, with a class from style.css."""
    return ipywidgets.HTML().add_class(style)


def row(style: str, *children: Any) -> Any:
    return ipywidgets.Box(children).add_class("hm-row").add_class(style)


def counted(count: int, noun: str, plural: str = "") -> str:
    """`1 word`, `2 words`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def show_card(body: str, text: str) -> None:
    """Show HTML in a card with no controls, which a saved notebook keeps. `text` says the same."""
    card = f'<div class="hm-frame"><style>{_read("style.css")}</style>{body}</div>'
    display({"text/html": card, "text/plain": text}, raw=True)


def _read(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


class _Card(ipywidgets.VBox):  # type: ignore[misc]
    def __repr__(self) -> str:
        return "Run this cell to start the widget."  # What a reopened notebook keeps of it.


class Frame:
    """A widget's card. Subclass it, put `news` and `report` among the parts, and act in `turn`.

    Never disable or remove a control: that drops the focus, and the next key edits the notebook.
    """

    def __init__(self, title: str, names: Mapping[str, Any]) -> None:
        self.title = title
        self.student = Student(names)
        self.news = html("hm-news").add_class("hm-live")
        self.report = html("hm-report").add_class("hm-live")
        self.card = _Card().add_class("hm-frame")

    def lay_out(self, controls: list[Any], *parts: Any) -> None:
        """Put the title and `controls` at the top of the card, and `parts` below."""
        style, script = _read("style.css"), _read("frame.js")
        # An HTML widget ignores <script>, but a <style> may have a handler.
        title = html("hm-title")
        title.value = f'<style onload="{escape(script)}">{style}</style><b>{escape(self.title)}</b>'
        self.card.children = [row("hm-head", title, row("hm-controls", *controls)), *parts]

    def show(self) -> None:
        note_widget(self)
        display(self.card)

    def rehearse(self) -> None:
        """Use the controls as a student would, so that the build sees every task called."""

    def say(self, news: str, tone: str = "plain", unseen: str = "") -> None:
        """Show and announce `news`. A screen reader also hears `unseen`, such as the board.

        The tones are "plain", "good" and "bad". They only add colour.
        """
        self.news.value = (
            f'<p class="hm-{tone}">{escape(news)}'
            f'<span class="hm-unseen"> {escape(unseen)}</span></p>'
        )

    def turn(self, action: Callable[..., object], *arguments: Any) -> bool:
        """Run an action that calls `self.student`, and show any fault. Return whether it ended."""
        self.student.begin_turn()
        try:
            action(*arguments)
        except Fault as fault:
            note_fault(fault)
            tone = "plain" if isinstance(fault, Unwritten) else "bad"
            self.say(fault.headline, tone)
            details = f'<pre class="hm-{tone}">{escape(fault.details)}</pre>'
            self.report.value = (details if fault.details else "") + self._remarks(fault)
            return False
        self.report.value = self._remarks()
        return True

    def button(self, label: str, action: Callable[[], object]) -> Any:
        """A button that runs `action` as a turn."""
        button = ipywidgets.Button(description=label).add_class("hm-button")
        button.on_click(lambda _: self.turn(action))
        return button

    def menu(self, label: str, options: Any, value: Any, action: Callable[[], object]) -> Any:
        """A drop-down list whose changes run `action` as a turn."""
        menu = ipywidgets.Dropdown(description=label, options=options, value=value)
        menu.observe(lambda _: self.turn(action), "value")
        return menu.add_class("hm-menu")

    def switch(self, label: str, action: Callable[[], object]) -> Any:
        """An on-off switch whose changes run `action` as a turn."""
        switch = ipywidgets.Checkbox(description=label, indent=False)
        switch.observe(lambda _: self.turn(action), "value")
        return switch.add_class("hm-switch")

    def _remarks(self, said: Fault | None = None) -> str:
        """Any task that fails its checks, and what the student's code printed in this turn."""
        blocks = []
        if warning := self.student.warning(said):
            note_fault(warning)
            headline, details = escape(warning.headline), escape(warning.details)
            blocks.append(f'<p class="hm-bad"><b>{headline}</b> {details}</p>')
        for task, printed in self.student.printed.items():
            lines = printed.splitlines()
            kept = [line[:PRINTED_WIDTH] for line in lines[:PRINTED_LINES]]
            if len(lines) > PRINTED_LINES:
                kept.append("…")
            text = "\n".join(kept)
            blocks.append(f"<pre><b>{task} printed:</b>\n{escape(text)}</pre>")
        return "".join(blocks)


def launch(widget: Callable[..., Frame], *arguments: Any) -> None:
    """Show `widget(names, *arguments)`, with the names of the notebook that called our caller."""
    if not under_nbgrader():
        widget(sys._getframe(2).f_globals, *arguments).show()
