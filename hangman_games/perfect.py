"""The perfect host, and the search behind it: how many misses can a family of words force?

A set of words is an int with a bit for each word. The answer depends on that set alone: a letter
that was guessed shows the same in all its words, and so can't split it again.
"""

import math
import time
from collections import Counter, defaultdict
from collections.abc import Iterator

from hangman_games.reference import find_positions, largest_family

# The search stops a little early, so that the whole move fits in two seconds.
SEARCH_SECONDS = 1.8


class SearchTooLong(Exception):
    """The search has passed its deadline."""


def best_family(
    guess: str, families: dict[str, list[str]], misses_left: int, seconds: float = SEARCH_SECONDS
) -> tuple[list[str], str]:
    """The family that forces the most misses, or the best found in the time; and why it is best."""
    rest, options = dict(families), []
    while rest:
        options.append(rest.pop(largest_family(rest)))
    best, forced, exact = _choose(guess, options, misses_left, time.monotonic() + seconds)
    how_sure = "exact" if exact else "best found in the time limit"
    family = "another family than the clever choice" if best else "the clever choice"
    wins = forced == misses_left
    at_least = "at least " if wins or not exact else ""
    misses = "1 miss" if forced == 1 else f"{forced} misses"
    reason = f"{how_sure}: {family} forces {at_least}{misses} from this guess on"
    return options[best], f"{reason}, enough to win" if wins else reason


def _choose(
    guess: str, options: list[list[str]], misses_left: int, deadline: float
) -> tuple[int, int, bool]:
    """The best option's index, the misses that it is proven to force, and whether none is better.

    The options come in the clever host's order. A later one displaces an earlier one only if it
    is proven to force more misses, this guess's included, or to win the game.
    """
    is_miss = [guess not in words[0] for words in options]
    best = forced = 0
    try:
        for index, words in enumerate(options):
            _check(deadline)
            if is_miss[index] + _forced_by_rhymes(words) >= misses_left:
                return index, misses_left, True
        for index, words in enumerate(options):
            if forced == misses_left or is_miss[index] + len(words) - 1 <= forced:
                continue
            search = Search(words, deadline)
            while forced < misses_left and not search.player_wins_within(forced - is_miss[index]):
                best, forced = index, forced + 1
    except SearchTooLong:
        return best, forced, False
    return best, forced, True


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
