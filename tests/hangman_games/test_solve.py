import json

import pytest

from hangman_games.errors import GameError
from hangman_games.phrases import PhraseGame
from hangman_games.players.games import confidence_interval, play
from hangman_games.players.view import View
from tests.hangman_games.solve_helpers import run_solve


@pytest.fixture
def phrases(tmp_path):
    path = tmp_path / "phrases.txt"
    path.write_text("HIS TRUTH\nIT'S THE OTHER ONE\nQZXJ\n")
    return path


@pytest.mark.parametrize(("options", "name"), [([], "best"), (["--player", "article"], "article")])
@pytest.mark.slow
def test_json_is_all_that_is_printed(phrases, options, name):
    printed = run_solve(*options, "--phrases", phrases, "--json")
    assert json.loads(printed) == {"player": name, "games": 3, "wins": 2}


def test_each_game_is_shown_and_then_the_win_rate(phrases):
    lines = run_solve("--player", "article", "--phrases", phrases).splitlines()
    assert lines[0].startswith("won   HIS TRUTH  (teh")
    assert lines[2] == "lost  ____  (tea)"
    assert lines[-1] == "The article player won 2 of 3: 66.7% (95% interval 20.8% to 93.9%)."


def test_games_takes_the_top_of_the_file(phrases):
    printed = run_solve("--player", "article", "--phrases", phrases, "--games", 1, "--json")
    assert json.loads(printed)["games"] == 1


def test_a_file_as_people_save_it(phrases, tmp_path):
    untidy = tmp_path / "untidy.txt"
    untidy.write_bytes("\ufeffHis truth \r\n\r\nit’s the  other one\r\nqzxj".encode())
    clean = run_solve("--player", "article", "--phrases", phrases)
    assert run_solve("--player", "article", "--phrases", untidy) == clean


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "--phrases FILE.*--url URL"),
        ("--phrases a.txt --url http://localhost", "just one of these"),
        ("a.txt", "before 'a.txt'"),
        ("--phrases a.txt --name Robot", "Use it with --url"),
        ("--phrases a.txt --player best --datamuse", "--player article"),
        ("--phrases missing.txt", "missing.txt"),
    ],
)
def test_a_mistaken_command_says_what_is_needed(arguments, message):
    with pytest.raises(GameError, match=message):
        run_solve(*arguments.split())


def test_a_player_sees_only_what_the_protocol_shows():
    views = []

    def player(view):
        views.append(view)
        return "xhi"[len(view.guessed)]

    assert play(player, PhraseGame("HI!")).won
    assert views == [View("__!", "", 3), View("__!", "x", 2), View("h_!", "xh", 2)]


def test_words_are_found_among_punctuation():
    view = View("'__'s a __-__, ___s' 42!")
    assert view.patterns == ["__'s", "a", "__", "__", "___s"]


@pytest.mark.parametrize(
    ("wins", "games", "interval"),
    [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611)), (20, 20, (0.8389, 1))],
)
def test_wilsons_interval(wins, games, interval):
    assert confidence_interval(wins, games) == pytest.approx(interval, abs=1e-4)
