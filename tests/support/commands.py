"""Run `hangman` in a process of its own, without waiting seconds for its imports each time.

A fork server imports the libraries once, and every command is a fresh fork of it.
"""

import multiprocessing
import os
import sys
import tempfile
from pathlib import Path
from types import ModuleType

_SLOW_IMPORTS = ["hangman_cli", "nbgrader.api", "alembic.script", "rich.progress", "fastapi"]
_context = multiprocessing.get_context("spawn" if os.name == "nt" else "forkserver")
_context.set_forkserver_preload(["tests.support.quick_start", *_SLOW_IMPORTS, "pytest"])


def run_hangman(arguments, folder):
    """The command's exit code, and all that it printed."""
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "output")
        details = [*map(str, arguments)], folder, dict(os.environ), output
        process = _context.Process(target=_run, args=details)
        process.start()
        process.join()
        return process.exitcode, output.read_text(encoding="utf-8")


def _run(arguments, folder, environment, output):
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    with output.open("ab") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)
    sys.argv = ["hangman", *arguments]
    sys.modules["__main__"] = ModuleType("__main__")  # Or each worker would import pytest.
    from hangman_cli import main

    main()
