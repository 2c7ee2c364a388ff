"""The marking page's routes, and who may use them.

The routes are `async`, so they all run in one thread, one at a time, and need no lock.
"""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, PlainTextResponse
from fastapi.staticfiles import StaticFiles

from autograder.course.errors import CourseError
from autograder.course.folder import Course
from autograder.course.questions import Question
from autograder.gradebook.connection import GradebookError
from autograder.gradebook.marking import Clash, MarkBook
from autograder.gradebook.results import read_results
from autograder.mark import messages, search
from autograder.mark.claims import Claims
from autograder.mark.messages import Finding, Json, Saving, Seat, Undoing
from autograder.mark.publisher import Publisher
from autograder.model.marks import short_digest
from autograder.reports.pages import PAGES

MAX_REQUEST_BYTES = 100_000
LOOPBACK = ("127.0.0.1", "localhost", "::1")
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; style-src-attr 'unsafe-inline'; "
        "img-src data:; connect-src 'self'; form-action 'none'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",  # The page's address holds the token.
    "X-Content-Type-Options": "nosniff",
}


class Marking:
    """An assignment that is open for marking. Its `async` methods are the routes."""

    def __init__(self, course: Course, book: MarkBook, publisher: Publisher) -> None:
        self.course, self.book, self.publisher = course, book, publisher
        self.claims = Claims(course.grades_folder(book.master.name) / ".marking-claims.json")
        self._saved_at = self._masters_saved_at()
        for question in book.questions:  # Read the texts now, and not while a marker waits.
            book.answers(question)

    def follow_masters(self) -> None:
        """Take up any edit, such as a new rubric. While a master is broken, the last one serves."""
        with suppress(CourseError, OSError):
            if (saved_at := self._masters_saved_at()) != self._saved_at:
                self._saved_at = saved_at
                self.book = MarkBook(self.book.gradebook, self.course.master(self.book.master.name))

    async def home(self, token: str) -> Response:
        master = self.book.master
        files = self.course.support_files(master.assignment)
        values = {"master": master, "edition": self._edition(), "files": files, "token": token}
        return HTMLResponse(PAGES.get_template("marking.html").render(values, limits=messages))

    async def view(self, seat: Seat) -> Json:
        """The answer that the seat asks for, if it still exists, or else the next, or None."""
        book = self.book
        answers, history = book.answers(self._question(seat).id), book.history()
        holder = self.claims.of_others(seat.tab, seat.question).get(seat.answer or "")
        if holder and not (seat.take_over or seat.is_second):
            raise Clash(f"{holder} has that answer open.")
        on_question = [mark for mark in history if mark.question == seat.question]
        answer, is_second = self.claims.choose(seat, answers, on_question)
        shown = messages.shown_answer(answer, is_second) if answer else None
        if shown and shown["id"] == seat.answer and holder not in (None, seat.marker):
            shown["notes"] += [f"{holder} has this answer open too. The first mark saved counts."]
        own = (m for m in history if m.marker == seat.marker and not m.from_sheet)
        last = next((mark for mark in own if mark.question in book.questions), None)
        return {
            "answer": shown,
            "progress": self._progress(seat),
            "comments": messages.comments_in(on_question),  # To use again.
            "last_save": messages.shown_save(last) if last else None,
            "edition": self._edition(),
        }

    async def hold(self, seat: Seat) -> Json:
        self.claims.renew(seat)
        return self._progress(seat)

    async def find(self, sent: Finding) -> dict[str, list[Json]]:
        return search.find(self.book, sent)

    async def save(self, sent: Saving) -> None:
        self.book.save(sent.as_mark(self._question(sent)), sent.version)
        self.claims.finish(sent)
        self.publisher.is_due = True

    async def undo(self, sent: Undoing) -> None:
        self.book.undo(sent.id)
        self.publisher.is_due = True

    async def overview(self, asker: Json | None = None) -> str:
        book, tab = self.book, str((asker or {}).get("tab"))
        return PAGES.get_template("overview.html").render(
            master=book.master,
            answers={question: book.answers(question) for question in book.questions},
            holders={question: self.claims.of_others(tab, question) for question in book.questions},
            trouble=self.publisher.trouble,
            excerpt=search.excerpt,
            # This is slow, so other requests are served meanwhile.
            results=await asyncio.to_thread(read_results, self.course, book.master),
        )

    def _question(self, seat: Seat) -> Question:
        if seat.question not in self.book.questions:
            raise CourseError("The assignment has no such question now. Reload this page.")
        return self.book.questions[seat.question]

    def _progress(self, seat: Seat) -> Json:
        answers = self.book.answers(self._question(seat).id).values()
        marked = sum(not answer.awaits for answer in answers)
        others = set(self.claims.of_others(seat.tab, seat.question).values()) - {seat.marker}
        return {"marked": marked, "total": len(answers), "others": sorted(others)}

    def _edition(self) -> str:
        """It changes with the questions and rubrics, and the page then reloads."""
        return short_digest(repr(self.book.master.questions))

    def _masters_saved_at(self) -> dict[Path, int]:
        source = self.course.folder("source") / self.book.master.assignment
        return {path: path.stat().st_mtime_ns for path in source.glob("*.ipynb")}


def make_app(marking: Marking, token: str, host: str) -> FastAPI:
    app = FastAPI(openapi_url=None)

    @app.middleware("http")
    async def guard(request: Request, serve: Callable[[Request], Awaitable[Response]]) -> Response:
        response = _refusal(request, token, host)
        if not response:
            marking.follow_masters()
            response = await serve(request)
        response.headers.update(HEADERS)
        return response

    app.get("/")(marking.home)
    for name in ("view", "hold", "find", "save", "undo", "overview"):
        app.post(f"/{name}")(getattr(marking, name))
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    for kind in (CourseError, RequestValidationError):
        app.add_exception_handler(kind, _explain)
    return app


def _refusal(request: Request, token: str, host: str) -> Response | None:
    """Only those with the link are served, and only from our own page. We listen on `host`."""
    headers = request.headers
    if not secrets.compare_digest(request.query_params.get("token", "").encode(), token.encode()):
        return PlainTextResponse("This needs the whole link that `hangman mark` printed.", 403)
    # Following the link from a mail or a chat is the one thing that another site may do.
    follows_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
    is_cross_site = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
    own_origins = [None, *(f"{scheme}://{headers.get('host')}" for scheme in ("http", "https"))]
    if (
        headers.get("origin") not in own_origins
        or (is_cross_site and not follows_link)
        or (host in LOOPBACK and request.url.hostname not in LOOPBACK)
    ):
        reason = "This came from another site. Open the link that `hangman mark` printed."
        return PlainTextResponse(reason, 403)
    if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > MAX_REQUEST_BYTES:
        reason = f"A request must state its length, of at most {MAX_REQUEST_BYTES:,} bytes."
        return PlainTextResponse(reason, 413)
    return None


async def _explain(_request: Request, error: Any) -> Response:
    if isinstance(error, RequestValidationError):
        faults = [f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors()[:3]]
        return PlainTextResponse(f"Not accepted. {'. '.join(faults)}.", 400)
    if isinstance(error, GradebookError):  # After a 503, the page sends the same request again.
        return PlainTextResponse(str(error), 503)
    return PlainTextResponse(str(error), 409 if isinstance(error, Clash) else 400)
