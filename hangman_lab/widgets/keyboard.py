"""Letter buttons and a box to type in. Both give one character at a time."""

from collections import Counter
from collections.abc import Callable, Container, Iterable
from string import ascii_lowercase
from typing import Any

import ipywidgets

from hangman_lab.widgets.frame import row

MAX_PASTED = 26


class Keyboard:
    """Calls `press` with each character. It returns whether to go on with any others typed."""

    def __init__(self, press: Callable[[str], bool]) -> None:
        self.press = press
        self.unused = set(ascii_lowercase)
        self.keys = {letter: self._key(letter) for letter in ascii_lowercase}
        self.box = ipywidgets.Text(description="Type a letter", placeholder="click here")
        self.box.add_class("hm-typing").observe(self._typed, "value")
        self.widget = row("hm-keyboard", self.box, row("hm-keys", *self.keys.values()))

    def mark(self, guessed: Iterable[str], hits: Container[str]) -> None:
        """Mark the `guessed` letters' buttons as hits or misses, and free the others."""
        marks = {letter: "hit" if letter in hits else "miss" for letter in guessed}
        self.unused = set(self.keys).difference(marks)
        for letter, key in self.keys.items():
            mark = marks.get(letter)
            with key.hold_sync():
                key.tooltip = f"{letter}, a {mark}" if mark else letter
                key.button_style = {"hit": "success", "miss": "danger", None: ""}[mark]

    def refusal(self, text: str) -> str:
        """What to say of a key that isn't one of the unused letters."""
        if text.casefold() in self.keys:
            return f"You have tried “{text.casefold()}” already. That costs nothing: try another."
        return f"“{text}” isn't a letter from a to z. That costs nothing: try again."

    def clear_typing(self) -> None:
        self.box.value = ""

    def _key(self, letter: str) -> Any:
        key = ipywidgets.Button(description=letter, tooltip=letter).add_class("hm-key")
        key.on_click(lambda _: self.press(letter))
        return key

    def _typed(self, change: Any) -> None:
        # Emptying the box after each letter would race with quick typing, so find what is new.
        before = Counter(change.old)
        fresh = []
        for character in change.new:
            before[character] -= 1
            if before[character] < 0 and not character.isspace():
                fresh.append(character)
        for character in fresh[:MAX_PASTED]:
            if not self.press(character):
                break
