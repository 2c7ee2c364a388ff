import re

import pytest

from data.rebuild.phrases import WORDNET, classroom_phrases
from data.rebuild.screening import is_suitable
from data.rebuild.words import SCOWL, ordinary_words
from hangman_games import reference
from hangman_lab.home import DATA


def lines(name):
    return (DATA / name).read_text(encoding="ascii").splitlines()


def test_the_word_list_is_large_sorted_and_plain():
    words = lines("words.txt")
    assert len(words) >= 30_000
    assert words == sorted(set(words))
    assert all(re.fullmatch("[a-z]{2,}", word) for word in words)
    assert not {"london", "mary", "etc", "mph", "xvi"}.intersection(words)


def test_the_phrases_are_many_and_plain():
    phrases = lines("phrases.txt")
    assert len(set(phrases)) == len(phrases) >= 1000
    assert all(re.fullmatch("[A-Z']+( [A-Z']+)+", phrase) for phrase in phrases)


@pytest.mark.skipif(
    not (SCOWL.exists() and WORDNET.exists()), reason="install Debian's scowl and wordnet-base"
)
def test_the_scripts_rebuild_the_shipped_files():
    assert ordinary_words() == lines("words.txt")
    assert classroom_phrases() == lines("phrases.txt")


def test_no_phrase_is_one_that_players_are_measured_on(shared):
    for name in ("phrases-sentences.txt", "phrases-idioms.txt"):
        measured = (shared / "data" / name).read_text().splitlines()
        assert not set(measured).intersection(lines("phrases.txt"))


@pytest.mark.parametrize(
    "words",
    [
        "hanged hanging nooses lynched lynchings gallows suicidal strangled overdosed",
        "raped raping rapists sexier kinkiest molested prostitutes",
        "retarded midgets squaws gypped gypsies",
        "Murderer KILLER'S stabbed tortures bullshitting",
    ],
)
def test_screening_blocks_words_and_their_inflections(words):
    assert [word for word in words.split() if is_suitable(word)] == []


def test_screening_keeps_innocent_words():
    innocent = """grape drapes therapist class assess butter title cocktail hello shell skill change
        hanger heroine spices pimple arsenal lens tested organ slope sextant stable don't"""
    assert [word for word in innocent.split() if not is_suitable(word)] == []


@pytest.mark.parametrize("name", ["twelve", "rhymes", "animals", "doubles"])
def test_a_small_dictionary_has_distinct_suitable_words_of_one_length(name):
    words = lines(f"small/{name}.txt")
    assert 8 <= len(set(words)) == len(words) <= 15
    assert len(set(map(len, words))) == 1
    assert all(re.fullmatch("[a-z]+", word) and is_suitable(word) for word in words)


def test_the_doubles_tie_on_t():
    families = reference.build_families("t", lines("small/doubles.txt"), ["_"] * 6)
    assert sorted(map(len, families.values()))[-2:] == [5, 5]
