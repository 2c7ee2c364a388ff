"""Two hosts that need none of the student's code. Neither sorts words into families."""

import random
import re
from dataclasses import replace

from hangman_lab.home import DATA

from .position import BLANK, Position

WORDS = DATA / "words.txt"
USUAL_LENGTH = 5  # The build makes sure that the word list has words of this length.


def course_words(length: int) -> list[str]:
    return re.findall(rf"\b[a-z]{{{length}}}\b", WORDS.read_text(encoding="utf-8"))


def first_position(words: list[str], misses: int) -> Position:
    secret = random.choice(words)
    return Position(words, list(re.sub(".", BLANK, secret)), secret=secret, misses_left=misses)


def fair_host(guess: str, now: Position) -> Position:
    """Tell the truth about the secret. The words left are those that the player can't rule out."""
    board = re.sub(f"[^{guess}{''.join(now.guessed)}]", BLANK, now.secret)
    alike = re.compile(re.sub(f"[^{guess}]", f"[^{guess}]", now.secret))
    return now.after(guess, list(board), list(filter(alike.fullmatch, now.words)))


def always_miss_host(guess: str, now: Position) -> Position:
    """If the guess is in the secret, change to a word without it, as long as there is one."""
    if guess in now.secret and (escapes := [word for word in now.words if guess not in word]):
        now = replace(now, secret=random.choice(escapes))
    return fair_host(guess, now)
