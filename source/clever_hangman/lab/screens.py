"""The checks of `replay` as plain functions, which older test cells call.

Each takes a `game`, which is a case with `typing`. `after=2` means the text shown between the
second input and the third, or the end; `until` takes in later turns too.
"""

from collections.abc import Iterable, Sequence

from hangman_lab.checks.cases import Case, Mistake

from . import mistakes
from .replaying import require_variety, turns_before_the_end
from .turn import Turn

# Older test cells know the mistakes by these names.
WRONG_BOARD, STALE_VERDICT = mistakes.WRONG_BOARD, mistakes.WRONG_FAMILY
NO_BOARD = NO_MISSES = NO_WORD = mistakes.NOT_SHOWN
NO_VERDICT = SILENT = SWAPPED = mistakes.WRONG_VERDICT
GIVEN_AWAY = DEBUG_LEAKS = mistakes.GIVEN_AWAY
NO_NUMBERS = NO_KEYS = mistakes.WRONG_DEBUG
HIT_AGAIN, HIT_AMONG_MISSES = mistakes.REPEAT_USED, mistakes.HIT_AMONG_MISSES
NOT_RANDOM = mistakes.NOT_RANDOM


def show_board(game: Case, after: int, board: str) -> None:
    Turn(game, after).shows_board(board)


def show_missed(game: Case, after: int, letters: str) -> None:
    Turn(game, after).shows_missed(letters)


def tell_hit_from_miss(hit: Case, miss: Case, after: int, mistake: Mistake = NO_VERDICT) -> None:
    Turn(hit, after).says_hit(Turn(miss, after), mistake)


def hide_words(game: Case, words: Sequence[str]) -> None:
    for turn in turns_before_the_end(game):
        turn.shows_no_word_of(words)


def hide_keys(game: Case, after: int, keys: Sequence[str]) -> None:
    Turn(game, after).hides_families(keys)


def show_word(
    game: Case,
    after: int,
    one_of: Sequence[str],
    none_of: Sequence[str] = (),
    until: int | None = None,
) -> None:
    Turn(game, after, until).shows_a_word(one_of, none_of)


def show_numbers(
    game: Case, after: int, numbers: Sequence[int], what: str, until: int | None = None
) -> None:
    fault = f"your game should show {what}: {', '.join(map(str, numbers))}"
    Turn(game, after, until).shows_numbers(numbers, fault)


def vary_word(games: Iterable[Case], words: Sequence[str]) -> None:
    require_variety(games, words)
