import re
from collections import namedtuple
from functools import cache
from itertools import count
from string import ascii_lowercase
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hangman_games.perfect import Search, best_family
from hangman_games.reference import build_families, clever_turn
from hangman_games.word_file import read_words
from hangman_lab.home import DATA

NO_HURRY = 600
PLENTY = 26
SIX_LETTERS = [word for word in read_words(DATA / "words.txt") if len(word) == 6]
Position = namedtuple("Position", "words knowledge misses_left")

dictionaries = st.integers(1, 4).flatmap(
    lambda n: st.lists(
        st.text("abcdefg", min_size=n, max_size=n), min_size=1, max_size=14, unique=True
    )
)


def answers(letter, words):
    """Each (is a miss, family) that a host can answer with."""
    families = {}
    for word in words:
        families.setdefault(tuple(c == letter for c in word), []).append(word)
    return [(not any(shown), tuple(family)) for shown, family in families.items()]


@cache
def minimax(words, guessed=frozenset()):
    """The game as its rules state it, with no pruning."""
    letters = set("".join(words)) - guessed
    return min(
        (
            max(miss + minimax(family, guessed | {c}) for miss, family in answers(c, words))
            for c in letters
        ),
        default=0,
    )


def start(words, misses=PLENTY):
    return Position(list(words), ["_"] * len(words[0]), misses)


def forced(words):
    search = Search(list(words))
    return next(misses for misses in range(PLENTY) if search.player_wins_within(misses))


def can_beat(host, position):
    """Whether any sequence of guesses wins against the host."""
    seen = set()

    def explore(position):
        state = (tuple(position.words), position.misses_left)
        if position.misses_left == 0 or state in seen:
            return False
        seen.add(state)
        return len(position.words) == 1 or any(
            explore(host(c, position))
            for c in ascii_lowercase
            if len(answers(c, position.words)) > 1
        )

    return explore(position)


def clever_host(guess, position):
    return Position(*clever_turn(guess, *position))


def perfect_answer(guess, position, seconds=NO_HURRY):
    """The position after the guess, and the reason for it."""
    families = build_families(guess, position.words, position.knowledge)
    words, reason = best_family(guess, families, position.misses_left, seconds)
    return clever_host(guess, position._replace(words=words)), reason


@pytest.fixture
def handout_words(shared):
    five = [word for word in read_words(shared / "data" / "duke-lowerwords.txt") if len(word) == 5]
    words = [word for word in five if not set(word) & set("aiseo")]
    assert len(words) == 87
    return words


@settings(max_examples=200)
@given(dictionaries)
@pytest.mark.slow
def test_search_agrees_with_plain_minimax(words):
    assert forced(words) == minimax(tuple(words))


@settings(max_examples=300)
@given(dictionaries, st.sampled_from("abcdefgz"), st.integers(1, 7))
@pytest.mark.slow
def test_host_gives_an_answer_that_minimax_cannot_better(words, guess, misses):
    def worth(position):
        lost = misses - position.misses_left
        return min(misses, lost + minimax(tuple(position.words)))

    best = min(misses, max(miss + minimax(family) for miss, family in answers(guess, words)))
    answer, reason = perfect_answer(guess, start(words, misses))
    assert worth(answer) == best
    assert reason.startswith("exact")
    assert f" {best} miss" in reason
    greedy = clever_host(guess, start(words, misses))
    if worth(greedy) == best < misses:
        assert answer == greedy


def test_a_small_family_can_be_the_best():
    words = ["bill", "fill", "hill", "mill", "ante", "neat", "tame", "mate", "team"]
    assert len(clever_host("l", start(words)).words) == 5
    assert perfect_answer("l", start(words))[0].knowledge == ["_", "_", "l", "l"]


def test_without_time_the_host_plays_the_clever_choice_and_says_so():
    answer, reason = perfect_answer("e", start(SIX_LETTERS), seconds=0)
    assert answer == clever_host("e", start(SIX_LETTERS))
    assert reason.startswith("best found in the time limit")


def test_a_search_that_is_cut_short_keeps_its_best_proven_choice(monkeypatch):
    ticking_clock = SimpleNamespace(monotonic=count().__next__)
    monkeypatch.setattr("hangman_games.perfect.time", ticking_clock)
    monkeypatch.setattr("hangman_games.perfect.largest_family", max)  # The easy one comes first.
    too_big = [word for word in SIX_LETTERS if "p" not in word]
    families = {"p _ _ _ _ _": ["planet"], "_ _ _ _ _ _": too_big}
    words, reason = best_family("p", families, PLENTY, seconds=500)
    assert words == too_big
    assert re.match(r"best found in the time limit: another .* at least [1-9]", reason)


def test_the_twelve_words_force_two_misses():
    assert forced(read_words(DATA / "small" / "twelve.txt")) == 2


@pytest.mark.slow
def test_the_clever_host_forces_three_misses_on_the_handouts_words(handout_words):
    assert not can_beat(clever_host, start(handout_words, 3))
    assert can_beat(clever_host, start(handout_words, 4))


@pytest.mark.slow
def test_the_perfect_host_forces_seven_misses_on_the_handouts_words(handout_words):
    def misses_with_best_play(position):
        after = [
            perfect_answer(c, position)[0]
            for c in ascii_lowercase
            if len(answers(c, position.words)) > 1
        ]
        if not after:
            return PLENTY - position.misses_left
        return misses_with_best_play(min(after, key=lambda p: forced(p.words) - p.misses_left))

    assert forced(handout_words) == 7
    assert misses_with_best_play(start(handout_words)) == 7
