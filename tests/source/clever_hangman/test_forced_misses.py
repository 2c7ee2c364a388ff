from hypothesis import given
from hypothesis import strategies as st

from hangman_games.reference import forced_misses

LETTERS = "abcde"


def board(word, guessed):
    return [letter if letter in guessed else "_" for letter in word]


def minimax(words, guessed):
    """Play out every order of guesses to a full board, with no memo, bound or skipped letter."""
    if "_" not in board(words[0], guessed):
        return 0

    def cost(guess, secret):
        now = guessed | {guess}
        alike = [word for word in words if board(word, now) == board(secret, now)]
        return (guess not in secret) + minimax(alike, now) if secret == alike[0] else 0

    return min(max(cost(guess, word) for word in words) for guess in set(LETTERS) - guessed)


@st.composite
def positions(draw):
    """Some words, after an honest answer to up to two guesses."""
    length = draw(st.integers(1, 4))
    word = st.text(LETTERS, min_size=length, max_size=length)
    words = draw(st.lists(word, min_size=3, max_size=9, unique=True))
    guessed = draw(st.just(set()) | st.sets(st.sampled_from(LETTERS), max_size=2))
    return [word for word in words if board(word, guessed) == board(words[0], guessed)], guessed


@given(positions())
def test_forced_misses_agrees_with_a_plain_minimax(position):
    words, guessed = position
    assert forced_misses(words, board(words[0], guessed)) == minimax(words, guessed)
