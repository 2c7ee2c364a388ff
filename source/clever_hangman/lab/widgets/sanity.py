"""Refuse a student's result if no game could go on from it.

These look only for contradictions. None works out the right answer.
"""

import re
from collections.abc import Sequence
from itertools import chain
from typing import Any

from hangman_lab.checks.showing import show
from hangman_lab.widgets.frame import counted
from hangman_lab.widgets.student import Returned, Student

BLANK = "_"  # As the notebooks write it.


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


def turns_over(result: Returned, guess: str, tiles: Sequence[int], word: str) -> None:
    """Turning over these tiles of `word` must show the guess as often as the word has it."""
    faces = "".join([word[tile] for tile in tiles])
    if faces != guess * word.count(guess):
        turned = counted(len(faces), "tile") + (f', showing "{faces}"' if faces else "")
        result.require(False, f'In the word "{word}", the guess "{guess}" turns over {turned}.')


def agrees(
    result: Returned, guess: str, before: Sequence[str], after: Sequence[str], words: Sequence[str]
) -> None:
    """The board may only have gained the guess, on tiles that suit each of the `words`."""
    tiles = [tile for tile in range(len(after)) if after[tile] != before[tile]]
    changes = {(before[tile], after[tile]) for tile in tiles}
    went = f"The board went from {show(''.join(before))} to {show(''.join(after))}"
    result.require(changes <= {(BLANK, guess)}, f'{went} on the guess "{guess}".')
    for word in words:
        turns_over(result, guess, tiles, word)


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
    tile = f"[a-z{re.escape(BLANK)}]"
    shape = re.compile(f"{tile}( {tile}){{{len(knowledge) - 1}}}")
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
