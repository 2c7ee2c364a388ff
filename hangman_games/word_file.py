"""Read a word list, and pick out the words of one game."""

import re
import sys
from pathlib import Path
from random import Random

from hangman_games.errors import GameError
from hangman_games.text_file import read_text

MAX_WORD_LENGTH = 64
COMFORTABLE_LENGTHS = range(4, 9)

_WORD = re.compile(f"[A-Za-z]{{1,{MAX_WORD_LENGTH}}}")


def read_words(path: Path) -> list[str]:
    """The words of a file with one on each line: in lower case, sorted, and each once."""
    words, skipped = set(), []
    for number, line in enumerate(map(str.strip, read_text(path).splitlines()), start=1):
        if _WORD.fullmatch(line):
            words.add(line.lower())
        elif line:
            skipped.append(number)
    if not words:
        raise GameError(
            f"{path} holds no words. Save it as UTF-8 text with one word on each line, "
            f"of at most {MAX_WORD_LENGTH} letters from a to z."
        )
    if skipped:
        print(
            f"Each line of {path} must be one word, of the letters a to z. "
            f"Lines skipped: {len(skipped)}, starting at line {skipped[0]}.",
            file=sys.stderr,
        )
    return sorted(words)


def words_for_game(path: Path, length: int | None, random: Random) -> list[str]:
    """With no length, take that of a random word: a comfortable one, if the file has any."""
    words = read_words(path)
    lengths = [len(word) for word in words]
    if length is None:
        length = random.choice([n for n in lengths if n in COMFORTABLE_LENGTHS] or lengths)
    if length not in lengths:
        choices = ", ".join(map(str, sorted(set(lengths))))
        raise GameError(f"{path} has no words of length {length}. Choose --length from: {choices}.")
    return [word for word in words if len(word) == length]
