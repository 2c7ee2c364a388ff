"""Refuse a student's result if no game could go on from it.

These look only for contradictions. None works out the right answer.
"""

import re
from collections.abc import Sequence
from itertools import chain
from typing import Any

from hangman_lab.checks.plain import show
from hangman_lab.widgets.board import BLANK
from hangman_lab.widgets.student import Returned, Student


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
    result.require(set(blanks) == {BLANK}, 'Nothing is known yet, and a blank is "_".')
    return blanks


def agrees(
    result: Returned, guess: str, before: Sequence[str], after: Sequence[str], words: Sequence[str]
) -> None:
    """The board may only have gained the guess, and must be true of each of the `words`."""
    shown = show("".join(after))
    changed = {(old, new) for old, new in zip(before, after, strict=True) if old != new}
    complaint = f'The board went from {show("".join(before))} to {shown} on the guess "{guess}".'
    result.require(changed <= {(BLANK, guess)}, complaint)
    letters = re.compile("".join(after).replace(BLANK, "."))
    copies = after.count(guess)
    for word in words:
        if word.count(guess) != copies or not letters.match(word):
            result.require(False, f'After "{guess}", the word "{word}" can\'t look like {shown}.')


def family(result: Returned, value: Any, among: set[str]) -> list[str]:
    sound = is_list_of(str, value, (list, tuple, set, frozenset))
    result.require(sound, "A family should be a list of words.")
    result.require(value, "A family can't be empty.")
    result.require(len(set(value)) == len(value), "A family holds no word twice.")
    if strangers := set(value) - among:
        result.require(False, f"{show(min(strangers))} isn't one of the words that it was given.")
    return sorted(value)


def board_of(key: str) -> list[str]:
    return list(key[::2])


def families(
    student: Student, guess: str, words: list[str], knowledge: list[str]
) -> dict[str, list[str]]:
    result = student.call("build_families", guess, words, knowledge)
    result.require(isinstance(result.value, dict), "It should return a dictionary.")
    shape = re.compile(f"[a-z_]( [a-z_]){{{len(knowledge) - 1}}}")
    found, given = {}, set(words)
    for key, value in result.value.items():
        sound = isinstance(key, str) and shape.fullmatch(key)
        result.require(sound, f"{show(key)} isn't a key: letters and blanks, with spaces between.")
        found[key] = family(result, value, given)
    members = sorted(chain.from_iterable(found.values()))
    result.require(members == sorted(words), "Each word belongs in exactly one family.")
    for key in found:
        agrees(result, guess, knowledge, board_of(key), found[key])
    return found


def sizes(student: Student, found: dict[str, list[str]]) -> dict[str, int]:
    result = student.call("family_counts", found)
    counts: dict[str, int] = result.value
    sound = isinstance(counts, dict) and counts.keys() == found.keys()
    result.require(sound, "It should return a dictionary with the same keys as the families.")
    result.require(is_list_of(int, list(counts.values())), "Each size should be a whole number.")
    total = sum(map(len, found.values()))
    sound = sum(counts.values()) == total and min(counts.values()) > 0
    result.require(sound, f"The sizes should each be 1 or more, and add up to {total}.")
    return counts


def chosen_key(student: Student, found: dict[str, list[str]]) -> str:
    result = student.call("largest_family", found)
    sound = isinstance(result.value, str) and result.value in found
    result.require(sound, "It should return one of the dictionary's keys.")
    return str(result.value)
