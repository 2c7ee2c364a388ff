"""Candidates for the article's player from the Datamuse API (https://www.datamuse.com/api/)."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from time import sleep

from pydantic import BaseModel, RootModel

from hangman_games.errors import GameError
from hangman_games.players.article import TOP_WORDS, Candidates, Lookup, matcher
from hangman_games.players.view import BLANK
from hangman_games.players.web import Endpoint, Unavailable

DATAMUSE = "https://api.datamuse.com"
MOST_RESULTS = 1000  # Datamuse's own limit. It doesn't rank by frequency, so ask for them all.
RETRY_PAUSES = (0.5, 1.0)
LONGEST_PAUSE = 10.0


class Entry(BaseModel):
    word: str
    tags: list[str] = []

    @property
    def frequency(self) -> float:
        found = (re.fullmatch(r"f:([0-9]+\.?[0-9]*)", tag) for tag in self.tags)
        return next((float(match[1]) for match in found if match), 0.0)


@contextmanager
def datamuse_lookup(base: str = DATAMUSE) -> Iterator[Lookup]:
    key = os.environ.get("DATAMUSE_API_KEY", "").strip()
    credentials = {os.environ.get("DATAMUSE_KEY_PARAMETER") or "key": key} if key else {}
    advice = "Check the address and DATAMUSE_API_KEY, or leave out --datamuse to play offline."
    with Endpoint("Datamuse", base, "/words", advice, secret=bool(key)) as endpoint:

        def lookup(pattern: str) -> Candidates:
            query = {"sp": pattern.replace(BLANK, "?"), "md": "f", "max": str(MOST_RESULTS)}
            entries = _ask(endpoint, query | credentials)
            # A reply may hold near spellings, and entries of several words.
            matches = matcher(pattern).fullmatch
            found = {entry.word: entry.frequency for entry in entries if matches(entry.word)}
            return sorted(found.items(), key=lambda item: -item[1])[:TOP_WORDS]

        yield lookup


def _ask(endpoint: Endpoint, query: dict[str, str]) -> list[Entry]:
    pauses = list(RETRY_PAUSES)
    while True:
        try:
            return endpoint.get(query, RootModel[list[Entry]]).root
        except Unavailable as error:
            if not pauses or error.retry_after > LONGEST_PAUSE:
                raise GameError(f"{error} Without --datamuse the player works offline.") from error
            sleep(max(pauses.pop(0), error.retry_after))
