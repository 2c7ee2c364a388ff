"""The notebooks' client, against the student's own server, the real one, and broken ones."""

import re
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.request import urlopen

import pytest

from source.hangman_player.lab import servers
from tests.hangman_games.conftest import start_server  # noqa: F401
from tests.source.hangman_player.player_helpers import solved_kernel  # noqa: F401


@pytest.fixture
def said(solved, capsys):
    """A function that runs a cell, and gives what it printed."""

    def run(source):
        solved.run(source)
        return capsys.readouterr().out

    return run


@pytest.fixture
def other_server():
    """A function that serves one fixed reply on loopback, or none at all, and gives the URL."""
    with ExitStack() as stack:

        def start(code, body):
            class Handler(BaseHTTPRequestHandler):
                def do_GET(self):
                    if code is None:
                        threading.Event().wait(0.6)
                        return
                    self.send_response(code)
                    self.end_headers()
                    self.wfile.write(body)

            server = stack.enter_context(HTTPServer(("127.0.0.1", 0), Handler))
            threading.Thread(target=server.serve_forever, args=[0.01]).start()
            stack.callback(server.shutdown)
            return f"http://127.0.0.1:{server.server_port}"

        yield start


@pytest.mark.slow
def test_the_client_plays_the_real_server_until_it_goes_down(said, start_server):  # noqa: F811
    server = start_server(phrase="It's the truth")
    games = said(f"play_class_server(my_player, ' {server.url}/play ', 'Zoë & co', games=3)")
    assert games.count('won  "IT\'S THE TRUTH"') == 3 and "won 3 of 3" in games
    with urlopen(server.url) as page:
        assert re.search(r"Zoë &amp; co\D*3\D+3", page.read().decode())
    refused = said(f"play_class_server(my_player, '{server.url}', 'x' * 61)")
    assert "over 60 characters" in refused
    server.kill()
    assert "No answer from" in said(f"play_class_server(my_player, '{server.url}', 'Ada')")


@pytest.mark.slow
def test_punctuation_is_no_handicap_and_a_wrong_path_is_called_so(said, start_server):  # noqa: F811
    server = start_server(phrase="'To be, or not to be?' - that's it: 1 well-known line")
    solver = (
        "def spy(board, guessed):\n    print(board)\n    return 'tobernhasiwlk'[len(guessed)]\n"
        f"play_class_server(spy, '{server.url}', 'Ada', games=1)"
    )
    shown = said(solver)
    assert shown.startswith("__ __ __ ___ __ __ ____'_ __ ____ _____ ____\n")
    assert "won  \"'TO BE, OR NOT" in shown
    lost = said(f"play_class_server(my_player, '{server.url}/hangman', 'Ada')")
    assert "Check the address" in lost and "Ada" not in lost


@pytest.mark.parametrize(
    ("code", "body", "message"),
    [
        (200, b"<html>Log in first</html>", "not as a Hangman server"),
        (200, b'{"status": "ALIVE"}', "not as a Hangman server"),
        (200, b"[" * 50_000, "not as a Hangman server"),
        (502, b"\xff", "code 502"),
        (None, b"", "No answer"),
    ],
    ids=["a page", "half a reply", "deep", "an error", "slow"],
)
def test_a_bad_server_gets_a_plain_message(said, other_server, monkeypatch, code, body, message):
    monkeypatch.setattr(servers, "TIMEOUT_SECONDS", 5 if code else 0.2)
    assert message in said(f"play_class_server(my_player, '{other_server(code, body)}', 'Ada')")


def test_nothing_is_sent_without_an_address_and_a_name(said, monkeypatch):
    monkeypatch.setattr(servers, "urlopen", lambda *_, **__: pytest.fail("it sent a request"))
    assert "nothing was sent" in said("play_class_server(my_player, '', '')")
    for arguments, message in [
        ("'localhost:8000', 'Ada'", "starts with http"),
        ("'http://localhost:port', 'Ada'", "starts with http"),
        ("'http://localhost', ' '", "Choose a name"),
        ("'http://localhost', 'Ada', games=10**6", "from 1 to"),
    ]:
        with pytest.raises(Exception, match=message):
            said(f"play_class_server(my_player, {arguments})")


def test_the_client_plays_the_students_own_server(said):
    game = said("play_own_server(my_player, 'His Truth!')")
    assert '"remaining_guesses": 2, "state": "___ T__T_"' in game and "player won" in game
    assert "player lost" in said("play_own_server(my_player, 'jynx')")


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        ("def play_game(r, p, n):\n while True: r({'name': n})", "needs one letter"),
        ("def play_game(r, p, n):\n while True: pass", "too long"),
        ("def play_game(r, p, n): r({'name': n})", "before the game was over"),
        ("def play_game(r, p, n): raise NotImplementedError()", "play_game is not written"),
        ("def my_player(board, guessed): return 't'", "guessed twice"),
        ("def server_reply(*_): return {}", "Compare the reply"),
        ("def answer_guess(*_): return {}", "two things"),
        ("def answer_guess(*_):\n while True: pass", "answer_guess didn't finish"),
        ("def play_game(r, p, n):\n while True:\n  try: r(n)\n  except: pass", "is a dictionary"),
        (
            "server_reply = dict\ndef play_game(r, p, n):\n while True:\n"
            "  try: r({})\n  except Exception: pass",
            "server_reply stopped",
        ),
    ],
)
@pytest.mark.slow
def test_a_slip_on_either_side_is_named(said, slip, message):
    assert message in said(f"{slip}\nplay_own_server(my_player, 'his truth')")
