import json
import time

import httpx
import pytest

from hangman_games.errors import GameError
from hangman_games.phrases import PhraseGame
from hangman_games.players import web
from tests.hangman_games.solve_helpers import closed_port, http_reply, run_solve, service

NEW_GAME = {"status": "ALIVE", "token": "1", "remaining_guesses": 3, "state": "___ _____"}


def solve_at(url, *options, games=1):
    arguments = ["--player", "article", "--url", url, "--games", games, "--json", *options]
    return json.loads(run_solve(*arguments))


def host(phrase="HIS TRUTH", route="/play", restyle=lambda reply: reply, misses=3):
    """Another server that speaks the protocol."""
    games = []

    def answer(path, query):
        if path != route:
            return http_reply(b"", 404)
        if "token" not in query:
            games.append(PhraseGame(phrase, misses_allowed=misses))
        number = int(query.get("token", len(games) - 1))
        if "guess" in query:
            games[number] = games[number].after(query["guess"])
        game = games[number]
        reply = {"status": game.status, "token": str(number), "state": game.state}
        return http_reply(restyle(reply | {"remaining_guesses": game.remaining_guesses}))

    return answer


@pytest.mark.slow
def test_the_best_player_plays_our_server_and_reaches_its_leaderboard(start_server):
    url = start_server(phrase="ONCE IN A WHILE").url
    printed = run_solve("--url", url, "--games", 3, "--name", "Zoë & co", "--json")
    assert json.loads(printed) == {"player": "best", "games": 3, "wins": 3}
    assert "Zoë &amp; co" in httpx.get(url).text


@pytest.mark.slow
def test_our_servers_reason_for_a_refusal_is_passed_on(start_server):
    with pytest.raises(GameError, match=r"HTTP 400.*name is over"):
        solve_at(start_server().url, "--name", "x" * 200)


def test_only_the_new_game_request_carries_the_name():
    with service(host()) as (url, queries):
        solve_at(url, "--name", "Robot")
    assert queries[:2] == [{"name": "Robot"}, {"token": "0", "guess": "t"}]


@pytest.mark.parametrize("ending", ["/api", "/api/", "/api/play", "/api/play/", "/api?code=me"])
def test_the_address_may_be_written_in_several_ways(ending):
    with service(host(route="/api/play")) as (url, queries):
        assert solve_at(url + ending)["wins"] == 1
    assert all(("code" in query) == ("code" in ending) for query in queries)


@pytest.mark.parametrize(
    "restyle",
    [
        lambda reply: reply | {"token": int(reply["token"]), "extra": None},
        lambda reply: reply | {"state": reply["state"].lower()},
        lambda reply: reply | {"remaining_guesses": str(reply["remaining_guesses"])},
        lambda reply: reply | {"remaining_guesses": reply["remaining_guesses"] - 3},
    ],
)
def test_other_servers_habits_make_no_difference(restyle):
    with service(host(restyle=restyle)) as (url, _):
        assert solve_at(url, games=2)["wins"] == 2


@pytest.mark.parametrize(("misses", "wins"), [(3, 0), (26, 1)])
def test_the_server_decides_how_many_misses_lose(misses, wins):
    with service(host("QZXJ", misses=misses)) as (url, _):
        assert solve_at(url)["wins"] == wins


@pytest.mark.parametrize("url", ["", "localhost:8000", "ftp://localhost", "http://", "http://[::1"])
def test_something_that_is_not_an_address(url):
    with pytest.raises(GameError, match="isn't a web address"):
        solve_at(url)


@pytest.mark.parametrize("name", ["\udcff", "x" * 100_000], ids=["not text", "endless"])
def test_a_name_that_cannot_be_sent(name):
    with service(host()) as (url, _), pytest.raises(GameError, match="--name"):
        solve_at(url, "--name", name)


def test_a_server_that_is_down_is_named_without_the_password():
    with closed_port() as url, pytest.raises(GameError, match="can't be reached") as caught:
        solve_at(url.replace("//", "//me:hunter2@"))
    assert url in str(caught.value)


@pytest.mark.parametrize("start", [b"", b"HTTP/1.0 200 OK\r\nX: ", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_a_server_that_is_silent_or_trickles(monkeypatch, start):
    def trickle(*_):
        yield start
        for _ in range(100):
            time.sleep(0.05)
            yield b" " if start else b""

    monkeypatch.setattr(web, "TIMEOUT_SECONDS", 0.3)
    with service(trickle) as (url, _), pytest.raises(GameError, match=r"took over 0\.3 s"):
        solve_at(url)


NONSENSE = {
    "a web page": (http_reply(b"<html>"), "makes no sense"),
    "not UTF-8": (http_reply(b'"\xff"'), "makes no sense"),
    "deep nesting": (http_reply(b"[" * 100_000), "makes no sense"),
    "a list": (http_reply([]), "makes no sense"),
    "too much": (http_reply(b" " * 2_000_000), "over 1 MB"),
    "no token": (http_reply(NEW_GAME | {"token": None}), "token"),
    "odd status": (http_reply(NEW_GAME | {"status": "ZOMBIE"}), "status"),
    "huge board": (http_reply(NEW_GAME | {"state": "_ " * 5000}), "state"),
    "no blanks": (http_reply(NEW_GAME | {"state": "HI"}), "nothing left to guess"),
    "never ends": (http_reply(NEW_GAME), "nothing left to guess"),
    "false win": (http_reply(NEW_GAME | {"status": "FREE"}), "has blanks"),
    "born dead": (http_reply(NEW_GAME | {"status": "DEAD"}), "already over"),
    "not HTTP": (b"hello\r\n\r\n", "no proper HTTP reply"),
    "hangs up": (b"", "no proper HTTP reply"),
    "redirect loop": (http_reply(b"", 302, "Location: /play"), "TooManyRedirects"),
    "no such port": (http_reply(b"", 302, "Location: //127.0.0.1:99999"), "no proper HTTP reply"),
    "broken": (http_reply(b"\x1b[2Joops", 500), r"HTTP 500. It says: \[2Joops"),
    "busy": (http_reply(b"", 429), "HTTP 429. Try again later"),
}


@pytest.mark.parametrize("case", NONSENSE)
def test_a_server_that_talks_nonsense(case):
    reply, message = NONSENSE[case]
    with service(lambda *_: reply) as (url, queries), pytest.raises(GameError, match=message):
        solve_at(url, games=5)
    assert len(queries) <= 27


@pytest.mark.parametrize("state", ["____", "Q__ _____", "_________"])
def test_a_board_that_the_guess_cannot_explain(state):
    def answer(_, query):
        return http_reply(NEW_GAME | {"state": state} if query else NEW_GAME)

    with service(answer) as (url, _), pytest.raises(GameError, match="board changed"):
        solve_at(url)


def test_the_score_so_far_survives_a_failure():
    honest = host()

    def answer(path, query):
        return http_reply(b"", 503) if query.get("token") == "2" else honest(path, query)

    with service(answer) as (url, _), pytest.raises(GameError, match="had won 2 of 2"):
        solve_at(url, games=5)
