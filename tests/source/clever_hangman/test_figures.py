"""The figures of Duke's handout, from the master's solution cells."""

from functools import cache

import pytest

from hangman_games import reference
from hangman_lab.home import DATA

BLANK = reference.start_knowledge(5)


@pytest.fixture(scope="module")
def five_letters(shared):
    return reference.load_words(str(shared / "data" / "duke-lowerwords.txt"), 5)


def counts(guess, words, knowledge):
    return reference.family_counts(reference.build_families(guess, words, knowledge))


def after(guesses, words):
    """The words, the knowledge and the misses made."""
    knowledge, left = BLANK, 0
    for guess in guesses:
        words, knowledge, left = reference.clever_turn(guess, words, knowledge, left)
    return words, knowledge, -left


def greedy(families):
    return [reference.largest_family(families)]


def perfect(families):
    return sorted(families, key=lambda key: -len(families[key]))


def fewest_misses(words, knowledge, answers):
    """Against a host that may give any of `answers`. On 87 words, forced_misses is too slow."""

    @cache
    def splits(words, board):
        ways = []
        for guess in sorted(set("".join(words))):
            families = reference.build_families(guess, words, board.split())
            if len(families) > 1:
                ways.append([(tuple(families[k]), k, guess not in k) for k in answers(families)])
        return sorted(ways, key=lambda way: len(way[0][0]))

    @cache
    def can_win(words, board, allowed):
        if allowed < 0 or len(words) <= allowed + 1:
            return allowed >= 0
        return any(
            all(can_win(kept, key, allowed - missed) for kept, key, missed in way)
            for way in splits(words, board)
        )

    return next(n for n in range(26) if can_win(tuple(words), " ".join(knowledge), n))


def test_the_twelve_words():
    twelve, blank = reference.load_words(str(DATA / "small" / "twelve.txt"), 4), ["_"] * 4
    families = reference.build_families("o", twelve, blank)
    assert (len(twelve), len(families)) == (12, 6)
    assert reference.largest_family(families) == "_ o o _"
    assert len(families["_ o o _"]) == 3
    assert fewest_misses(twelve, blank, greedy) == fewest_misses(twelve, blank, perfect) == 2
    assert reference.forced_misses(twelve, blank) == 2


def test_the_first_guess_t(five_letters):
    listed = {
        "_ _ _ _ _": 3153,
        "_ _ _ t _": 267,
        "_ _ t _ _": 167,
        "_ t _ _ _": 89,
        "t _ _ _ t": 14,
        "_ _ _ t t": 7,
        "t _ t _ _": 6,
        "_ t _ _ t": 6,
        "_ _ t _ t": 1,
    }
    found = counts("t", five_letters, BLANK)
    assert len(five_letters) == 4170
    assert listed.items() <= found.items()
    assert len(found) == len(listed) + 6


def test_five_misses_leave_87_words(five_letters):
    words, knowledge, misses = after("aiseo", five_letters)
    assert (len(words), knowledge, misses) == (87, BLANK, 5)


@pytest.mark.parametrize(
    ("before", "guess", "sizes"),
    [
        ("aiseo", "u", {"_ u _ _ _": 47, "_ _ u _ _": 32, "_ _ _ _ _": 8}),
        ("aiseou", "b", {"_ u _ _ _": 33, "b u _ _ _": 14}),
        ("aiseoub", "c", {"_ u _ _ _": 21, "_ u _ c _": 8, "c u _ _ _": 2, "_ u c _ _": 2}),
    ],
)
def test_the_rest_of_the_handouts_game(five_letters, before, guess, sizes):
    words, knowledge, _ = after(before, five_letters)
    assert counts(guess, words, knowledge) == sizes


@pytest.mark.slow
def test_greed_forces_three_misses_where_a_perfect_host_forces_seven(five_letters):
    words, knowledge, _ = after("aiseo", five_letters)
    assert fewest_misses(words, knowledge, greedy) == 3
    assert fewest_misses(words, knowledge, perfect) == 7
