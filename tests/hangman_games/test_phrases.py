from string import ascii_letters

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hangman_games.errors import GameError
from hangman_games.phrases import PhraseGame, read_phrases
from hangman_games.text_file import MAX_FILE_BYTES


def play(phrase, guesses, **rules):
    game = PhraseGame(phrase, **rules)
    for guess in guesses:
        game = game.after(guess)
    return game


@pytest.mark.parametrize(
    ("phrase", "guesses", "shown"),
    [
        ("HIS TRUTH", "", ("ALIVE", 3, "___ _____")),
        ("HIS TRUTH", "te", ("ALIVE", 2, "___ T__T_")),
        ("HIS TRUTH", "tTeE", ("ALIVE", 2, "___ T__T_")),
        ("HIS TRUTH", "teaoh", ("DEAD", 0, "___ T__T_")),
        ("HIS TRUTH", "histruz", ("FREE", 3, "HIS TRUTH")),
        ("IT'S 4, OK?", "", ("ALIVE", 3, "__'_ 4, __?")),
        ("IT'S 4, OK?", "itsok", ("FREE", 3, "IT'S 4, OK?")),
    ],
)
def test_the_rules(phrase, guesses, shown):
    game = play(phrase, guesses)
    assert (game.status, game.remaining_guesses, game.state) == shown


@pytest.mark.parametrize("guess", ["", "ab", "1", " ", "'", "_", "é", "ß", "ı"])
def test_a_guess_is_one_letter(guess):
    with pytest.raises(GameError, match="one letter"):
        PhraseGame("HIS TRUTH").after(guess)


@given(st.text("ABCDE '", min_size=1), st.text(ascii_letters), st.integers(1, 6))
def test_a_game_is_won_just_when_nothing_is_hidden(phrase, guesses, misses):
    game = play(phrase, guesses, misses_allowed=misses)
    assert (game.status == "FREE") == (game.state == phrase)
    assert (game.status == "DEAD") == (game.remaining_guesses == 0)


@pytest.mark.parametrize(
    "text",
    [
        "IT'S TRUE\nA CAFE\n",
        "\ufeffIT'S TRUE\r\nA CAFE",
        "\n\nit’s true\r \t\rA Café\n\n",
        "  It's\u00a0 true\t\n\ufeffa ca\u00adfe\u0301\n",
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, text):
    (tmp_path / "phrases.txt").write_bytes(text.encode())
    assert read_phrases(tmp_path / "phrases.txt") == ["IT'S TRUE", "A CAFE"]


def test_any_languages_punctuation_and_symbols_show_from_the_start(tmp_path):
    (tmp_path / "phrases.txt").write_text("¿Qué pasa?\n«£5» a go…\n„Œuf“ → 20 °C ❤️", "utf-8")
    phrases = read_phrases(tmp_path / "phrases.txt")
    assert phrases == ["¿QUE PASA?", "«£5» A GO...", '„OEUF" → 20 °C ❤']
    assert PhraseGame(phrases[0]).state == "¿___ ____?"
    assert play(phrases[1], "ago").status == "FREE"


REFUSED = {
    "line 1: '«£5»' has no letter": "«£5»".encode(),
    r"'\\x07' can't be played": b"a bell\x07",
    "holds no phrases": b"\n \n",
    "isn't UTF-8 text. Save it": "a café".encode("utf-16"),
    "line 1: this isn't UTF-8": "a cafe".encode("utf-16-le"),
    "line 2: '_' can't be played": b"fine\nsnake_case",
    "line 1: 'Д' can't be played": "да".encode(),
    "line 3: '1984' has no letter": b"fine\n\n1984",
    "over 200 characters": b"a" * 201,
    "over 10 MB": b"a\n" * (MAX_FILE_BYTES // 2 + 1),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_a_bad_file_is_refused_with_its_reason(tmp_path, reason):
    (tmp_path / "phrases.txt").write_bytes(REFUSED[reason])
    with pytest.raises(GameError, match=reason):
        read_phrases(tmp_path / "phrases.txt")


def test_a_missing_file_or_a_folder_is_refused(tmp_path):
    for path in (tmp_path / "missing.txt", tmp_path):
        with pytest.raises(GameError, match="Can't read"):
            read_phrases(path)
