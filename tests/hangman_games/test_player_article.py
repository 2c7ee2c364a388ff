import re

import pytest

from data.rebuild.screening import is_suitable
from hangman_games.phrases import PhraseGame
from hangman_games.players.article import ArticlePlayer, local_lookup, word_scores
from hangman_games.players.games import play
from hangman_games.players.view import View
from hangman_lab.home import DATA

# The four records that the article prints for T__T_.
PUBLISHED = [("truth", 168.310927), ("teeth", 55.472105), ("taste", 49.705728), ("trite", 1.200587)]


def published_lookup(pattern):
    return PUBLISHED if pattern == "t__t_" else []


def test_the_worked_example():
    player = ArticlePlayer(published_lookup)
    game = PhraseGame("HIS TRUTH")
    assert game.state == "___ _____"
    for warm_up in "te":
        assert player(View(game.state.lower(), game.guessed.lower())) == warm_up
        game = game.after(warm_up)
    assert (game.state, game.remaining_guesses) == ("___ T__T_", 2)

    assert word_scores("t__t_", PUBLISHED)["h"] == pytest.approx(89.5132128, abs=1e-9)
    assert player.phrase_scores(["___", "t__t_"])["h"] == pytest.approx(89.5132128 / 2)
    assert player(View("___ t__t_", "te", 2)) == "h"


def test_it_wins_the_worked_example_on_the_local_lexicon():
    result = play(ArticlePlayer(local_lookup()), PhraseGame("HIS TRUTH"))
    assert (result.won, result.guesses[:3]) == (True, "teh")


def test_a_word_counts_once_for_a_letter_that_it_repeats():
    assert word_scores("t__t_", [("teeth", 10.0)])["e"] == pytest.approx(4.0)


def test_as_published_it_keeps_words_with_a_letter_that_missed():
    player = ArticlePlayer(lambda _: [("taste", 9.0), ("truth", 1.0)])
    assert player(View("t__t_", "te", 2)) == "a"


def test_with_no_scores_it_guesses_common_letters_and_not_the_alphabet():
    assert ArticlePlayer(lambda _: [])(View("___ a", "tea", 1)) == "o"


def test_the_lookup_gives_the_ten_most_frequent_matches(tmp_path):
    words = [f"{letter}at" for letter in "bcefhmoprstv"]
    lines = ["dog 99", "'at 98", "that 97", *(f"{word} {20 - n}" for n, word in enumerate(words))]
    (tmp_path / "lexicon.txt").write_text("\n".join(lines))
    found = local_lookup(tmp_path / "lexicon.txt")("_at")
    assert [word for word, _ in found] == words[:10]
    assert found[0] == ("bat", 20)


def test_the_lexicon_is_in_order_and_fit_for_a_class():
    rows = [line.split(" ") for line in (DATA / "lexicon.txt").read_text().splitlines()]
    words, frequencies = [word for word, _ in rows], [float(number) for _, number in rows]
    assert len(set(words)) == len(words) > 40_000
    assert frequencies == sorted(frequencies, reverse=True)
    assert frequencies[-1] > 0
    assert 900_000 < sum(frequencies) <= 1_000_000
    assert [w for w in words if not (re.fullmatch("[a-z']+", w) and is_suitable(w))] == []
