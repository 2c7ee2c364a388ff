"""The search behind the perfect host: how many misses can a family of words force?

A set of words is an int with a bit for each word. The answer depends on that set alone: a letter
that was guessed shows the same in all its words, and so can't split it again.
"""

import math
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from hangman_games.reference import find_positions


class SearchTooLong(Exception):
    """The search has passed its deadline."""


@dataclass(frozen=True)
class Option:
    """An answer that the host could give: the words that it leaves, and whether it is a miss."""

    words: list[str]
    is_miss: bool


@dataclass(frozen=True)
class Choice:
    """The place of the chosen option, and the misses that it is proven to force, its own included.

    `exact` means that no option does better, counting only the misses that the player has left.
    """

    index: int
    forced: int
    exact: bool


def choose(options: list[Option], misses_left: int, seconds: float) -> Choice:
    """The option that forces the most misses, or the best that is found in the time.

    A later option displaces an earlier one only if it is proven to force more misses, or to win
    the game. So the caller puts first what it would play without a search.
    """
    deadline = time.monotonic() + seconds
    best = forced = 0
    try:
        for index, option in enumerate(options):
            _check(deadline)
            if option.is_miss + _forced_by_rhymes(option.words) >= misses_left:
                return Choice(index, misses_left, exact=True)
        for index, option in enumerate(options):
            if forced == misses_left:
                break
            if option.is_miss + len(option.words) - 1 <= forced:
                continue
            search = Search(option.words, deadline)
            while forced < misses_left and not search.player_wins_within(forced - option.is_miss):
                best, forced = index, forced + 1
    except SearchTooLong:
        return Choice(best, forced, exact=False)
    return Choice(best, forced, exact=True)


def _forced_by_rhymes(words: list[str]) -> int:
    """A quick lower bound: of bill, fill and mill, the host can deny every word but the last."""
    rhymes = Counter(word.replace(c, "_") for word in words for c in word if word.count(c) == 1)
    return max(rhymes.values(), default=1) - 1


def _check(deadline: float) -> None:
    if time.monotonic() >= deadline:
        raise SearchTooLong


class Search:
    """A memoised game-tree search over the subsets of a list of distinct words of one length."""

    def __init__(self, words: list[str], deadline: float = math.inf) -> None:
        self._deadline = deadline
        self._all = (1 << len(words)) - 1
        self._known: dict[tuple[int, int], bool] = {}
        # For each letter: the words that lack it, and the family that each word falls into.
        self._letters: list[tuple[int, list[int]]] = []
        for letter in sorted(set("".join(words))):
            _check(deadline)
            places = [tuple(find_positions(letter, word)) for word in words]
            families: defaultdict[tuple[int, ...], int] = defaultdict(int)
            for index, place in enumerate(places):
                families[place] |= 1 << index
            self._letters.append((families[()], [families[place] for place in places]))

    def player_wins_within(self, misses: int) -> bool:
        """Whether a perfect player finds the word with at most that many misses, on any host."""
        return self._wins(self._all, misses)

    def _wins(self, words: int, misses: int) -> bool:
        if words.bit_count() <= misses + 1:  # each miss can rule out a word
            return True
        if misses < 0:
            return False
        if (words, misses) not in self._known:
            _check(self._deadline)
            self._known[words, misses] = self._try_letters(words, misses)
        return self._known[words, misses]

    def _try_letters(self, words: int, misses: int) -> bool:
        guesses = [(words & lacking, family_of) for lacking, family_of in self._letters]
        guesses.sort(key=lambda guess: guess[0].bit_count())
        for missed, family_of in guesses:
            if words & family_of[words.bit_length() - 1] == words:  # it would teach nothing
                continue
            if self._wins(missed, misses - 1):
                # No other letter needs trying. Fewer words are never harder, so if the player
                # loses on a family that costs no miss, they lose on the whole set.
                return all(self._wins(hit, misses) for hit in _split(words ^ missed, family_of))
        return False


def _split(words: int, family_of: list[int]) -> Iterator[int]:
    while words:
        family = words & family_of[words.bit_length() - 1]
        yield family
        words ^= family
