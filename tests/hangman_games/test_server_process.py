"""`hangman serve` as a real process: its options, crowds of clients, and sudden death."""

import json
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from threading import Barrier, Semaphore

import pytest

from hangman_games.commands.serve import serve
from hangman_games.errors import GameError

pytestmark = pytest.mark.slow
CLIENTS = 200
MISSES = "BCDFGHJKLMNPQRSTVWXY"
LONG_GAME = ("--misses", "26")


def ask(server, query=""):
    with closing(HTTPConnection(server.url.removeprefix("http://"), timeout=120)) as connection:
        connection.request("GET", f"/play?{query}")
        reply = connection.getresponse()
        body = reply.read()
    assert reply.status == 200, body
    return json.loads(body)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_it_needs_no_set_up_logs_no_code_and_stops_quietly(start_server, tmp_path, stop):
    server = start_server()
    assert server.url.startswith("http://127.0.0.1:")
    game = ask(server, "code=ada@example.org")
    assert game["remaining_guesses"] == 3
    assert set(game["state"]) <= set("_ '")
    server.process.send_signal(stop)
    assert server.process.communicate(timeout=60)[0] == ""
    assert server.process.returncode == 0
    assert [file.name for file in tmp_path.iterdir()] == ["hangman.db"]
    assert b"example.org" not in (tmp_path / "hangman.db").read_bytes()


def test_a_busy_port_is_explained_before_the_database_is_touched(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy, pytest.raises(GameError, match="--port"):
        serve(port=busy.getsockname()[1], db=f"sqlite:///{tmp_path}/games.db")
    assert list(tmp_path.iterdir()) == []


def test_200_clients_on_two_servers_lose_no_guess_and_count_none_twice(start_server, database):
    servers = [start_server("--db", database, *LONG_GAME, phrase="A") for _ in range(2)]
    together = Barrier(CLIENTS)

    def client(number, token):
        # Each of 20 letters goes to each game twice, once through each server.
        server, letter = servers[number % 2], MISSES[number // 2 % 20]
        together.wait()
        return ask(server, f"token={token}&guess={letter}")["remaining_guesses"]

    for _ in range(3):
        tokens = [ask(servers[0])["token"] for _ in range(CLIENTS // 40)]
        with ThreadPoolExecutor(CLIENTS) as pool:
            shared = [tokens[number // 40] for number in range(CLIENTS)]
            assert set(pool.map(client, range(CLIENTS), shared)) == set(range(6, 26))
        for token in tokens:
            assert ask(servers[1], f"token={token}&guess=a")["remaining_guesses"] == 6


def test_every_answered_guess_survives_kill_9_among_200_clients(start_server, database, run_sql):
    server = start_server("--db", database, *LONG_GAME, phrase="A")
    answered = {ask(server)["token"]: "" for _ in range(CLIENTS)}
    answers = Semaphore(0)

    def client(token):
        with suppress(OSError, HTTPException):
            for letter in MISSES:
                ask(server, f"token={token}&guess={letter}")
                answered[token] += letter
                answers.release()

    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = pool.map(client, answered)
        got_going = all(answers.acquire(timeout=60) for _ in range(2 * CLIENTS))
        server.kill()
        list(clients)
    assert got_going
    assert any(letters != MISSES for letters in answered.values()), "the kill came too late"

    restarted = start_server("--db", database)
    saved = dict(run_sql(database, "SELECT token, guessed FROM hangman_games"))
    for token, letters in answered.items():
        # One more guess may have been saved, but not yet answered.
        assert saved[token] in (letters, MISSES[: len(letters) + 1])
        game = ask(restarted, f"token={token}&guess=a")
        assert (game["status"], game["remaining_guesses"]) == ("FREE", 26 - len(saved[token]))
