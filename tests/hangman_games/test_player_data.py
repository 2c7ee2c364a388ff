"""The scripts that rebuild the players' data. They read Debian's packages."""

import pytest

from data.rebuild.player_dictionaries import SCOWL, WORDNET, read_wordnet
from data.rebuild.player_lexicon import lexicon_lines
from data.rebuild.player_sphinx import SPHINX
from data.rebuild.player_tuning import development_phrases
from hangman_lab.home import DATA

pytestmark = pytest.mark.skipif(
    not all(path.exists() for path in (SCOWL, SPHINX, WORDNET)),
    reason="install scowl, wordnet-base and pocketsphinx-en-us",
)


def test_the_committed_lexicon_is_what_the_script_makes():
    committed = (DATA / "lexicon.txt").read_text().splitlines(keepends=True)
    assert committed == lexicon_lines(), "run python -m data.rebuild.player_lexicon"


def test_wordnet_gives_only_single_words_with_their_inflections():
    readings = read_wordnet()
    assert [word for word in readings if not word.replace("'", "").isalpha()] == []
    assert {reading.tag for reading in readings["rakes"]} == {"plural", "present"}
    assert {(reading.tag, reading.lemma) for reading in readings["swam"]} == {("past", "swim")}


def test_held_out_phrases_are_kept_out_of_tuning():
    sentences, idioms = development_phrases(set())
    held_out = {*sentences[:50], *idioms[:50]}
    rest = [phrase for kind in development_phrases(held_out) for phrase in kind]
    assert set(rest) == {*sentences, *idioms} - held_out
