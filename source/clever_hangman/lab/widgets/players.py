"""Three computer players. Each sees only what a person would: never the secret word."""

from collections import Counter
from collections.abc import Callable
from random import Random

from .position import Position

COMMONEST_FIRST = "etaoinshrdlcumwfgypbvkjxqz"
WORDS_LOOKED_AT = 5
Player = Callable[[Position, Random], str]


def common_letters(now: Position, chance: Random) -> str:
    return next(letter for letter in COMMONEST_FIRST if letter not in now.guessed)


def random_letters(now: Position, chance: Random) -> str:
    return chance.choice([letter for letter in COMMONEST_FIRST if letter not in now.guessed])


def careful(now: Position, chance: Random) -> str:
    """Think of a few words that are still possible, and guess the letter that most of them have."""
    words = chance.sample(now.words, min(WORDS_LOOKED_AT, len(now.words)))
    votes = Counter(letter for word in words for letter in set(word).difference(now.guessed))
    return max(COMMONEST_FIRST, key=lambda letter: votes[letter])


PLAYERS: dict[str, Player] = {
    "common letters": common_letters,
    "random letters": random_letters,
    "careful": careful,
}
