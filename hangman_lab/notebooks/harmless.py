"""Run saved code again in the student's own kernel, without repeating what it did outside it.

This guards against accidents, such as a cell that empties a file. It is no sandbox.
"""

import builtins
import getpass
import io
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from typing import Any

from hangman_lab.notebooks.unattended import swapped

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_TRUNC
# Python's audit events, and how many of the first arguments of each are paths that it changes.
_CHANGES_PATHS = {"open": 1, "os.remove": 1, "os.rmdir": 1, "os.truncate": 1, "os.rename": 2}
_REACHES_OUT = {"os.system", "subprocess.Popen", "socket.connect", "webbrowser.open", "os.kill"}
_guard = threading.local()  # Its `made` holds the new files' paths, while saved code runs.


@contextmanager
def harmless() -> Iterator[None]:
    """Inside, new files can be made, but no file that was there is changed, and nothing shows."""
    _start_auditing()
    with ExitStack() as undo:
        if "IPython" in sys.modules:
            from IPython.utils.capture import capture_output

            undo.enter_context(capture_output(stdout=False, stderr=False))
        for owner in (builtins, io):
            undo.enter_context(swapped(owner, "open", partial(_open, io.open)))
        undo.enter_context(swapped(getpass, "getpass", lambda *_, **__: input()))
        undo.enter_context(swapped(os, "_exit", sys.exit))
        undo.callback(os.chdir, os.getcwd())
        undo.callback(setattr, _guard, "made", None)
        _guard.made = {os.path.abspath(os.devnull)}
        yield


def _is_protected(path: Any) -> bool:
    made = getattr(_guard, "made", None)
    if made is None or isinstance(path, int):
        return False
    path = os.path.abspath(path)
    if not os.path.lexists(path):
        made.add(path)
    return path not in made


def _open(real_open: Any, file: Any, mode: str = "r", *more: Any, **named: Any) -> Any:
    """What is written over a protected file goes nowhere, so that the statement can carry on."""
    if ("w" in mode or "a" in mode) and "opener" not in named and _is_protected(file):
        file = os.devnull
    return real_open(file, mode, *more, **named)


@cache
def _start_auditing() -> None:
    """Python can't remove a hook, so this one stays, and is idle outside `harmless`."""

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if getattr(_guard, "made", None) is None:
            return
        # `tempfile` opens its folder's name, and then the new file.
        if event == "open" and (not arguments[2] & _WRITING or os.path.isdir(arguments[0])):
            return
        paths = arguments[: _CHANGES_PATHS.get(event, 0)]
        if event in _REACHES_OUT or event == "shutil.rmtree" or any(map(_is_protected, paths)):
            raise PermissionError("This isn't done again when a saved notebook is loaded.")

    sys.addaudithook(audit)
