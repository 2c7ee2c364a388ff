"""Phrase files, and the rules of a game played on a phrase."""

import unicodedata
from dataclasses import dataclass, replace
from pathlib import Path
from string import ascii_letters, ascii_uppercase
from typing import Literal

from hangman_games.errors import GameError
from hangman_games.text_file import read_text

MAX_PHRASE_LENGTH = 200

Status = Literal["ALIVE", "DEAD", "FREE"]

_LETTERS = frozenset(ascii_uppercase)
_PLAIN_PUNCTUATION = str.maketrans("‘’ʼ´`“”‐‑–—", "'''''\"\"----")
# Letters that Unicode doesn't treat as an accent on one of A to Z.
_PLAIN_LETTERS = str.maketrans({"Æ": "AE", "Œ": "OE", "Ø": "O", "Ł": "L", "Đ": "D"})


@dataclass(frozen=True)
class PhraseGame:
    """A moment in a game. `phrase` and `guessed` are upper case."""

    phrase: str
    guessed: str = ""
    misses_allowed: int = 3

    @property
    def state(self) -> str:
        """The phrase, with `_` for each letter that hasn't been guessed."""
        hidden = _LETTERS.difference(self.guessed)
        return "".join("_" if character in hidden else character for character in self.phrase)

    @property
    def remaining_guesses(self) -> int:
        """How many more misses end the game."""
        return self.misses_allowed - len(set(self.guessed).difference(self.phrase))

    @property
    def status(self) -> Status:
        if self.remaining_guesses <= 0:
            return "DEAD"
        return "ALIVE" if _LETTERS.intersection(self.phrase).difference(self.guessed) else "FREE"

    def after(self, guess: str) -> "PhraseGame":
        """The game after a guess in either case. A repeated or late guess changes nothing."""
        letter = checked_guess(guess)
        if letter in self.guessed or self.status != "ALIVE":
            return self
        return replace(self, guessed=self.guessed + letter)


def checked_guess(guess: str) -> str:
    """The guess in upper case, or a GameError unless it is one letter."""
    if len(guess) != 1 or guess not in ascii_letters:
        raise GameError("A guess must be one letter from A to Z.")
    return guess.upper()


def read_phrases(path: Path) -> list[str]:
    """The phrases in a UTF-8 file, one per line, in upper case and in the file's order."""
    phrases = []
    for number, line in enumerate(read_text(path).splitlines(), start=1):
        if phrase := _tidy(line):
            if fault := _fault_in(phrase):
                raise GameError(f"{path}, line {number}: {fault}")
            phrases.append(phrase)
    if not phrases:
        raise GameError(f"{path} holds no phrases. Put one phrase on each line.")
    return phrases


def _tidy(line: str) -> str:
    """Upper case, with single spaces and plain quotes, and no accents or invisible marks."""
    if not line.isascii():
        decomposed = unicodedata.normalize("NFKD", line.translate(_PLAIN_PUNCTUATION))
        line = "".join(c for c in decomposed if unicodedata.category(c) not in ("Mn", "Cf"))
    return " ".join(line.upper().translate(_PLAIN_LETTERS).split())


def _is_unplayable(character: str) -> bool:
    """Punctuation, symbols and digits of any language may show. No other letter can be guessed."""
    if character in "_\ufffd":  # The second stands for a character that was lost on the way.
        return True
    return character not in _LETTERS and unicodedata.category(character)[0] not in "PSNZ"


def _fault_in(phrase: str) -> str | None:
    if "\0" in phrase:
        return "this isn't UTF-8 text. Save the file as plain text in UTF-8."
    if len(phrase) > MAX_PHRASE_LENGTH:
        return f"the phrase is over {MAX_PHRASE_LENGTH} characters. Put one phrase on each line."
    if found := next(filter(_is_unplayable, phrase), None):
        return (
            f"{found!r} can't be played. "
            "Use the letters A to Z, digits, spaces, symbols and punctuation other than '_'."
        )
    if _LETTERS.isdisjoint(phrase):
        return f"{phrase!r} has no letter to guess. Remove the line."
    return None
