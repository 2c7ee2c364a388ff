"""One request to a real server that speaks the /play protocol."""

import json
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import urlopen

from hangman_lab.checks.showing import show

from .words import Refusal

TIMEOUT_SECONDS = 10
MAX_REPLY_BYTES = 10_000
_KINDS = {"status": str, "token": str, "remaining_guesses": int, "state": str}


def is_reply(reply: Any) -> bool:
    return (
        isinstance(reply, dict)
        and all(type(reply.get(key)) is kind for key, kind in _KINDS.items())
        and reply["status"] in ("ALIVE", "DEAD", "FREE")
    )


def server_address(url: object) -> str:
    """What comes before /play, in an address as a student might paste it."""
    try:
        parts = urlsplit(str(url).strip())
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            path = parts.path.rstrip("/").removesuffix("/play")
            return f"{parts.scheme}://{parts.netloc}{path}"
    except ValueError:
        pass
    raise Refusal(f"{show(url)} isn't a server's address. It starts with http:// or https://")


def ask(address: str, message: dict[str, Any]) -> dict[str, Any]:
    """The server's reply to `message`, or a Refusal that says why there is none."""
    try:
        with urlopen(f"{address}/play?{urlencode(message)}", timeout=TIMEOUT_SECONDS) as response:
            reply = _parsed(response.read(MAX_REPLY_BYTES))
    except HTTPError as error:
        with error:
            detail = _parsed(error.read(MAX_REPLY_BYTES)).get("detail")
        # A request that starts a game names no token, so a 404 can only be about the address.
        if detail and (error.code in (400, 429, 503) or "token" in message):
            raise Refusal(f"The server refused {show(message)}: {show(detail)}") from None
        raise Refusal(
            f"There is no Hangman game at {address} (code {error.code}). Check the address."
        ) from None
    except (OSError, HTTPException, ValueError):
        raise Refusal(
            f"No answer from {address}. Check the address and your connection, "
            "and ask your instructor whether the server is running."
        ) from None
    if not is_reply(reply):
        raise Refusal(f"{address} answers, but not as a Hangman server does. Check the address.")
    return reply


def _parsed(body: bytes) -> dict[str, Any]:
    try:
        found = json.loads(body)
    except (ValueError, RecursionError):
        return {}
    return found if isinstance(found, dict) else {}
