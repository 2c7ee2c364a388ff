"""The routes."""

import json
import logging
import secrets
from pathlib import Path

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from jinja2 import Template
from sqlalchemy import Engine
from sqlalchemy.exc import SQLAlchemyError

from hangman_games.errors import GameError
from hangman_games.phrases import PhraseGame, checked_guess
from hangman_games.server import store
from hangman_games.server.guards import (
    MAX_NAME_LENGTH,
    NewGameLimit,
    checked_name,
    checked_values,
)

_HERE = Path(__file__).parent
_NO_CACHE = {"Cache-Control": "no-store"}
_PAGE_HEADERS = _NO_CACHE | {"Content-Security-Policy": "default-src 'self'"}

log = logging.getLogger(__name__)


def make_app(engine: Engine, phrases: list[str], misses: int, games_per_minute: int) -> FastAPI:
    # FastAPI's documentation pages would load their scripts from the internet.
    app = FastAPI(openapi_url=None)
    games = store.Games(engine)
    limit = NewGameLimit(games_per_minute)
    page = Template((_HERE / "page.html").read_text(encoding="utf-8"), autoescape=True)

    @app.get("/play")
    def play(request: Request) -> Response:
        values = checked_values(request.query_params)
        token, guess = values.get("token"), values.get("guess")
        if token is None and guess is None:
            name = checked_name(values.get("name", ""))
            limit.admit(request.client.host if request.client else "")
            game = PhraseGame(secrets.choice(phrases), misses_allowed=misses)
            token = games.start(game, name)
        elif token and guess is not None:
            game = games.guess(token, checked_guess(guess))
        else:
            raise GameError("Send both a token and a guess, or neither to start a game.")
        return _reply(
            status=game.status,
            token=token,
            remaining_guesses=game.remaining_guesses,
            state=game.state,
        )

    @app.get("/answer")
    def answer(request: Request) -> Response:
        game = games.find(checked_values(request.query_params).get("token", ""))
        if game.status == "ALIVE":
            raise HTTPException(409, "The phrase is secret until the game is over.", _NO_CACHE)
        return _reply(phrase=game.phrase)

    @app.get("/")
    def home() -> Response:
        html = page.render(
            standings=store.standings(engine),
            games_to_rank=store.GAMES_TO_RANK,
            longest_name=MAX_NAME_LENGTH,
            misses=misses,
        )
        return HTMLResponse(html, headers=_PAGE_HEADERS)

    app.mount("/static", StaticFiles(directory=_HERE / "static"))
    for kind in (GameError, store.UnknownToken, SQLAlchemyError):
        app.add_exception_handler(kind, _refuse)
    return app


async def _refuse(_request: Request, error: Exception) -> Response:
    if isinstance(error, GameError):
        return _reply(400, detail=str(error))
    if isinstance(error, store.UnknownToken):
        return _reply(404, detail="No game has that token. To start one, ask for /play alone.")
    log.error("The database failed: %s", getattr(error, "orig", error))
    return _reply(503, detail="The server can't reach its database. Send the request again soon.")


def _reply(code: int = 200, **fields: str | int) -> Response:
    # Some clients match this text with a regular expression: keep its order and its spacing.
    return Response(json.dumps(fields), code, _NO_CACHE, "application/json")
