"""Keep a student's files as they are, while we run their code again in their own kernel.

This guards against accidents, such as a cell that empties a file. It is no sandbox.
"""

import builtins
import getpass
import io
import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from typing import Any

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_TRUNC
# Python's audit events, and how many of the first arguments of each are paths that it changes.
_CHANGES_PATHS = {"open": 1, "os.remove": 1, "os.rmdir": 1, "os.truncate": 1, "os.rename": 2}
_REACHES_OUT = {"os.system", "subprocess.Popen", "socket.connect", "webbrowser.open", "os.kill"}
_real_open = open


class _Guard(threading.local):
    def __init__(self) -> None:
        self.made: set[str] | None = None  # The paths that are new. None while nothing is guarded.
        self.copies: dict[str, str] = {}  # The copy of each old file that was opened for writing.


_guard = _Guard()


@contextmanager
def swapped(owner: object, name: str, value: Any) -> Iterator[None]:
    before = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, before)


@contextmanager
def files_guarded(keep_new: bool = False) -> Iterator[None]:
    """Inside, no file changes and nothing is displayed. New files are removed at the end."""
    _start_auditing()
    made: set[str] = set()
    with ExitStack() as undo:
        if "IPython" in sys.modules:
            from IPython.utils.capture import capture_output

            undo.enter_context(capture_output(stdout=False, stderr=False))
        for owner in (builtins, io):
            undo.enter_context(swapped(owner, "open", _open))
        undo.enter_context(swapped(getpass, "getpass", lambda *_, **__: input()))
        undo.enter_context(swapped(os, "_exit", sys.exit))
        undo.callback(os.chdir, os.getcwd())
        undo.enter_context(swapped(_guard, "made", made))
        undo.enter_context(swapped(_guard, "copies", {}))
        try:
            yield
        finally:
            for path in sorted(_guard.copies.values() if keep_new else made, reverse=True):
                with suppress(OSError):
                    (os.rmdir if os.path.isdir(path) else os.remove)(path)


def _open(file: Any, mode: str = "r", *more: Any, **named: Any) -> Any:
    """Like `open`, but an old file is written and read back through a temporary copy."""
    if _guard.made is not None and not isinstance(file, int) and "opener" not in named:
        path = os.fsdecode(os.path.abspath(file))
        writes = not set(mode).isdisjoint("wa+")
        if writes and path not in _guard.copies and _is_old(path) and os.path.isfile(path):
            handle, copy = tempfile.mkstemp()
            os.close(handle)
            _guard.copies[path] = shutil.copyfile(path, copy)
        file = _guard.copies.get(path, file)
    return _real_open(file, mode, *more, **named)


def _is_old(path: Any) -> bool:
    """Whether this path was there before the guard began. One that isn't there is noted as new."""
    if _guard.made is None or isinstance(path, int) or path == os.devnull:
        return False
    path = os.fsdecode(os.path.abspath(path))
    if not os.path.lexists(path):
        _guard.made.add(path)
    return path not in _guard.made


@cache
def _start_auditing() -> None:
    """Python can't remove a hook, so this one stays, and is idle outside `files_guarded`."""

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if _guard.made is None:
            return
        # `tempfile` opens its folder's name, and then the new file.
        if event == "open" and (not arguments[2] & _WRITING or os.path.isdir(arguments[0])):
            return
        if event == "os.mkdir":
            _is_old(arguments[0])
        paths = arguments[: _CHANGES_PATHS.get(event, 0)]
        if event in _REACHES_OUT or event == "shutil.rmtree" or any(map(_is_old, paths)):
            raise PermissionError("This isn't done again when your code is run in the background.")

    sys.addaudithook(audit)
