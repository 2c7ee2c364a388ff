"""The marking page's routes."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, PlainTextResponse
from fastapi.staticfiles import StaticFiles
from sqlalchemy.exc import DatabaseError

from autograder.course.errors import CourseError
from autograder.course.folder import Course
from autograder.mark.book import MarkBook
from autograder.mark.desk import Desk
from autograder.mark.guard import HEADERS, refusal
from autograder.mark.messages import Progress, Saving, Seat, Undoing, View
from autograder.mark.overview import overview
from autograder.mark.pages import PAGES
from autograder.mark.publishing import Publisher
from autograder.mark.saving import MAX_COMMENT, MAX_NAME, Clash, undo_mark


def make_app(
    course: Course, book: MarkBook, publisher: Publisher, token: str, host: str
) -> FastAPI:
    app = FastAPI(openapi_url=None)
    desk, one_at_a_time = Desk(book), Lock()
    page = PAGES.get_template("marking.html").render(
        master=book.master,
        questions=book.questions.values(),
        files=course.support_files(book.master.assignment),
        token=token,
        longest_name=MAX_NAME,
        longest_comment=MAX_COMMENT,
    )

    @contextmanager
    def turn_of(seat: Seat) -> Iterator[None]:
        if seat.question not in book.questions:
            raise CourseError("The assignment has no such question now. Reload this page.")
        with one_at_a_time:
            yield

    @app.middleware("http")
    async def guard(request: Request, serve: Callable[[Request], Awaitable[Response]]) -> Response:
        refused = refusal(request, token, host)
        response = PlainTextResponse(refused[1], refused[0]) if refused else await serve(request)
        response.headers.update(HEADERS)
        return response

    @app.get("/")
    def home() -> Response:
        return HTMLResponse(page)

    @app.post("/view")
    def view(seat: Seat) -> View:
        with turn_of(seat):
            return desk.view(seat)

    @app.post("/hold")
    def hold(seat: Seat) -> Progress:
        with turn_of(seat):
            return desk.hold(seat)

    @app.post("/save")
    def save(sent: Saving) -> None:
        with turn_of(sent):
            desk.save(sent)
        publisher.marks_changed()

    @app.post("/undo")
    def undo(sent: Undoing) -> None:
        with turn_of(sent):
            undo_mark(book, sent.id)
        publisher.marks_changed()

    @app.post("/overview")
    def show_overview() -> str:
        values = overview(course, book)
        return PAGES.get_template("overview.html").render(trouble=publisher.trouble, **values)

    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    for kind in (CourseError, DatabaseError, RequestValidationError):
        app.add_exception_handler(kind, _explain)
    return app


async def _explain(_request: Request, error: Any) -> Response:
    """After a 503, the page sends the same request again."""
    if isinstance(error, DatabaseError):
        return PlainTextResponse(f"The gradebook can't be used just now: {error.orig}.", 503)
    if isinstance(error, RequestValidationError):
        faults = [f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors()[:3]]
        return PlainTextResponse(f"Not accepted. {'. '.join(faults)}.", 400)
    return PlainTextResponse(str(error), 409 if isinstance(error, Clash) else 400)
