"""Run the marking page until Ctrl+C."""

import secrets
import signal
import socket
from contextlib import suppress

import uvicorn

from autograder.course.errors import CourseError
from autograder.course.files import locked
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.gradebook.marking import open_marks
from autograder.mark.app import LOOPBACK, Marking, make_app
from autograder.mark.publisher import Publisher
from autograder.reports.pages import MARKING_LINK, PAGES

WELCOME = "The grades, the report and the feedback follow as you mark. Ctrl+C stops it."
WARNING = (
    "Anyone with that link can read answers and change marks. "
    "It isn't encrypted, so use it only on a network that you trust."
)


def serve(course: Course, master: Master, host: str, port: int) -> None:
    folder, publisher = course.grades_folder(master.name), Publisher(master.name)
    is_running = (
        f"`hangman mark {master.name}` is running already. "
        "Use the link that it printed: several people can mark there at once."
    )
    with (
        open_marks(course, master) as book,
        locked(folder / ".marking.lock", if_busy=is_running),
        _listen(host, port) as listener,
    ):
        token_file, link_file = folder / ".marking-token", folder / MARKING_LINK
        for path in (token_file, link_file):
            if not path.exists():  # Only the course's instructors may read these.
                path.touch(0o660 if course.is_shared else 0o600)
        # The token outlives the server, so that a page which is still open carries on.
        if not (token := token_file.read_text("ascii", "ignore").strip()):
            token_file.write_text(token := secrets.token_hex(16), "ascii")
        link = f"http://{_address(host)}:{listener.getsockname()[1]}/?token={token}"
        link_file.write_text(PAGES.get_template("open.html").render(link=link), "utf-8")
        app = make_app(Marking(course, book, publisher), token, host)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            publisher.start()
            print(f"Mark {master.name} at {link}")
            print(WELCOME if host in LOOPBACK else f"{WARNING}\n{WELCOME}", flush=True)
            # An access log would record the token.
            config = uvicorn.Config(app, access_log=False, log_level="warning", ws="none")
            uvicorn.Server(config).run(sockets=[listener])
    publisher.stop()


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


def _address(host: str) -> str:
    name = socket.gethostname() if host in ("0.0.0.0", "::", "") else host
    return f"[{name}]" if ":" in name else name
