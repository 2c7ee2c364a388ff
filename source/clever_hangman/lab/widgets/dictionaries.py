"""The course's word list, its small dictionaries, and the student's own words."""

import re
from typing import Any

from hangman_lab.checks.plain import plain
from hangman_lab.checks.showing import show
from hangman_lab.home import DATA
from hangman_lab.widgets.student import Fault

WORDS = DATA / "words.txt"
USUAL_LENGTH = 5  # The build makes sure that the word list has words of this length.
MAX_WORDS = 200
MAX_LETTERS = 20
EXAMPLE = '["cat", "cot", "dog"]'


def all_words() -> list[str]:
    text = WORDS.read_text(encoding="utf-8-sig", errors="replace") if WORDS.exists() else ""
    return re.findall(r"(?<!\S)[a-z]+(?!\S)", text.casefold())


def course_words(length: int = USUAL_LENGTH) -> list[str]:
    if words := [word for word in all_words() if len(word) == length]:
        return words
    raise Fault(
        f"✗ data/words.txt has no words of {length!r} letters.",
        "If that file is missing or has been changed, get it again from your instructor.",
    )


def shipped() -> list[str]:
    """The names of the small dictionaries, the handout's first."""
    names = [path.stem for path in (DATA / "small").glob("*.txt")]
    return sorted(names, key=lambda name: (name != "twelve", name))


def read(name: str) -> list[str]:
    path = DATA / "small" / f"{name}.txt"
    return tidied(path.read_text(encoding="utf-8-sig", errors="replace"))


def tidied(given: Any, most: int = MAX_WORDS) -> list[str]:
    """The words of a list or a string, whatever their capitals, spaces and repeats."""
    given = plain(given)
    if isinstance(given, str):
        given = re.findall(r"[^\s,;]+", given)
    if not isinstance(given, (list, tuple, set, frozenset)):
        raise _unusable(f"Give a list of words, such as {EXAMPLE}.")
    for item in given:
        if not (isinstance(item, str) and re.fullmatch("[a-zA-Z]*", item.strip())):
            raise _unusable(
                f"{show(item)} isn't one word of the letters a to z. "
                f"Give each word its own quotes, as in {EXAMPLE}."
            )
    words = list(dict.fromkeys(" ".join(given).casefold().split()))
    if not 1 <= len(words) <= most:
        raise _unusable(f"It has {len(words):,} words. Give from 1 to {most:,}, as in {EXAMPLE}.")
    shortest, longest = min(words, key=len), max(words, key=len)
    if len(shortest) != len(longest):
        raise _unusable(
            f"All its words need the same length, but {show(shortest)} has {len(shortest)} letters "
            f"and {show(longest)} has {len(longest)}. Is a comma missing?"
        )
    if len(longest) > MAX_LETTERS:
        raise _unusable(f"Its words have {len(longest)} letters. The most is {MAX_LETTERS}.")
    return words


def _unusable(reason: str) -> Fault:
    return Fault("✗ This dictionary can't be used yet.", f"{reason}\nThen run the cell again.")
