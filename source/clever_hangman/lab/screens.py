"""Checks on what a game showed, whatever its wording.

Each takes a `game`, which is a case with `typing`. `after=2` means the text shown between the
second input and the third, or the end; `until` takes in later turns too.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from hangman_lab.checks.cases import Case, Mistake

__all__ = [
    "hide_keys",
    "hide_words",
    "show_board",
    "show_missed",
    "show_numbers",
    "show_word",
    "tell_hit_from_miss",
    "vary_word",
]

NO_BOARD = Mistake("board not shown", "Is the newest board shown on every turn, before you ask?")
NO_MISSES = Mistake("misses not shown", "Does each turn show all the letters missed so far?")
NO_VERDICT = Mistake(
    "hit or miss not told",
    "Does the player hear if a guess was a hit? If you test for that, print both sides of the "
    "test: are they tidy, and up to date?",
)
STALE_VERDICT = Mistake(
    "verdict not the host's",
    "Print the possible words on each turn. Do they shrink as the host's rules say, and does "
    "your hit or miss come from the host's newest answer?",
)
SWAPPED = Mistake("hit and miss swapped", "When your test is true, is that a hit or a miss?")
GIVEN_AWAY = Mistake("word shown too early", "Which line shows the word, and when should it run?")
NO_WORD = Mistake(
    "no fitting word shown",
    "What do you show as the word, and where does it come from? Does it fit every answer so far?",
)
DEBUG_LEAKS = Mistake("debug view always shown", "Which lines should run only if `debug` is true?")
NO_NUMBERS = Mistake("debug numbers wrong", "What do you count, and when? Is it shown each turn?")
NOT_RANDOM = Mistake("word not drawn at random", "Would two games show the same secret word?")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*[a-zA-Z]")
_BLANKS = "_-*?.#•·–—□■▢◻⬜"
_MOST_OF_THE_ALPHABET = 18


def _text(game: Case, after: int, until: int | None = None) -> str:
    screens = game.screens[after : (after if until is None else until) + 1]
    return _COLOUR_CODE.sub("", "\n".join(screens)).lower()


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z]+", text)


def _require(game: Case, after: int, holds: object, fault: str, mistake: Mistake) -> None:
    if not holds and not game.complaint:
        moment = f"After input {after}" if after else "Before the first guess"
        game.require(False, f"{moment}, it {fault}", mistake)
        game.faulty_screens = game.screens[after : after + 1]


def _spells(text: str, tiles: Sequence[str], blank: str = "_") -> bool:
    """Whether the text has these tiles in a row: close up, spaced, boxed or as a Python list."""
    sign = re.escape(blank)
    parts = [f"{sign}{{1,3}}" if tile == "_" else tile for tile in tiles]
    row = rf"[^\w{sign}]{{0,7}}".join(parts)
    return bool(re.search(rf"(?<![a-z]){row}(?![a-z])", text))


def show_board(game: Case, after: int, board: str) -> None:
    text = _text(game, after)
    shown = any(_spells(text, board.split(), blank) for blank in _BLANKS if blank in f"_{text}")
    _require(game, after, shown, f"should show the board  {board}", NO_BOARD)


def show_missed(game: Case, after: int, letters: str) -> None:
    """The letters must be listed, or else be left out of a list of the unused ones."""
    typed, text = set("".join(game.typing or ())), _text(game, after)
    listed = set("".join(word for word in _words(text) if set(word) <= typed))
    runs = [
        set("".join(word for word in _words(line) if list(word) == sorted(set(word))))
        for line in text.splitlines()
    ]
    left_out = any(len(run) >= _MOST_OF_THE_ALPHABET and run.isdisjoint(letters) for run in runs)
    fault = f"should show the missed letters  {' '.join(letters)}"
    _require(game, after, set(letters) <= listed or left_out, fault, NO_MISSES)


def tell_hit_from_miss(hit: Case, miss: Case, after: int, mistake: Mistake = NO_VERDICT) -> None:
    """Two games have had the same guesses, in another order. The last one must read differently."""

    def wording(game: Case) -> list[str]:
        typed = set("".join((game.typing or ())[:after]).lower())
        screen = "".join(game.screens[after : after + 1])
        tokens = re.findall(r"[^\W_]+|\S", screen)
        return [token.lower() for token in tokens if not set(token.lower()) <= typed]

    for_hit, for_miss = wording(hit), wording(miss)
    differ = hit.complaint or for_hit != for_miss
    _require(miss, after, differ, "says the same for a miss as for a hit.", mistake)
    # Only the plainest swap can be told from a free choice of words.
    apart = [{w for w in for_hit if w not in for_miss}, {w for w in for_miss if w not in for_hit}]
    negated = {"no", "not", "t"}.intersection(for_hit + for_miss)
    swapped = "miss" in apart[0] and "hit" in apart[1] and not negated
    _require(miss, after, not swapped, "calls a miss a hit.", SWAPPED)


def hide_words(game: Case, words: Sequence[str]) -> None:
    for after in range(len(game.screens) - 1):
        hidden = set(words).isdisjoint(_words(_text(game, after)))
        _require(game, after, hidden, "shows a word, though the game is still on.", GIVEN_AWAY)


def hide_keys(game: Case, after: int, keys: Sequence[str]) -> None:
    """One of these keys might be a wrong board. All of them at once are the debug view."""
    shown = all(_spells(_text(game, after), key.split()) for key in keys)
    _require(game, after, not shown, "shows the families, though debug is off.", DEBUG_LEAKS)


def show_word(
    game: Case,
    after: int,
    one_of: Sequence[str],
    none_of: Sequence[str] = (),
    until: int | None = None,
) -> None:
    text = _text(game, after, until)
    shown = any(_spells(text, word) for word in one_of)
    _require(game, after, shown, f"should show a possible word:  {' or '.join(one_of)}", NO_WORD)
    unfit = " and ".join(sorted(set(none_of).intersection(_words(text))))
    _require(game, after, not unfit, f"shows {unfit}, which no longer fits.", NO_WORD)


def show_numbers(
    game: Case, after: int, numbers: Sequence[int], what: str, until: int | None = None
) -> None:
    shown = Counter(digits.lstrip("0") for digits in re.findall(r"\d+", _text(game, after, until)))
    due = Counter(str(number).lstrip("0") for number in numbers)
    fault = f"should show {what}: {', '.join(map(str, numbers))}"
    _require(game, after, due <= shown, fault, NO_NUMBERS)


def vary_word(games: Iterable[Case], words: Sequence[str]) -> None:
    """Games with the same input must not all open with the same word. Stops at the first proof."""
    openings = set()
    for game in games:
        openings.add(tuple(word for word in _words(_text(game, 0, 1)) if word in words))
        if len(openings) > 1 or () in openings:  # A missing word is for show_word to report.
            return
    game.require(False, "Every game shows the same secret word.", NOT_RANDOM)
