import json
from collections import Counter
from itertools import product
from math import exp, prod

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hangman_games.errors import GameError
from hangman_games.phrases import PhraseGame, read_phrases
from hangman_games.players import model_file
from hangman_games.players.best import BestPlayer
from hangman_games.players.games import play
from hangman_games.players.lookahead import choose_letter
from hangman_games.players.model import Model, Runs
from hangman_games.players.model_file import MODEL_FILE, load_model, save_model
from hangman_games.players.sampling import Slot, draw_phrases
from hangman_games.players.view import View
from hangman_lab.home import DATA

pytestmark = pytest.mark.slow
WORDS = ["", "an", "at", "to", "cat", "i'd", "tat", "too", "two"]


@pytest.fixture(scope="module")
def player():
    return BestPlayer(load_model())


def tiny_model(seed=0):
    random = np.random.default_rng(seed)
    size = len(WORDS)
    pairs = np.flatnonzero(random.random(size**2) < 0.7)
    triples = np.flatnonzero(random.random(size**3) < 0.5)
    triples = triples[np.isin(triples // size, pairs) & np.isin(triples % size**2, pairs)]

    def logs(*shape):
        return random.integers(1, 7, shape) / model_file.STEPS

    return Model(
        WORDS,
        np.array([0, 1, 1, 2, 1, 2, 2, 3, 3]),
        np.exp(-logs(size)),
        np.exp(logs(4, 4)),
        Runs(pairs, logs(len(pairs))),
        Runs(triples, logs(len(triples))),
    )


def weight_by_definition(model, phrase):
    words = [0, *phrase, 0]
    weight = prod(model.weights[word] for word in phrase)
    weight *= prod(model.links[model.classes[words[:-1]], model.classes[words[1:]]])
    for width, runs in [(2, model.pairs), (3, model.triples)]:
        for start in range(len(words) - width + 1):
            key = np.ravel_multi_index(words[start : start + width], [len(WORDS)] * width)
            weight *= exp(runs.log_boosts[runs.keys == key].sum())
    return weight


@pytest.mark.parametrize("board", ["___", "__ ___", "___ __ ___ __"])
@pytest.mark.parametrize("seed", range(3))
def test_phrases_are_drawn_as_often_as_their_weights_say(board, seed):
    model, draws = tiny_model(seed), 100_000
    slots = [Slot(len(pattern), model.fitting(pattern, "")) for pattern in board.split()]
    phrases = list(product(*(slot.words.tolist() for slot in slots)))
    weights = np.array([weight_by_definition(model, phrase) for phrase in phrases])
    expected = draws * weights / weights.sum()

    drawn = draw_phrases(model, slots, draws, np.random.default_rng(0))
    counts = Counter(map(tuple, drawn.tolist()))
    assert set(counts) <= set(phrases)
    errors = np.array([counts[phrase] for phrase in phrases]) - expected
    assert (abs(errors) < 5 * np.sqrt(expected + 1)).all()


@given(st.sampled_from(WORDS[1:]), st.text("acdinotwz"))
def test_a_word_fits_if_it_would_show_the_same_board(secret, guessed):
    def shown(word):
        return PhraseGame(word.upper(), guessed.upper()).state.lower()

    found = [WORDS[number] for number in tiny_model().fitting(shown(secret), guessed)]
    assert found == [word for word in WORDS if shown(word) == shown(secret)]


def test_it_takes_a_riskier_letter_that_wins_more_often():
    # After a hit with `a`, three words are still a lottery. A hit with `x` names the word.
    words = {"ab": 0.2, "ac": 0.2, "ad": 0.2, "xe": 0.25, "fx": 0.15}
    phrases = np.array([list(word.encode()) for word in words], np.uint8)
    assert choose_letter(phrases, np.array([*words.values()]), list("abcdefx"), 1) == "x"


@pytest.mark.parametrize(
    ("view", "letter"),
    [
        (View("a _up of tea", "aupofte", 1), "c"),
        (View("he fired the _un", "hefirdtun", 1), "g"),
        (View("hit and _un", "hitandu", 1), "r"),
    ],
)
def test_the_other_words_tell_it_the_letter(player, view, letter):
    assert player(view) == letter


def test_it_spells_a_word_that_it_does_not_know(player):
    assert not len(player.model.fitting("snurkificati_n", "snurkifcat"))
    assert player(View("snurkificati_n", "snurkifcat", 1)) == "o"


@pytest.mark.parametrize(
    "phrase", ["A", "I " * 99 + "GO", "Z" * 200, "'TIS 3 O'CLOCK, MOTHER-IN-LAW!"]
)
def test_odd_phrases_are_played_to_the_end(player, phrase):
    assert play(player, PhraseGame(phrase, misses_allowed=26)).won


@settings(max_examples=25)
@given(st.text("AEQTZ '-1", max_size=12))
def test_it_never_repeats_a_letter(player, text):
    guesses = play(player, PhraseGame(text + "T", misses_allowed=26)).guesses
    assert len(set(guesses)) == len(guesses)


def test_one_game_has_no_effect_on_the_next(player):
    games = [PhraseGame(phrase) for phrase in ["A DRY WELL", "A DRY WALL", "A DRY WELL"]]
    first, _, again = (play(player, game) for game in games)
    assert first == again


@pytest.mark.parametrize(("kind", "floor"), [("sentences", 0.9), ("idioms", 0.88)])
def test_its_win_rate_on_held_out_phrases(player, shared, kind, floor):
    phrases = read_phrases(shared / "data" / f"phrases-{kind}.txt")[::4]  # The benchmark has all.
    assert sum(play(player, PhraseGame(phrase)).won for phrase in phrases) >= floor * len(phrases)


def test_the_data_is_under_ten_megabytes_and_has_few_tuned_weights():
    files = [*MODEL_FILE.parent.iterdir(), DATA / "lexicon.txt"]
    assert sum(path.stat().st_size for path in files) < 10**7
    assert len(json.loads((DATA / "player" / "weights.json").read_text())) < 70


def test_a_model_survives_being_saved(tmp_path):
    model = tiny_model()
    save_model(model, tmp_path / "model.npz")
    loaded = load_model(tmp_path / "model.npz")
    assert loaded.words == model.words
    for table in ("classes", "weights", "links", "pairs", "triples"):
        np.testing.assert_allclose(getattr(loaded, table), getattr(model, table))


def test_a_missing_damaged_or_newer_model_is_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(model_file, "VERSION", 2)
        save_model(tiny_model(), tmp_path / "newer.npz")
    (tmp_path / "cut.npz").write_bytes(MODEL_FILE.read_bytes()[:5000])
    for name in ("missing.npz", "cut.npz", "newer.npz"):
        with pytest.raises(GameError, match="Reinstall"):
            load_model(tmp_path / name)
