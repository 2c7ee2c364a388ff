"""The lexicon and the practice phrases, from the data folder beside the notebooks."""

import re
import unicodedata
from contextlib import suppress
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path

from hangman_lab.checks.showing import show
from hangman_lab.widgets.student import Fault

MISSES_ALLOWED = 3
MAX_PHRASE_LENGTH = 200


class Refusal(Fault):
    """A plain message for the student. Notebooks show it with no traceback."""

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()


def _pairs(path: str) -> dict[str, float]:
    """A file whose lines each hold some text, and then a number."""
    with suppress(OSError, ValueError):
        rows = map(str.split, Path(path).read_text(encoding="utf-8-sig").casefold().splitlines())
        if pairs := {" ".join(words): float(number) for *words, number in filter(None, rows)}:
            return pairs
    raise Refusal(f"{path} is missing, or has been changed. Get it again from your handout.")


@cache
def practice_phrases() -> dict[str, bool]:
    """Each practice phrase, and whether Word Vote won it."""
    return {tidy_phrase(phrase): bool(won) for phrase, won in _pairs("data/practice.txt").items()}


@cache
def _lexicon() -> dict[str, float]:
    return _pairs("data/lexicon.txt")


@cache
def _words_of_length(length: int) -> str:
    return "\n".join(word for word in _lexicon() if len(word) == length)


@lru_cache(maxsize=4096)
def _spelled_like(pattern: str, most: int) -> dict[str, float]:
    spelling = re.compile(f"^{re.escape(pattern).replace('_', '.')}$", re.M)
    found = islice(spelling.finditer(_words_of_length(len(pattern))), most)
    return {match[0]: _lexicon()[match[0]] for match in found}


def lookup(board: str, most: int = 500) -> dict[str, float]:
    """A lexicon with, for each pattern, the `most` frequent words that have its known letters.

    A blank may be anything, so some of these words won't fit.
    """
    if not isinstance(board, str) or board != board.lower():
        raise Refusal(f"lookup needs a board as a string in lower case, not {show(board)}.")
    lexicon: dict[str, float] = {}
    for pattern in board.split():
        lexicon |= _spelled_like(pattern, most)
    return lexicon


def words_only(state: str) -> str:
    """A server's board as the notebooks' own are: no digits, and no punctuation but apostrophes."""
    return " ".join(re.findall("[A-Za-z_]+(?:'[A-Za-z_]+)*", state.replace("’", "'")))


def tidy_phrase(typed: object) -> str:
    """What was typed, in lower case, with no accents, and no punctuation but apostrophes."""
    if not isinstance(typed, str) or len(typed) > MAX_PHRASE_LENGTH:
        raise Refusal(f"A phrase is a string of up to {MAX_PHRASE_LENGTH} characters.")
    text = unicodedata.normalize("NFKD", re.sub("[‘’ʼ´`]", "'", typed).casefold())
    text = "".join(c for c in text if unicodedata.category(c) not in ("Mn", "Cf"))
    phrase = " ".join(re.findall(r"[^\W_]+(?:'[^\W_]+)*", text))
    if not re.fullmatch("[a-z' ]+", phrase):
        raise Refusal("Type a phrase in the letters a to z, and spell out any numbers.")
    return phrase
