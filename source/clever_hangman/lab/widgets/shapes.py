"""Refuse a student's result if its shape is one that no widget could draw.

Whether a result is right is for the task's own checks to say.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from hangman_lab.checks.showing import show
from hangman_lab.widgets.student import Returned, Student

from .position import BLANK, Position


def is_list_of(kind: type, value: Any, containers: tuple[type, ...] = (list,)) -> bool:
    return type(value) in containers and set(map(type, value)) <= {kind}


def parts(result: Returned, *names: str) -> Sequence[Any]:
    """The several values that a call should return."""
    value: Sequence[Any] = result.value
    sound = isinstance(value, (tuple, list)) and len(value) == len(names)
    result.require(sound, f"It should return {len(names)} values: {', '.join(names)}.")
    return value


def board(result: Returned, value: Any, length: int) -> list[str]:
    sound = is_list_of(str, value) and len(value) == length and set(map(len, value)) == {1}
    result.require(sound, f"The knowledge should be a list of {length} one-character strings.")
    return list(value)


def first_board(student: Student, length: int) -> list[str]:
    result = student.call("start_knowledge", length)
    blanks = board(result, result.value, length)
    result.require(set(blanks) == {BLANK}, f'Nothing is known yet, and a blank is "{BLANK}".')
    return blanks


def misses(result: Returned, value: Any) -> int:
    result.require(type(value) is int, "The misses left should be a whole number.")
    return int(value)


def family(result: Returned, value: Any, among: set[str]) -> list[str]:
    sound = is_list_of(str, value, (list, tuple, set, frozenset))
    result.require(sound and value, "A family should be a list of words, and never empty.")
    if strangers := set(value) - among:
        result.require(False, f"{show(min(strangers))} isn't one of the words that it was given.")
    return sorted(set(value))


def host_turn(student: Student, host: str, guess: str, now: Position) -> Position:
    """Call a function with `clever_turn`'s signature. The secret is left for the caller to set."""
    result = student.call(host, guess, now.words, now.board, now.misses_left)
    kept, knowledge, misses_left = parts(result, "words", "knowledge", "misses_left")
    words = family(result, kept, set(now.words))
    after = now.after(guess, board(result, knowledge, len(now.board)), words)
    return replace(after, misses_left=misses(result, misses_left))


def board_of(key: str) -> list[str]:
    return list(key[::2])


def families(
    student: Student, guess: str, words: list[str], knowledge: list[str]
) -> dict[str, list[str]]:
    result = student.call("build_families", guess, words, knowledge)
    result.require(isinstance(result.value, dict), "It should return a dictionary.")
    tile = f"[a-z{re.escape(BLANK)}]"
    shape = re.compile(f"{tile}( {tile}){{{len(knowledge) - 1}}}")
    found, given = {}, set(words)
    for key, value in result.value.items():
        sound = isinstance(key, str) and shape.fullmatch(key)
        result.require(sound, f"{show(key)} isn't a key: letters and blanks, with spaces between.")
        found[key] = family(result, value, given)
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
