"""Databases and running servers. Each test has its own, so tests may run side by side."""

import os
import re
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import NullPool, create_engine, make_url

from hangman_games.server.app import make_app
from hangman_games.server.database import open_database


def _run_sql(url, *statements):
    engine = create_engine(url.replace("mariadb:", "mysql+pymysql:", 1), poolclass=NullPool)
    with engine.begin() as connection:
        results = [connection.exec_driver_sql(statement) for statement in statements]
        return results[-1].all() if results[-1].returns_rows else None


@pytest.fixture
def run_sql():
    """A function that runs statements on a database's URL, and gives the last one's rows."""
    return _run_sql


@pytest.fixture
def mariadb():
    """The URL of a new, empty MariaDB database."""
    server = os.environ.get("HANGMAN_TEST_MARIADB")
    if not server:
        pytest.skip("set HANGMAN_TEST_MARIADB, or run the tests under .ci/mariadb")
    url = make_url(server).set(drivername="mariadb", database=f"hangman_{uuid4().hex}")
    server = url.set(database="").render_as_string(hide_password=False)
    # The tables mustn't depend on the database's own character set.
    _run_sql(server, f"CREATE DATABASE {url.database} CHARACTER SET latin1")
    yield url.render_as_string(hide_password=False)
    _run_sql(server, f"DROP DATABASE {url.database}")


@pytest.fixture(params=["sqlite", "mariadb"])
def database(request, tmp_path):
    """The URL of an empty database of each kind."""
    if request.param == "mariadb":
        return request.getfixturevalue("mariadb")
    return f"sqlite:///{tmp_path / 'games.db'}"


@pytest.fixture
def connect(database):
    """A function that gives a client of an app on `database`, in this process."""
    with ExitStack() as stack:

        def client(phrase="HIS TRUTH", misses=3, games_per_minute=1000):
            engine = stack.enter_context(open_database(database))
            app = make_app(engine, [phrase], misses, games_per_minute)
            return stack.enter_context(TestClient(app))

        yield client


@dataclass
class RunningServer:
    url: str
    process: subprocess.Popen

    def kill(self):
        """End it as `kill -9` does, and give what it printed after its first line."""
        self.process.kill()
        return self.process.communicate()[0]


@pytest.fixture
def start_server(tmp_path):
    """A function that runs `hangman serve` in `tmp_path`, on a free port."""
    with ExitStack() as stack:

        def start(*options, phrase=None):
            command = [Path(sys.executable).with_name("hangman"), "serve", "--port", "0", *options]
            if phrase:
                file = tmp_path / f"{uuid4().hex}.txt"
                file.write_text(phrase, encoding="utf-8")
                command += ["--phrases", file]
            process = subprocess.Popen(
                command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            greeting = process.stdout.readline()
            url = re.search(r"http://\S+", greeting)
            assert url, greeting + process.stdout.read()
            return RunningServer(url.group(), process)

        yield start
