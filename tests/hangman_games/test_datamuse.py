"""The mock follows Datamuse's documentation. Nothing here touches the real service."""

import json
from fnmatch import fnmatchcase

import pytest

from hangman_games.errors import GameError
from hangman_games.players import datamuse, web
from hangman_games.players.article import word_scores
from hangman_games.players.datamuse import datamuse_lookup
from tests.hangman_games.solve_helpers import closed_port, http_reply, run_solve, service

# In the order of Datamuse's score, which isn't that of frequency.
WORDS = {
    **{"truth": 168.310927, "trite": 1.200587, "taste": 49.705728, "teeth": 55.472105},
    **{"to ty": 900.0, "t-nth": 900.0, "his": 3000.0},
    **{f"ba{first}{second}": 1.0 for first in "abcdefghijk" for second in "abcdefghijk"},
    "bazz": 2.0,
}


def mock_datamuse(path, query):
    if path != "/words":
        return http_reply(b"", 404)
    found = [word for word in WORDS if fnmatchcase(word, query["sp"])]
    entries = [{"word": word, "score": 3000 - rank} for rank, word in enumerate(found)]
    if "f" in query.get("md", ""):
        entries = [entry | {"tags": [f"f:{WORDS[entry['word']]:f}"]} for entry in entries]
    return http_reply(entries[: min(int(query.get("max", 100)), 1000)])


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The waits between tries, which are noted and not taken."""
    monkeypatch.delenv("DATAMUSE_API_KEY", raising=False)
    monkeypatch.delenv("DATAMUSE_KEY_PARAMETER", raising=False)
    noted = []
    monkeypatch.setattr(datamuse, "sleep", noted.append)
    return noted


def look_up(url, pattern="t__t_"):
    with datamuse_lookup(url) as lookup:
        return lookup(pattern)


def test_the_articles_figure_comes_through_the_service():
    with service(mock_datamuse) as (url, queries):
        found = look_up(url)
    assert queries == [{"sp": "t??t?", "md": "f", "max": "1000"}]
    assert [word for word, _ in found] == ["truth", "teeth", "taste", "trite"]
    assert word_scores("t__t_", found)["h"] == pytest.approx(89.5132128, abs=1e-9)


def test_the_ten_most_frequent_are_kept_however_low_their_score():
    with service(mock_datamuse) as (url, _):
        found = look_up(url, "ba__")
    assert (len(found), found[0]) == (10, ("bazz", 2.0))


def test_near_spellings_are_dropped_and_a_missing_frequency_is_zero():
    entries = [{"word": "truths"}, {"word": "tooth"}, {"word": "tilts", "tags": ["n", "f:nan"]}]
    with service(lambda *_: http_reply(entries)) as (url, _):
        assert look_up(url) == [("tooth", 0), ("tilts", 0)]


@pytest.mark.parametrize("player", [[], ["--player", "article"]])
def test_the_command_asks_once_for_each_pattern(tmp_path, player):
    (tmp_path / "phrases.txt").write_text("his truth\n" * 3)
    with service(mock_datamuse) as (url, queries):
        printed = run_solve(
            *player, "--datamuse", url, "--phrases", tmp_path / "phrases.txt", "--json"
        )
    assert json.loads(printed) == {"player": "article", "games": 3, "wins": 3}
    patterns = [query["sp"] for query in queries]
    assert len(patterns) == len(set(patterns)) > 1


@pytest.mark.parametrize("parameter", ["", "k"])
def test_a_key_is_sent_and_never_shown(monkeypatch, parameter):
    monkeypatch.setenv("DATAMUSE_API_KEY", "hunter2")
    monkeypatch.setenv("DATAMUSE_KEY_PARAMETER", parameter)
    with (
        service(lambda _, query: http_reply(query, 401)) as (url, queries),
        pytest.raises(GameError, match=r"HTTP 401.*DATAMUSE_API_KEY") as caught,
    ):
        look_up(url)
    assert [query[parameter or "key"] for query in queries] == ["hunter2"]
    assert "hunter2" not in str(caught.value)


def test_passing_faults_are_retried_after_the_wait_that_was_asked_for(pauses):
    faults = [http_reply(b"", 503), http_reply(b"", 429, "Retry-After: 4")]
    with service(lambda *asked: faults.pop(0) if faults else mock_datamuse(*asked)) as (url, _):
        assert len(look_up(url)) == 4
    assert pauses == [0.5, 4]


@pytest.mark.parametrize(
    ("reply", "tries"),
    [
        (http_reply(b"", 500), 3),
        (b"", 3),
        (http_reply(b"", 429, "Retry-After: 86400"), 1),
        (http_reply(b"<html>"), 1),
        (http_reply([{"word": 7}]), 1),
    ],
)
def test_retries_are_bounded(reply, tries):
    with service(lambda *_: reply) as (url, queries), pytest.raises(GameError, match="Datamuse"):
        look_up(url)
    assert len(queries) == tries


def test_a_service_that_is_down_or_slow(monkeypatch):
    with closed_port() as url, pytest.raises(GameError, match=r"can't be reached.*offline"):
        look_up(url)
    monkeypatch.setattr(web, "TIMEOUT_SECONDS", 0)
    with service(mock_datamuse) as (url, _), pytest.raises(GameError, match="took over"):
        look_up(url)
