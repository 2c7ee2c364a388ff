"""Call the second assignment's tasks, and stop at a result whose shape no game could use."""

from collections.abc import Mapping
from math import isfinite
from string import ascii_lowercase

from hangman_lab.widgets.student import Student

CANDIDATES_SHOWN = 10


def board(student: Student, phrase: str, guessed: list[str]) -> str:
    result = student.call("mask", phrase, guessed)
    shaped = isinstance(result.value, str) and _lengths(result.value) == _lengths(phrase)
    result.require(shaped, "A board is a string as long as the phrase, with the same spaces.")
    return str(result.value)


def _lengths(text: str) -> list[int]:
    return [len(word) for word in text.split(" ")]


def candidates(
    student: Student, pattern: str, guessed: list[str], lexicon: Mapping[str, float]
) -> list[str]:
    result = student.call("top_words", pattern, guessed, lexicon, CANDIDATES_SHOWN)
    words = isinstance(result.value, list) and all(isinstance(w, str) for w in result.value)
    result.require(words, "It should be a list of words.")
    return list(result.value)


def scores(
    student: Student, board: str, guessed: list[str], lexicon: Mapping[str, float]
) -> dict[str, float]:
    result = student.call("phrase_scores", board, guessed, lexicon)
    numbers = isinstance(result.value, dict) and all(
        isinstance(letter, str) and type(score) in (int, float) and isfinite(score)
        for letter, score in result.value.items()
    )
    result.require(numbers, "It should be a dictionary from letters to numbers.")
    return {letter: float(score) for letter, score in result.value.items()}


def guess(student: Student, player: str, board: str, guessed: list[str], *more: object) -> str:
    result = student.call(player, board, guessed, *more)
    result.require(result.value in list(ascii_lowercase), "A guess is one lower-case letter.")
    result.require(result.value not in guessed, "That letter has been guessed already.")
    return str(result.value)
