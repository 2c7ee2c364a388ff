"""The paper quiz: fresh inputs for each task, and families to sort by hand.

Each kind of question has one shape, so that no student gets a harder one than another.
`random` is seeded for the student, and `words` holds no word that a test uses.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from typing import Any

from .data import WORDS

BLANK = "_"
FAMILY_SIZES = (3, 2, 1)
TIED_SIZES = (2, 2, 2)  # For the worksheet's last exercise.


def read_words(files: Mapping[str, bytes]) -> list[str]:
    return [word for word in files[WORDS].decode().split() if len(word) in (4, 5)]


def _hit(random: Random, words: Sequence[str]) -> tuple[str, str, list[str]]:
    """A guess that stands twice in a five-letter secret, of which one other letter is known."""
    secret = random.choice([word for word in words if len(word) == 5 and len(set(word)) == 4])
    guess = max(secret, key=secret.count)
    known = random.choice(secret.replace(guess, ""))
    return guess, secret, [letter if letter == known else BLANK for letter in secret]


def _by_key(guess: str, words: Iterable[str]) -> dict[str, list[str]]:
    families: dict[str, list[str]] = {}
    for word in words:
        key = " ".join(letter if letter == guess else BLANK for letter in word)
        families.setdefault(key, []).append(word)
    return families


def _split(random: Random, words: Sequence[str], sizes: Sequence[int]) -> tuple[str, list[str]]:
    """A guess, and shuffled four-letter words that it splits into families of these sizes."""
    guess = random.choice("aeiolrst")
    families = _by_key(guess, (word for word in words if len(word) == 4))
    large = [family for family in families.values() if len(family) >= max(sizes)]
    chosen = zip(random.sample(large, len(sizes)), sizes, strict=True)
    drawn = [word for family, size in chosen for word in random.sample(family, size)]
    return guess, random.sample(drawn, len(drawn))


def _families(random: Random, words: Sequence[str]) -> tuple[dict[str, list[str]]]:
    return (_by_key(*_split(random, words, FAMILY_SIZES)),)


# Each task's arguments. A student is asked about the first task whose code suits a quiz.
CALLS: dict[str, Callable[[Random, Sequence[str]], Sequence[Any]]] = {
    "change_knowledge": _hit,
    "find_positions": lambda random, words: _hit(random, words)[:2],
    "build_families": lambda random, words: (*_split(random, words, (2, 1, 1)), [BLANK] * 4),
    "family_counts": _families,
    "largest_family": _families,
    "take_turn": lambda random, words: (*_hit(random, words), random.randint(2, 8)),
}


def by_hand(
    random: Random, words: Sequence[str], solutions: Mapping[str, Any], harder: bool = False
) -> tuple[str, str]:
    """A question that needs no code of the student's, and its answer, both in Markdown."""
    guess, drawn = _split(random, words, TIED_SIZES if harder else FAMILY_SIZES)
    families = solutions["build_families"](guess, drawn, solutions["start_knowledge"](4))
    kept = solutions["largest_family"](families)
    question = (
        f"Nothing is known yet, and the player guesses **{guess}**. Sort these words into "
        "families, and write each family's key. Circle the one that the clever host keeps.\n\n"
        f"> {', '.join(drawn)}"
    )
    rows = [
        f"- `{key}` {', '.join(families[key])}" + (" **← kept**" if key == kept else "")
        for key in families
    ]
    return question, "\n".join(rows)
