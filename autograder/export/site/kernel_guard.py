"""Runs as each of the site's kernels starts, to make up for three faults of Python in a browser.

Each thing printed is a message to the page, so an endless loop that prints would freeze the tab.
A browser ends any request after five minutes, upon which `input` returns None.
And a cell's error is sent last of all, which would put a failed check below its own trace.
"""

import asyncio
import builtins
import sys
import time
from collections import deque
from itertools import groupby
from typing import Any

# These limits are for one cell, and start afresh at each `input`.
SENT_ONE_BY_ONE = 300  # Pieces of text. Later ones are sent in batches.
BATCH_SECONDS = 0.5
MAX_CHARACTERS = 200_000
CHARACTERS_PER_DISPLAY = 1_000
SECONDS_PAST_LIMIT = 5
REPLAYED_PIECES = 500
SECONDS_TO_SEND_AN_ERROR = 0.05


class Stopped(KeyboardInterrupt):
    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class Guard:
    """Stands between the cells and the page."""

    def __init__(self) -> None:
        self._recent: deque[str] = deque(maxlen=REPLAYED_PIECES)  # What this cell has shown.
        self._batch: list[tuple[str, str]] = []  # Each piece's stream and text.
        self._held: list[Any] | None = None  # Displays that wait for the cell's error.

    def begin_cell(self, shell: Any) -> None:
        """The kernel connects its own senders before each cell, so step in each time."""
        streams: list[Any] = [sys.stdout, sys.stderr]
        self._publisher = shell.display_pub
        self._send_text = streams[0].publish_stream_callback
        self._send_display = self._publisher.display_data_callback
        self._ask = builtins.input
        for stream in streams:
            stream.publish_stream_callback = self.write
        self._publisher.display_data_callback = self.display
        builtins.input = self.input
        self._recent.clear()
        self._start_afresh()

    def end_cell(self, result: Any) -> None:
        self.send_batch()
        if not result.success:
            self._held = []
            asyncio.get_event_loop().call_later(SECONDS_TO_SEND_AN_ERROR, self._send_held)

    def write(self, stream: str, text: str) -> None:
        if self._has_room(len(text)):
            self._recent.append(text)
            self._batch.append((stream, text))
            self._pieces += 1
            if self._pieces <= SENT_ONE_BY_ONE or time.monotonic() > self._sent_at + BATCH_SECONDS:
                self.send_batch()

    def display(self, *parts: Any) -> None:
        if self._held is not None:
            self._held.append(parts)
        elif self._has_room(CHARACTERS_PER_DISPLAY):
            self.send_batch()
            self._send_display(*parts)

    def input(self, prompt: object = "", /) -> str:
        self.send_batch()
        self._start_afresh()
        asked_at = time.monotonic()
        while (typed := self._ask(str(prompt))) is None:
            if time.monotonic() < asked_at + 1:
                raise Stopped("This browser can't take what you type. Save, and reload the page.")
            # The old box no longer works. Only clearing the output, if it has any, removes it.
            self._send_text("stdout", "\n")
            self._publisher.clear_output()
            self._send_text("stdout", "".join(self._recent))
            asked_at = time.monotonic()
        self._recent.append(f"{prompt}{typed}\n")
        return typed

    def send_batch(self) -> None:
        for stream, pieces in groupby(self._batch, key=lambda piece: piece[0]):
            self._send_text(stream, "".join(text for _, text in pieces))
        self._batch, self._sent_at = [], time.monotonic()

    def _send_held(self) -> None:
        held, self._held = self._held, None
        for parts in held or ():
            self._send_display(*parts)

    def _start_afresh(self) -> None:
        self._pieces = self._characters = 0
        self._cut_at: float | None = None

    def _has_room(self, characters: int) -> bool:
        if self._characters < MAX_CHARACTERS:
            self._characters += max(1, characters)
            return True
        if self._cut_at is None:
            self._cut_at = time.monotonic()
            self._batch.append(("stdout", "\n… That is a lot of output. The rest isn't shown.\n"))
            self.send_batch()
        elif time.monotonic() > self._cut_at + SECONDS_PAST_LIMIT:
            raise Stopped("We stopped this cell, because it kept printing. Does its loop ever end?")
        return False


def guard_each_cell(shell: Any) -> None:
    guard = Guard()
    shell.events.register("pre_run_cell", lambda _: guard.begin_cell(shell))
    shell.events.register("post_run_cell", guard.end_cell)
