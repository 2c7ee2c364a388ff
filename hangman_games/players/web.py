"""Asking a web service for JSON, with limits on how long and how large its answer may be."""

import asyncio
from builtins import ExceptionGroup
from typing import Self, TypeVar

import httpx
from pydantic import BaseModel, ValidationError

from hangman_games.errors import GameError
from hangman_games.players.view import printable

TIMEOUT_SECONDS = 10.0
MAX_REPLY_BYTES = 1_000_000

Shape = TypeVar("Shape", bound=BaseModel)


class Unavailable(GameError):
    """The service is down, slow or busy, so asking again later might work."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Endpoint:
    """One route of a service. Messages leave out its query and password, which may be secret."""

    def __init__(
        self, service: str, base: str, route: str, advice: str, secret: bool = False
    ) -> None:
        self._advice = advice  # What to do about a refusal.
        self._secret = secret  # Whether the queries hold one.
        self._url = _route_url(base, route)
        self.name = f"{service} at {self._url.copy_with(query=None, userinfo=b'')}"
        # Asynchronous, since only a task can be stopped in the middle of a reply that trickles.
        self._runner = asyncio.Runner()
        self._client = httpx.AsyncClient(
            timeout=None, follow_redirects=True, headers={"Accept-Encoding": "identity"}
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._runner:
            self._runner.run(self._client.aclose())

    def get(self, query: dict[str, str], shape: type[Shape]) -> Shape:
        try:
            url = self._url.copy_merge_params(query)
        except (httpx.InvalidURL, UnicodeError) as error:
            raise GameError(f"A value is too long, or isn't valid text. {self._advice}") from error
        try:
            response, body = self._runner.run(self._fetch(url))
        except TimeoutError as error:
            raise Unavailable(
                f"{self.name} took over {TIMEOUT_SECONDS:g} s to answer. Try again later."
            ) from error
        except httpx.ConnectError as error:
            raise Unavailable(
                f"{self.name} can't be reached ({error}). "
                "Check the address, and that the server is running."
            ) from error
        except (httpx.HTTPError, httpx.InvalidURL, ExceptionGroup) as error:
            raise Unavailable(
                f"{self.name} gave no proper HTTP reply ({type(error).__name__}). "
                "Check the address, and that the server is still running."
            ) from error
        if not response.is_success:
            raise self._refusal(response, body)
        try:
            return shape.model_validate_json(body)
        except ValidationError as error:
            fault = error.errors()[0]
            where = "".join(f"{part}: " for part in fault["loc"])
            raise self.nonsense(where + fault["msg"]) from error

    def nonsense(self, fault: str) -> GameError:
        return GameError(
            f"{self.name} sent a reply that makes no sense ({fault}). Check the address."
        )

    async def _fetch(self, url: httpx.URL) -> tuple[httpx.Response, bytes]:
        async with asyncio.timeout(TIMEOUT_SECONDS), self._client.stream("GET", url) as response:
            body = b""
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > MAX_REPLY_BYTES:
                    raise self.nonsense(f"it is over {MAX_REPLY_BYTES // 10**6} MB")
            return response, body

    def _refusal(self, response: httpx.Response, body: bytes) -> GameError:
        code = response.status_code
        message = f"{self.name} answered with HTTP {code}."
        # A service may quote the request back, so its words are withheld if a secret was sent.
        if not self._secret and (reason := _reason_in(body)):
            message += f" It says: {reason}"
        if code == 429 or response.is_server_error:
            wait = response.headers.get("Retry-After", "")
            return Unavailable(
                f"{message} Try again later.", float(wait) if wait.isdecimal() else 0
            )
        return GameError(f"{message} {'Check the address.' if code == 404 else self._advice}")


def _reason_in(body: bytes) -> str:
    """The start of a refusal's text, unless it is a web page."""
    text = " ".join(printable(body[:300].decode(errors="replace")).split())
    return "" if text.startswith("<") else text


def _route_url(base: str, route: str) -> httpx.URL:
    """The route's address, whether or not the user has already put the route on the end."""
    try:
        url = httpx.URL(base.strip())
        if url.scheme in ("http", "https") and url.host and 0 <= (url.port or 0) < 2**16:
            return url.copy_with(path=url.path.rstrip("/").removesuffix(route) + route)
    except (httpx.InvalidURL, UnicodeError):
        pass
    raise GameError(f"{base!r} isn't a web address. Write it like http://127.0.0.1:8000.")
