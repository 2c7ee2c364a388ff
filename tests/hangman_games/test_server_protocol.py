import re
from types import SimpleNamespace

import pytest
from fastapi import HTTPException

from hangman_games.server.guards import NewGameLimit


def start(client, **values):
    return client.get("/play", params=values).json()["token"]


def guess(client, token, letters):
    for letter in letters:
        reply = client.get("/play", params={"token": token, "guess": letter})
        assert reply.status_code == 200, reply.text
    game = reply.json()
    assert game["token"] == token
    return game["status"], game["remaining_guesses"], game["state"]


def play(client, name, wins=0, losses=0, abandoned=0):
    for letters in ["a"] * wins + ["xyz"] * losses:
        guess(client, start(client, name=name), letters)
    for _ in range(abandoned):
        start(client, name=name)


def leaderboard(client):
    body = client.get("/").text.partition("<tbody>")[2].partition("</tbody>")[0]
    rows = re.findall(r"<tr>(.*?)</tr>", body, re.DOTALL)
    return [" ".join(re.sub(r"<.*?>", " ", row).split()) for row in rows]


def test_the_reply_is_exactly_what_regular_expression_clients_expect(connect):
    reply = connect().get("/play?code=ada@example.org")
    assert re.fullmatch(
        r'\{"status": "ALIVE", "token": "[1-9]\d{23}", "remaining_guesses": 3, '
        r'"state": "___ _____"\}',
        reply.text,
    )
    assert reply.headers["content-type"] == "application/json"
    assert reply.headers["cache-control"] == "no-store"


def test_games_are_won_and_lost_and_then_stay_as_they_are(connect):
    client = connect()
    won, lost = start(client), start(client)
    assert guess(client, won, "tE") == guess(client, won, "Te") == ("ALIVE", 2, "___ T__T_")
    assert guess(client, lost, "txyz") == guess(client, lost, "h") == ("DEAD", 0, "___ T__T_")
    assert guess(client, won, "hisru") == guess(client, won, "z") == ("FREE", 2, "HIS TRUTH")


def test_bad_requests_get_a_reason_and_cost_nothing(connect):
    client = connect()
    token = start(client)
    invalid = ["", "ab", "1", "%20", "%27", "%00", "%C3%A9", "%C4%B1", "%FF"]
    refusals = {f"token={token}&guess={bad}": (400, "one letter") for bad in invalid} | {
        f"token={token}": (400, "both a token and a guess"),
        "guess=x": (400, "both a token and a guess"),
        "token=&guess=x": (400, "both a token and a guess"),
        f"token={token}&guess=x&guess=y": (400, "more than one guess"),
        f"token={token}&guess=x&code={'c' * 501}": (400, "code is over 500"),
        f"token={'1' * 501}&guess=x": (400, "token is over 500"),
        f"name={'n' * 61}": (400, "name is over 60"),
        "name=a%00b": (400, "control character"),
        "name=a%E2%80%AEb": (400, "control character"),
        f"token={'1' * 24}&guess=x": (404, "No game has that token"),
        f"token={token}%20&guess=x": (404, "No game has that token"),
        "token=' OR ''='&guess=x": (404, "No game has that token"),
    }
    for query, (code, reason) in refusals.items():
        reply = client.get(f"/play?{query}")
        assert reply.status_code == code, query
        assert reason in reply.json()["detail"], query
    assert guess(client, token, "t") == ("ALIVE", 3, "___ T__T_")
    assert leaderboard(client) == []


def test_the_phrase_is_told_only_when_the_game_is_over(connect):
    client = connect()
    token = start(client, name="Ada", code="ada@example.org")
    guess(client, token, "xy")
    early = client.get("/answer", params={"token": token})
    assert early.status_code == 409
    for secret in ("TRUTH", token, "example.org"):
        assert secret not in early.text + client.get("/").text
    guess(client, token, "z")
    assert client.get("/answer", params={"token": token}).json() == {"phrase": "HIS TRUTH"}
    assert client.get("/answer").status_code == 404


def test_the_leaderboard_ranks_by_win_rate_and_abandoned_games_are_lost(connect):
    client = connect("A")
    play(client, "Quitter", wins=7, abandoned=3)
    play(client, "Steady", wins=9, losses=1)
    play(client, "Twin", wins=9, abandoned=1)
    play(client, "Lucky", wins=1)
    play(client, "Unlucky", wins=1, losses=2)
    play(client, " ", wins=1)
    assert leaderboard(client) == [
        "1 Steady 9 10 90.0%",
        "1 Twin 9 10 90.0%",
        "3 Quitter 7 10 70.0%",
        "– Lucky 1 1 100.0%",
        "– Unlucky 1 3 33.3%",
    ]


def test_names_stay_text_and_stay_apart(connect):
    client = connect("A")
    for name in ["Zoë", " Zoe\u0308 ", "Zoe", "🐍", "🐢" * 60, "<b>'; --"]:
        play(client, name, wins=1)
    assert leaderboard(client) == [
        "– Zoë 2 2 100.0%",
        "– &lt;b&gt;&#39;; -- 1 1 100.0%",
        "– Zoe 1 1 100.0%",
        "– 🐍 1 1 100.0%",
        f"– {'🐢' * 60} 1 1 100.0%",
    ]


def test_the_limit_stops_new_games_and_not_guesses(connect):
    client = connect(games_per_minute=2)
    token, _ = start(client), start(client)
    refused = client.get("/play?name=Ada")
    assert refused.status_code == 429
    assert 0 < int(refused.headers["retry-after"]) <= 60
    assert leaderboard(client) == []
    assert guess(client, token, "t") == ("ALIVE", 3, "___ T__T_")


def test_the_limit_is_for_one_address_and_one_minute(monkeypatch):
    clock = SimpleNamespace(monotonic=iter([0, 0, 10, 45, 60]).__next__)
    monkeypatch.setattr("hangman_games.server.guards.time", clock)
    limit = NewGameLimit(1)
    limit.admit("classroom")
    limit.admit("library")
    with pytest.raises(HTTPException, match="Try again in 15 s"):
        limit.admit("classroom")
    limit.admit("classroom")
