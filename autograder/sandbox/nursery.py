"""The nursery: a fresh interpreter that forks the children. It never holds a solution or a test.

The judge sends a pair of pipes for each child that it wants.
"""

import gc
import os
import signal
import socket
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from autograder.sandbox import child
from autograder.sandbox.confine import Confinement, unprotected
from hangman_lab import lab


def main(role: str, memory: str, folder: str, shared: str, *secrets: str) -> None:
    try:
        os.chdir(folder)
    except FileNotFoundError:  # The judge stopped while we were starting, and has said why.
        return
    with lab.using_labs_of(Path(shared)):
        if role == "fork":
            hidden = [*map(Path, secrets)]
            _fork_children(Confinement(Path(folder), Path(shared), hidden, int(memory)))
        else:
            pipes = os.dup(0), os.dup(1)
            _silence()
            child.work(*pipes, unprotected(files=False, calls=False))


def _silence() -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)


def _import_for_children() -> None:
    """Import once what each child would otherwise import for itself."""
    for module in ("ctypes", "hangman_lab.checks.check"):
        import_module(module)
    with suppress(Exception):  # The judge meets the same error, and reports it.
        list(lab.modules("hints"))
    gc.freeze()
    gc.set_threshold(20_000)  # Most children end before they need to look for garbage.


def _fork_children(confinement: Confinement) -> None:
    """Fork a child for each request, until the judge hangs up."""
    judge = socket.socket(fileno=os.dup(0))
    _import_for_children()
    children: list[int] = []
    with suppress(OSError):
        while pipes := socket.recv_fds(judge, 1, 2)[1]:
            children = [pid for pid in children if not os.waitpid(pid, os.WNOHANG)[0]]
            if not (pid := os.fork()):
                try:
                    judge.close()
                    _silence()
                    confinement.enter()
                    child.work(pipes[0], pipes[1], confinement.gaps)
                finally:
                    os._exit(1)
            children.append(pid)
            for pipe in pipes:
                os.close(pipe)
            judge.send(str(pid).encode())
    for pid in children:
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
