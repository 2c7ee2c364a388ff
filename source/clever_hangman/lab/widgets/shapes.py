"""Refuse a student's result if its shape is one that no widget could draw.

Whether a result is right is for the task's own checks to say.
"""

import re
from dataclasses import replace
from itertools import filterfalse
from typing import Any

from hangman_lab.checks.showing import show
from hangman_lab.widgets.student import Returned, Student

from .dictionaries import WORDS
from .play import BLANK, Position


def is_list_of(kind: type, value: Any, containers: tuple[type, ...] = (list,)) -> bool:
    return type(value) in containers and set(map(type, value)) <= {kind}


def _board(result: Returned, value: Any, length: int) -> list[str]:
    sound = is_list_of(str, value) and len(value) == length and set(map(len, value)) == {1}
    result.require(sound, f"The knowledge should be a list of {length} one-character strings.")
    return list(value)


def loaded_words(student: Student, length: int) -> list[str]:
    result = student.call("load_words", str(WORDS), length)
    result.require(is_list_of(str, result.value), "It should return a list of strings.")
    result.require(result.value, f"It found no words of {length} letters.")
    for word in filterfalse(re.compile(f"[a-z]{{{length}}}").fullmatch, result.value):
        result.require(False, f"{show(word)} isn't a word of {length} lower-case letters.")
    return list(dict.fromkeys(result.value))


def first_board(student: Student, length: int) -> list[str]:
    result = student.call("start_knowledge", length)
    blanks = _board(result, result.value, length)
    result.require(set(blanks) == {BLANK}, f'Nothing is known yet, and a blank is "{BLANK}".')
    return blanks


def _family(result: Returned, value: Any, among: set[str]) -> list[str]:
    sound = is_list_of(str, value, (list, tuple, set, frozenset))
    result.require(sound and value, "A family should be a list of words, and never empty.")
    if strangers := set(value) - among:
        result.require(False, f"{show(min(strangers))} isn't one of the words that it was given.")
    return sorted(set(value))


def _after_turn(result: Returned, guess: str, now: Position, *names: str) -> Position:
    """Where a turn leads. Its result should hold one value for each of the `names`."""
    sound = isinstance(result.value, (tuple, list)) and len(result.value) == len(names)
    result.require(sound, f"It should return {len(names)} values: {', '.join(names)}.")
    *kept, knowledge, misses_left = result.value
    words = _family(result, kept[0], set(now.words)) if kept else now.words
    after = now.after(guess, _board(result, knowledge, len(now.board)), words)
    result.require(type(misses_left) is int, "The misses left should be a whole number.")
    return replace(after, misses_left=misses_left)


def fair_turn(student: Student, guess: str, now: Position) -> Position:
    result = student.call("take_turn", guess, now.secret, now.board, now.misses_left)
    return _after_turn(result, guess, now, "knowledge", "misses_left")


def host_turn(student: Student, host: str, guess: str, now: Position) -> Position:
    """Call a function with `clever_turn`'s signature. The secret is left for the caller to set."""
    result = student.call(host, guess, now.words, now.board, now.misses_left)
    return _after_turn(result, guess, now, "words", "knowledge", "misses_left")


def families(student: Student, guess: str, now: Position) -> dict[str, list[str]]:
    result = student.call("build_families", guess, now.words, now.board)
    result.require(isinstance(result.value, dict), "It should return a dictionary.")
    tile = f"[a-z{re.escape(BLANK)}]"
    shape = re.compile(f"{tile}( {tile}){{{len(now.board) - 1}}}")
    found, given = {}, set(now.words)
    for key, value in result.value.items():
        sound = isinstance(key, str) and shape.fullmatch(key)
        result.require(sound, f"{show(key)} isn't a key: letters and blanks, with spaces between.")
        found[key] = _family(result, value, given)
    return found


def sizes(student: Student, found: dict[str, list[str]]) -> dict[str, int]:
    result = student.call("family_counts", found)
    counts: dict[str, int] = result.value
    sound = isinstance(counts, dict) and counts.keys() == found.keys()
    result.require(sound, "It should return a dictionary with the same keys as the families.")
    result.require(is_list_of(int, list(counts.values())), "Each size should be a whole number.")
    return counts


def chosen_key(student: Student, found: dict[str, list[str]]) -> str:
    result = student.call("largest_family", found)
    sound = isinstance(result.value, str) and result.value in found
    result.require(sound, "It should return one of the dictionary's keys.")
    return str(result.value)


def forced_misses(student: Student, now: Position) -> int:
    result = student.call("forced_misses", now.words, now.board)
    sound = type(result.value) is int and 0 <= result.value < len(now.words)
    result.require(sound, "It should be a whole number of misses, fewer than the words.")
    return int(result.value)
