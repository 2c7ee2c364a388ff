import random
import re
from itertools import pairwise

import pytest

from source.clever_hangman.lab.widgets.computer import PLAYERS
from source.clever_hangman.lab.widgets.dictionaries import course_words
from source.clever_hangman.lab.widgets.mystery import MysteryGame
from tests.support.widget_driver import click, text, told, type_in


@pytest.fixture
def game():
    random.seed(0)
    return MysteryGame({})


@pytest.mark.parametrize("player", PLAYERS)
def test_a_computer_player_loses_nine_games_in_ten_and_is_never_lied_to(game, player):
    chance, words, lost = random.Random(1), set(course_words(5)), 0
    for _ in range(50):
        game.new_game.click()
        seen = []
        while game.position.status == "playing":
            click(game, guess := PLAYERS[player](game.position, chance))
            seen.append((guess, game.position.board))
        secret = re.search("word (?:is|was) “(.*)”", told(game))[1]
        assert secret in words
        for turn, (_, board) in enumerate(seen, start=1):
            guessed = [guess for guess, _ in seen[:turn]]
            assert board == [letter if letter in guessed else "_" for letter in secret]
        lost += "You lost" in told(game)
    assert lost >= 45


def test_the_secret_is_kept_until_the_end_and_then_its_changes_are_shown(game):
    for letter in "eaiostnrlcy":
        if game.position.status == "playing":
            shown = game.stage.value + game.panel.value + told(game)
            assert game.position.secret not in shown and not re.search("cheat|Knowledge", shown)
            click(game, letter)
    secrets = [position.secret for position in game.history]
    changes = [(old, new) for old, new in pairwise(secrets) if old != new]
    story = re.sub("<[^>]*>", "", game.panel.value)
    assert len(changes) > 1 and f"changed its secret word {len(changes)} times" in story
    assert all(f"{old} → {new}" in story for old, new in changes)
    game.new_game.click()
    assert not game.panel.value


def test_a_game_in_which_the_secret_never_changed_is_not_called_cheating(game):
    click(game, [letter for letter in "zqxjvwkfbgp" if letter not in game.position.secret][:6])
    assert "You lost" in told(game) and "kept one word" in text(game.panel)


def test_it_can_be_won_and_repeats_and_other_keys_cost_nothing(game, monkeypatch, tmp_path):
    (words := tmp_path / "words.txt").write_bytes(b"\xef\xbb\xbfLevel \r\nlevels\r\ncaf\xe9s")
    monkeypatch.setattr("source.clever_hangman.lab.widgets.dictionaries.WORDS", words)
    game.new_game.click()
    type_in(game, "zZ7é Lev")
    assert "You won" in told(game) and game.position.missed == ("z",)
    assert "No escape" in text(game.panel)


def test_a_missing_word_list_is_named(monkeypatch, tmp_path):
    monkeypatch.setattr("source.clever_hangman.lab.widgets.dictionaries.WORDS", tmp_path / "none")
    assert "data/words.txt has no words" in told(MysteryGame({}))
