"""Run the marking page until Ctrl+C."""

import secrets
import signal
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import uvicorn
from filelock import FileLock, Timeout

from autograder.course.errors import CourseError
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.mark.app import make_app
from autograder.mark.book import open_book
from autograder.mark.guard import LOOPBACK
from autograder.mark.publishing import Publisher


def serve(course: Course, master: Master, host: str, port: int) -> None:
    publisher = Publisher(Path.cwd(), master.name)
    with (
        open_book(course, master) as book,
        _token(course.grades_folder(master.name)) as token,
        _listen(host, port) as listener,
    ):
        app = make_app(course, book, publisher, token, host)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            publisher.start()
            print(_welcome(master.name, host, listener.getsockname()[1], token), flush=True)
            # An access log would record the token.
            config = uvicorn.Config(app, access_log=False, log_level="warning", ws="none")
            uvicorn.Server(config).run(sockets=[listener])
    publisher.stop()


@contextmanager
def _token(folder: Path) -> Iterator[str]:
    """New for each sitting. After a crash the last one is used again, so open pages carry on."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / ".marking-token"
    try:
        lock = FileLock(folder / ".marking.lock", timeout=0).acquire()
    except Timeout:
        raise CourseError(
            f"`hangman mark {folder.name}` is running already. "
            "Use the link that it printed: several people can mark there at once."
        ) from None
    with lock:
        path.touch(0o600)
        token = path.read_text(encoding="ascii", errors="ignore") or secrets.token_hex(16)
        path.write_text(token, encoding="ascii")
        yield token
        path.unlink(missing_ok=True)


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        raise CourseError(
            f"The marking page can't use port {port} of {host}: {error}. "
            "Give another --port, or a --host that belongs to this computer."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Saves 40 ms on each reply.
    return listener


def _welcome(assignment: str, host: str, port: int, token: str) -> str:
    name = socket.gethostname() if host in ("0.0.0.0", "::", "") else host
    address = f"[{name}]" if ":" in name else name
    lines = [f"Mark {assignment} at http://{address}:{port}/?token={token}"]
    if host not in LOOPBACK:
        lines.append(
            "Anyone with that link can read answers and change marks. "
            "It isn't encrypted, so use it only on a network that you trust."
        )
    lines.append("The grades, the report and the feedback follow as you mark. Ctrl+C stops it.")
    return "\n".join(lines)
