"""The marking page's routes, and who may use them."""

import secrets
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, PlainTextResponse
from fastapi.staticfiles import StaticFiles
from jinja2 import ChoiceLoader, PackageLoader

from autograder.course.errors import CourseError
from autograder.course.folder import Course
from autograder.course.questions import Question
from autograder.gradebook.connection import GradebookError
from autograder.gradebook.marking import Answer, Clash, MarkBook
from autograder.gradebook.results import read_results
from autograder.mark import messages
from autograder.mark.claims import Claims
from autograder.mark.messages import (
    Finding,
    LastSave,
    Progress,
    Saving,
    Seat,
    ShownAnswer,
    Undoing,
    View,
)
from autograder.mark.publisher import Publisher
from autograder.mark.search import HitList, Search, excerpt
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
TEMPLATES = PAGES.overlay(
    loader=ChoiceLoader([PackageLoader("autograder.mark"), PackageLoader("autograder.reports")])
)


class Marking:
    """An assignment that is open for marking. It follows edits to the masters."""

    def __init__(self, course: Course, book: MarkBook) -> None:
        self.course, self._lock = course, Lock()
        self.claims = Claims(course.grades_folder(book.master.name) / ".marking-claims.json")
        self._use(book)
        self._saved_at = self._masters_saved_at()

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Requests are served one at a time."""
        with self._lock:
            with suppress(CourseError, OSError):  # While a master is broken, the last one serves.
                if (saved_at := self._masters_saved_at()) != self._saved_at:
                    self._saved_at = saved_at
                    self._use(MarkBook(self.book.gradebook, self.course.master(self.master.name)))
            yield

    def question(self, seat: Seat) -> Question:
        if seat.question not in self.book.questions:
            raise CourseError("The assignment has no such question now. Reload this page.")
        return self.book.questions[seat.question]

    def view(self, seat: Seat) -> View:
        """The answer that the seat asks for, if it still exists, or else the next."""
        answers, history = self.book.answers(self.question(seat).id), self.book.history()
        holder = self.claims.of_others(seat.tab, seat.question).get(seat.answer or "")
        if holder and not (seat.take_over or seat.is_second):
            raise Clash(f"{holder} has that answer open.")
        on_question = [mark for mark in history if mark.question == seat.question]
        answer, is_second = self.claims.choose(seat, answers, on_question)
        shown = ShownAnswer.of(answer, self.book.pictures(answer), is_second) if answer else None
        if shown and shown.id == seat.answer and holder not in (None, seat.marker):
            shown.notes.append(f"{holder} has this answer open too. The first mark saved counts.")
        own = (m for m in history if m.marker == seat.marker and not m.from_sheet)
        last = next((mark for mark in own if mark.question in self.book.questions), None)
        return View(
            answer=shown,
            progress=self.progress(seat, answers),
            comments=messages.comments_in(on_question),
            last_save=LastSave.of(last) if last else None,
            edition=self.edition,
        )

    def progress(self, seat: Seat, answers: dict[str, Answer]) -> Progress:
        marked = sum(not answer.awaits for answer in answers.values())
        others = set(self.claims.of_others(seat.tab, seat.question).values()) - {seat.marker}
        return Progress(marked=marked, total=len(answers), others=sorted(others))

    def find(self, sent: Finding) -> list[HitList]:
        """The open question's answers come first."""
        questions = sorted(self.master.questions, key=lambda each: each.id != sent.question)
        answers = [answer for each in questions for answer in self.book.answers(each.id).values()]
        search = Search(self.master, answers)
        if sent.query.strip():
            found = search.matching(sent.query, self.book.directory())
        else:
            found = search.marked(sent.marker, self.book.history())
        return [each for each in found if each.hits]

    def _use(self, book: MarkBook) -> None:
        for question in book.questions:  # Read the texts now, and not while a marker waits.
            book.answers(question)
        self.book, self.master = book, book.master
        self.edition = short_digest(repr(book.master.questions))

    def _masters_saved_at(self) -> dict[Path, int]:
        source = self.course.folder("source") / self.master.assignment
        return {path: path.stat().st_mtime_ns for path in source.glob("*.ipynb")}


def make_app(marking: Marking, publisher: Publisher, token: str, host: str) -> FastAPI:
    app = FastAPI(openapi_url=None)

    @app.middleware("http")
    async def guard(request: Request, serve: Callable[[Request], Awaitable[Response]]) -> Response:
        response = _refusal(request, token, host) or await serve(request)
        response.headers.update(HEADERS)
        return response

    @app.get("/")
    def home() -> Response:
        with marking.turn():
            master, edition = marking.master, marking.edition
        files = marking.course.support_files(master.assignment)
        values = {"master": master, "edition": edition, "files": files, "token": token}
        return HTMLResponse(TEMPLATES.get_template("marking.html").render(values, limits=messages))

    @app.post("/view")
    def view(seat: Seat) -> View:
        with marking.turn():
            return marking.view(seat)

    @app.post("/hold")
    def hold(seat: Seat) -> Progress:
        with marking.turn():
            marking.claims.renew(seat)
            return marking.progress(seat, marking.book.answers(marking.question(seat).id))

    @app.post("/find")
    def find(sent: Finding) -> list[HitList]:
        with marking.turn():
            return marking.find(sent)

    @app.post("/save")
    def save(sent: Saving) -> None:
        with marking.turn():
            marking.book.save(sent.as_mark(marking.question(sent)), sent.version)
            marking.claims.finish(sent)
        publisher.marks_changed()

    @app.post("/undo")
    def undo(sent: Undoing) -> None:
        with marking.turn():
            marking.book.undo(sent.id)
        publisher.marks_changed()

    @app.post("/overview")
    def overview(asker: dict[str, Any] | None = None) -> str:
        tab = str((asker or {}).get("tab"))
        with marking.turn():
            master = marking.master
            answers = {each.id: marking.book.answers(each.id) for each in master.questions}
            holders = {question: marking.claims.of_others(tab, question) for question in answers}
        return TEMPLATES.get_template("overview.html").render(
            master=master,
            answers=answers,
            holders=holders,
            results=read_results(marking.course, master),  # It is slow, so the markers don't wait.
            trouble=publisher.trouble,
            excerpt=excerpt,
        )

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
