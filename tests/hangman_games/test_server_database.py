from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from sqlalchemy import make_url

from hangman_games.errors import GameError
from hangman_games.server.database import exclusive, open_database
from hangman_games.server.schema import phrases
from hangman_games.server.store import stock_phrases

STORED = Path(__file__).parent / "stored"


def stock(database, replacements=None):
    with open_database(database) as engine:
        return stock_phrases(engine, replacements)


def test_a_stored_version_1_database_plays_on(database, run_sql, connect):
    dump = STORED / f"version_1_{database.partition(':')[0]}.sql"
    run_sql(database, *dump.read_text(encoding="utf-8").split(";\n")[:-1])
    assert stock(database) == ["HIS TRUTH", "IT'S A DEAL"]
    client = connect()
    game = client.get("/play", params={"token": "1" * 24, "guess": "h"}).json()
    assert (game["state"], game["remaining_guesses"]) == ("H__ T__TH", 2)
    assert client.get("/play?name=Zoë").status_code == 200
    assert "<td>1</td><td>3</td>" in client.get("/").text


def test_a_newer_schema_is_refused_and_left_alone(database, run_sql):
    stock(database, ["OLD"])
    run_sql(database, "UPDATE hangman_schema SET version = 2")
    with pytest.raises(GameError, match=r"version 2, which is newer.*Upgrade"):
        stock(database, ["NEW"])
    assert run_sql(database, "SELECT phrase, version FROM hangman_phrases, hangman_schema") == [
        ("OLD", 2)
    ]


def test_phrases_stay_until_they_are_replaced(database):
    assert len(stock(database)) >= 1000
    assert stock(database, ["ONE", "TWO", "ONE"]) == ["ONE", "TWO"]
    assert stock(database) == ["ONE", "TWO"]


def test_an_interrupted_replacement_loses_no_phrase(database):
    stock(database, ["ONE"])
    with pytest.raises(KeyboardInterrupt), open_database(database) as db, exclusive(db) as setup:
        setup.execute(phrases.delete())
        raise KeyboardInterrupt
    assert stock(database) == ["ONE"]


def test_servers_may_start_together_on_an_empty_database(database, run_sql):
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(stock, [database] * 6, [["ONE"]] * 6)) == [["ONE"]] * 6
    assert run_sql(database, "SELECT phrase FROM hangman_phrases") == [("ONE",)]


def test_a_game_keeps_the_settings_that_it_began_with(connect):
    token = connect("OLD", misses=5).get("/play").json()["token"]
    game = connect("NEWER").get("/play", params={"token": token, "guess": "o"}).json()
    assert (game["state"], game["remaining_guesses"]) == ("O__", 5)


def test_a_server_never_answers_from_an_old_memory_of_a_game(connect):
    one, other = connect(), connect()
    token = one.get("/play").json()["token"]
    turns = [(one, "t"), (other, "x"), (one, "t"), (one, "y"), (other, "z"), (one, "h")]
    replies = [client.get(f"/play?token={token}&guess={x}").json() for client, x in turns]
    assert [reply["remaining_guesses"] for reply in replies] == [3, 2, 2, 1, 0, 0]
    assert replies[-1]["state"] == "___ T__T_"


def test_a_failing_database_gets_503_and_the_game_resumes(database, run_sql, connect, caplog):
    client = connect()
    move = {"token": client.get("/play").json()["token"], "guess": "x"}
    run_sql(database, "ALTER TABLE hangman_games RENAME TO away")
    assert client.get("/play", params=move).status_code == 503
    assert client.get("/play").status_code == 503
    assert "hangman_games" in caplog.text
    assert "TRUTH" not in caplog.text
    run_sql(database, "ALTER TABLE away RENAME TO hangman_games")
    assert client.get("/play", params=move).json()["remaining_guesses"] == 2


@pytest.mark.parametrize("scheme", ["mysql", "mariadb", "mysql+pymysql", "mariadb+pymysql"])
def test_each_spelling_of_a_mysql_url_works(mariadb, scheme):
    assert stock(mariadb.replace("mariadb", scheme, 1), ["ONE"]) == ["ONE"]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"password": "hunter2"}, "Access denied"),
        ({"database": "hangman_missing"}, "Unknown database"),
        ({"query": {"useSSL": "false"}}, "useSSL"),
        ({"query": {"connect_timeout": "soon"}}, "soon"),
    ],
)
def test_a_wrong_mysql_url_is_explained_without_its_password(mariadb, change, reason):
    url = make_url(mariadb).set(**change)
    with pytest.raises(GameError, match=reason) as refusal:
        stock(url.render_as_string(hide_password=False))
    assert url.password not in str(refusal.value)


@pytest.mark.parametrize(
    ("address", "reason"),
    [
        ("games.db", "isn't a database URL"),
        ("mysql://127.0.0.1:port/games", "isn't a database URL"),
        ("postgresql:///games", "can't use a postgresql database"),
        ("mysql://ada:p@ss@127.0.0.1/games", "%40"),
        ("sqlite://games.db", "names no database"),
        ("sqlite:///:memory:", "names no database"),
        ("sqlite:///missing/games.db", "its folder exists"),
        ("sqlite:///notes.txt", "file is not a database"),
    ],
)
def test_a_bad_address_is_explained(tmp_path, monkeypatch, address, reason):
    monkeypatch.chdir(tmp_path)
    Path("notes.txt").write_text("Not a database. " * 100)
    with pytest.raises(GameError, match=reason):
        stock(address)
    assert Path("notes.txt").read_text() == "Not a database. " * 100
