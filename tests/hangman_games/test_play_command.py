import re
import subprocess
import sys
from pathlib import Path
from string import ascii_lowercase

import pytest
from typer.testing import CliRunner

from hangman_cli import app
from hangman_games.terminal import picture
from hangman_lab.home import DATA

TWELVE = DATA / "small" / "twelve.txt"
ALPHABET = "\n".join(ascii_lowercase)


@pytest.fixture
def play():
    def run(guesses, *options):
        result = CliRunner().invoke(app, ["play", *map(str, options)], input=guesses)
        assert result.exit_code == 0, result.output
        return result.output

    return run


def test_a_won_game_shows_each_turn(play):
    output = play("o\nr\nn\nh\np\n", "--words", TWELVE, "--misses", 3)
    assert re.findall("Word: +(.*)", output) == ["_ _ _ _", *["_ o o _"] * 3, "h o o _", "h o o p"]
    assert re.findall("Hit|Miss(?=\\.)", output) == ["Hit", "Miss", "Miss", "Hit", "Hit"]
    assert "Missed: r n\nMisses left: 1\nYou win! The word was hoop." in output


@pytest.mark.parametrize("opponent", ["fair", "clever", "perfect"])
def test_a_loss_reveals_a_word_that_fits_every_answer(play, opponent):
    output = play(ALPHABET, "--opponent", opponent, "--misses", 3, "--length", 5, "--seed", 1)
    word = re.search(r"You lose. The word was (\w+)", output)[1]
    guessed = ascii_lowercase[: output.count("Guess a letter")]
    assert re.findall("Word: +(.*)", output)[-1].split() == [
        c if c in guessed else "_" for c in word
    ]
    assert re.findall("Missed: (.*)", output)[-1].split() == [c for c in guessed if c not in word]
    assert word in (DATA / "words.txt").read_text().split()


def test_invalid_and_repeated_guesses_cost_nothing(play):
    output = play(b"z\nz\n Z \n\nab\n7\n_\n\xc3\xa9\n\xff\n", "--words", TWELVE, "--misses", 2)
    assert output.count("already guessed z") == 2
    assert output.count("Type one letter") == 6
    assert re.findall("Misses left: (.*)", output) == ["2", "1"]


def test_the_end_of_input_stops_the_game_plainly(play):
    assert "The game was stopped" in play("e\n")


def test_debug_shows_the_handouts_view(play):
    output = play("o\n", "--words", TWELVE, "--debug")
    assert re.findall(r"Words possible: (\d+)", output) == ["12", "3"]
    assert re.findall(r"Secret word: (\w+)", output)[1] in ("noon", "room", "hoop")
    assert "_ o o _  3  <- kept" in output
    assert sorted(re.findall(r"  (?:[_o] ){4} (\d)", output)) == list("122223")


def test_debug_says_whether_the_perfect_host_is_exact(play):
    assert "  exact: " in play("o\n", "--words", TWELVE, "--debug", "--opponent", "perfect")


def test_a_seed_repeats_the_game_with_or_without_debug(play):
    def word(*options):
        return play(ALPHABET, "--opponent", "fair", *options).splitlines()[-1]

    assert word("--seed", 0) == word("--seed", 0, "--debug") != word("--seed", 1)


def test_the_fair_host_keeps_its_word(play):
    output = play(ALPHABET, "--opponent", "fair", "--debug", "--seed", 5)
    assert len(set(re.findall(r"(?:Secret word:|The word was) (\w+)", output))) == 1


def test_an_untidy_file_plays_like_a_clean_one(play, tmp_path):
    words = TWELVE.read_text().split()
    untidy = tmp_path / "untidy.txt"
    untidy.write_bytes(("\ufeff" + " \r\n\r\n".join(words[::-1]).upper() + "\r\nPick").encode())
    options = ("--debug", "--seed", 3, "--words")
    assert play(ALPHABET, *options, untidy) == play(ALPHABET, *options, TWELVE)


def test_lines_that_cannot_be_played_are_left_out_with_a_note(play, tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("cake\nit's\ncafé\n", encoding="utf-8")
    output = play("", "--words", path, "--debug")
    assert "2, starting at line 2" in output
    assert "Words possible: 1" in output


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (None, [], "Check the path"),
        (b"cake\nlemon\n", ["--length", "0"], "no words of length 0. Choose --length from: 4, 5"),
        (b"\n\n", [], "holds no words"),
        ("cake".encode("utf-16"), [], "isn't UTF-8"),
        (b"cake\n" * 2_000_001, [], "over 10 MB"),
    ],
    ids=["missing", "length", "empty", "utf-16", "huge"],
)
@pytest.mark.slow
def test_a_bad_file_or_length_gets_a_plain_message(tmp_path, content, options, message):
    path = tmp_path / "words.txt"
    if content is not None:
        path.write_bytes(content)
    command = [Path(sys.executable).with_name("hangman"), "play", "--words", path, *options]
    result = subprocess.run(command, input="", capture_output=True, text=True)
    assert result.returncode == 1
    assert message in " ".join(result.stderr.split())
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize("allowed", [1, 3, 7, 10, 26])
def test_the_figure_is_whole_only_when_the_game_is_lost(allowed):
    pictures = [picture(made, allowed) for made in range(allowed + 1)]
    assert "O" not in pictures[0]
    assert pictures.index(picture(1, 1)) == allowed
