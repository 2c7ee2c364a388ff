"""Find boards, letters, words and numbers on a game's screen, in any wording or layout."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

COLOUR_CODE = re.compile(r"\x1b\[[\d;]*[a-zA-Z]")
BLANK_SIGNS = "_-*?.#•·–—□■▢◻⬜"
MOST_OF_THE_ALPHABET = 18
# Letters and blanks in a row, with the same gap between each pair.
ROW = re.compile(r"(?<!\w)[a-z_](?P<gap>[^\w\n]{0,7})[a-z_](?:(?P=gap)[a-z_])*(?!\w)")
# A heading such as "Missed:" that starts a line or a column, and the single letters after it.
LIST_OF_MISSES = re.compile(
    r"(?:^|  |\|)\W*(?:letters )?(?:miss\w*|wrong|incorrect)(?: letters| guesses| so far)?:"
    r"((?:[ ,'\"\[{(]*\b[a-z]\b)+)",
    re.M,
)


def plain_text(screens: Sequence[str]) -> str:
    return COLOUR_CODE.sub("", "\n".join(screens)).lower()


def words_in(text: str) -> list[str]:
    return re.findall(r"[a-z]+", text)


def numbers_in(text: str) -> Counter[str]:
    """As text, since a screen may hold more digits in a row than `int` will take."""
    return Counter(digits.lstrip("0") or "0" for digits in re.findall(r"\d+", text))


def spells(text: str, tiles: Sequence[str], blank: str = "_") -> bool:
    """Whether the text has these tiles in a row: close up, spaced, boxed or as a Python list."""
    sign = re.escape(blank)
    parts = [f"{sign}{{1,3}}" if tile == "_" else tile for tile in tiles]
    row = rf"[^\w{sign}]{{0,7}}".join(parts)
    edge = f"[a-z{sign}]" if "_" in tiles else "[a-z]"
    return bool(re.search(f"(?<!{edge}){row}(?!{edge})", text))


def has_board(text: str, board: str) -> bool:
    return any(spells(text, board.split(), sign) for sign in BLANK_SIGNS if sign in f"_{text}")


def board_in(text: str, length: int, letters: Collection[str]) -> str | None:
    """The last row that is surely a board of this length, made of blanks and these letters."""
    boards = []
    for row in ROW.finditer(text):
        tiles = re.findall("[a-z_]", row[0])
        maybe_a_drawing = set(tiles) == {"_"} and " " not in row["gap"]
        if len(tiles) == length and "_" in tiles and not maybe_a_drawing:
            boards += [" ".join(tiles)] if set(tiles) <= {"_", *letters} else []
    return boards[-1] if boards else None


def has_letters(text: str, letters: str, typed: Collection[str]) -> bool:
    """Whether the letters are listed, or else are left out of a list of the unused ones."""
    listed = set("".join(word for word in words_in(text) if set(word) <= set(typed)))
    alphabets = [
        set("".join(word for word in words_in(line) if list(word) == sorted(set(word))))
        for line in text.splitlines()
    ]
    return set(letters) <= listed or any(
        len(unused) >= MOST_OF_THE_ALPHABET and unused.isdisjoint(letters) for unused in alphabets
    )


def lists_of_misses(text: str) -> list[list[str]]:
    """The letters under each heading that calls them misses. "Tried:" is no such heading."""
    return [words_in(letters) for letters in LIST_OF_MISSES.findall(text)]
