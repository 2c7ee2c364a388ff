"""Running `hangman solve`, and services on loopback for it to talk to."""

import json
import socket
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlsplit

import typer
from typer.testing import CliRunner

from hangman_games.commands.solve import solve

_app = typer.Typer()
_app.command()(solve)


def run_solve(*arguments):
    """What the command prints. A GameError is left for the test to catch."""
    result = CliRunner().invoke(_app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def http_reply(body, status=200, header="Server: mock"):
    content = body if isinstance(body, bytes) else json.dumps(body).encode()
    head = f"HTTP/1.0 {status} X\r\n{header}\r\nContent-Length: {len(content)}\r\n\r\n"
    return head.encode() + content


@contextmanager
def service(answer):
    """Gives its URL and a log of queries. `answer(path, query)` gives bytes, or yields them."""
    queries = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            queries.append(dict(parse_qsl(url.query)))
            reply = answer(url.path, queries[-1])
            with suppress(ConnectionError):
                for part in [reply] if isinstance(reply, bytes) else reply:
                    self.wfile.write(part)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", queries
        finally:
            server.shutdown()


@contextmanager
def closed_port():
    """The URL of a port that we hold, but don't listen on."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{holder.getsockname()[1]}"
