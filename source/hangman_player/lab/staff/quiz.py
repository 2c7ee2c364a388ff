"""The paper quiz: fresh inputs for each task, and candidates to pick by hand.

Each kind of question has one shape, so that no student gets a harder one than another.
`random` is seeded for the student, and `words` holds no word that a test uses.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any

COMMON_WORDS = 8000


def read_words(files: Mapping[str, bytes]) -> list[str]:
    lines = files["data/lexicon.txt"].decode().splitlines()[:COMMON_WORDS]
    return re.findall(r"^[a-z]{4}\b(?!')", "\n".join(lines), re.M)


def _position(random: Random, words: Sequence[str]) -> tuple[str, str, list[str]]:
    """A word of four different letters, its pattern after one hit and one miss, and the guesses."""
    word = random.choice([word for word in words if len(set(word)) == 4 and set(word) & {*"aeo"}])
    hit = random.choice([letter for letter in word if letter in "aeo"])
    miss = random.choice([letter for letter in "tsnrl" if letter not in word])
    return word, re.sub(f"[^{hit}]", "_", word), random.sample([hit, miss], 2)


def _phrase(random: Random, words: Sequence[str]) -> tuple[str, list[str]]:
    word, _, guessed = _position(random, words)
    return f"{random.choice(['a', 'my', 'no'])} {word}", guessed


def _misses(random: Random, words: Sequence[str]) -> tuple[str, list[str]]:
    _, pattern, guessed = _position(random, words)
    return pattern, [*guessed, random.choice("bfjkqvwxz")]


def _votes(random: Random, words: Sequence[str]) -> tuple[Any, ...]:
    word, pattern, guessed = _position(random, words)
    other = random.choice([other for other in _spelled_like(pattern, words) if other != word])
    frequencies = random.sample([4, 8, 12, 16, 20], 2)
    return pattern, guessed, [word, other], dict(zip([word, other], frequencies, strict=True))


def _spelled_like(pattern: str, words: Sequence[str]) -> list[str]:
    return re.findall(f"^{pattern.replace('_', '.')}$", "\n".join(words), re.M)


# Each task's arguments. A student is asked about the first task whose code suits a quiz.
CALLS: dict[str, Callable[[Random, Sequence[str]], Sequence[Any]]] = {
    "mask": _phrase,
    "missed_letters": _misses,
    "fits": _position,
    "letter_scores": _votes,
}


def by_hand(
    random: Random, words: Sequence[str], solutions: Mapping[str, Any], harder: bool = False
) -> tuple[str, str]:
    """A question that needs no code of the student's, and its answer, both in Markdown."""
    count = 2 if harder else 3
    while True:
        _, pattern, guessed = _position(random, words)
        alike = _spelled_like(pattern, words)
        fitting = [word for word in alike if solutions["fits"](word, pattern, guessed)]
        others = [word for word in alike if word not in fitting]
        if len(fitting) >= count and len(others) >= 6 - count:
            break
    drawn = random.sample(fitting, count) + random.sample(others, 6 - count)
    question = (
        f"The guesses so far are **{'** and **'.join(guessed)}**, and the pattern is "
        f"`{' '.join(pattern)}`. Circle the words that fit it. Say why each of the others can't."
        f"\n\n> {', '.join(random.sample(drawn, 6))}"
    )
    answer = f"These fit: **{', '.join(drawn[:count])}**. Each of the others has a guessed letter "
    return question, answer + "where the pattern has a blank."
