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
# A wide gap after a letter ends the list, as the board may follow.
LIST_OF_MISSES = re.compile(
    r"(?:^|  |\|)\W*(?:letters )?(?:miss\w*|wrong|incorrect)(?: letters| guesses| so far)?:"
    r"([ '\"\[{(]*\b[a-z]\b(?:['\",]* ?['\"]?\b[a-z]\b(?! _))*)",
    re.M,
)


def plain_text(screens: Sequence[str]) -> str:
    return COLOUR_CODE.sub("", "\n".join(screens)).lower()


def as_letter(typed: str) -> str:
    """What a pretend player means by this input, such as "a" by " A "."""
    return "".join(typed.casefold().split())


def prompt_of(screen: str, typed: Collection[str]) -> list[str]:
    """The words of the last line. A board or a list of the letters typed doesn't count."""
    words = re.findall("[a-z]{2,}", screen.strip().lower().rpartition("\n")[2])
    return [word for word in words if not set(word).issubset(typed)]


def words_in(text: str) -> list[str]:
    return re.findall(r"[a-z]+", text)


def numbers_in(text: str) -> Counter[str]:
    """As text, since a screen may hold more digits in a row than `int` will take."""
    return Counter(digits.lstrip("0") or "0" for digits in re.findall(r"\d+", text))


def spells(text: str, tiles: Sequence[str], blank: str = "_") -> bool:
    """Whether the text has these tiles in a row: close up, spaced, boxed or as a Python list."""
    sign = re.escape(blank)
    # A wide blank, such as __, must stand apart. Otherwise a line of dashes would be a board.
    any_blank = f"(?:{sign}|(?<!{sign}){sign}{{2,3}}(?!{sign}))"
    row = rf"[^\w{sign}]{{0,7}}".join(any_blank if tile == "_" else tile for tile in tiles)
    if "_" not in tiles:
        return bool(re.search(f"(?<![a-z]){row}(?![a-z])", text))
    # The row mustn't be part of a longer one. One more dash or dot may be only punctuation.
    more = sign if blank == "_" else f"{sign} {sign}"
    return bool(re.search(f"(?<![a-z{sign}])(?<!{more} ){row}(?![a-z{sign}]| {more})", text))


def has_board(text: str, board: str) -> bool:
    return any(spells(text, board.split(), sign) for sign in BLANK_SIGNS if sign in f"_{text}")


def blank_sign(first_screen: str, length: int) -> str:
    """The sign that this game uses for a blank."""
    signs = (sign for sign in BLANK_SIGNS if sign in first_screen)
    return next((sign for sign in signs if spells(first_screen, "_" * length, sign)), "_")


def board_in(text: str, length: int, letters: Collection[str], blank: str = "_") -> str | None:
    """The last row that is surely a board, made of blanks and these letters.

    A row of another length counts only if it is spaced, and no row has the right length.
    """
    right_length, others = [], []
    for row in ROW.finditer(text.replace(blank, "_")):
        tiles, spaced = re.findall("[a-z_]", row[0]), " " in row["gap"]
        maybe_a_drawing = set(tiles) == {"_"} and not spaced
        if "_" in tiles and set(tiles) <= {"_", *letters} and not maybe_a_drawing:
            if len(tiles) == length:
                right_length.append(" ".join(tiles))
            elif row["gap"] == " " and blank == "_":
                others.append(" ".join(tiles))
    return [None, *others, *right_length][-1]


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
