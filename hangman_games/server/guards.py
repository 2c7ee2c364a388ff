"""What a request may hold, and how often an address may start a game."""

import time
import unicodedata
from collections import Counter
from math import ceil
from threading import Lock

from fastapi import HTTPException
from starlette.datastructures import QueryParams

from hangman_games.errors import GameError

MAX_VALUE_LENGTH = 500
MAX_NAME_LENGTH = 60

_DIRECTION_OVERRIDES = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def checked_values(query: QueryParams) -> dict[str, str]:
    """The protocol's values in a query. Any others are ignored."""
    values: dict[str, str] = {}
    for key, value in query.multi_items():
        if key in ("token", "guess", "name", "code"):
            if key in values:
                raise GameError(f"The request has more than one {key}. Send just one.")
            longest = MAX_NAME_LENGTH if key == "name" else MAX_VALUE_LENGTH
            if len(value) > longest:
                raise GameError(f"The {key} is over {longest} characters. Send a shorter one.")
            values[key] = value
    return values


def checked_name(typed: str) -> str | None:
    """The name as the leaderboard shows it, or None for a blank one."""
    # Composing accents lengthens a few rare characters, hence the cut.
    name = " ".join(unicodedata.normalize("NFC", typed)[:MAX_NAME_LENGTH].split())
    if any(unicodedata.category(c) == "Cc" or c in _DIRECTION_OVERRIDES for c in name):
        raise GameError("The name has a control character in it. Type it as plain text.")
    return name or None


class NewGameLimit:
    """Counts each address's new games, and forgets them all every minute."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._minute_ends = time.monotonic()
        self._started: Counter[str] = Counter()
        self._lock = Lock()

    def admit(self, address: str) -> None:
        with self._lock:
            now = time.monotonic()
            if now >= self._minute_ends:
                self._minute_ends = now + 60
                self._started.clear()
            if self._started[address] >= self._per_minute:
                wait = ceil(self._minute_ends - now)
                raise HTTPException(
                    429,
                    f"Your address has started {self._per_minute} games in a minute, which is "
                    f"the limit. Try again in {wait} s.",
                    headers={"Retry-After": str(wait)},
                )
            self._started[address] += 1
