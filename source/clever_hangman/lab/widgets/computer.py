"""Hosts and players that need none of the student's code.

No host sorts words into families, and no player looks at the secret word.
"""

import random
import re
from collections import Counter
from dataclasses import replace

from .play import BLANK, Position

COMMONEST_FIRST = "etaoinshrdlcumwfgypbvkjxqz"
WORDS_LOOKED_AT = 5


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


def common_letters(now: Position, chance: random.Random) -> str:
    return next(letter for letter in COMMONEST_FIRST if letter not in now.guessed)


def random_letters(now: Position, chance: random.Random) -> str:
    return chance.choice([letter for letter in COMMONEST_FIRST if letter not in now.guessed])


def careful(now: Position, chance: random.Random) -> str:
    """Think of a few words that are still possible, and guess the letter that most of them have."""
    words = chance.sample(now.words, min(WORDS_LOOKED_AT, len(now.words)))
    votes = Counter(letter for word in words for letter in set(word).difference(now.guessed))
    return max(COMMONEST_FIRST, key=lambda letter: votes[letter])


PLAYERS = {"common letters": common_letters, "random letters": random_letters, "careful": careful}
