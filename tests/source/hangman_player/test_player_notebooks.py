"""The second assignment's figures, predictions and data, from its solution cells."""

import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from data.rebuild.practice import practice_lines
from data.rebuild.screening import is_suitable
from hangman_games.phrases import PhraseGame
from hangman_lab.home import DATA
from source.hangman_player.lab.words import Refusal, lookup, tidy_phrase
from tests.source.hangman_player.player_helpers import MASTER, ROOT, solved_kernel  # noqa: F401

PRACTICE = [line.rsplit(" ", 1)[0] for line in (DATA / "practice.txt").read_text().splitlines()]
TEXT = "\n".join(cell.source for notebook in MASTER.notebooks for cell in notebook.cells)


def test_it_is_worth_a_hundred_points():
    assert MASTER.max_score == 100


def test_the_articles_figures(solved):
    article, guessed = solved["FOUR_WORDS"], ["t", "e"]
    reply = solved["server_reply"]("1", "his truth", guessed)
    assert (reply["state"], reply["remaining_guesses"]) == ("___ T__T_", 2)
    fitting = solved["top_words"]("t__t_", guessed, article, 10)
    for words, figure in ((list(article), "89.5132128"), (fitting, "67.3243708")):
        assert f"{solved['letter_scores']('t__t_', guessed, words, article)['h']:.7f}" == figure
        assert f"**{figure}**" in TEXT


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(["a tea", "it's", "too"]), st.text("ateoisxzATEZ", max_size=12))
def test_the_students_server_follows_the_real_servers_rules(solved, phrase, guesses):
    game, guessed = PhraseGame(phrase.upper()), []
    for guess in guesses:
        game = game.after(guess)
        guessed, reply = solved["answer_guess"]("1", phrase, guessed, guess)
        assert [*reply.values()] == [game.status, "1", game.remaining_guesses, game.state]


def test_the_articles_results_are_not_stale():
    assert (DATA / "practice.txt").read_text().splitlines(keepends=True) == practice_lines()
    assert f"plays {len(PRACTICE)} practice phrases" in TEXT


def test_the_practice_phrases_are_screened_and_not_the_servers():
    assert all(is_suitable(word) for phrase in PRACTICE for word in phrase.split())
    assert set(PRACTICE).isdisjoint((DATA / "phrases.txt").read_text().lower().splitlines())


def test_the_practice_phrases_are_not_those_that_players_are_measured_on(shared):
    for kind in ("idioms", "sentences"):
        held_out = (shared / "data" / f"phrases-{kind}.txt").read_text().lower().splitlines()
        assert set(PRACTICE).isdisjoint(held_out)


def test_lookup_leaves_the_ruling_out_to_the_student(solved):
    assert {"truth", "taste", "tutti"} <= lookup("t__t_").keys()
    assert "don't" in lookup("___'t ____", most=3) and len(lookup("___'t ____", most=3)) == 6
    assert lookup("(.*") == {}
    with pytest.raises(Refusal, match="lower case"):
        lookup("T__T_")


@pytest.mark.slow
def test_the_solution_beats_the_article_on_the_same_phrases(solved, capsys):
    solved.run("win_rate(my_player)")
    yours, article = map(int, re.findall(r"won +(\d+) of 200", capsys.readouterr().out))
    assert article == (DATA / "practice.txt").read_text().count(" 1\n")
    assert yours > article + 20


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return 't'", "guessed already"),
        ("print('t')", "reach a return"),
        ("return board[99]", "IndexError"),
        ("while True: pass", "didn't finish"),
    ],
)
def test_a_broken_player_gets_a_reason_and_no_win_rate(solved, capsys, body, message):
    solved.run(f"def broken(board, guessed):\n    {body}\nwin_rate(broken)")
    said = capsys.readouterr().out
    assert message in said and "%" not in said


def test_long_cells_do_nothing_under_nbgrader(solved, capsys, monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    solved.run(
        "win_rate(None); watch_player(); candidate_game(); play_own_server(None, 'hi')\n"
        "play_class_server(None, 'not an address', 'Ada')"
    )
    assert capsys.readouterr().out == ""


def test_a_phrase_is_taken_as_people_type_it():
    assert tidy_phrase("\ufeff  It’s a  CAFÉ, 'well-known'! ") == "it's a cafe well known"
    for typed in ("", "?!", "route 66", "привет", "a" * 201, None):
        with pytest.raises(Refusal):
            tidy_phrase(typed)
